"""Tell from an evaluation in generated houses how often routes go astray, and what that costs."""

import json
import math
from itertools import groupby
from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from seqwalker.actions import Status
from seqwalker.cli.options import Episodes
from seqwalker.record import RunRecord
from seqwalker_training.episode_file import read_episodes
from seqwalker_training.episodes import Episode, Leg
from seqwalker_training.imitation.reading import sub_instruction

ASTRAY_M = 1.5


def first_missed(episode: Episode, run: RunRecord) -> Leg | None:
    """The first leg that ended far from its place at the first try."""
    untried = dict(enumerate(episode.legs))
    for phrase, (*_, last) in groupby(run.steps, lambda step: step.phrase):
        leg = None if phrase is None else untried.pop(phrase, None)
        if leg and not leg.turn_only and math.dist(last.pose[:2], leg.end.xy) > ASTRAY_M:
            return leg
    return None


def main(
    evaluation: Annotated[Path, typer.Argument(help="The folder that `eval` wrote.")],
    episodes: Episodes,
) -> None:
    by_id = {one.id: one for one in read_episodes(episodes)}
    rows = list(map(json.loads, (evaluation / "episodes.jsonl").read_text().splitlines()))
    for row in rows:
        run = RunRecord.model_validate(row["run"])
        row["claimed"] = run.status is Status.SUCCEEDED
        row["missed"] = first_missed(by_id[row["episode_id"]], run)
    claims = [row["ordered_sr"] for row in rows if row["claimed"]]
    print(f"{claims.count(False)} of {len(claims)} reported successes are false")
    astray = [row for row in rows if row["missed"]]
    doorways = sum(sub_instruction(row["missed"].text).changes_room for row in astray)
    print(f"{len(astray)} of {len(rows)} runs go astray, {doorways} of them first at a doorway")
    for name, part in ("astray", astray), ("others", [row for row in rows if not row["missed"]]):
        if part:
            passed, spl = sum(row["ordered_sr"] for row in part), fmean(row["spl"] for row in part)
            print(f"{name}: {passed} of {len(part)} pass, at an SPL of {spl:.2f}")


if __name__ == "__main__":
    typer.run(main)
