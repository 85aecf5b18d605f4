"""The shortest-path expert on a navigation grid: the teacher for imitation learning."""

import math

import numpy as np

from seqwalker.actions import Action
from seqwalker.config.robot import RobotConfig
from seqwalker.geometry import Array, Point, Pose
from seqwalker.sim.navgrid import CELL_M, NavGrid

GOOD_ENOUGH = 0.95
"""Keep going while that gains this share of the best heading's gain, or the path would zigzag."""


def step_samples_m(length_m: float) -> Array:
    """Where along a step the robot is tested for collisions; the last is the step's end."""
    count = math.ceil(length_m / (CELL_M / 2))
    return np.arange(1, count + 1) * (length_m / count)


def expert_action(grid: NavGrid, robot: RobotConfig, pose: Pose, goal: Point) -> Action:
    """The next action toward a goal: turn to the heading that shortens the path most, and go.

    Stops when no step would bring the goal nearer.
    """
    start = grid.snapped(pose.xy)
    field = grid.distances_around(start, goal)
    headings = headings_around(pose, robot)
    one_step = step_samples_m(robot.forward_m)
    reach_m = np.concatenate([one_step, one_step + robot.forward_m])
    points = pose.xy + reach_m[None, :, None] * headings[:, None]
    leaving = (reach_m < 1.5 * CELL_M) & ~grid.fits(pose.xy)  # It stands just off the grid.
    clear = np.logical_and.accumulate(grid.fits(points) | leaving, axis=1)
    ends = [len(one_step) - 1, -1]
    to_go = grid.read_smoothly(field, np.vstack([start, points[:, ends].reshape(-1, 2)]))
    if not robot.forward_m <= (here := to_go[0]) < math.inf:
        return Action.STOP

    # The second step only ranks the headings. The first must be a real gain.
    first, second = np.where(clear[:, ends], to_go[1:].reshape(-1, 2), np.inf).T
    return best_action(np.where(first < here, here - np.minimum(first, second), 0))


def headings_around(pose: Pose, robot: RobotConfig) -> Array:
    """The unit vectors that turning can reach, right to left, the present one in the middle."""
    half = round(math.pi / robot.turn_rad)
    yaws = pose.yaw_rad + np.arange(-half, half + 1) * robot.turn_rad
    return np.stack([np.cos(yaws), np.sin(yaws)], axis=1)


def best_action(gain_m: Array) -> Action:
    """The action that leads to the best of `headings_around`, given each one's gain in metres."""
    ahead = len(gain_m) // 2
    if not gain_m.any():
        return Action.STOP
    if gain_m[ahead] >= GOOD_ENOUGH * gain_m.max():
        return Action.FORWARD
    return Action.TURN_LEFT if gain_m.argmax() > ahead else Action.TURN_RIGHT
