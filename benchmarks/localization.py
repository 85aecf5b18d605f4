"""Measure localization in furnished homes, with the sensors' faults on.

Each result is kept under --out and is not driven again. Several processes may share one folder.
"""

import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import cycle, islice, pairwise, product
from pathlib import Path
from random import Random
from statistics import median
from typing import Annotated, Any
from unittest.mock import patch

import numpy as np
import typer
from cases import Case, passes
from home_cases import Home, Move, homes
from pydantic import BaseModel
from verification import claimed

from seqwalker.actions import Motion, Status
from seqwalker.agent import SeqWalkerAgent, make_agent
from seqwalker.config import Config, load_config
from seqwalker.geometry import ORIGIN, Pose, wrap
from seqwalker.language.instruction import LOCATE
from seqwalker.localization.localizer import Localizer
from seqwalker.localization.relocalization import Relocalizer
from seqwalker.localization.tracker import Tracker
from seqwalker.localization.views import View
from seqwalker.mapping.map_file import load_map, save_map
from seqwalker.mapping.mapper import Mapper
from seqwalker.record import StepRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator

FAULTS = ("faults.preset=realistic",)
ODOMETRY = {
    "drifting": ("faults.distance_error=0.02", "faults.turn_error=0.02", "faults.veer_deg_m=0.3"),
    "exact": (),
}
ERRANDS, STARTS, FOREIGN_STARTS = 10, 25, 5
MOVED_THINGS, MOVED_M = 3, (0.4, 1.2)
PLACED_M, PLACED_DEG = 0.2, 5.0

Folder = Annotated[Path, typer.Argument(help="It has small_house/ and homes/.")]
OUT = Path("runs/localization")
app = typer.Typer(help=__doc__, add_completion=False)


class Day(BaseModel):
    """An exploration, some errands and the way back to the dock, all on one odometry."""

    passed: list[bool] = []
    errors: list[tuple[float, float]] = []
    """Of the pose at each step since the exploration, in metres and degrees."""
    odometry_m: float = 0.0
    dock_m: float = 0.0
    dock_status: Status = Status.SKIPPED
    errands_s: float = 0.0
    localizing_s: float = 0.0


class Start(BaseModel):
    """What became of a robot that was switched on at a random place."""

    is_placed: bool
    error: tuple[float, float]
    driven_m: float


@app.command()
def drift(folder: Folder, out: Path = OUT) -> None:
    """Explore and run errands, on drifting and on exact odometry."""
    for name, settings in ODOMETRY.items():
        for home in outside(folder):
            with claimed(path := out / name / f"{home.name}.json", wait=False) as is_mine:
                if is_mine and not path.exists():
                    agent = make_agent(load_config(overrides=[*FAULTS, *settings]))
                    path.write_text(live_a_day(agent, home, path.with_suffix("")).model_dump_json())
    for path in sorted(path for name in ODOMETRY for path in (out / name).glob("*.json")):
        day = Day.model_validate_json(path.read_bytes())
        (last_m, last_deg), (most_m, most_deg) = day.errors[-1], np.max(day.errors, axis=0)
        print(
            f"{path.parent.name} {path.stem}: {sum(day.passed)} of {len(day.passed)} pass; "
            f"{last_m:.3f} m and {last_deg:.1f} degrees out at the end, {most_m:.3f} and "
            f"{most_deg:.1f} at most, odometry {day.odometry_m:.1f} m; the dock: "
            f"{day.dock_status.value}, {day.dock_m:.2f} m; localizing adds "
            f"{day.localizing_s / (day.errands_s - day.localizing_s):.1%}"
        )


@app.command()
def starts(folder: Folder, out: Path = OUT) -> None:
    """Switch on at random places in the maps that `drift` made, and in other homes."""
    agent = make_agent(load_config(overrides=[*FAULTS, *ODOMETRY["drifting"]]))
    every = outside(folder)
    for home, other in zip(every, (*every[1:], every[0]), strict=True):
        for number in range(STARTS + FOREIGN_STARTS):
            kind = "foreign" if number >= STARTS else ("unchanged", "moved")[number % 2]
            path = out / "starts" / kind / f"{home.name}_{number:02}.json"
            with claimed(path, wait=False) as is_mine:
                if is_mine and not path.exists():
                    agent.forget_scene()
                    known = out / "drifting" / (other if kind == "foreign" else home).name
                    agent.mapper.home = load_map(known, agent.config)
                    start = switch_on(agent, home, Random(path.name), moves=kind == "moved")
                    path.write_text(start.model_dump_json())
    for kept in sorted((out / "starts").iterdir()):
        runs = [Start.model_validate_json(path.read_bytes()) for path in kept.glob("*.json")]
        placed = [one.error for one in runs if one.is_placed]
        right = [(m, deg) for m, deg in placed if m <= PLACED_M and deg <= PLACED_DEG]
        most_m, most_deg = np.max([(0, 0), *placed], axis=0)
        print(
            f"{kept.name}: of {len(runs)}, {len(right)} placed rightly and "
            f"{len(placed) - len(right)} wrongly, at most {most_m:.2f} m and {most_deg:.1f} "
            f"degrees out; {sum(one.driven_m > 0 for one in runs)} drove, "
            f"{max(one.driven_m for one in runs):.2f} m at most"
        )


@app.command()
def scale(folder: Folder, out: Path = OUT) -> None:
    """Time tracking in small_house's map, and in ten copies of it side by side."""
    config, home = load_config(overrides=FAULTS), outside(folder)[0]
    simulator = MeshSimulator(home.scene, config, faults=True)
    frames = []
    for goal in Random(0).sample(simulator.floor_points().tolist(), 4):
        for _ in range(50):
            frames.append(simulator.observe())
            simulator.move(Motion(simulator.expert_action(tuple(goal))))
    localizers = [
        Localizer(config, tiled(config, out / "drifting" / home.name, n)) for n in (1, 10)
    ]
    seconds = np.zeros((len(frames), len(localizers)))
    for row, frame in zip(seconds, frames, strict=True):
        for number, localizer in enumerate(localizers):
            began_s = time.process_time()
            localizer.track(frame)
            row[number] = time.process_time() - began_s
    for localizer, column in zip(localizers, 1000 * seconds.T, strict=True):
        count = len(localizer.mapper.map.keyframes)
        print(
            f"{count} keyframes: {column.mean():.1f} ms a step, and the median {median(column):.1f}"
        )


def outside(folder: Path) -> list[Home]:
    return homes(folder, "report")[:-1]


def live_a_day(agent: SeqWalkerAgent, home: Home, map_folder: Path) -> Day:
    day, simulator = Day(), MeshSimulator(home.scene, agent.config, faults=True)
    dock, targets = simulator.pose, home.within_reach("large")
    print(home.name, drive(agent, simulator, "This is the dock. Explore.").summary, flush=True)
    save_map(agent.mapper.home, map_folder, agent.config, home.name, "map")

    def watch(_: int, __: object, step: StepRecord) -> None:
        x, y, yaw_deg = step.pose
        day.errors.append(error(agent.localizer.pose, Pose(x, y, math.radians(yaw_deg))))

    words = Random(home.name).sample(sorted(targets), len(targets))
    with (
        timed((Tracker, "step"), (View, "of"), (Relocalizer, "search")) as localizing_s,
        timed((SeqWalkerAgent, "step")) as errands_s,
    ):
        for word in islice(cycle(words), ERRANDS):
            case = Case(
                word, "errand", home.file, simulator.pose, f"Go to the {word}.", (targets[word],)
            )
            run = drive(agent, simulator, case.instruction, watch)
            day.passed.append(passes(case, run, home.walls))
            print(home.name, word, day.passed[-1], run.summary, day.errors[-1], flush=True)
    day.errands_s, day.localizing_s = sum(errands_s), sum(localizing_s)
    day.dock_status = drive(agent, simulator, "Go home.", watch).status
    day.dock_m, day.odometry_m = (
        math.dist(simulator.pose.xy, at.xy) for at in (dock, simulator.odometry)
    )
    return day


def switch_on(agent: SeqWalkerAgent, home: Home, rng: Random, *, moves: bool) -> Start:
    scene = home.scene
    large = [box for pattern in home.words["large"].values() for box in home.boxes(pattern)]
    for box in rng.sample(large, MOVED_THINGS * moves):
        shift = Pose(0, 0, rng.uniform(0, math.tau)).advanced(rng.uniform(*MOVED_M))
        scene = Move(home.parts_in(*box), shift.xy).applied(scene)
    simulator = MeshSimulator(scene, agent.config, faults=True)
    grid, points = simulator.grid, simulator.grid.free_points
    is_open = grid.read(grid.regions, points) == grid.read(grid.regions, grid.most_open_point)
    x, y = rng.choice(points[is_open].tolist())
    simulator.reset(Pose(x, y, rng.uniform(-math.pi, math.pi)))
    simulator.odometry = replace(ORIGIN, z=simulator.pose.z)
    agent.localizer.doubt()
    agent.executor.begin(LOCATE)
    run = drive(agent, simulator, LOCATE.phrases[0], begun=LOCATE)
    driven_m = sum(math.dist(a.pose[:2], b.pose[:2]) for a, b in pairwise(run.steps))
    off = error(agent.localizer.pose, simulator.pose)
    return Start(is_placed=run.status is Status.SUCCEEDED, error=off, driven_m=driven_m)


def tiled(config: Config, folder: Path, copies: int) -> Mapper:
    """A map whose keyframes are there so many times, with no bound on their number."""
    mapper = Mapper(config, load_map(folder, config))
    keyframes = mapper.map.keyframes
    for copy, one in product(range(1, copies), list(keyframes)):
        pose, id_ = replace(one.pose, x=one.pose.x + 25 * copy), keyframes.next_id
        camera = one.view.at(pose).camera_to_world
        keyframes.by_id[id_] = replace(one, id=id_, pose=pose, camera_to_world=camera)
        keyframes.next_id += 1
    return mapper


def error(believed: Pose, true: Pose) -> tuple[float, float]:
    return math.dist(believed.xy, true.xy), abs(math.degrees(wrap(believed.yaw_rad - true.yaw_rad)))


@contextmanager
def timed(*methods: tuple[type, str]) -> Iterator[list[float]]:
    """Gives a list that gains the CPU time of each call of some methods."""
    seconds: list[float] = []

    def timing(method: Callable[..., Any]) -> Callable[..., Any]:
        def call(*arguments: Any, **options: Any) -> Any:
            began_s, result = time.process_time(), method(*arguments, **options)
            seconds.append(time.process_time() - began_s)
            return result

        return call

    with ExitStack() as stack:
        for kind, name in methods:
            stack.enter_context(patch.object(kind, name, timing(getattr(kind, name))))
        yield seconds


if __name__ == "__main__":
    app()
