"""Runs one instruction in simulation for the command line, with progress, video, record and map."""

from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

from seqwalker.config import Config
from seqwalker.geometry import Frame, parse_start
from seqwalker.mapping.map_file import home_name
from seqwalker.mapping.map_folder import MapFolder
from seqwalker.planning.agents import parse_instruction
from seqwalker.record import RunRecord, StepRecord
from seqwalker.signals import signals_deferred
from seqwalker.sim.opening import open_simulator
from seqwalker.visualization.picture import Painter
from seqwalker.visualization.terminal import console, following
from seqwalker.visualization.video import Video

SIMULATED_FRAME = "map"
UNFINISHED = "unfinished.mp4"
"""A run takes the place of the last one only once it has ended, and its map is saved."""


def simulate(
    instruction: str,
    config: Config,
    scene: str,
    start: str,
    map_folder: Path | None,
    out: Path,
    *,
    video: bool,
    rounds: int,
) -> RunRecord:
    # Whatever can be refused is checked before the models load.
    whose, pose = (config, home_name(scene, config), SIMULATED_FRAME), parse_start(start)
    with ExitStack() as stack:
        kept = map_folder and stack.enter_context(closing(MapFolder(map_folder, *whose)))
        saved = kept.load() if kept else None
        parsed = parse_instruction(instruction, config, saved.names if saved else ())
        if parsed.endless:
            ending = f"It was to go on until stopped: a simulation ends after --rounds {rounds}."
            tasks, declined = parsed.tasks * rounds, (*parsed.declined, ending)
            parsed = replace(parsed, tasks=tasks, declined=declined, endless=False)
        simulator = stack.enter_context(closing(open_simulator(scene, config, faults=True)))
        simulator.reset(pose)
        out.mkdir(parents=True, exist_ok=True)

        from seqwalker.agent import make_agent
        from seqwalker.sim.drive import drive

        agent = make_agent(config)
        agent.mapper.home = saved or agent.mapper.home
        lines = parsed.task_lines or parsed.phrases
        painter = Painter(lines, config.map.labels, config.perception.labels)
        for sentence in parsed.declined:
            console().print(sentence)
        if parsed.schedule:
            console().print(f"when: {parsed.schedule}. The simulation skips ahead to that time.")
        agent.executor.begin(parsed)
        exit_if_asked = stack.enter_context(signals_deferred())

        with closing(Video(out / UNFINISHED)) as film, following(lines) as report:

            def watch(number: int, frame: Frame, step: StepRecord) -> None:
                exit_if_asked()
                report(number, step.line, step.mode.value, step.action.value)
                if video:
                    film.add(painter.paint(frame.rgb, agent.mapper.map, step, agent.mapper.zones))

            try:
                record = drive(agent, simulator, instruction, watch, begun=parsed)
            finally:
                if kept:
                    kept.save(agent.mapper.home)
            record.write(out / "run.json")
            (out / "run.mp4").unlink(missing_ok=True)
        if video:
            (out / UNFINISHED).replace(out / "run.mp4")
    return record
