"""The commands `seqwalker dataset generate`, `stitch`, `enrich`, `tours` and `stats`."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from seqwalker.cli.options import (
    AsJson,
    ConfigName,
    Episodes,
    Overrides,
    Reference,
    Split,
    check_output,
    file_option,
)
from seqwalker.config import Config, load_config
from seqwalker.errors import InputError
from seqwalker.visualization.terminal import console, print_table, progress_bars

if TYPE_CHECKING:
    from seqwalker_training.dataset.answers import Ask
    from seqwalker_training.episodes import Episode

OutFile = Annotated[Path, file_option("A .json.gz file.")]
Count = Annotated[
    int | None, typer.Option(min=1, metavar="N", help="Make only this many, spread over the file.")
]


def generate(
    count: Annotated[int, typer.Option(help="How many episodes.")],
    out: OutFile,
    split: Annotated[
        Literal["train", "val_seen", "val", "test"] | None,
        typer.Option(help="It chooses the houses and the wordings. With --scene, val by default."),
    ] = None,
    tasks: Annotated[str, typer.Option(metavar="MIN-MAX", help="Tasks in each episode.")] = "1-4",
    seed: Annotated[int, typer.Option(help="Other episodes in the split's houses.")] = 0,
    varied: Annotated[
        bool, typer.Option(help="Also cluttered and open-plan houses, and routes by landmarks.")
    ] = False,
    scene: Annotated[
        str | None, typer.Option(metavar="FILE.glb", help="Your own scene, for the split's houses.")
    ] = None,
    objects: Annotated[Path | None, file_option("The boxes of its objects, in JSON.")] = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Generate episodes in generated houses or in a scene, and print the file's content hash."""
    from seqwalker_training.generation.splits import generate_episodes, generate_in_scene

    if not (bounds := re.fullmatch(r"(\d)(?:-(\d))?", tasks)):
        raise InputError(f"tasks {tasks!r} is not MIN-MAX, as in 1-4")
    span = int(bounds[1]), int(bounds[2] or bounds[1])
    if scene and varied:
        raise InputError("--varied chooses generated houses: leave out --scene")
    if scene:
        config = load_config(config_name, overrides or (), level=True)
        check_output(out, config.scene.folder / scene, objects, config_name)
        episodes = generate_in_scene(scene, objects, config, split or "val", count, span, seed)
    elif not split:
        raise InputError("give --split, or a --scene of your own")
    elif objects or overrides or config_name != "default":
        raise InputError("--objects, --config and --set need --scene: a split's episodes are fixed")
    else:
        episodes = generate_episodes(split, count, span, seed, os.cpu_count() or 1, varied=varied)
    out.parent.mkdir(parents=True, exist_ok=True)
    with progress_bars() as progress:
        generated = list(progress.track(episodes, count, description="Generating"))
    _write(generated, out)


def stitch(
    episodes: Episodes,
    out: OutFile,
    reference: Reference = None,
    join: Annotated[
        str,
        typer.Option(
            metavar="plain|MODEL",
            help="A chat model's name or folder; plain keeps each instruction's own words.",
        ),
    ] = "plain",
    max_paths: Annotated[int, typer.Option(min=2, metavar="N", help="The longest chain.")] = 2,
    keep_loops: Annotated[
        bool, typer.Option("--keep-loops", help="Keep the chains that end near their start.")
    ] = False,
    per_scene: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Take at most this many from a scene.")
    ] = None,
    count: Count = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Chain paths that meet into sequential episodes. The same command resumes a stopped run."""
    from seqwalker_training.dataset import guard, joining, stitching
    from seqwalker_training.episodes import spread

    check_output(out, episodes, reference, config_name)
    config = load_config(config_name, overrides or (), level=True)
    found = stitching.read_chains(episodes, reference, max_paths)
    kept = found if keep_loops else stitching.without_loops(found)
    if loops := len(found) - len(kept):
        console().print(f"left out {loops} of {len(found)} chains, which end near their start")
    chains = spread(stitching.balanced(kept, per_scene), count)
    model = None if join == "plain" else joining.ModelJoin(_load(join, config, out, sees=False))
    with progress_bars() as progress:
        tracked = progress.track(chains, description="Stitching")
        stitched = [stitching.stitch(one, model or joining.join_plainly, join) for one in tracked]
    if model and model.counts:
        print_table(["rewrites", "joins"], guard.verdict_rows(model.counts))
    _write(stitched, out)


def enrich(
    episodes: Episodes,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="An image-text-to-text model's name or folder.")
    ],
    out: OutFile,
    reference: Reference = None,
    views: Annotated[int, typer.Option(min=1, metavar="N", help="Images for each phrase.")] = 4,
    count: Count = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Add detail to each phrase from the views along it. The same command resumes a stopped run."""
    from seqwalker.models.loading import load_image_text_model
    from seqwalker_training.dataset import enrichment, grounding, guard
    from seqwalker_training.drivable import require_drivable
    from seqwalker_training.episodes import spread

    check_output(out, episodes, reference, config_name)
    config = load_config(config_name, overrides or (), level=True)
    plain = spread(enrichment.read_phrased(episodes, reference), count)
    with progress_bars() as progress:
        require_drivable(plain, episodes, config, progress)
        ask = _load(model, config, out, sees=True)
        checker = grounding.ViewChecker(load_image_text_model(config), config)
        enricher = enrichment.Enricher(model, ask, views, checker)
        enriching = enricher.enrich_all(plain, config)
        rich = {e.id: e for e in progress.track(enriching, len(plain), description="Enriching")}
    if enricher.counts:
        print_table(["rewrites", "phrases"], guard.verdict_rows(enricher.counts))
    _write([rich[episode.id] for episode in plain], out)


def tours(
    episodes: Episodes,
    out: Annotated[Path, file_option("A .json or .json.gz file.")],
    split: Split = None,
    max_episodes: Annotated[int, typer.Option(min=2, metavar="N", help="The longest tour.")] = 100,
) -> None:
    """Order each scene's episodes into tours, in IVLN's layout."""
    from seqwalker_training.episode_file import read_episodes
    from seqwalker_training.tours import make_tours, split_of, write_tours

    check_output(out, episodes)
    content = read_episodes(episodes, with_goals=True)
    made = list(make_tours(content, max_episodes))
    write_tours(made, split or split_of(episodes), out)
    print(f"{out}: {len(content)} episodes in {len(made)} {'tour' if len(made) == 1 else 'tours'}")


def stats(
    episodes: Annotated[list[Path], file_option("An episode file. Repeat it to compare.")],
    plot: Annotated[Path | None, file_option("Draw them too: .png, .svg or .pdf.")] = None,
    as_json: AsJson = False,
) -> None:
    """Print the paper's dataset statistics, with a column for each file."""
    from seqwalker_training.dataset.stats import describe, table_rows
    from seqwalker_training.tours import split_of

    check_output(plot, *episodes)
    if plot and plot.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"plot {plot} must end in .png, .svg or .pdf")
    files = [describe(path) for path in episodes]
    names = [split_of(path) for path in episodes]
    names = names if len(set(names)) == len(names) else list(map(str, episodes))
    if plot:
        from seqwalker_training.dataset.plots import draw

        draw(names, files, plot)
    if as_json:
        figures = {str(path): one.figures for path, one in zip(episodes, files, strict=True)}
        print(json.dumps(figures, indent=1))
    else:
        print_table(["", *names], table_rows(files))


def _load(model_name: str, config: Config, out: Path, *, sees: bool) -> "Ask":
    """A rewriting model, with its answers cached beside the output."""
    from seqwalker_training.dataset.answers import AnswerCache
    from seqwalker_training.dataset.chat_model import ChatModel

    return AnswerCache(ChatModel(model_name, config.device, sees=sees), out).ask


def _write(episodes: Sequence["Episode"], out: Path) -> None:
    from seqwalker_training.episode_file import content_hash, write_episodes

    write_episodes(episodes, out)
    print(f"{content_hash(out)}  {out}")
