"""An extended Kalman filter of the robot's pose, and of its odometry's steady errors."""

import math
from dataclasses import replace

import numpy as np

from seqwalker.geometry import Array, Pose, wrap
from seqwalker.localization.registration import Registration

WANDER_M, WANDER_RAD = 0.015, 0.008
"""Odometry's random error over a metre or a radian."""
CALIBRATION = np.array([0.02, 0.02, math.radians(0.4)])
"""How far out it may be in distance, in turning, and in radians for each metre."""
FORGETTING_M = 200.0
"""Floors and tyres differ, so the calibration may be another after this far."""
OUTLIER = 16.0
"""A squared Mahalanobis distance. Beyond it the wheels slipped, which tells nothing of them."""


class PoseFilter:
    """Follows odometry, and is corrected by registrations.

    It learns odometry's errors where walls show them, and so can do without for a while.
    """

    def __init__(self, pose: Pose) -> None:
        self.pose, self._calibration = pose, np.zeros(3)
        self._covariance = np.diag([0, 0, 0, *CALIBRATION**2])

    def at(self, pose: Pose) -> "PoseFilter":
        """One that starts at another pose, with this one's calibration."""
        other = PoseFilter(pose)
        other._calibration, other._covariance[3:, 3:] = self._calibration, self._covariance[3:, 3:]
        return other

    @property
    def has_seen_drift(self) -> bool:
        """Whether odometry surely has a steady error that is worth correcting."""
        deviations = np.sqrt(self._covariance.diagonal()[3:])
        return bool((abs(self._calibration) > 2 * deviations + CALIBRATION / 4).any())

    def predict(self, motion: Pose) -> None:
        """`motion` is where odometry has the robot now, as seen from where it last had it."""
        (longer, further, veer), before = self._calibration.tolist(), self.pose
        distance_m = math.hypot(*motion.xy)
        ahead_m = math.copysign(distance_m, motion.x)
        turn_rad = motion.yaw_rad * (1 + further) + veer * ahead_m
        true = Pose(motion.x * (1 + longer), motion.y * (1 + longer), turn_rad, motion.z)
        self.pose = before.compose(true)
        x, y = np.subtract(self.pose.xy, before.xy)
        jacobian = np.eye(6)
        jacobian[:2, 2:4], jacobian[2, 4:] = [[-y, x], [x, y]], (motion.yaw_rad, ahead_m)
        moved = distance_m + abs(motion.yaw_rad)
        noise = moved * np.array([WANDER_M, WANDER_M, WANDER_RAD, *CALIBRATION]) ** 2
        noise[3:] /= FORGETTING_M
        self._covariance = jacobian @ self._covariance @ jacobian.T + np.diag(noise)

    def correct(self, found: Registration) -> None:
        pose, covariance = self.pose, self._covariance
        innovation = difference(found.pose, pose)
        if innovation @ self._precision(found) @ innovation > OUTLIER:
            covariance[:3, :3] += np.outer(innovation, innovation)
        gain = covariance[:, :3] @ self._precision(found)
        x, y, turn_rad, *calibration = (gain @ innovation).tolist()
        self.pose = replace(pose, x=pose.x + x, y=pose.y + y).turned(turn_rad)
        self._calibration = (self._calibration + calibration).clip(
            -5 * CALIBRATION, 5 * CALIBRATION
        )
        covariance -= gain @ covariance[:3]
        self._covariance = (covariance + covariance.T) / 2

    def _precision(self, found: Registration) -> Array:
        """The inverse of the innovation's covariance, in a form that takes singular information."""
        information = found.information
        return information @ np.linalg.inv(np.eye(3) + self._covariance[:3, :3] @ information)


def difference(one: Pose, other: Pose) -> Array:
    """x, y and yaw, along the map's axes."""
    return np.array([one.x - other.x, one.y - other.y, wrap(one.yaw_rad - other.yaw_rad)])
