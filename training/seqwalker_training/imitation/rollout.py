"""One training episode: the learner or the expert drives, and the expert's action is recorded."""

import math
from collections.abc import Generator, Mapping
from dataclasses import dataclass
from random import Random

import numpy as np

from seqwalker.actions import POLICY_ACTIONS, Action, Motion
from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.mapping.stage import Mapper
from seqwalker.planning.choice import choose_move, wants_stop
from seqwalker.planning.context import Context
from seqwalker.planning.policy import Query
from seqwalker.sim.protocol import Simulator
from seqwalker_training.episodes import Episode
from seqwalker_training.imitation.label_noise import LabelNoise
from seqwalker_training.imitation.recording import Recording
from seqwalker_training.teacher import SLACK, expert_action, is_done

PATIENCE_STEPS = 12
"""This many steps more than half again the expert's, and the expert takes the leg over."""

Answer = tuple[Array, Array]
"""The policy's action probabilities and next state."""


@dataclass(frozen=True)
class Lesson:
    """What the rollouts of one round share."""

    config: Config
    tokens: Mapping[str, Array]
    text_index: Mapping[str, int]
    expert_share: float


def roll_out(
    episode: Episode, simulator: Simulator, lesson: Lesson, rng: Random, sink: list[Recording]
) -> Generator[Query, Answer, None]:
    """Yields whenever it needs the policy, so that many rollouts can share one batched pass."""
    config = lesson.config
    simulator.reset(episode.start)
    mapper = Mapper(config)
    noise = LabelNoise(len(config.map.labels), np.random.default_rng(rng.getrandbits(32)))
    noisy = rng.random() < config.training.label_noise
    context = Context(0, simulator.pose)
    steps: list[tuple[object, ...]] = []

    def flush() -> None:
        if steps:
            sink.append(Recording(*map(np.array, zip(*steps, strict=True))))
            steps.clear()

    for number, leg in enumerate(episode.legs):
        last = number == len(episode.legs) - 1
        patience = 1.5 * episode.reference_phrases.count(number) + PATIENCE_STEPS
        length_m = max(math.dist(simulator.pose.xy, leg.end.xy), 1.0)
        for step in range(round(2 * patience)):
            frame = simulator.observe()
            assert frame.true_labels is not None
            local_map = mapper.step(frame, noise(frame.true_labels) if noisy else frame.true_labels)
            pose, whole = frame.pose, rng.random() < config.training.whole_share
            context = context.reading(None if whole else number, pose, config)
            if context.last_pose is None:
                flush()
            text = episode.instruction if whole else leg.text
            blocked = context.blocked(pose, local_map, config)
            cues = context.cues(pose, blocked)
            query = Query(local_map.crops, cues, lesson.tokens[text], context.state)
            probabilities, state = yield query

            expert = expert_action(simulator, leg)
            progress = max(0.0, 1 - math.dist(pose.xy, leg.end.xy) / length_m)
            label = expert
            if whole:
                progress = (number + progress) / len(episode.legs)
                if expert is Action.STOP and not last:
                    label = expert_action(simulator, episode.legs[number + 1])
            index, target = lesson.text_index[text], pose.to_local(leg.end.xy)
            steps.append(
                (local_map.crops, cues, index, POLICY_ACTIONS.index(label), progress, target)
            )

            move = choose_move(probabilities, config.planner, rng, context.last_action, blocked)
            if step >= patience or rng.random() < lesson.expert_share:
                done = expert is Action.STOP
                move = move if label is Action.STOP else label
            else:
                done = wants_stop(probabilities, config.planner) and is_done(simulator, leg, SLACK)
            # As in the planner, the step that ends a phrase still moves the robot.
            simulator.move(Motion(move))
            context = context.after(move, pose, state)
            if done:
                break
        else:
            break
    flush()
