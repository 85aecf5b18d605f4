"""Rollouts of the waypoint policy. The simulator's planner stands in for the navigator."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from random import Random

import numpy as np

from seqwalker.actions import Action, Motion
from seqwalker.config import Config
from seqwalker.geometry import Array, Pose, Position
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.planning.policy.heatmap import Heatmap, aligned, viewpoint
from seqwalker.planning.policy.marks import label_marks, marked
from seqwalker_training.episodes import Episode, Leg
from seqwalker_training.expert import (
    ARRIVED_M,
    expert_action,
    is_done,
    is_stuck,
    lead_between,
    patience,
)
from seqwalker_training.imitation.augmentation import LabelNoise, MarkNoise
from seqwalker_training.imitation.reading import sub_instruction
from seqwalker_training.imitation.replay_buffer import Recording
from seqwalker_training.imitation.rollout_env import RolloutEnv
from seqwalker_training.imitation.rollout_workers import Drive, PolicyInput
from seqwalker_training.tours import Tour

STEPS_A_FRAME = 3
"""The navigator asks the policy again about this often. The views between say little more."""
SAME_GOAL_M = 0.6
"""A goal is kept until the policy's moves this far, since each new one costs a search."""
FRAMES_A_RECORDING = 8


class WaypointRollout:
    """Drives one robot through one tour, and records a frame every few steps."""

    def __init__(self, env: RolloutEnv, config: Config, expert_share: float, rng: Random) -> None:
        self._env, self._body, self._config, self._rng = env, env.body, config, rng
        self._expert_share = expert_share
        noise = LabelNoise(config.map.labels, np.random.default_rng(rng.getrandbits(32)))
        self._is_noisy = rng.random() < config.training.label_noise
        self._labels = noise if self._is_noisy else np.asarray
        self._rows: list[tuple[object, ...]] = []
        self.path: list[Position] = []
        """Where each step began."""

    def tour(self, tour: Tour) -> Drive[tuple[list[Recording], int]]:
        """Returns the recordings, and how many episodes the expert could not see to their end."""
        self._body.reset(tour[0].start)
        given_up = 0
        for number, episode in enumerate(tour):
            for _ in lead_between(self._body, tour[number - 1], episode) if number else ():
                self._env.look(self._labels)
            for leg in range(len(episode.legs)):
                if not (yield from self._leg(episode, leg)):
                    given_up += 1
                    break
        columns = [*map(np.array, zip(*self._rows, strict=True))]
        return [Recording(*columns)] if columns else [], given_up

    def follow(self, step: SubInstruction, steps: float, leg: Leg | None = None) -> Drive[None]:
        """The student drives until it thinks that it is there. With the `leg`, that is recorded."""
        body, start, goal = self._body, self._body.pose, None
        see, limit = self._seer(step, start, leg), len(self.path) + steps
        while len(self.path) < limit:
            probabilities = yield see()
            best = Heatmap(probabilities, viewpoint(body.pose, start), self._config.map).best()
            if not best or math.dist(best, body.pose.xy) < ARRIVED_M:
                return
            goal = goal if goal and math.dist(goal, best) < SAME_GOAL_M else best
            if not self._advance(partial(body.expert_action, (*goal, body.pose.z))):
                return

    def _leg(self, episode: Episode, number: int) -> Drive[bool]:
        """The student drives it with the DAgger round's probability, and the expert finishes it."""
        body, leg, start = self._body, episode.legs[number], self._body.pose
        steps = patience(body, episode, number, self._config.robot)
        if math.isinf(steps) or is_done(body, leg):
            return is_done(body, leg)
        step = sub_instruction(leg.text)
        if not leg.turn_only and self._rng.random() >= self._expert_share:
            yield from self.follow(step, steps, leg)
        see = self._seer(step, start, None if leg.turn_only else leg)
        for _ in range(round(steps)):
            see()
            if not self._advance(lambda: expert_action(body, leg)):
                return not is_stuck(body, leg, episode.success_m)
        return False

    def _advance(self, action: Callable[[], Action]) -> bool:
        """Take the steps up to the next frame. False if there was none to take."""
        for taken in range(STEPS_A_FRAME):
            if (move := action()) is Action.STOP:
                return taken > 0
            self.path.append(self._body.pose.position)
            self._body.move(Motion(move))
        return True

    def _seer(
        self, step: SubInstruction, start: Pose, leg: Leg | None
    ) -> Callable[[], PolicyInput]:
        config, text = self._config.map, step.text
        exact = label_marks(step, config.labels, things=True)
        noise = MarkNoise(step, config, self._rng) if self._is_noisy else None

        def see() -> PolicyInput:
            crops, pose = self._env.look(self._labels).crops, self._body.pose
            crops, cues = aligned(noise(crops) if noise else marked(crops, exact), pose, start)
            if leg:
                target = viewpoint(pose, start).to_local(leg.end.xy)
                self._rows.append((crops, cues, text, 0, 0.0, target))
            return PolicyInput(crops, cues, text, None)

        return see


def shuffled(recordings: Sequence[Recording], rng: Random) -> list[Recording]:
    """The same frames in small mixed recordings, so that a batch has frames of many legs."""
    if not recordings:
        return []
    table: Array = np.concatenate([one.table() for one in recordings])
    order = rng.sample(range(len(table)), len(table))
    starts = range(0, len(table), FRAMES_A_RECORDING)
    return [Recording.of(table[order[at : at + FRAMES_A_RECORDING]]) for at in starts]
