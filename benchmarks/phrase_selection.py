"""CPsubI on the expert's routes, by how much of the images' evidence the selection is given.

The expert drives and the policy only watches, so every way of selecting sees the same frames.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
import typer

from seqwalker.actions import Motion, MotionResult
from seqwalker.cli.options import Episodes, Overrides
from seqwalker.config import Config, load_config
from seqwalker.geometry import Array, Pose, wrap
from seqwalker.language.tasks import Landmark, Verb
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.perception.features import PhraseSelection
from seqwalker.perception.needs import Needs, RouteProgress
from seqwalker.perception.perception import Perception
from seqwalker.planning.agents import usual_needs
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.planning.skills.policy_driver import PolicyDriver
from seqwalker.planning.skills.skill import SkillContext
from seqwalker.sim.opening import open_simulator
from seqwalker_training.episode_file import read_episodes
from seqwalker_training.episodes import Episode, spread
from seqwalker_training.evaluation.baselines import expert_moves
from seqwalker_training.imitation.reading import sub_instruction
from seqwalker_training.intervals import ratio

WAYS = {"no image": (False, 0), "marks alone": (True, 0), "marks and evidence": (True, 1)}
"""Whether the policy's map has the landmarks' marks, and whether arrivals count as evidence."""


class Watcher:
    """Selects an episode's phrases in one way."""

    def __init__(self, episode: Episode, config: Config, policy: WaypointPolicy, way: str) -> None:
        self._has_marks, weight = WAYS[way]
        config = config.changed("perception", image_weight=weight)
        self._steps = [sub_instruction(leg.text) for leg in episode.legs]
        self._context, self._policy = SkillContext((), LockstepNavigator(config), config), policy
        self._driver: PolicyDriver | None = None
        self._start: Pose | None = None
        self.phrase = 0

    @property
    def landmarks(self) -> list[Landmark]:
        return [one for step in self._steps[self.phrase : self.phrase + 2] for one in step.things]

    def sense(self, snapshot: MapSnapshot, landmarks: Sequence[Landmark]) -> None:
        context, found, local_map = self._context, snapshot.matches, snapshot.local_map
        assert local_map
        if not self._has_marks:
            found = tuple(replace(one, places=()) for one in found)
            local_map = replace(local_map, crops=local_map.crops.copy())
            local_map.crops[:, 1] = 0
        context.navigator.sense(snapshot, MotionResult())
        context.snapshot = snapshot
        context.matches, context.local_map = dict(zip(landmarks, found, strict=True)), local_map

    def select(self, read: Callable[[str], PhraseSelection | None]) -> None:
        """Move on to the next phrase if this one is done. A lone turn is done by its angle."""
        step, pose = self._steps[self.phrase], self._context.navigator.pose
        self._start = self._start or pose
        if all(task.verb is Verb.TURN for task in step.tasks):
            wanted_rad = math.radians(sum(task.turn_deg for task in step.tasks))
            is_done = abs(wrap(pose.yaw_rad - self._start.yaw_rad)) > abs(wanted_rad) / 2
        else:
            self._driver = self._driver or PolicyDriver(self._context, self._policy, step)
            self._context.selection = read(step.text)
            self._driver.decide()
            is_done = self._driver.is_done
        if is_done and self.phrase + 1 < len(self._steps):
            self.phrase, self._driver, self._start = self.phrase + 1, None, None


def right_steps(
    episode: Episode, config: Config, perception: Perception, policy: WaypointPolicy
) -> Array:
    """Steps x ways: whether the true phrase was selected."""
    watchers = [Watcher(episode, config, policy, way) for way in WAYS]
    simulator, mapper = open_simulator(episode.scene, config), Mapper(config)
    navigator, rows = LockstepNavigator(config), list[list[bool]]()

    def read(text: str) -> PhraseSelection | None:
        return perception.step(frame.rgb, None, Needs(look=False, route=RouteProgress((text,))))[1]

    simulator.reset(episode.start)
    for action, phrase in expert_moves(simulator, episode):
        frame = simulator.observe()
        landmarks = tuple({one: 0 for watcher in watchers for one in watcher.landmarks})
        navigator.wants_look = not rows or navigator.is_worth_a_look(frame.pose)
        needs = replace(usual_needs(config), look=navigator.wants_look, landmarks=landmarks)
        features, _ = perception.step(frame.rgb, None, replace(needs, route=None))
        navigator.sense(snapshot := mapper.step(frame, features, needs), MotionResult())
        for watcher in watchers:
            watcher.sense(snapshot, landmarks)
            watcher.select(read)
        rows.append([watcher.phrase == phrase for watcher in watchers])
        simulator.move(Motion(action))
    return np.array(rows)


def main(episodes: Episodes, count: int = 50, overrides: Overrides = None) -> None:
    """Each way's CPsubI, and the last one's gain over it, with 95% intervals."""
    config = load_config(overrides=[*(overrides or ()), "agent=learned"], level=True)
    perception, policy = (
        Perception(config, usual_needs(config)),
        load_policy(config, WaypointPolicy),
    )
    runs = []
    for episode in spread(read_episodes(episodes), count):
        runs.append(right_steps(episode, config, perception, policy))
        print(episode.id, *runs[-1].sum(axis=0), "of", len(runs[-1]), flush=True)
    for n, way in enumerate(WAYS):
        own = ratio("cpsub_i", ((run[:, n].sum(), len(run)) for run in runs))
        gain = ratio("gain", ((run[:, -1].sum() - run[:, n].sum(), len(run)) for run in runs))
        print(f"{way}:", *(f"{name} {value:.3f}" for name, value in (own | gain).items()))


if __name__ == "__main__":
    typer.run(main)
