"""A laser scan's returns as points."""

import math
from typing import Any

import numpy as np

from seqwalker.geometry import Array


def returns(scan: Any, laser_to_frame: Array) -> Array:
    """N x 3, of a `LaserScan`. Minus infinity is something too near to measure (REP 117)."""
    ranges_m = np.asarray(scan.ranges)
    ranges_m = np.where(ranges_m == -math.inf, scan.range_min, ranges_m)
    angles_rad = scan.angle_min + scan.angle_increment * np.arange(len(ranges_m))
    valid = (ranges_m >= scan.range_min) & (ranges_m <= scan.range_max)
    points = (
        np.column_stack([np.cos(angles_rad), np.sin(angles_rad)])[valid] * ranges_m[valid, None]
    )
    return np.asarray(points @ laser_to_frame[:3, :2].T + laser_to_frame[:3, 3])
