"""Collect one round's recordings, through the real mapper on coarse depth."""

import copy
from collections.abc import Generator, Iterator, Sequence
from itertools import groupby, islice
from random import Random

from seqwalker.config import Config
from seqwalker.planning.policy import Policy, Query
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker_training.episodes import Episode
from seqwalker_training.imitation.recording import Recording
from seqwalker_training.imitation.rollout import Answer, Lesson, roll_out

ROBOTS = 32
"""Rollouts that run side by side, to share each pass of the policy."""


def collect(
    episodes: Sequence[Episode], policy: Policy, lesson: Lesson, rng: Random
) -> list[Recording]:
    recordings: list[Recording] = []
    waiting = (
        roll_out(episode, simulator, lesson, rng, recordings)
        for episode, simulator in _with_simulators(episodes, lesson.config)
    )
    running: dict[Generator[Query, Answer, None], Query] = {}
    while True:
        running |= {rollout: next(rollout) for rollout in islice(waiting, ROBOTS - len(running))}
        if not running:
            return recordings
        answers = zip(*policy.step(list(running.values())), strict=True)
        for rollout, answer in zip(list(running), answers, strict=True):
            try:
                running[rollout] = rollout.send(answer)
            except StopIteration:
                del running[rollout]


def _with_simulators(
    episodes: Sequence[Episode], config: Config
) -> Iterator[tuple[Episode, MeshSimulator]]:
    """Render only the pixels that the mapper would keep. Robots in one house share its mesh."""
    camera, columns = config.camera, config.map.depth_columns
    size = {"width": columns, "height": round(columns * camera.height / camera.width)}
    coarse = config.model_copy(
        update={
            "camera": camera.model_copy(update=size),
            "perception": config.perception.model_copy(update={"labels": "simulator"}),
        }
    )
    for scene, group in groupby(episodes, lambda episode: episode.scene):
        simulator = MeshSimulator(load_scene(scene), coarse, colour=False)
        yield from ((episode, copy.copy(simulator)) for episode in group)
