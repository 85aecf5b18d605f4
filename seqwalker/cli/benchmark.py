"""`seqwalker score`, and `dataset stitch`, `tours` and `stats`. None needs a model or a scene."""

import json
from pathlib import Path
from typing import Annotated, Literal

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

    _check_output(per_episode, episodes, trajectories, reference, tours)
    results = score_files(episodes, trajectories, reference, tours, split)
    if per_episode:
        results.write_scores(per_episode)
    if as_json:
        print(results.as_json())
    else:
        print_results(results)


def stitch(
    episodes: Episodes,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .json.gz file.")],
    reference: Reference = None,
    join: Annotated[
        Literal["plain"], typer.Option(help="plain keeps each instruction's own words.")
    ] = "plain",
    max_paths: Annotated[int, typer.Option(min=2, metavar="N", help="The longest chain.")] = 2,
) -> None:
    """Chain paths that meet into sequential episodes, and print the file's content hash."""
    from seqwalker.display.terminal import progress_bars
    from seqwalker_training.dataset import joining, stitching
    from seqwalker_training.episode_file import content_hash, write_episodes

    _check_output(out, episodes, reference)
    joiner = {"plain": joining.join_plainly}[join]
    chains = stitching.read_chains(episodes, reference, max_paths)
    with progress_bars() as progress:
        tracked = progress.track(chains, description="Stitching")
        write_episodes([stitching.stitch(chain, joiner) for chain in tracked], out)
    print(f"{content_hash(out)}  {out}")


def tours(
    episodes: Episodes,
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .json or .json.gz file.")],
    split: Split = None,
    max_episodes: Annotated[int, typer.Option(min=2, metavar="N", help="The longest tour.")] = 100,
) -> None:
    """Order each scene's episodes into tours, in IVLN's layout."""
    from seqwalker_training.dataset.touring import make_tours
    from seqwalker_training.episode_file import read_episodes, require_goals
    from seqwalker_training.tour_file import split_of, write_tours

    _check_output(out, episodes)
    content = read_episodes(episodes)
    require_goals(content, episodes)
    made = list(make_tours(content, max_episodes))
    write_tours(made, split or split_of(episodes), out)
    print(f"{out}: {len(content)} episodes in {len(made)} {'tour' if len(made) == 1 else 'tours'}")


def stats(
    episodes: Annotated[
        list[Path], typer.Option(metavar="FILE", help="An episode file. Repeat it to compare.")
    ],
    as_json: AsJson = False,
) -> None:
    """Print the paper's dataset statistics, with a column for each file."""
    from seqwalker.display.terminal import print_table
    from seqwalker_training.dataset.stats import describe, table_rows
    from seqwalker_training.tour_file import split_of

    files = [describe(path) for path in episodes]
    if as_json:
        print(json.dumps(dict(zip(map(str, episodes), files, strict=True)), indent=1))
    else:
        print_table(["", *map(split_of, episodes)], table_rows(files))


def _check_output(out: Path | None, *inputs: Path | None) -> None:
    if out and out.is_dir():
        raise InputError(f"{out} is a folder; name a file to write")
    if out and out.resolve() in {path.resolve() for path in inputs if path}:
        raise InputError(f"{out} is an input; name another file to write")
