"""Poses and cameras, in REP 103's frames: x forward, y left, z up, metres and radians."""

import math
import time
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from seqwalker.errors import InputError

Array = NDArray[Any]
Point = tuple[float, float]
Position = tuple[float, float, float]
"""In the floor-plan frame: x, y and height, in metres."""

SAME_FLOOR_M = 0.75
"""More than a sunken room, and much less than a storey."""
JITTER_M, JITTER_RAD = 0.01, 0.01


def wrap(angle_rad: float) -> float:
    """The same angle, in [-pi, pi)."""
    # The first remainder of a tiny negative number rounds to a whole turn.
    return (angle_rad + math.pi) % math.tau % math.tau - math.pi


@dataclass(frozen=True)
class Pose:
    """Where the robot's base stands; `z` is the height of the floor under it."""

    x: float
    y: float
    yaw_rad: float
    z: float = 0.0

    @classmethod
    def of(cls, transform: Array) -> Self:
        """From a 4 x 4 transform, less any tilt."""
        x, y, z = transform[:3, 3].tolist()
        return cls(x, y, math.atan2(transform[1, 0], transform[0, 0]), z)

    def __str__(self) -> str:
        return f"x={self.x:.2f} y={self.y:.2f} yaw={math.degrees(self.yaw_rad):.0f}"

    @property
    def xy(self) -> Point:
        return self.x, self.y

    @property
    def position(self) -> Position:
        return self.x, self.y, self.z

    def is_about(self, other: "Pose", gap_m: float = JITTER_M, gap_rad: float = JITTER_RAD) -> bool:
        """Whether the two differ by less than so much: by default, a standing robot's jitter."""
        is_near = math.dist(self.position, other.position) < gap_m
        return is_near and abs(wrap(self.yaw_rad - other.yaw_rad)) < gap_rad

    def advanced(self, distance_m: float) -> Self:
        return replace(
            self,
            x=self.x + distance_m * math.cos(self.yaw_rad),
            y=self.y + distance_m * math.sin(self.yaw_rad),
        )

    def turned(self, angle_rad: float) -> Self:
        return replace(self, yaw_rad=wrap(self.yaw_rad + angle_rad))

    def along_arc(self, distance_m: float, turn_rad: float) -> Self:
        """After a short drive at a steady rate of turn."""
        return self.turned(turn_rad / 2).advanced(distance_m).turned(turn_rad / 2)

    def place(self, points: Array) -> Array:
        """Where points lie that are given as N x (ahead of this pose, to its left)."""
        return np.asarray(points @ self.matrix()[:2, :2].T + self.xy)

    def to_local(self, point: Point) -> Point:
        """How far ahead of this pose a point lies, and how far to its left."""
        dx, dy = point[0] - self.x, point[1] - self.y
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return cos * dx + sin * dy, cos * dy - sin * dx

    def relative(self, other: "Pose") -> "Pose":
        """Another pose, as seen from this one."""
        return Pose(*self.to_local(other.xy), wrap(other.yaw_rad - self.yaw_rad), other.z - self.z)

    def compose(self, relative: "Pose") -> "Pose":
        """The pose that is `relative` to this one."""
        return Pose.of(self.matrix() @ relative.matrix())

    def inverse(self) -> "Pose":
        """The frame's origin, as seen from this pose."""
        return self.relative(ORIGIN)

    def bearing_rad(self, point: Point) -> float:
        """The left turn that would face a point."""
        ahead, left = self.to_local(point)
        return math.atan2(left, ahead)

    def matrix(self) -> Array:
        """The 4 x 4 transform from the base to the world."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return np.array(
            [[cos, -sin, 0, self.x], [sin, cos, 0, self.y], [0, 0, 1, self.z], [0, 0, 0, 1]]
        )


ORIGIN = Pose(0.0, 0.0, 0.0)


@dataclass(frozen=True)
class Intrinsics:
    """A pinhole camera. Pixel centres lie on whole numbers, as in `sensor_msgs/CameraInfo`."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float

    @classmethod
    def from_fov(cls, width: int, height: int, horizontal_fov_deg: float) -> Self:
        focal = width / 2 / math.tan(math.radians(horizontal_fov_deg) / 2)
        return cls(width, height, focal, focal, (width - 1) / 2, (height - 1) / 2)

    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1]])

    def rays(self) -> Array:
        """Each pixel's point at a depth of 1 m, in the optical frame: height x width x 3."""
        rays = np.ones((self.height, self.width, 3), np.float32)
        rays[..., 0] = (np.arange(self.width) - self.cx) / self.fx
        rays[..., 1] = ((np.arange(self.height) - self.cy) / self.fy)[:, None]
        return rays


@dataclass(frozen=True)
class Frame:
    """An RGB-D image with its camera, pose and time: all that an agent senses at one instant.

    The images are registered to one another.
    """

    rgb: Array
    """Height x width x 3, uint8."""
    depth_m: Array
    """Float32 along the optical axis. Zero, NaN and the infinities mean no reading."""
    intrinsics: Intrinsics
    camera_to_world: Array
    """4 x 4, from the optical frame: z forward, x right, y down."""
    pose: Pose
    """The base, in the map: odometry with the correction applied."""
    true_labels: Array | None = None
    """The simulator's label of each pixel, only where `perception.labels` asks for them."""
    time_s: float = field(default_factory=time.time)
    """When it was taken, by the sensor's clock. Now, unless stated."""
    correction: Pose = ORIGIN
    """Where odometry's origin lies in the map: REP 105's `map` to `odom`."""
    scan: Array | None = None
    """A laser's returns, if there is one: N x 3 from the base, in the order of its beams."""

    def __post_init__(self) -> None:
        size = self.intrinsics.height, self.intrinsics.width
        if self.depth_m.shape != size:
            raise InputError(f"the depth image is {self.depth_m.shape}, but its camera is {size}")
        if not np.isfinite(self.camera_to_world).all():
            raise InputError("the robot's pose is not finite")

    @property
    def odometry(self) -> Pose:
        """The base by odometry alone, which drifts, but does not jump with a correction."""
        return self.correction.relative(self.pose)

    def at(self, pose: Pose) -> Self:
        """With the base corrected to another pose in the map. Its odometry stays."""
        camera = pose.compose(self.pose.inverse()).matrix() @ self.camera_to_world
        correction = pose.compose(self.odometry.inverse())
        return replace(self, camera_to_world=camera, pose=pose, correction=correction)


def parse_start(text: str) -> Pose | None:
    """`X,Y,YAW_DEG`, and `,Z` to choose a floor. An empty text leaves it all to the simulator."""
    if not text:
        return None
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (3, 4) or not math.isfinite(sum(numbers)):
        raise InputError(f"the start {text!r} is not three numbers, X,Y,YAW_DEG, or those and Z")
    x, y, yaw_deg, *z = numbers
    return Pose(x, y, 0, *z).turned(math.radians(yaw_deg))
