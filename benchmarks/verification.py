"""Measure how far the grounded agent can be believed in furnished homes.

Each run is kept under --out and is not driven again, so a stopped benchmark resumes. Several
processes may share one folder: each takes the cases that no other has begun.
"""

import fcntl
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
from cases import Case, passes
from drive_cases import explored_map
from home_cases import Home, Move, homes

from seqwalker.actions import Status
from seqwalker.agent import make_agent
from seqwalker.cli.options import Overrides
from seqwalker.config import load_config
from seqwalker.record import RunRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator
from seqwalker.sim.render import Renderer

ROWS = {
    "map": "errand",
    "empty": "errand",
    "absent": "absent",
    "portable": "portable",
    "moved": "moved",
}
"""The kind of case in each. All but `empty` start with the map that `explore` made."""
VGA = "camera.width=640", "camera.height=480"
PLACED_M = 0.4


def main(
    folder: Annotated[Path, typer.Argument(help="It has small_house/ and homes/.")],
    split: Annotated[str, typer.Option(help="dev, or report, on which nothing is tuned.")] = "dev",
    rows: Annotated[
        str, typer.Option(help="Those to drive, in order. The rest are only read.")
    ] = ",".join(ROWS),
    only: Annotated[
        str, typer.Option(help="Drive only the homes that have this in their name.")
    ] = "",
    most: Annotated[int, typer.Option(help="Drive only so many of a home's cases in a row.")] = 99,
    overrides: Overrides = None,
    out: Path = Path("runs/verification"),
) -> None:
    every = [(home, [*home.cases(split)]) for home in homes(folder, split)]
    agents = cache(lambda camera: make_agent(load_config(overrides=[*camera, *(overrides or ())])))
    for row in filter(None, rows.split(",")):
        for home, cases in every:
            for case, move in [one for one in cases if one[0].kind == ROWS[row]][
                : most * (only in home.name)
            ]:
                path = out / split / home.name / row / f"{case.id}.json"
                with claimed(path, wait=False) as is_mine:
                    if is_mine and not path.exists():
                        agent = agents(VGA if row == "portable" else ())
                        agent.forget_scene()
                        if row != "empty":
                            kept = out / "maps" / f"{home.name}_{agent.config.camera.width}"
                            with claimed(kept, wait=True):
                                simulator = MeshSimulator(home.scene, agent.config)
                                known = explored_map(agent, simulator, home.file, kept)
                            agent.forget_scene()
                            agent.mapper.home = known
                        scene = move.applied(home.scene) if move else home.scene
                        simulator = MeshSimulator(scene, agent.config)
                        simulator.reset(case.start)
                        (run := drive(agent, simulator, case.instruction)).write(path)
                        verdict = "pass" if is_right(home, case, move, run) else "FAIL"
                        print(
                            f"{home.name} {row} {case.id} {run.tasks}: {verdict}; {run.summary}",
                            flush=True,
                        )
    report(every, out / split)


@contextmanager
def claimed(path: Path, *, wait: bool) -> Iterator[bool]:
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.with_suffix(".lock").open("w") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB * (not wait))
        except BlockingIOError:
            yield False
        else:
            yield True


def is_right(home: Home, case: Case, move: Move | None, run: RunRecord) -> bool:
    return passes(case, run, Renderer(move.applied(home.scene) if move else home.scene))


def is_placed(home: Home, case: Case, run: RunRecord) -> bool:
    """Whether the box in a portable thing's photo was placed near to the thing's own."""
    word = case.instruction.removeprefix("Find the ").removesuffix(".")
    at = np.array(run.results[-1].position)
    boxes = home.boxes(home.words["portable"][word])
    return any(np.linalg.norm(at - at.clip(low, high)) <= PLACED_M for low, high in boxes)


def report(every: list[tuple[Home, list[tuple[Case, Move | None]]]], out: Path) -> None:
    table: dict[str, dict[str, list[bool]]] = {row: defaultdict(list) for row in (*ROWS, "false")}
    for home, cases in every:
        for row, kind in ROWS.items():
            for case, move in cases:
                if (
                    case.kind == kind
                    and (path := out / home.name / row / f"{case.id}.json").exists()
                ):
                    run = RunRecord.model_validate_json(path.read_bytes())
                    right = is_right(home, case, move, run)
                    if run.status is Status.SUCCEEDED:
                        table["false"][home.name].append(not right)
                    table[row][home.name].append(
                        right and (row != "portable" or is_placed(home, case, run))
                    )
    for row, by_home in table.items():
        by_home["all"] = [one for verdicts in by_home.values() for one in verdicts]
        print(f"{row}:", ", ".join(f"{name} {sum(v)} of {len(v)}" for name, v in by_home.items()))


if __name__ == "__main__":
    typer.run(main)
