"""Views as localization takes them: small, and in the robot's own frame, so they can be moved."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import cv2
import numpy as np

from seqwalker.geometry import ORIGIN, Array, Intrinsics, Pose, wrap
from seqwalker.localization.surfels import Surfels
from seqwalker.mapping.keyframes import Keyframe, Keyframes
from seqwalker.mapping.projection import DepthView
from seqwalker.sensors.codec import from_jpeg

COLUMNS = 50
READ_SHARE = 0.7
"""Of the pixels that are merged into one, so many must have a reading."""
METRES_A_RADIAN = 0.7
"""A turn changes the view, and adds to odometry's error, about as much as this far a drive."""
LEVER_M = 2.0
"""An error in heading is judged by how far it moves what is this far away."""


def apart_m(one: Pose, other: Pose) -> float:
    """The distance between two poses, with the turn counted in."""
    return math.dist(one.xy, other.xy) + METRES_A_RADIAN * abs(wrap(one.yaw_rad - other.yaw_rad))


def error_m(one: Pose, other: Pose) -> float:
    """About how far apart two poses put the same things."""
    return math.dist(one.xy, other.xy) + LEVER_M * abs(wrap(one.yaw_rad - other.yaw_rad))


@dataclass(frozen=True, eq=False)
class View:
    """What the robot sensed from one pose. All but `pose` is relative to the robot."""

    pose: Pose
    depth: DepthView
    surfels: Surfels
    picture: Callable[[], Array | None]
    """Gives the RGB image, if there is one. Only place recognition asks for it."""

    @classmethod
    def of(
        cls, depth: DepthView, picture: Callable[[], Array | None], scan: Array | None = None
    ) -> Self:
        small = _shrunk(depth)
        parts = [Surfels.of_depth(small), *([] if scan is None else [Surfels.of_scan(scan)])]
        return cls(depth.pose, small, Surfels.joined(parts), picture)

    @classmethod
    def of_keyframe(cls, keyframe: Keyframe) -> Self:
        return cls.of(keyframe.view, lambda: from_jpeg(keyframe.jpeg) if keyframe.jpeg else None)

    def at(self, pose: Pose) -> Self:
        return self if pose == self.pose else replace(self, pose=pose)

    @property
    def camera(self) -> Pose:
        """Where its camera stands in the map, and which way it faces."""
        (ahead_x, x), (ahead_y, y) = self.depth.camera_to_world[:2, 2:].tolist()
        return self.pose.compose(Pose(x, y, math.atan2(ahead_y, ahead_x)))

    @cached_property
    def placed(self) -> Surfels:
        """Its surfels in the map."""
        return self.surfels.at(self.pose)

    @cached_property
    def colours(self) -> Array | None:
        """The mean colour of each pixel of `depth`."""
        rgb, size = self.picture(), self.depth.depth_m.shape[::-1]
        return None if rgb is None else cv2.resize(rgb, size, interpolation=cv2.INTER_AREA)

    def local(self, points: Array) -> Array:
        """N x 3 points of the map, in the robot's frame."""
        return np.asarray((points - self.pose.position) @ self.pose.matrix()[:3, :3])


class StoredViews:
    """A floor's keyframes as views. Each is decoded when it is first needed."""

    def __init__(self) -> None:
        self._views: dict[int, View] = {}
        self._keyframes: list[Keyframe] = []
        self._state: tuple[Keyframes, int, int] | None = None
        self.ids, self._viewpoints = np.zeros(0, int), np.zeros((0, 4))

    def follow(self, keyframes: Keyframes) -> bool:
        """Take note of any change to the keyframes. Returns whether there was one."""
        state = keyframes, keyframes.next_id, len(keyframes)
        if self._state and self._state[0] is keyframes and self._state[1:] == state[1:]:
            return False
        self._state, self._keyframes = state, list(keyframes)
        self._views = {id_: one for id_, one in self._views.items() if id_ in keyframes.by_id}
        self.ids = np.array([*keyframes.by_id], int)
        self._viewpoints = np.reshape(
            [_viewpoint(Pose(*one.camera[:3])) for one in keyframes], (-1, 4)
        )
        return True

    def keep(self, id_: int, view: View) -> None:
        """The view that a keyframe was made of has the laser's surfels too."""
        self._views[id_] = view

    def nearest(self, view: View, turn_m: float, reach_m: float, count: int) -> Array:
        """The rows of the keyframes taken most like a view. A radian counts as `turn_m`."""
        away_m = np.linalg.norm(
            (self._viewpoints - _viewpoint(view.camera)) * (1, 1, turn_m, turn_m), axis=1
        )
        rows = np.flatnonzero(away_m < reach_m)
        return np.asarray(rows[away_m[rows].argsort()[:count]])

    def views(self, rows: Iterable[int]) -> list[View]:
        keyframes = [self._keyframes[row] for row in rows]
        for one in keyframes:
            self._views[one.id] = (self._views.get(one.id) or View.of_keyframe(one)).at(one.pose)
        return [self._views[one.id] for one in keyframes]


def _viewpoint(pose: Pose) -> tuple[float, ...]:
    return pose.x, pose.y, math.cos(pose.yaw_rad), math.sin(pose.yaw_rad)


def _shrunk(view: DepthView) -> DepthView:
    """Each pixel is the mean of the inverse depth in a square, which keeps a plane a plane."""
    own, stride = view.intrinsics, view.stride(COLUMNS)
    size = own.width // stride, own.height // stride
    depth_m = view.depth_m[: size[1] * stride, : size[0] * stride].astype(np.float32)
    read = (depth_m > 0).astype(np.float32)
    share, nearness = (
        cv2.resize(image, size, interpolation=cv2.INTER_AREA)
        for image in (read, read / depth_m.clip(1e-3))
    )
    depth_m = (share > READ_SHARE) * share / nearness.clip(1e-6)
    shift = (stride - 1) / 2
    scaled = (value / stride for value in (own.fx, own.fy, own.cx - shift, own.cy - shift))
    mount = view.pose.inverse().matrix() @ view.camera_to_world
    return DepthView(depth_m, depth_m == 0, Intrinsics(*size, *scaled), mount, ORIGIN)
