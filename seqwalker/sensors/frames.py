"""Builds frames from drivers' messages, turns them upright, and drops those that repeat a view."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from seqwalker.config.camera import CameraConfig
from seqwalker.config.robot import RobotConfig
from seqwalker.geometry import Array, Frame, Intrinsics, Pose
from seqwalker.sensors import images
from seqwalker.sensors.lens import Lens, is_calibrated
from seqwalker.sensors.rgbd import RgbdCamera
from seqwalker.sensors.topics import is_rectified
from seqwalker.sensors.transforms import nanoseconds

QUARTER_TURN = np.array([[0, -1, 0, 0], [1, 0, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]])
"""From the optical frame of an image that `np.rot90` has turned, to that of the original."""


def lens_of(info: Any, image_topic: str, camera: CameraConfig) -> Lens:
    """The lens of a topic's images, by their camera info."""
    return Lens.of(info, rectified=camera.rectified or is_rectified(image_topic))


def depth_frame_id(info: Any, depth_info: Any) -> str:
    """Depth's optical frame. `depth_info` may be None, as below."""
    return str(_describing_depth(info, depth_info).header.frame_id)


def camera_of(
    info: Any, depth_info: Any, topics: tuple[str, str], offset: Array, camera: CameraConfig
) -> RgbdCamera:
    """From colour's and depth's camera infos and image topics, and `depth_to_colour`."""
    depth = lens_of(_describing_depth(info, depth_info), topics[1], camera)
    return RgbdCamera(lens_of(info, topics[0], camera), depth, offset)


def _describing_depth(info: Any, depth_info: Any) -> Any:
    """Depth with no calibration of its own is taken to be registered to colour."""
    return depth_info if is_calibrated(depth_info) else info


def frame_of(
    color: Any, depth: Any, camera: RgbdCamera, pose: Pose, camera_to_world: Array
) -> Frame:
    """The first two are messages."""
    depth_m = images.depth_m(depth)
    frame = camera.frame(images.colour(color), depth_m, camera_to_world, pose)
    return replace(frame, time_s=nanoseconds(depth.header.stamp) / 1e9)


def quarter_turns(camera_to_world: Array) -> int:
    """How often `np.rot90` must turn a camera's image for down to be down."""
    rightward, downward = -camera_to_world[2, :2]
    return round(math.atan2(-rightward, downward) / (math.pi / 2)) % 4


def upright(frame: Frame, turns: int | None = None) -> Frame:
    """The same view, the right way up: to the image-text model, a sofa on its end is no sofa."""
    for _ in range(quarter_turns(frame.camera_to_world) if turns is None else turns):
        old = frame.intrinsics
        new = Intrinsics(old.height, old.width, old.fy, old.fx, old.cy, old.width - 1 - old.cx)
        rgb, depth_m = (np.ascontiguousarray(np.rot90(one)) for one in (frame.rgb, frame.depth_m))
        labels = None if frame.true_labels is None else np.rot90(frame.true_labels)
        camera = frame.camera_to_world @ QUARTER_TURN
        frame = replace(
            frame,
            rgb=rgb,
            depth_m=depth_m,
            intrinsics=new,
            camera_to_world=camera,
            true_labels=labels,
        )
    return frame


def new_views(frames: Iterable[Frame], robot: RobotConfig) -> Iterator[Frame]:
    """Those in which the camera is a step or a turn away from where it last was."""
    last = None
    for frame in frames:
        camera = frame.camera_to_world
        if (
            last is None
            or math.dist(camera[:3, 3], last[:3, 3]) >= robot.forward_m
            or camera[:3, 2] @ last[:3, 2] <= math.cos(robot.turn_rad)
        ):
            last = camera
            yield frame
