"""Builds the frames that the mapping node maps, from the sensors' topics."""

import math
from collections.abc import Callable
from dataclasses import replace
from itertools import takewhile
from typing import Any

import numpy as np
from sensor_msgs.msg import LaserScan
from seqwalker_interfaces import msg

from seqwalker.config.camera import CameraConfig
from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Array, Frame, Pose
from seqwalker.mapping.map_file import restarts
from seqwalker.perception.features import FrameFeatures
from seqwalker.sensors.codec import from_jpeg, to_jpeg
from seqwalker.sensors.frames import frame_of, quarter_turns, upright
from seqwalker.sensors.mount import camera_to_base
from seqwalker.sensors.rgbd import RgbdCamera
from seqwalker.sensors.scan import returns
from seqwalker_ros import qos
from seqwalker_ros.calibration import Calibration
from seqwalker_ros.message_buffer import MessageBuffer, image_kind, stamp_ns
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import CONTINUOUS_ODOMETRY, LATEST, PoseSource, laser_mount
from seqwalker_ros.typed import from_msg

KEPT_DEPTHS = 120
"""Four seconds of a fast camera's, which a slow vision pass may take."""
MAX_SKEW_NS = 250_000_000
"""Depth is taken from no earlier than its colour, and at most this much later."""
ROLLS_DEG = {quarter_turns(camera_to_base(CameraConfig(roll_deg=r))): r for r in (0, 90, 180, -90)}


class FrameAssembler:
    """Finds the depth, the pose and any scan that go with an image. Poses are as they are given."""

    def __init__(self, node: StageNode, on_message: Callable[[], None]) -> None:
        self._colors = MessageBuffer(node, "color", image_kind(node, "color"), 1, on_message)
        kind = image_kind(node, "depth")
        self._depths = MessageBuffer(node, "depth", kind, KEPT_DEPTHS, on_message, qos.EVERY_FRAME)
        self._poses = PoseSource(node, on_message)
        self._poses.subscribe(CONTINUOUS_ODOMETRY, self._poses.continuous)
        self._calibration = Calibration(node, self._poses, on_message)
        self._scans, self._laser = None, laser_mount(node)
        if node.setting("use_scan", False):
            self._scans = MessageBuffer(
                node, "scan", LaserScan, KEPT_DEPTHS, profile=qos.EVERY_FRAME
            )

    def frame(
        self, features: msg.FrameFeatures, frame_id: str
    ) -> tuple[Frame, FrameFeatures] | None:
        """The frame that perception chose and its features, both cut to what depth covers.

        None until all has come. Its colour is the newest.
        """
        depth = self._depths.first_within(stamp_ns(features), MAX_SKEW_NS)
        if not (placed := depth and self._placed(depth, frame_id, features.quarter_turns)):
            return None
        seen = from_msg(FrameFeatures, features)
        return placed[0], _cropped(seen, placed[1], features.quarter_turns)

    def newest(self, frame_id: str, last_ns: int) -> tuple[int, Frame] | None:
        """The newest frame that can be placed, and its stamp, unless that is the last one's."""
        for depth in takewhile(
            lambda one: stamp_ns(one) != last_ns, reversed(self._depths.messages)
        ):
            if placed := self._placed(depth, frame_id):
                return stamp_ns(depth), placed[0]
        return None

    def newest_pose(self, frame_id: str) -> Pose | None:
        """By the latest odometry. None until that has come."""
        poses = self._poses
        if not (newest := poses.continuous.newest or poses.given.newest):
            return None
        return poses.in_frame(frame_id, stamp_ns(newest)) or poses.in_frame(frame_id, LATEST)

    def reported(self) -> tuple[Pose, int] | None:
        """The driver's own odometry at the time of `newest_pose`, and that stamp."""
        poses = self._poses
        at_ns = stamp_ns(newest) if (newest := poses.continuous.newest or poses.given.newest) else 0
        return (pose, at_ns) if (pose := poses.given.at(at_ns, math.inf)) else None

    def check(self, frame_id: str, camera: CameraConfig) -> None:
        """Raises `InputError` if no pose could be had in this frame, or images lie on one side."""
        self._poses.in_frame(frame_id, LATEST)
        mount = self._calibration.mount(LATEST)
        if mount is not None and quarter_turns(mount) != quarter_turns(camera_to_base(camera)):
            roll_deg = ROLLS_DEG[quarter_turns(mount)]
            raise InputError(f"by TF the camera is rolled: set camera.roll_deg to {roll_deg}")

    def _placed(
        self, depth: Any, frame_id: str, turns: int | None = None
    ) -> tuple[Frame, RgbdCamera] | None:
        at_ns, color, poses = stamp_ns(depth), self._colors.newest, self._poses
        pose, odometry = poses.in_frame(frame_id, at_ns), poses.odometry(at_ns)
        mount, camera = self._calibration.mount(at_ns), self._calibration.camera(at_ns)
        if color is None or pose is None or odometry is None or mount is None or camera is None:
            return None
        frame = frame_of(color, depth, camera, pose, pose.matrix() @ mount)
        correction = ORIGIN if restarts(frame_id) else pose.compose(odometry.inverse())
        frame = replace(frame, correction=correction, scan=self._scan(at_ns, odometry))
        return upright(frame, turns), camera

    def _scan(self, at_ns: int, odometry: Pose) -> Array | None:
        """One from about a time, as seen from the robot's pose at that very time."""
        scan = self._scans and self._scans.first_within(at_ns - MAX_SKEW_NS, 2 * MAX_SKEW_NS)
        if not (scan and (then := self._poses.odometry(stamp_ns(scan)))):
            return None
        mount = self._poses.mount(scan.header.frame_id, stamp_ns(scan), self._laser)
        return None if mount is None else returns(scan, odometry.relative(then).matrix() @ mount)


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
