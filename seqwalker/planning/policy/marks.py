"""The policy's open vocabulary: its map marks each cell by the part that it plays in the text.

So it learns "the thing to stop at" once, for whatever the map can look up.
"""

from collections.abc import Iterable, Sequence
from enum import IntEnum

import cv2
import numpy as np

from seqwalker.config.map import MapConfig
from seqwalker.geometry import Array, Pose
from seqwalker.language.household import FURNITURE
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.scene_map import OCCUPIED
from seqwalker.models.class_names import label_number

REACH_M = 0.22
"""A match marks the obstacles this near to each of its voxels."""


class Mark(IntEnum):
    """A cell's part in a sub-instruction. Where two meet, the higher one shows.

    From `BESIDE` on, each is that of a good match, and the number before it that of a faint one.
    """

    DOORWAY = 1
    ROOM = 2
    """The furniture that tells the room to be entered."""
    BESIDE = 4
    PASSED = 6
    DESTINATION = 8


def roles(step: SubInstruction) -> list[tuple[Landmark, Mark]]:
    """Each of a sub-instruction's things, with its mark."""
    marks = [Mark.BESIDE] * len(step.beside) + [Mark.PASSED] * len(step.passed) + [Mark.DESTINATION]
    return list(zip(step.things, marks, strict=False))


def label_marks(step: SubInstruction, labels: Sequence[str], *, things: bool) -> Array:
    """Each label's mark. Only a simulator's labels are fit to mark the `things` by."""
    marks = np.zeros(len(labels) + 1, np.uint8)
    marks[label_number(["doorway"], labels)] = Mark.DOORWAY
    for kind, furniture in FURNITURE.items():
        if step.room and step.room.text.endswith(kind):
            marks[[label_number([name], labels) for name in furniture]] = Mark.ROOM
    for landmark, mark in roles(step) if things else ():
        marks[label_of(landmark, labels)] = mark
    marks[0] = 0
    return marks


def label_of(landmark: Landmark, labels: Sequence[str]) -> int:
    """The number of the label that a landmark's last words name; 0 if they name none."""
    words = landmark.text.split()
    numbers = (label_number([" ".join(words[n:])], labels) for n in range(len(words)))
    return next(filter(None, numbers), 0)


def marked(crops: Array, marks: Array) -> Array:
    """`LocalMap.crops` with each label's mark in the place of that label."""
    crops = crops.copy()
    crops[:, 1] = marks.take(crops[:, 1])
    return crops


def mark_points(
    crops: Array, pose: Pose, points: Iterable[tuple[Array, int]], config: MapConfig
) -> None:
    """Give marks to the obstacles at some points of the map, in `marked` crops."""
    for at, mark in points:
        for (occupancy, marks), near in zip(crops, _near(at, REACH_M, pose, config), strict=True):
            marks[near & (occupancy == OCCUPIED) & (marks < mark)] = mark


def _near(points: Array, reach_m: float, pose: Pose, config: MapConfig) -> Array:
    """For each crop, the cells within reach of some points."""
    size = config.crop_cells
    masks = np.zeros((len(config.crop_strides), size, size), np.uint8)
    ahead_and_left_m = pose.inverse().place(points[:, :2])
    for mask, stride in zip(masks, config.crop_strides, strict=True):
        cell_m = config.cell_m * stride
        for row, column in np.rint((size - 1) / 2 - ahead_and_left_m / cell_m).astype(int).tolist():
            cv2.circle(mask, (column, row), max(1, round(reach_m / cell_m)), (1,), cv2.FILLED)
    return masks.view(bool)
