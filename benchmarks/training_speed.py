"""Frames a second that one process collects and learns. Run it on an idle machine."""

import time
from itertools import islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import typer
from rich.progress import Progress

from seqwalker.cli.options import ConfigName, Episodes, Overrides
from seqwalker.config import load_config
from seqwalker.errors import one_line_errors
from seqwalker_training.imitation.learn import Learner
from seqwalker_training.imitation.replay_buffer import batches, list_shard, write_shard
from seqwalker_training.imitation.rollout import collect
from seqwalker_training.imitation.rounds import round_shards
from seqwalker_training.imitation.train import make_student
from seqwalker_training.imitation.training_data import TrainingData
from seqwalker_training.processes import ProcessGroup

EXPERT_SHARE = 0.8
"""The first DAgger round's."""
UPDATES = 60
"""Some seconds' worth, after one that warms up."""


def main(
    episodes: Episodes, config_name: ConfigName = "default", overrides: Overrides = None
) -> None:
    """Time one shard of DAgger, with its scenes' opening and the disk, then updates."""
    config, alone = (
        load_config(config_name, [*(overrides or ()), "agent=learned"], level=True),
        ProcessGroup(),
    )
    tours = round_shards(TrainingData.read(episodes, config).tours, config.training, 0)[0]
    texts = {leg.text for (one,) in tours for leg in one.legs}
    if config.training.whole_share:
        texts |= {one.instruction for (one,) in tours}
    with TemporaryDirectory() as scratch:
        student = make_student(texts, config, Path(scratch), alone, Progress())
        shard, began_s = Path(scratch, "shard.npz"), time.perf_counter()
        write_shard(collect(tours, student, EXPERT_SHARE, Random(0))[0], shard)
        stored = list_shard(shard)
        report("collected", sum(one.frames for one in stored), began_s)

        learner = Learner(student, config, alone)
        drawn = batches(stored, config.training.batch_frames, alone, Random(0))
        learner.step([one.load() for one in next(drawn)], 0)
        timed, began_s = list(islice(drawn, UPDATES)), time.perf_counter()
        for batch in timed:
            learner.step([one.load() for one in batch], 0)
        report("learned", sum(one.frames for batch in timed for one in batch), began_s)


def report(what: str, frames: int, began_s: float) -> None:
    print(f"{what}: {frames / (time.perf_counter() - began_s):.0f} frames a second, of {frames}")


if __name__ == "__main__":
    with one_line_errors():
        typer.run(main)
