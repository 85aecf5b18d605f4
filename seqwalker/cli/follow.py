"""`seqwalker run` and `seqwalker phrases`."""

import sys
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Annotated

import typer

from seqwalker.cli.options import AgentName, ConfigName, Instruction, OutFolder, Overrides
from seqwalker.errors import InputError
from seqwalker.options import DEFAULT_SCENE, parse_start, scene_name
from seqwalker.perception.phrases import MAX_CHARACTERS, Style, cut_phrases

SIMULATED_FRAME = "map"


def phrases(
    text: Instruction,
    style: Annotated[Style, typer.Option(help="Where to cut.")] = "period",
) -> None:
    """Print an instruction's phrases, one a line."""
    print("\n".join(cut_phrases(_read(text), style)))


def run(
    text: Instruction,
    scene: Annotated[str, typer.Option(metavar="house:SEED|FILE.glb")] = DEFAULT_SCENE,
    start: Annotated[
        str, typer.Option(metavar="X,Y,YAW_DEG", help="By default, in open space.")
    ] = "",
    agent_name: AgentName = "learned",
    map_folder: Annotated[
        Path | None,
        typer.Option("--map", metavar="DIR", help="Loaded if it exists, and saved after the run."),
    ] = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
    out: OutFolder = Path("runs/latest"),
    video: Annotated[bool, typer.Option(help="Write run.mp4 beside run.json.")] = True,
) -> None:
    """Follow an instruction in simulation."""
    from seqwalker.actions import Status
    from seqwalker.config import load_config
    from seqwalker.display.picture import Painter
    from seqwalker.display.terminal import following
    from seqwalker.display.video import Video
    from seqwalker.geometry import Frame
    from seqwalker.mapping.map_file import has_map, load_map, save_map
    from seqwalker.record import StepRecord
    from seqwalker.sim.mesh import MeshSimulator, load_scene

    # Whatever can be refused is checked before the models load.
    instruction, config = _read(text), load_config(config_name, overrides or ())
    cut = cut_phrases(instruction, config.perception.phrase_style)
    pose = parse_start(start)
    simulator = MeshSimulator(load_scene(scene), config)
    simulator.reset(pose)
    out, map_folder = out.expanduser(), map_folder and map_folder.expanduser()
    whose = config, scene_name(scene), SIMULATED_FRAME
    saved = load_map(map_folder, *whose) if map_folder and has_map(map_folder) else None
    for folder in (out, map_folder or out):
        folder.mkdir(parents=True, exist_ok=True)

    from seqwalker.agent import make_agent
    from seqwalker.sim.drive import drive

    agent = make_agent(config)
    agent.mapper.map = saved or agent.mapper.map
    painter = Painter(cut, config.map.labels, config.perception.labels)
    for earlier in ("run.mp4", "run.json"):
        (out / earlier).unlink(missing_ok=True)
    with ExitStack() as stack:
        if map_folder:
            stack.callback(save_map, agent.mapper.map, map_folder, *whose)
        film = stack.enter_context(closing(Video(out / "run.mp4"))) if video else None
        report = stack.enter_context(following(cut))

        def watch(number: int, frame: Frame, step: StepRecord) -> None:
            report(number, step.phrase, step.mode.value, step.action.value)
            if film:
                film.add(painter.paint(frame.rgb, agent.mapper.map, step))

        record = drive(agent, simulator, instruction, watch)
        record.write(out / "run.json")
    print(f"{record.summary}; see {out}")
    raise typer.Exit(record.status is not Status.SUCCEEDED)


def _read(text: str) -> str:
    try:
        return sys.stdin.read(MAX_CHARACTERS + 1) if text == "-" else text
    except UnicodeDecodeError as error:
        raise InputError(f"standard input is not {error.encoding} text") from error
