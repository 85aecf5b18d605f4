"""The commands `seqwalker run`, `explore` and `phrases`."""

from pathlib import Path
from typing import Annotated

import typer

from seqwalker.cli.missions import plan_lines
from seqwalker.cli.options import ConfigName, Instruction, OutFolder, Overrides, read_text
from seqwalker.config import Config, load_config
from seqwalker.config.scene import DEFAULT_SCENE
from seqwalker.config.settings import AgentName, Style
from seqwalker.language.reader import cut_phrases
from seqwalker.storage import user_path

Scene = Annotated[str, typer.Option(metavar="house:SEED|FILE.glb")]
Start = Annotated[str, typer.Option(metavar="X,Y,YAW_DEG[,Z]", help="By default, in open space.")]
WithVideo = Annotated[bool, typer.Option(help="Write run.mp4 beside run.json.")]
LATEST = Path("runs/latest")
ROUNDS = 2
MAP = typer.Option("--map", metavar="DIR", help="Loaded if it exists, and saved afterwards.")


def phrases(
    text: Instruction,
    style: Annotated[Style, typer.Option(help="Where to cut.")] = "period",
) -> None:
    """Print an instruction's phrases, one a line."""
    print("\n".join(cut_phrases(read_text(text), style)))


def run(
    text: Instruction,
    scene: Scene = DEFAULT_SCENE,
    start: Start = "",
    agent: Annotated[
        AgentName | None, typer.Option(help="Which agent drives; the config's by default.")
    ] = None,
    map_folder: Annotated[Path | None, MAP] = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
    out: OutFolder = LATEST,
    video: WithVideo = True,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the tasks, one a line, and do not drive.")
    ] = False,
    rounds: Annotated[
        int, typer.Option(min=1, max=100, help="Of an instruction that is to go on for ever.")
    ] = ROUNDS,
) -> None:
    """Follow an instruction in simulation."""
    chosen = [f"agent={agent}"] if agent else []
    instruction, config = read_text(text), load_config(config_name, [*(overrides or ()), *chosen])
    out, map_folder = user_path(out), map_folder and user_path(map_folder)
    if dry_run:
        return _print_tasks(instruction, config, map_folder)

    from seqwalker.actions import Status
    from seqwalker.cli.simulation import simulate
    from seqwalker.visualization.terminal import show_results

    record = simulate(
        instruction, config, scene, start, map_folder, out, video=video, rounds=rounds
    )
    show_results(record.results)
    print(f"{record.summary}; see {out}")
    raise typer.Exit(record.status is not Status.SUCCEEDED)


def explore(
    map_folder: Annotated[Path, MAP],
    scene: Scene = DEFAULT_SCENE,
    start: Start = "",
    config_name: ConfigName = "default",
    overrides: Overrides = None,
    out: OutFolder = LATEST,
    video: WithVideo = True,
) -> None:
    """Search a whole simulated home, and save its map."""
    run("Explore.", scene, start, "grounded", map_folder, config_name, overrides, out, video)


def _print_tasks(instruction: str, config: Config, map_folder: Path | None) -> None:
    from seqwalker.mapping.map_file import has_map, load_map
    from seqwalker.planning.agents import parse_instruction

    names = load_map(map_folder, config).names if map_folder and has_map(map_folder) else {}
    parsed = parse_instruction(instruction, config, names)
    print(*plan_lines(parsed), sep="\n")
