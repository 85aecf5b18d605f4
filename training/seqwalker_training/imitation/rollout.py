"""Collect training data by DAgger: the student or the expert drives, and the expert labels."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random

import numpy as np

from seqwalker.actions import POLICY_ACTIONS, Action, Motion
from seqwalker.config import Config
from seqwalker.planning.policy.choice import choose_move, wants_stop
from seqwalker.planning.policy.context import PolicyContext
from seqwalker.sim.protocol import Simulator
from seqwalker_training.episodes import Episode
from seqwalker_training.expert import (
    SLACK,
    expert_action,
    is_done,
    is_stuck,
    lead_between,
    patience,
)
from seqwalker_training.imitation.augmentation import LabelNoise, draw_camera
from seqwalker_training.imitation.replay_buffer import Recording
from seqwalker_training.imitation.rollout_env import EnvFactory, RolloutEnv, local_env
from seqwalker_training.imitation.rollout_workers import Drive, PolicyInput, RolloutJob, drive_all
from seqwalker_training.imitation.student import Student
from seqwalker_training.imitation.waypoint_rollout import WaypointRollout, shuffled
from seqwalker_training.recurrent.network import carried
from seqwalker_training.tours import Tour


def collect(
    tours: Sequence[Tour],
    student: Student,
    expert_share: float,
    rng: Random,
    graph: EnvFactory | None = None,
) -> tuple[list[Recording], int]:
    """The tours' recordings, and how many episodes the expert could not finish."""
    config = student.config

    def begin(tour: Tour, seed: int, simulator: Simulator) -> Drive[tuple[list[Recording], int]]:
        if graph:
            env = graph(tour[0].scene, simulator)
        else:
            env = local_env(simulator, config, np.random.default_rng(seed))
        rollout = WaypointRollout if config.policy.reads == "tasks" else Rollout
        return rollout(env, config, expert_share, Random(seed)).tour(tour)

    jobs = [RolloutJob(tour[0].scene, partial(begin, tour, rng.getrandbits(64))) for tour in tours]
    if graph:  # Its bridge has one robot, with one camera.
        results = list(drive_all(jobs, student, robots=1))
    else:
        results = list(drive_all(jobs, student, camera=partial(draw_camera, config, rng)))
    recordings = [recording for of_tour, _ in results for recording in of_tour]
    if config.policy.reads == "tasks":
        recordings = shuffled(recordings, rng)
    return recordings, sum(given_up for _, given_up in results)


class Rollout:
    """Drives one robot through one tour, on a map that lasts the tour, and records each step."""

    def __init__(self, env: RolloutEnv, config: Config, expert_share: float, rng: Random) -> None:
        self._body, self._config, self._rng = env.body, config, rng
        self._expert_share = expert_share
        noise = LabelNoise(config.map.labels, np.random.default_rng(rng.getrandbits(32)))
        noisy = rng.random() < config.training.label_noise
        self._look = partial(env.look, noise if noisy else np.asarray)
        self._carried = carried(None, config)
        self._sequences: list[list[tuple[object, ...]]] = []

    def tour(self, tour: Tour) -> Drive[tuple[list[Recording], int]]:
        """Returns the recordings, and how many episodes the expert could not see to their end."""
        self._body.reset(tour[0].start)
        given_up = 0
        for number, episode in enumerate(tour):
            if number:
                for _ in lead_between(self._body, tour[number - 1], episode):
                    if self._config.policy.reads_map:
                        self._look()
            given_up += not (yield from self._episode(episode))
            self._carried = carried(self._context.state, self._config)
        columns = (zip(*steps, strict=True) for steps in self._sequences)
        return [Recording(*map(np.array, sequence)) for sequence in columns], given_up

    def _episode(self, episode: Episode) -> Drive[bool]:
        """No leg is passed over, so the goals are reached in order."""
        self._context = PolicyContext(0, self._body.pose, self._carried)
        for number in range(len(episode.legs)):
            if not (yield from self._leg(episode, number)):
                return False
        return True

    def _leg(self, episode: Episode, number: int) -> Drive[bool]:
        body, config, rng, leg = self._body, self._config, self._rng, episode.legs[number]
        steps = patience(body, episode, number, config.robot)
        if math.isinf(steps):
            return False
        length_m = max(math.dist(body.pose.xy, leg.end.xy), 1.0)
        for step in range(round(2 * steps)):
            expert = expert_action(body, leg)
            if expert is Action.STOP and is_stuck(body, leg, episode.success_m):
                return False
            local_map, pose = self._look(), body.pose
            whole = rng.random() < config.training.whole_share
            context = self._context.reading(None if whole else number, pose, config)
            text = episode.instruction if whole else leg.text
            blocked = context.blocked(pose, local_map, config)
            cues = context.cues(pose, blocked)
            probabilities, state = yield PolicyInput(local_map.crops, cues, text, context.state)

            label, progress = expert, max(0.0, 1 - math.dist(pose.xy, leg.end.xy) / length_m)
            if whole:
                progress = (number + progress) / len(episode.legs)
                if expert is Action.STOP:
                    later = (expert_action(body, one) for one in episode.legs[number + 1 :])
                    label = next((action for action in later if action is not Action.STOP), label)
            if context.last_pose is None:
                self._sequences.append([])
            action, target = POLICY_ACTIONS.index(label), pose.to_local(leg.end.xy)
            row = local_map.crops, cues, text, action, progress, target
            self._sequences[-1].append(row if self._carried is None else (*row, self._carried))

            move = choose_move(probabilities, config.planner, rng, context.last_action, blocked)
            if step >= steps or rng.random() < self._expert_share:
                done = expert is Action.STOP
                move = move if label is Action.STOP else label
            elif config.policy.architecture != "seqwalker":  # It knows nothing of phrases.
                done = expert is Action.STOP
            else:
                done = wants_stop(probabilities, config.planner) and is_done(body, leg, SLACK)
            # As in the planner, the step that ends a phrase still moves the robot.
            body.move(Motion(move))
            self._context = context.after(move, pose, state)
            if done:
                return True
        return False
