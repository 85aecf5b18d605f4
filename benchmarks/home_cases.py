"""Seeded cases in furnished homes: errands, absent things, portable things and moved ones."""

import json
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np
import yaml
from cases import Case, near
from errands import START_CLEARANCE_M, sentence

from seqwalker.config import Config
from seqwalker.geometry import Array, Point, Pose
from seqwalker.sim.house.furniture import KINDS
from seqwalker.sim.house.plan import Rect
from seqwalker.sim.mesh import load_scene
from seqwalker.sim.navgrid import NavGrid
from seqwalker.sim.render import Renderer
from seqwalker.sim.scene import Scene

THINGS = Path(__file__).parent / "data" / "home_things.yaml"
CLUTTERED = {"dev": 1, "report": 2}
"""The seed of each set's generated house."""
ALSO_FITS = {"chair": "chair|armchair|dining table"}
ERRANDS, ABSENT, PORTABLE_STARTS, MOVED = 8, 4, 2, 7
"""How many cases each home has at most."""
MOVED_M, AISLE_M = 4.0, 0.35


@dataclass(frozen=True)
class Move:
    """Some parts of a scene, and how far they have been moved."""

    parts: tuple[int, ...]
    shift: Point

    def applied(self, scene: Scene) -> Scene:
        moved = np.isin(scene.part, self.parts)[:, None, None]
        return replace(
            scene, triangles=scene.triangles + moved * np.array([*self.shift, 0], np.float32)
        )


@dataclass
class Home:
    """A scene, the boxes of its objects, and the words for them that one set of cases may use."""

    name: str
    file: str
    words: dict[str, dict[str, str]]
    """Under `large` and `portable`, a regular expression for the objects that each word fits."""
    absent: list[str]

    @cached_property
    def scene(self) -> Scene:
        return load_scene(self.file)

    @cached_property
    def objects(self) -> list[tuple[str, Array, Array]]:
        """Each one's name, and the least and greatest corner of its box."""
        if (listed := Path(self.file).with_name("objects.json")).exists():
            rows = json.loads(listed.read_bytes())
            return [(row["name"], np.array(row["min"]), np.array(row["max"])) for row in rows]
        return [(name, *self._bounds([n])) for n, name in enumerate(self.scene.part_names)]

    def boxes(self, pattern: str) -> list[tuple[Array, Array]]:
        return [(low, high) for name, low, high in self.objects if re.search(pattern, name)]

    def parts_in(self, low: Array, high: Array) -> tuple[int, ...]:
        """The numbers of the scene's parts that lie within a box."""
        bounds = enumerate(self._bounds([n]) for n in range(len(self.scene.part_names)))
        return tuple(
            n for n, (a, b) in bounds if (a > low - 0.05).all() and (b < high + 0.05).all()
        )

    def cases(self, split: str) -> Iterator[tuple[Case, Move | None]]:
        rng, large = Random(f"{self.name} {split}"), self.within_reach("large")
        for number in range(ERRANDS):
            stops = rng.sample(sorted(large), 2)
            text = sentence(rng, tuple(f"the {word}" for word in stops))
            yield self._case(rng, "errand", number, text, *map(large.__getitem__, stops)), None
        for number, word in enumerate(self.absent[:ABSENT]):
            yield self._case(rng, "absent", number, f"Go to the {word}."), None
        portable = [*self.within_reach("portable").items()] * PORTABLE_STARTS
        for number, (word, target) in enumerate(portable):
            yield self._case(rng, "portable", number, f"Find the {word}.", target), None
        singles = [word for word, target in large.items() if len(target) == 1]
        moves = ((word, self._move(rng, word)) for word in singles * MOVED)
        possible = ((word, move) for word, move in moves if move)
        for number, (word, move) in zip(range(MOVED), possible, strict=False):
            target = (Rect(*np.add(large[word][0], 2 * move.shift).tolist()),)
            yield self._case(rng, "moved", number, f"Go to the {word}.", target), move

    @cached_property
    def _grid(self) -> NavGrid:
        return NavGrid(self.scene.triangles, Config().robot)

    @cached_property
    def walls(self) -> Renderer:
        return Renderer(self.scene)

    @cached_property
    def _floor(self) -> Array:
        """The points that the robot can drive to."""
        grid, points = self._grid, self._grid.free_points
        return np.asarray(
            points[grid.read(grid.regions, points) == grid.read(grid.regions, grid.most_open_point)]
        )

    def within_reach(self, kind: str) -> dict[str, tuple[Rect, ...]]:
        """The words for which a run could pass at all."""
        targets = {
            word: tuple(
                Rect(*low[:2].tolist(), *high[:2].tolist()) for low, high in self.boxes(pattern)
            )
            for word, pattern in self.words.get(kind, {}).items()
        }
        spots = self._floor[::37].tolist()
        return {w: t for w, t in targets.items() if any(near(p, t, self.walls) for p in spots)}

    def _case(
        self, rng: Random, kind: str, number: int, text: str, *targets: tuple[Rect, ...]
    ) -> Case:
        while True:
            x, y = self._floor[rng.randrange(len(self._floor))].round(2).tolist()
            is_there = targets and near((x, y), targets[0])
            if self._grid.clearance_m((x, y)) >= START_CLEARANCE_M and not is_there:
                start = Pose(x, y, math.radians(rng.randrange(360)))
                return Case(f"{kind}_{number:02}", kind, self.file, start, text, targets)

    def _move(self, rng: Random, word: str) -> Move | None:
        """To open floor that is far off, and out of sight of where it stood."""
        ((low, high),) = self.boxes(self.words["large"][word])
        parts = self.parts_in(low, high)
        middle, radius_m = (low + high)[:2] / 2, math.dist(low[:2], high[:2]) / 2
        for _ in range(300 * bool(parts and low[2] < 0.1)):
            spot = self._floor[rng.randrange(len(self._floor))]
            has_room = self._grid.clearance_m(tuple(spot)) > radius_m + AISLE_M
            if has_room and math.dist(spot, middle) > MOVED_M:
                ray = np.array([[[*(middle - spot), 0]]], np.float32)
                share = self.walls.depth_m(ray, Pose(spot[0], spot[1], 0, 1.9).matrix()).item()
                if (1 - share) * math.dist(spot, middle) > radius_m:
                    return Move(parts, tuple((spot - middle).round(2).tolist()))
        return None

    def _bounds(self, parts: list[int]) -> tuple[Array, Array]:
        corners = self.scene.triangles[np.isin(self.scene.part, parts)].reshape(-1, 3)
        return corners.min(axis=0).astype(float), corners.max(axis=0).astype(float)


def homes(folder: Path, split: str) -> list[Home]:
    """The outside homes in a folder, and a generated one."""
    listed = yaml.safe_load(THINGS.read_bytes())
    found = [
        Home(name, str(folder / row["file"]), row[split], row[split]["absent"])
        for name, row in listed.items()
    ]
    file = f"cluttered:{CLUTTERED[split]}"
    present = set(load_scene(file).part_names)
    fits = {kind: f"^({ALSO_FITS.get(kind, kind)})$" for kind in KINDS}
    large = {kind: pattern for kind, pattern in fits.items() if kind in present}
    absent = [kind for kind in KINDS if not any(re.search(fits[kind], name) for name in present)]
    return [*found, Home(file.replace(":", "_"), file, {"large": large}, absent)]
