"""One floor as Nav2 takes it: its map server's YAML and PGM files, and a keep-out mask."""

from collections.abc import Sequence
from contextlib import ExitStack
from itertools import product
from pathlib import Path

import numpy as np
import yaml
from PIL import Image

from seqwalker.errors import InputError
from seqwalker.geometry import Array, Point, Pose
from seqwalker.mapping.scene_map import FREE, OCCUPIED, UNKNOWN, SceneMap
from seqwalker.mapping.zones import Zone
from seqwalker.storage import replacing

GREYS = {OCCUPIED: 0, FREE: 254, UNKNOWN: 205}
FREE_THRESHOLD = 0.196
"""Just under the darkness of unknown's grey. At Nav2's usual 0.25, unknown would load as free."""
OCCUPIED_THRESHOLD = 0.65
BEYOND_M = 50.0
"""A mask shows zones up to this far past the map, and grows with it."""


def exported_paths(path: Path) -> tuple[Path, Path]:
    """The YAML files of the map and of its mask. Each has a PGM of the same stem."""
    if path.suffix not in (".yaml", ".yml"):
        raise InputError(f"{path} must end in .yaml")
    return path, path.with_stem(f"{path.stem}_keepout")


def export_nav2(floor: SceneMap, path: Path) -> None:
    """Write what was seen, drops and bumps too, and on the same grid a mask of the zones.

    With no zones the mask is blank, so that none from an earlier export is left in force.
    """
    paths = exported_paths(path)
    known = np.argwhere(floor.occupancy)[:, ::-1]
    if not len(known):
        raise InputError("the map is empty")
    marked = floor.cell_of(floor.obstacles.points())
    both = np.vstack([known, marked])
    first = both.min(axis=0)
    states = np.full(np.ptp(both, axis=0)[::-1] + 1, UNKNOWN, np.uint8)
    states[tuple((known - first).T[::-1])] = floor.occupancy[tuple(known.T[::-1])]
    states[tuple((marked - first).T[::-1])] = OCCUPIED
    x, y = ((first + floor.first_cell) * floor.cell_m).tolist()
    mask = _covered(floor.zones, (x, y), floor.cell_m, states.shape)
    with ExitStack() as stack:
        for own, grid in zip(paths, (states, np.where(mask, OCCUPIED, FREE)), strict=True):
            image = own.with_suffix(".pgm")
            greys = np.array([GREYS[state] for state in sorted(GREYS)], np.uint8)[grid]
            # Nav2's image begins with the top row.
            Image.fromarray(greys[::-1]).save(stack.enter_context(replacing(image)))
            stack.enter_context(replacing(own)).write_bytes(_yaml(image, (x, y), floor.cell_m))


def keepout_mask(floor: SceneMap, zones: Sequence[Zone], origin: Pose) -> tuple[Array, Point]:
    """The cells under some zones, and the first one's centre, in a frame that begins at `origin`.

    Nav2 reads no rotation of a mask, so the zones are turned and the grid is not.
    """
    low = np.multiply(floor.first_cell, floor.cell_m)
    if zones and not floor.votes.size:
        low = np.array(zones[0].middle)
    high = low + np.multiply(floor.votes.shape[::-1], floor.cell_m)
    corners = np.reshape([corner for zone in zones for corner in zone.corners], (-1, 2))
    spanned = [
        *product(*zip(low, high, strict=True)),
        *corners.clip(low - BEYOND_M, high + BEYOND_M),
    ]
    cells = np.rint(origin.inverse().place(np.array(spanned)) / floor.cell_m).astype(int)
    x, y = (cells.min(axis=0) * floor.cell_m).tolist()
    moved, shape = [zone.moved(origin.inverse()) for zone in zones], np.ptp(cells, axis=0)[::-1] + 1
    return _covered(moved, (x, y), floor.cell_m, tuple(shape.tolist())), (x, y)


def _covered(zones: Sequence[Zone], first: Point, cell_m: float, shape: tuple[int, ...]) -> Array:
    mask = np.zeros(shape, bool)
    for zone in zones:
        mask |= zone.covers(first, cell_m, shape)
    return mask


def _yaml(image: Path, first: Point, cell_m: float) -> bytes:
    """Nav2's origin is the first cell's corner, and not its centre."""
    description = {
        "image": image.name,
        "mode": "trinary",
        "resolution": cell_m,
        "origin": [*(round(centre - cell_m / 2, 6) for centre in first), 0.0],
        "negate": 0,
        "occupied_thresh": OCCUPIED_THRESHOLD,
        "free_thresh": FREE_THRESHOLD,
    }
    return yaml.safe_dump(description, sort_keys=False, encoding="utf-8")
