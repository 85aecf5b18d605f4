"""What the robot sees along each phrase's part of a path."""

import math
from collections.abc import Iterator

from seqwalker.actions import Action, Motion
from seqwalker.geometry import Array, Pose
from seqwalker.sim.protocol import Body, Simulator
from seqwalker_training import teacher
from seqwalker_training.episodes import Episode, Leg
from seqwalker_training.guide import MAX_STEPS


def views_along(simulator: Simulator, episode: Episode, count: int) -> Iterator[list[Array]]:
    """Up to `count` images for each leg, and none for a leg that the expert cannot finish."""
    simulator.reset(episode.start)
    for poses in [_walk(simulator, leg) for leg in episode.legs]:
        shares = min(count, len(poses))
        middles = (math.floor((n + 0.5) / shares * len(poses)) for n in range(shares))
        yield [_view(simulator, poses[middle]) for middle in middles]


def _walk(body: Body, leg: Leg) -> list[Pose]:
    poses = [body.pose]
    while len(poses) < MAX_STEPS and (action := teacher.expert_action(body, leg)) != Action.STOP:
        body.move(Motion(action))
        poses.append(body.pose)
    return poses if teacher.is_done(body, leg, teacher.SLACK) else []


def _view(simulator: Simulator, pose: Pose) -> Array:
    simulator.reset(pose)
    return simulator.observe().rgb
