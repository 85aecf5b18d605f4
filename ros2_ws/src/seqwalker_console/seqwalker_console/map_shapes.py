"""Traces an occupancy grid as outlines, which a browser draws sharply at any zoom."""

from typing import Any

import cv2
import numpy as np
from nav_msgs.msg import OccupancyGrid

from seqwalker.geometry import Array

OCCUPIED = 50
"""From this value up, as in Nav2."""


def map_shapes(grid: OccupancyGrid) -> dict[str, Any] | None:
    """SVG paths through cells' centres, in cells from `origin`. None if nothing has been seen."""
    info = grid.info
    values = np.frombuffer(grid.data, np.int8).reshape(info.height, info.width)
    if not (known := values >= 0).any():
        return None
    cell_m, corner = round(info.resolution, 6), info.origin.position
    origin = np.array([corner.x, corner.y]) + cell_m / 2
    x, y, width, height = cv2.boundingRect(known.view(np.uint8))
    bounds = origin + np.array([[x, y], [x + width - 1, y + height - 1]]) * cell_m
    return {
        "cell_m": cell_m,
        "origin": origin.round(3).tolist(),
        "bounds": bounds.round(3).tolist(),
        "floor": _traced(known),
        "walls": _traced(values >= OCCUPIED),
    }


def _traced(mask: Array) -> str:
    contours, _ = cv2.findContours(mask.view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)
    return "".join(f"M{' '.join(map(str, one.ravel().tolist()))}Z" for one in contours)
