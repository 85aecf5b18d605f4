"""Registration: point-to-plane ICP on a floor, which moves a pose only where surfaces fix it."""

import math
from dataclasses import dataclass

import numpy as np

from seqwalker.geometry import Array, Pose, wrap
from seqwalker.localization.surfels import Surfels

ALONG_M = 0.25
"""Two surfels of one surface may be this far apart along it."""
FINEST_M = 0.03
LEAST_SURFELS = 15
LEAST_SHARE, LEAST_WEIGHT = 0.015, 3.0
"""A direction is fixed if so much of the surface faces it. Noisy normals alone give less."""
INDEPENDENT = 40
"""Surfels share their camera's errors, so that any number tell no more than this many."""
ON_SURFACE = 2.5
"""In standard deviations."""


@dataclass(frozen=True)
class Registration:
    """The pose at which some surfels fit a target best, and how well."""

    pose: Pose
    information: Array
    """3 x 3, for x, y and yaw. It is zero along a bare wall or corridor."""
    fixed: int = 0
    """How many of those three directions the surfaces fix."""
    share: float = 0.0
    """Of the surfels, those that lie on the target."""


def register(surfels: Surfels, target: Surfels, guess: Pose, reach_m: float) -> Registration:
    """`surfels` are in the robot's frame. The guess may be out by about `reach_m`."""
    result = Registration(guess, np.zeros((3, 3)))
    paired_at = None
    for scale_m in np.geomspace(reach_m, FINEST_M, 1 + math.ceil(math.log2(reach_m / FINEST_M))):
        placed = surfels.at(pose := result.pose)
        if paired_at is None or np.abs(placed.points - paired_at).max() > ALONG_M / 3:
            paired_at, (own, theirs) = placed.points, target.nearest(placed, ALONG_M + scale_m)
        if len(own) < LEAST_SURFELS:
            return Registration(guess, np.zeros((3, 3)))
        points, normals = placed.points[own], target.normals[theirs]
        residuals_m = ((target.points[theirs] - points) * normals).sum(axis=1)
        errors_m = np.hypot(surfels.errors_m[own], target.errors_m[theirs])
        weights = (1 + (residuals_m / np.maximum(scale_m, 2 * errors_m)) ** 2) ** -2
        step, information, fixed = _solved(points, normals, residuals_m, errors_m, weights, pose)
        moved = Pose(pose.x + step[0], pose.y + step[1], wrap(pose.yaw_rad + step[2]), pose.z)
        share = (abs(residuals_m) < ON_SURFACE * errors_m).sum() / len(surfels)
        result = Registration(moved, information, fixed, float(share))
    return result


def on_surface(surfels: Surfels, target: Surfels, slack_m: float = 0.0) -> Array:
    """Which surfels lie on the target. Both are in one frame."""
    own, theirs = target.nearest(surfels, ALONG_M + slack_m)
    off_m = ((target.points[theirs] - surfels.points[own]) * target.normals[theirs]).sum(axis=1)
    errors_m = np.hypot(surfels.errors_m[own], target.errors_m[theirs])
    on = np.zeros(len(surfels), bool)
    on[own] = abs(off_m) < ON_SURFACE * errors_m + slack_m
    return on


def _solved(
    points: Array, normals: Array, residuals_m: Array, errors_m: Array, weights: Array, pose: Pose
) -> tuple[list[float], Array, int]:
    """One Gauss-Newton step, its information, and the number of directions that it may take.

    It turns about the surfels' middle, where a turn and a shift are least alike.
    """
    middle = weights @ points[:, :2] / weights.sum()
    (x, y), (along_x, along_y) = (points[:, :2] - middle).T, normals.T[:2]
    jacobian = np.column_stack([along_x, along_y, x * along_y - y * along_x])
    strengths, directions = np.linalg.eigh(jacobian.T * weights @ jacobian)
    fixed = directions[:, strengths > LEAST_SHARE * weights.sum() + LEAST_WEIGHT]
    jacobian = jacobian @ fixed
    weighted = jacobian.T * weights / errors_m**2
    hessian = weighted @ jacobian
    step = fixed @ np.linalg.solve(hessian, weighted @ residuals_m)
    x, y = middle - pose.xy
    to_middle = np.array([[1, 0, -y], [0, 1, x], [0, 0, 1]])
    information = to_middle.T @ fixed @ hessian @ fixed.T @ to_middle
    information *= min(1, INDEPENDENT / weights.sum())
    return np.linalg.solve(to_middle, step).tolist(), information, len(hessian)
