"""Drive turn-by-turn routes in the outside homes, each from an empty map.

Each run is kept under --out and is not driven again, so a stopped benchmark resumes. Several
processes may share one folder.
"""

import json
import math
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
import yaml
from cases import STEPS_A_TARGET, Case, passes
from home_cases import THINGS
from verification import claimed

from seqwalker.actions import Status
from seqwalker.agent import make_agent
from seqwalker.cli.options import Overrides
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.record import RunRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.house.plan import Rect
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker.sim.render import Renderer
from seqwalker_training.evaluation.robot import declined


def main(
    folder: Annotated[Path, typer.Argument(help="It has small_house/ and homes/.")],
    split: Annotated[str, typer.Option(help="dev, or report, on which nothing is tuned.")] = "dev",
    agent: str = "hybrid",
    only: Annotated[str, typer.Option(help="Only the cases that have this in their name.")] = "",
    overrides: Overrides = None,
    out: Path = Path("runs/routes"),
) -> None:
    config = load_config(overrides=[*(overrides or ()), f"agent={agent}"])
    driver, scenes = cache(lambda: make_agent(config)), cache(load_scene)
    verdicts: dict[str, list[tuple[bool, bool]]] = {}
    for home, case in (one for one in route_cases(folder, split) if only in one[1].id):
        path = out / split / agent / f"{case.id}.json"
        with claimed(path, wait=False) as is_mine:
            if is_mine and not path.exists():
                driver().forget_scene()
                (simulator := MeshSimulator(scenes(case.scene), config)).reset(case.start)
                try:
                    limit = STEPS_A_TARGET * len(case.targets)
                    run = drive(driver(), simulator, case.instruction, max_steps=limit)
                except InputError as error:
                    run = declined(case.instruction, error, case.start, config)
                run.write(path)
        if path.exists():
            run = RunRecord.model_validate_json(path.read_bytes())
            is_right = passes(case, run, Renderer(scenes(case.scene)))
            verdicts.setdefault(home, []).append((is_right, run.status is Status.SUCCEEDED))
            print(f"{case.id}: {'pass' if is_right else 'FAIL'}; {run.summary}", flush=True)
    verdicts["all"] = [one for of_home in verdicts.values() for one in of_home]
    for home, rows in verdicts.items():
        right, claims = map(sum, zip(*rows, strict=True))
        print(
            f"{home}: {right} of {len(rows)} pass; {claims - right} of {claims} successes are false"
        )


def route_cases(folder: Path, split: str) -> Iterator[tuple[str, Case]]:
    """Each case, with the name of its home."""
    files = {name: row["file"] for name, row in yaml.safe_load(THINGS.read_bytes()).items()}
    for home, rows in yaml.safe_load(THINGS.with_name(f"routes_{split}.yaml").read_bytes()).items():
        scene = folder / files[home]
        listed = json.loads(scene.with_name("objects.json").read_bytes())
        boxes = {one["name"]: Rect(*one["min"][:2], *one["max"][:2]) for one in listed}
        for number, row in enumerate(rows):
            targets = tuple(
                tuple(boxes[box] if isinstance(box, str) else Rect(*box) for box in target)
                for target in row["targets"]
            )
            x, y, yaw_deg = map(float, row["start"])
            start = Pose(x, y, math.radians(yaw_deg))
            yield (
                home,
                Case(f"{home}_{number:02}", "route", str(scene), start, row["text"], targets),
            )


if __name__ == "__main__":
    typer.run(main)
