"""`seqwalker score`, and the options that it shares with `eval` and `dataset`."""

from pathlib import Path
from typing import Annotated

import typer

from seqwalker.cli.options import Episodes
from seqwalker.errors import InputError

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")]
Reference = Annotated[
    Path | None,
    typer.Option(metavar="FILE", help="VLN-CE's _gt file, with R2R's paths step by step."),
]
Split = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The tours' split; by default, the episode file's name."),
]


def score(
    episodes: Episodes,
    trajectories: Annotated[
        Path, typer.Option(metavar="FILE", help="Each episode's positions, by its id.")
    ],
    reference: Reference = None,
    tours: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Tours in IVLN's layout, for t-nDTW.")
    ] = None,
    split: Split = None,
    per_episode: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write each episode's scores as JSON lines.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score any agent's trajectories, with no simulator: distances to goals are straight lines."""
    from seqwalker_training.score_table import print_results
    from seqwalker_training.scoring import score_files

    check_output(per_episode, episodes, trajectories, reference, tours)
    results = score_files(episodes, trajectories, reference, tours, split)
    if per_episode:
        results.write_scores(per_episode)
    if as_json:
        print(results.as_json())
    else:
        print_results(results)


def check_output(out: Path | None, *inputs: Path | None) -> None:
    if out and out.is_dir():
        raise InputError(f"{out} is a folder; name a file to write")
    if out and out.resolve() in {path.resolve() for path in inputs if path}:
        raise InputError(f"{out} is an input; name another file to write")
