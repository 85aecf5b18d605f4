"""Measure a vision-language model on yes-or-no questions about rendered views and real frames."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Annotated

import typer
import yaml
from home_cases import THINGS
from verification import VGA

from seqwalker.cli.options import Overrides
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.perception.answering import load_model
from seqwalker.sensors.codec import from_jpeg, to_jpeg
from seqwalker.sim.mesh import MeshSimulator, load_scene

QUESTIONS = Path(__file__).parent / "data" / "open_questions.yaml"
SMOLVLM = "answers.model=HuggingFaceTB/SmolVLM2-500M-Video-Instruct"
THRESHOLDS = 0, 0.6, 0.7, 0.75, 0.8


def main(
    folder: Annotated[Path, typer.Argument(help="It has small_house/, homes/ and rgbd/.")],
    split: Annotated[str, typer.Option(help="dev, or report, on which nothing is tuned.")] = "dev",
    overrides: Overrides = None,
) -> None:
    config = load_config(overrides=[SMOLVLM, "answers.min_probability=0", *(overrides or ())])
    model, cases = load_model(config), list(pictured(folder, split))
    began_s, replies = time.process_time(), []
    for kind, jpeg, question, truth in cases:
        replies.append((kind, truth, reply := model(jpeg, question)))
        print(f"{kind}: {question} ({truth}): {reply.text!r} {reply.probability}", flush=True)
    print(f"{(time.process_time() - began_s) / len(cases):.1f} s of CPU time a question")
    for least in THRESHOLDS:
        marks: dict[str, Counter[str]] = {"rendered": Counter(), "real": Counter()}
        for kind, truth, reply in replies:
            is_sure = reply.verdict is not None and (reply.probability or 1) >= least
            marks[kind][("wrong", "right")[reply.verdict == truth] if is_sure else "unsure"] += 1
        print(f"from {least}:", *(f"{kind} {dict(counts)}" for kind, counts in marks.items()))


def pictured(folder: Path, split: str) -> Iterator[tuple[str, bytes, str, bool]]:
    """Each question's kind of view, picture, text and true answer."""
    homes, config = yaml.safe_load(THINGS.read_bytes()), load_config(overrides=VGA)
    simulator = cache(lambda n: MeshSimulator(load_scene(str(folder / homes[n]["file"])), config))
    for row in yaml.safe_load(QUESTIONS.read_bytes())[split]:
        name, *pose = row["view"]
        if pose:
            simulator(name).reset(Pose(pose[0], pose[1], math.radians(pose[2])))
            kind, rgb = "rendered", simulator(name).observe().rgb
        else:
            kind, rgb = "real", from_jpeg((folder / f"rgbd/color_{name}.png").read_bytes())
        for key, truth in ("is_so", True), ("is_not", False):
            yield from ((kind, to_jpeg(rgb), question, truth) for question in row[key])


if __name__ == "__main__":
    typer.run(main)
