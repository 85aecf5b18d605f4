"""Instructions with the places they lead to, and the rule by which a run passes."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from seqwalker.actions import Status
from seqwalker.geometry import Point, Pose
from seqwalker.record import RunRecord
from seqwalker.sim.house.plan import Rect

WRITTEN_CASES = Path(__file__).parent / "data" / "small_house_cases.yaml"
SPLITS = ("examples", "tune", "test", "lookup")
NEAR_M = 1.5
STEPS_A_TARGET = 400
START_BOX_M = 1.0
"""The side of the box that stands for the start position, as in the examples."""


@dataclass(frozen=True)
class Case:
    id: str
    kind: str
    """`errand`, `single`, `route` or `absent`."""
    scene: str
    """A GLB's path, or `house:SEED`."""
    start: Pose
    instruction: str
    targets: tuple[tuple[Rect, ...], ...]
    """The places to visit in order, each as its acceptable boxes."""
    shortest_m: float | None = None
    """The shortest path that would pass, where it is known."""


def near(point: Point, target: tuple[Rect, ...]) -> bool:
    return any(math.dist(box.nearest(point), point) <= NEAR_M for box in target)


def passes(case: Case, run: RunRecord) -> bool:
    """Near each target in order, in time, and ending near the last; with none, `not_found`."""
    if not case.targets:
        return run.status.value == "not_found"
    if run.status is not Status.SUCCEEDED or len(run.steps) > STEPS_A_TARGET * len(case.targets):
        return False
    path = [step.pose[:2] for step in run.steps]
    ahead = iter(path)
    in_order = all(any(near(point, target) for point in ahead) for target in case.targets)
    return in_order and near(path[-1], case.targets[-1])


def small_house_cases(folder: Path, split: str) -> list[Case]:
    """The folder's own `examples`, or a split of the cases written for its flat."""
    if split not in SPLITS:
        raise ValueError(f"no split {split!r}: choose from {', '.join(SPLITS)}")
    scene = str(folder / "small_house.glb")
    if split == "examples":
        return [_example(row, scene) for row in json.loads((folder / "cases.json").read_bytes())]

    written = yaml.safe_load(WRITTEN_CASES.read_bytes())
    objects = {
        entry["name"]: Rect(*entry["min"][:2], *entry["max"][:2])
        for entry in json.loads((folder / "objects.json").read_bytes())
    }
    places = {
        name: tuple(objects[box] if isinstance(box, str) else Rect(*box) for box in boxes)
        for name, boxes in written["places"].items()
    }
    cases = []
    for number, row in enumerate(written[split], 1):
        start = _pose(*row["start"])
        start_box = Rect(*start.xy, *start.xy).grown(START_BOX_M / 2)
        targets = tuple((start_box,) if t == "start" else places[t] for t in row["targets"])
        cases.append(Case(f"{split}_{number:03}", row["kind"], scene, start, row["text"], targets))
    return cases


def _example(row: dict[str, Any], scene: str) -> Case:
    targets = tuple(tuple(Rect(*box) for box in target["boxes"]) for target in row["targets"])
    return Case(row["id"], row["kind"], scene, _pose(*row["start"]), row["instruction"], targets)


def _pose(x: float, y: float, yaw_deg: float) -> Pose:
    return Pose(float(x), float(y), math.radians(yaw_deg))
