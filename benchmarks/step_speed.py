"""A whole step of each agent, against its vision pass and against the plain way."""

import time
from collections.abc import Iterator
from functools import partial
from itertools import cycle, islice
from statistics import mean
from typing import NamedTuple

import typer
from plain_way import EIGHT_PHRASES, PlainSiglip
from timing import side_by_side

from seqwalker.agent import Agent, make_agent
from seqwalker.cli.options import Overrides
from seqwalker.config import Config, load_config
from seqwalker.errors import one_line_errors
from seqwalker.models.image_text import ImageTextModel
from seqwalker.models.instruction_encoder import InstructionEncoder
from seqwalker.models.loading import load_image_text_model
from seqwalker.sim.opening import open_simulator

SCENE = "house:0"
THINGS = "sofa", "toilet", "bed", "refrigerator", "television", "sink", "desk", "bookshelf"
FEW, MANY = 5, 200
"""Phrases. The long instruction begins with the short one, so both begin with the same steps."""


class Timed(NamedTuple):
    step_s: float
    pass_s: float
    """Of a vision pass made just after it."""
    phrase: int | None


def main(steps: int = 100, overrides: Overrides = None) -> None:
    """Means by the clock, from an empty map, with the reading of the instruction and its texts."""
    config = load_config(overrides=overrides or ())
    model = load_image_text_model(config)
    plain_passes = plain_step_in_passes(config, model)
    print(f"the plain way: {plain_passes:.1f} passes a step\n")
    print("| | step, ms | in passes | plain over it", end=" | ")
    print(f"{MANY} phrases over {FEW} | the same, before the last of {FEW} |\n" + "|---" * 6 + "|")
    for name in ("hybrid", "learned", "grounded"):
        config = load_config(overrides=[*(overrides or ()), f"agent={name}"])
        runs = [timed_steps(make_agent(config), count, model) for count in (FEW, MANY)]
        few, many = zip(*islice(zip(*runs, strict=False), steps), strict=True)
        step_s, many_s = (mean(one.step_s for one in run) for run in (few, many))
        passes = step_s / mean(one.pass_s for one in few)
        ratios = f"{passes:.2f} | {plain_passes / passes:.1f} | {many_s / step_s:.2f}"
        # On its last phrase the short one has no next to weigh, and the two part ways.
        shared = sum(one.phrase != FEW - 1 for one in few)
        early_s, many_early_s = (sum(one.step_s for one in run[:shared]) for run in (few, many))
        ratios += f" | {many_early_s / early_s:.2f}, in {shared} steps"
        print(f"| {name}, {len(few)} steps | {1000 * step_s:.0f} | {ratios} |", flush=True)


def instruction(phrases: int) -> str:
    """No two phrases are the same text, or a cache would hide their cost."""
    things = islice(cycle(THINGS), phrases)
    return " ".join(f"Go {n} steps to the {thing}." for n, thing in enumerate(things, 2))


def timed_steps(agent: Agent, phrases: int, model: ImageTextModel) -> Iterator[Timed]:
    simulator = open_simulator(SCENE, agent.config)
    frame, began_s = simulator.observe(), time.perf_counter()
    agent.begin(instruction(phrases))
    while not (decision := agent.step(frame)).outcome:
        stepped_s = time.perf_counter()
        if phrases == FEW:
            model.embed_image(frame.rgb)
        yield Timed(stepped_s - began_s, time.perf_counter() - stepped_s, decision.phrase)
        simulator.move(decision.motion)
        frame, began_s = simulator.observe(), time.perf_counter()


def plain_step_in_passes(config: Config, model: ImageTextModel) -> float:
    """The models alone: an image, eight phrases to match, and one for the language model."""
    plain, encoder = PlainSiglip(config), InstructionEncoder(config.perception.language_model)
    rgb = open_simulator(SCENE, config).observe().rgb

    def plain_step() -> None:
        match = plain.embed_texts(EIGHT_PHRASES) @ plain.embed_image(rgb).image
        encoder.encode([EIGHT_PHRASES[match.argmax()]])

    seconds = side_by_side({"plain": plain_step, "pass": partial(model.embed_image, rgb)}, 7)
    return seconds["plain"] / seconds["pass"]


if __name__ == "__main__":
    with one_line_errors():
        typer.run(main)
