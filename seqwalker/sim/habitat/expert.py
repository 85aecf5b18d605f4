"""The shortest-path expert, on a navmesh."""

import math

import numpy as np

from seqwalker.actions import Action
from seqwalker.config import RobotConfig
from seqwalker.geometry import Pose, Position
from seqwalker.sim.expert import best_action, headings_around
from seqwalker.sim.habitat.navmesh import NavMesh

MIN_GAIN_M = 0.005
"""A step that gains less only rubs along a wall."""


def expert_action(navmesh: NavMesh, robot: RobotConfig, pose: Pose, goal: Position) -> Action:
    """As the mesh simulator's expert, but every trial step is Habitat's own, so stairs count."""
    here_m = navmesh.geodesics_m([pose.position], goal)[0]
    if not robot.forward_m <= here_m < math.inf:
        return Action.STOP
    moves = robot.forward_m * headings_around(pose, robot)
    starts = np.tile(pose.position, (len(moves), 1))
    first, bumped = navmesh.step(starts, moves, sliding=robot.sliding)
    second, blocked = navmesh.step(first, moves, sliding=robot.sliding)
    gain_m, later_m = here_m - navmesh.geodesics_m([*first, *second], goal).reshape(2, -1)

    # The second step only ranks the headings. The first must be a real gain.
    useful = gain_m > MIN_GAIN_M
    if (clear := useful & ~bumped).any():
        useful = clear  # But a scan's doorway can be too narrow to pass without a touch.
    return best_action(np.where(useful, np.maximum(gain_m, np.where(blocked, 0, later_m)), 0))
