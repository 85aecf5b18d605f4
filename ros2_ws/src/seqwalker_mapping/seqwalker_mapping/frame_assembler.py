"""Builds the frames that the mapping node maps, from the sensors' topics."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from seqwalker_interfaces import msg

from seqwalker.config.camera import CameraConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Array, Frame, Pose
from seqwalker.perception.features import FrameFeatures
from seqwalker.sensors.codec import from_jpeg, to_jpeg
from seqwalker.sensors.frames import frame_of, quarter_turns, upright
from seqwalker.sensors.mount import camera_to_base
from seqwalker.sensors.rgbd import RgbdCamera
from seqwalker_ros import convert
from seqwalker_ros.calibration import Calibration
from seqwalker_ros.message_buffer import MessageBuffer, image_kind, stamp_ns
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import CONTINUOUS_ODOMETRY, LATEST, PoseSource
from seqwalker_ros.typed import from_msg

KEPT_DEPTHS = 120
"""Four seconds of a fast camera's, which a slow vision pass may take."""
MAX_SKEW_NS = 250_000_000
"""Depth is taken from no earlier than its colour, and at most this much later."""
ROLLS_DEG = {quarter_turns(camera_to_base(CameraConfig(roll_deg=r))): r for r in (0, 90, 180, -90)}


@dataclass(frozen=True)
class MapAnchor:
    """The `map` to `odom` offset of a loaded map: none, known, or given by an initial pose."""

    standing_at: Pose | None = None
    """Where in the map the robot is now. The next odometry turns this into `origin`."""
    origin: Pose | None = None
    """Where in the map odometry reads zero."""


class FrameAssembler:
    """Finds the depth and the pose that go with the image that perception chose."""

    def __init__(self, node: StageNode, on_message: Callable[[], None]) -> None:
        self._on_message = on_message
        self._colors = MessageBuffer(node, "color", image_kind(node, "color"), 1, on_message)
        kind = image_kind(node, "depth")
        self._depths = MessageBuffer(node, "depth", kind, KEPT_DEPTHS, on_message)
        self._poses = PoseSource(node, self._on_odometry)
        self._poses.subscribe(CONTINUOUS_ODOMETRY, self._poses.continuous)
        self._calibration = Calibration(node, self._poses, on_message)
        self.anchor = MapAnchor()

    def frame(
        self, features: msg.FrameFeatures, frame_id: str
    ) -> tuple[Frame, FrameFeatures] | None:
        """A frame and its features, both cut to what depth covers. None until all has come.

        Its colour is the newest, which is only for show.
        """
        depth = self._depths.first_within(stamp_ns(features), MAX_SKEW_NS)
        color, poses = self._colors.newest, self._poses
        if None in (color, depth) or self.anchor.standing_at:
            return None
        at_ns, turns = stamp_ns(depth), features.quarter_turns
        pose, odometry = poses.in_frame(frame_id, at_ns), poses.odometry(at_ns)
        mount, camera = self._calibration.mount(at_ns), self._calibration.camera(at_ns)
        if pose is None or odometry is None or mount is None or camera is None:
            return None
        pose = self.anchor.origin.compose(pose) if self.anchor.origin else pose
        frame = frame_of(color, depth, camera, pose, pose.matrix() @ mount)
        frame = upright(replace(frame, correction=pose.compose(odometry.inverse())), turns)
        return frame, _cropped(from_msg(FrameFeatures, features), camera, turns)

    def newest_pose(self, frame_id: str) -> Pose | None:
        """The robot in the map, by the latest odometry. None until that is known."""
        poses = self._poses
        if self.anchor.standing_at or not (newest := poses.continuous.newest or poses.given.newest):
            return None
        pose = poses.in_frame(frame_id, stamp_ns(newest)) or poses.in_frame(frame_id, LATEST)
        return self.anchor.origin.compose(pose) if pose and self.anchor.origin else pose

    def check(self, frame_id: str, camera: CameraConfig) -> None:
        """Raises `InputError` if no pose could be had in this frame, or images lie on one side."""
        self._poses.in_frame(frame_id, LATEST)
        mount = self._calibration.mount(LATEST)
        if mount is not None and quarter_turns(mount) != quarter_turns(camera_to_base(camera)):
            roll_deg = ROLLS_DEG[quarter_turns(mount)]
            raise InputError(f"by TF the camera is rolled: set camera.roll_deg to {roll_deg}")

    def _on_odometry(self) -> None:
        if stated := self.anchor.standing_at:
            newest = self._poses.continuous.newest or self._poses.given.newest
            odometry = convert.pose_from_msg(newest.pose.pose)
            self.anchor = MapAnchor(origin=stated.compose(odometry.inverse()))
        self._on_message()


def _cropped(features: FrameFeatures, camera: RgbdCamera, turns: int) -> FrameFeatures:
    """Perception saw the whole colour image, upright. Patches are cut to the nearest one."""

    def cut(grid: Array) -> Array:
        return np.rot90(camera.cropped(np.rot90(grid, -turns)), turns)

    labels, seen = features.labels, features.embeddings
    seen = seen and replace(seen, patches=cut(seen.patches), textured=cut(seen.textured))
    jpeg = features.jpeg
    if jpeg and (part := cut(whole := from_jpeg(jpeg))).shape != whole.shape:
        jpeg = to_jpeg(part)
    labels = None if labels is None else cut(labels)
    return replace(features, labels=labels, embeddings=seen, jpeg=jpeg)
