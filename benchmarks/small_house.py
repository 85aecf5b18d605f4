"""Run each case of a cases.json through `seqwalker run`, and count those that pass.

Usage: python benchmarks/small_house.py FOLDER, where FOLDER has small_house.glb and cases.json.
"""

import json
import math
import subprocess
import sys
from pathlib import Path
from typing import Any

from seqwalker.actions import Status
from seqwalker.record import RunRecord, StepRecord
from seqwalker.sim.house.plan import Rect

OUT = Path("runs/small_house")
NEAR_M = 1.5
STEPS_A_TARGET = 400


def near(step: StepRecord, target: dict[str, Any]) -> bool:
    point = step.pose[:2]
    return any(math.dist(Rect(*box).nearest(point), point) <= NEAR_M for box in target["boxes"])


def passes(run: RunRecord, targets: list[dict[str, Any]]) -> bool:
    """A case with no targets wants `not_found`, which the learned agent never reports."""
    if not targets or run.status is not Status.SUCCEEDED:
        return False
    steps = iter(run.steps)
    in_order = all(any(near(step, target) for step in steps) for target in targets)
    in_time = len(run.steps) <= STEPS_A_TARGET * len(targets)
    return in_order and in_time and near(run.steps[-1], targets[-1])


def main(folder: Path) -> None:
    cases, passed = json.loads((folder / "cases.json").read_bytes()), 0
    for case in cases:
        out, start = OUT / case["id"], ",".join(map(str, case["start"]))
        command = ["seqwalker", "run", "-", f"--scene={folder / 'small_house.glb'}"]
        command += [f"--start={start}", f"--out={out}"]
        (out / "run.json").unlink(missing_ok=True)
        subprocess.run(command, input=case["instruction"].encode(), stdout=sys.stderr, check=False)
        run = RunRecord.model_validate_json((out / "run.json").read_bytes())
        passed += (verdict := passes(run, case["targets"]))
        print(f"{case['id']}: {'pass' if verdict else 'fail'}; {run.summary}", flush=True)
    print(f"{passed} of {len(cases)} pass")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
