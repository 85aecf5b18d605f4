"""Measure verification: the learned agent with and without it, on right routes and misled ones.

To mislead it, the policy's answer to one doorway's sub-instruction is replaced by a place beyond
another doorway of that room. Each run is kept under --out, so a stopped benchmark resumes.
"""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product
from pathlib import Path
from random import Random
from unittest.mock import patch

import numpy as np
import typer
from scipy.special import softmax
from verification import claimed

from seqwalker.agent import SeqWalkerAgent, make_agent
from seqwalker.cli.options import Episodes, Overrides
from seqwalker.config import load_config
from seqwalker.geometry import Array, Pose
from seqwalker.planning.policy.heatmap import cell_centres, viewpoint
from seqwalker.planning.policy.network import Query
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.planning.skills.follow_route import FollowRoute
from seqwalker.record import RunRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import HOUSES, MeshSimulator, load_scene
from seqwalker_training.episode_file import read_episodes
from seqwalker_training.episodes import Episode
from seqwalker_training.generation.routes import PAST_DOORWAY_M
from seqwalker_training.imitation.learn import WAYPOINT_SIGMA_M
from seqwalker_training.metrics import Trajectory, score


class Misled:
    """A policy's `step`, which on one phrase heads for a wrong place until it has got there."""

    def __init__(self, agent: SeqWalkerAgent, phrase: float, end: Pose) -> None:
        self._agent, self._phrase, self._end = agent, phrase, end
        self._start: Pose | None = None

    def __call__(self, queries: Sequence[Query]) -> Array:
        context = self._agent.executor.context
        probabilities = WaypointPolicy.step(policy_of(self._agent), queries)
        is_over = any(one.step.tasks[-1].phrase >= self._phrase for one in context.stretches)
        self._phrase = math.inf if is_over else self._phrase
        if context.phrase != self._phrase:
            return probabilities
        self._start = self._start or context.navigator.pose
        ahead_and_left_m = viewpoint(context.navigator.pose, self._start).to_local(self._end.xy)
        away_m = np.linalg.norm(cell_centres(context.config.map) - ahead_and_left_m, axis=2)
        return np.asarray(softmax(-0.5 * (away_m / WAYPOINT_SIGMA_M) ** 2)[None])


def policy_of(agent: SeqWalkerAgent) -> WaypointPolicy:
    skill = next(one for one in agent.executor.skills.values() if isinstance(one, FollowRoute))
    return skill.policy


def wrong_turn(episode: Episode) -> tuple[int, Pose] | None:
    """A leg that leaves a room with another doorway, and the place beyond the nearest such."""
    kind, _, seed = episode.scene.partition(":")
    house, turns = HOUSES[kind](int(seed)), []
    ends = [episode.start, *(leg.end for leg in episode.legs)]
    rooms = [house.room_at(end.xy) for end in ends]
    for number, leg in enumerate(episode.legs):
        here, right = rooms[number : number + 2]
        others = [door for door in house.doorways_of(here) if door.other_room(here) not in rooms]
        if here != right and others and not leg.turn_only:
            door = min(others, key=lambda one: math.dist(one.centre, leg.end.xy))
            turns.append((number, Pose(*door.inside(door.other_room(here), PAST_DOORWAY_M), 0)))
    return Random(episode.id).choice(turns) if turns else None


def driven(
    agent: SeqWalkerAgent, simulator: MeshSimulator, episode: Episode, turn: tuple[int, Pose] | None
) -> RunRecord:
    agent.forget_scene()
    simulator.reset(episode.start)
    limit, policy = agent.config.evaluation.steps_per_task * len(episode.goals), policy_of(agent)
    with patch.object(policy, "step", Misled(agent, *turn) if turn else policy.step):
        return drive(agent, simulator, episode.instruction, max_steps=limit)


def main(
    episodes: Episodes,
    count: int = 40,
    overrides: Overrides = None,
    out: Path = Path("runs/wrong_turns"),
) -> None:
    """Ordered success on the first so many episodes that have a wrong turn to take."""
    config = load_config(overrides=[*(overrides or ()), "agent=learned"], level=True)
    agents = cache(lambda on: make_agent(config.changed("verification", landmarks=on)))
    simulators = cache(lambda scene: MeshSimulator(load_scene(scene), config))
    cases = [(one, turn) for one in read_episodes(episodes) if (turn := wrong_turn(one))][:count]
    passed = {key: list[bool]() for key in product(("misled", "right"), (True, False))}
    for (episode, turn), (route, is_on) in product(cases, passed):
        simulator, path = simulators(episode.scene), out / f"{episode.id}_{route}_{is_on}.json"
        with claimed(path, wait=True):
            if not path.exists():
                forced = turn if route == "misled" else None
                driven(agents(is_on), simulator, episode, forced).write(path)
        run = RunRecord.model_validate_json(path.read_bytes())
        path_taken = Trajectory.of(
            run, episode, config.evaluation.steps_per_task * len(episode.goals)
        )
        passed[route, is_on].append(score(episode, path_taken, simulator.geodesic_m).ordered_sr)
        print(f"{path.stem}: {passed[route, is_on][-1]}; {run.summary}", flush=True)
    for route in "misled", "right":
        on, off = np.array(passed[route, True]), np.array(passed[route, False])
        print(f"{route}, of {len(on)}: {on.sum()} with verification, {off.sum()} without", end="; ")
        print(f"it wins {(on > off).sum()} and loses {(on < off).sum()}")


if __name__ == "__main__":
    typer.run(main)
