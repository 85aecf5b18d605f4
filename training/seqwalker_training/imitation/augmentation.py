"""Data augmentation: other cameras, and the noise of labels, lookups and a real pose."""

import math
from collections.abc import Sequence
from dataclasses import replace
from random import Random

import cv2
import numpy as np

from seqwalker.config import Config
from seqwalker.config.camera import CameraConfig
from seqwalker.config.map import MapConfig
from seqwalker.geometry import Array, Frame, Pose
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.planning.policy.marks import Mark, label_marks, marked
from seqwalker_training.imitation.reading import mirrored_text
from seqwalker_training.imitation.replay_buffer import Recording

PATCHES = 14
MISSED_PATCH = 0.1, 0.6
MISSED_DOORWAY_PATCH = 0.45, 0.85
"""Each kind's rate is drawn from such a range. A door's frame is mostly flat paint."""
MISTAKEN_PATCH = 0.07
"""The mean share of a kind's patches that go to its look-alike."""
MISTAKEN_KIND = 0.04
"""So many kinds go to it more often than not."""
SPILLED_PATCH = 0.05
ECHOED_PATCH = 0.012
"""A patch anywhere may repeat a label from elsewhere in the image."""
STRAY_PATCH = 0.003
MATCHES = 0.62, 0.28, 0.1
"""How often a thing is a good match, a faint one, and none."""
LOOK_ALIKES, LOOK_ALIKE, GOOD_LOOK_ALIKE = 5, 0.35, 0.1
"""Of so many other kinds, each matches too by the first chance, and well by the second."""
UNMARKED_DOORWAYS = 0.5
"""Few homes have doorways with frames like those of the generated ones."""
RECOGNITION_M = 3.0, 9.0
DRIFT = np.array([0.004, 0.004, math.radians(0.15)])
"""A step's error in x, y and yaw, which stays: a tour's map is some centimetres out of true."""
JITTER = np.array([0.015, 0.015, math.radians(0.7)])
"""A frame's own error, as when an image and its pose were not taken at the same instant."""


class LabelNoise:
    """Coarsens, drops, confuses and invents the labels of a frame.

    Each class's error rates hold for a whole tour. Where the errors fall is drawn in each frame.

    The rates follow SigLIP 2's labels of 500 views in the training houses. There, a little over
    half of a piece of furniture gets its label, and as much again of the label falls on what is
    behind it.
    """

    def __init__(self, labels: Sequence[str], rng: np.random.Generator) -> None:
        self._rng, kinds = rng, len(labels) + 1
        ranges = [MISSED_DOORWAY_PATCH if name == "doorway" else MISSED_PATCH for name in labels]
        self._missed = np.array([1, *(rng.uniform(*rates) for rates in ranges)])
        self._look_alike = rng.integers(1, kinds, kinds, np.uint8)
        often = rng.random(kinds) < MISTAKEN_KIND
        self._mistaken = np.where(often, 0.7, rng.exponential(MISTAKEN_PATCH, kinds))

    def __call__(self, labels: Array) -> Array:
        """A patch takes the label of a thing that it shows any part of."""
        rng, patch = self._rng, np.ones(np.maximum(np.array(labels.shape) // PATCHES, 1), np.uint8)
        grid = PATCHES, PATCHES
        true = cv2.resize(cv2.dilate(labels, patch), grid, interpolation=cv2.INTER_NEAREST_EXACT)
        spilled, mistaken, missed, echoed, stray = rng.random((5, *grid))
        beside = cv2.dilate(true, np.ones((3, 3), np.uint8))
        kind = np.where((true == 0) & (spilled < SPILLED_PATCH), beside, true).astype(int)
        seen = np.where(mistaken < self._mistaken[kind], self._look_alike[kind], kind)
        seen[missed < self._missed[kind]] = 0
        if seen.any():
            seen = np.where(echoed < ECHOED_PATCH, rng.choice(seen[seen > 0], grid), seen)
        anything = rng.integers(1, len(self._missed), grid)
        return np.where(stray < STRAY_PATCH, anything, seen).astype(np.uint8)


class MarkNoise:
    """Marks a leg's crops as a lookup in the map might: faintly, only from near, or wrongly."""

    def __init__(self, step: SubInstruction, config: MapConfig, rng: Random) -> None:
        marks = label_marks(step, config.labels, things=True)
        for label in np.flatnonzero(marks >= Mark.BESIDE):
            mark = int(marks[label])
            for other in rng.choices(range(1, len(marks)), k=LOOK_ALIKES):
                if not marks[other] and rng.random() < LOOK_ALIKE:
                    marks[other] = mark - (rng.random() >= GOOD_LOOK_ALIKE)
            marks[label] = rng.choices((mark, mark - 1, 0), MATCHES)[0]
        if rng.random() < UNMARKED_DOORWAYS:
            marks[marks == Mark.DOORWAY] = 0
        cells = np.arange(config.crop_cells) - (config.crop_cells - 1) / 2
        away_m = (
            np.multiply.outer(config.crop_strides, np.hypot.outer(cells, cells)) * config.cell_m
        )
        self._marks, self._in_range = marks, away_m < rng.uniform(*RECOGNITION_M)

    def __call__(self, crops: Array) -> Array:
        crops = marked(crops, self._marks)
        crops[:, 1] *= self._in_range
        return crops


class PoseNoise:
    """Adds odometry drift and jitter to the pose of each frame."""

    def __init__(self, rng: np.random.Generator) -> None:
        self._rng = rng
        self._drift = np.zeros(3)

    def __call__(self, frame: Frame) -> Frame:
        self._drift += self._rng.normal(0, DRIFT)
        x_m, y_m, yaw_rad = (self._drift + self._rng.normal(0, JITTER)).tolist()
        true = frame.pose
        believed = Pose(true.x + x_m, true.y + y_m, true.yaw_rad + yaw_rad, true.z)
        mount = np.linalg.solve(true.matrix(), frame.camera_to_world)
        return replace(frame, pose=believed, camera_to_world=believed.matrix() @ mount)


def mirrored(recording: Recording) -> Recording:
    """A waypoint policy's recording, with left and right swapped."""
    flip, texts = np.array([1, -1], np.float32), np.array([*map(mirrored_text, recording.text)])
    crops, cues, target = recording.crops[..., ::-1], recording.cues * flip, recording.target * flip
    return replace(recording, crops=crops, cues=cues, text=texts, target=target)


def draw_camera(config: Config, rng: Random) -> CameraConfig:
    """Camera randomisation: the config's own camera, or one that another robot might have."""
    recipe, own = config.training, config.camera
    if rng.random() >= recipe.other_cameras:
        return own
    other = {
        "position_m": (*own.position_m[:2], rng.uniform(*recipe.camera_height_m)),
        "fov_deg": rng.uniform(*recipe.camera_fov_deg),
        "pitch_deg": rng.uniform(*recipe.camera_pitch_deg),
    }
    return own.model_copy(update=other)
