"""Measure the robot's answers about presence and place, in the outside homes once explored.

Each run is kept under --out and is not driven again, so a stopped benchmark resumes.
"""

from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
from drive_cases import explored_map
from home_cases import homes
from question_cases import COUNTED, counts, questions
from verification import VGA

from seqwalker.agent import make_agent
from seqwalker.cli.options import Overrides
from seqwalker.config import load_config
from seqwalker.record import RunRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator


def main(
    folder: Annotated[Path, typer.Argument(help="It has small_house/ and homes/.")],
    split: Annotated[
        str, typer.Option(help="dev; report, on which nothing is tuned; or counts.")
    ] = "dev",
    only: Annotated[str, typer.Option(help="Drive only cases with this in their path.")] = "",
    overrides: Overrides = None,
    out: Path = Path("runs/questions"),
) -> None:
    agents = cache(lambda camera: make_agent(load_config(overrides=[*camera, *(overrides or ())])))
    marks: dict[str, Counter[str]] = defaultdict(Counter)
    for home in homes(folder, "dev" if split == "counts" else split):
        if home.name not in COUNTED:
            continue
        for number, case in enumerate(
            counts(home) if split == "counts" else questions(home, split)
        ):
            path = out / split / home.name / f"{number}_{case.kind.replace(' ', '_')}.json"
            if not path.exists() and only in str(path):
                agent = agents(VGA if case.kind == "portable" else ())
                simulator = MeshSimulator(home.scene, agent.config)
                kept = out / "maps" / f"{home.name}_{agent.config.camera.width}"
                known = explored_map(agent, simulator, home.file, kept)
                agent.forget_scene()
                agent.mapper.home = known
                if case.taken_away:
                    simulator = MeshSimulator(case.taken_away.applied(home.scene), agent.config)
                simulator.reset(case.start)
                drive(agent, simulator, case.text).write(path)
            if path.exists():
                run = RunRecord.model_validate_json(path.read_bytes())
                mark = case.mark(run.results[-1])
                print(f"{mark}: {home.name}: {case.text} {run.summary}", flush=True)
                for row in case.kind, home.name, "all":
                    marks[row][mark] += 1
    for row, tally in sorted(marks.items()):
        print(f"{row}: {tally['right']} right, {tally['unsure']} unsure, {tally['wrong']} wrong")


if __name__ == "__main__":
    typer.run(main)
