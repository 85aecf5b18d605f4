"""The picture that the console shows, with the boxes of what the robot has recognised in it."""

import math
import time
from base64 import b64encode
from io import BytesIO
from typing import Any

import cv2
import numpy as np
from PIL import Image
from seqwalker_interfaces import msg

from seqwalker.config.camera import CameraConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.sensors import images
from seqwalker.sensors.codec import to_jpeg
from seqwalker.sensors.frames import quarter_turns
from seqwalker.sensors.mount import camera_to_base
from seqwalker_console.json_messages import plain
from seqwalker_ros import convert
from seqwalker_ros.message_buffer import stamp_ns

LIVE_S = 2.0
"""A picture that is older than this is not shown as live."""
LABELLED_S = 0.6
"""While mapped frames come this often they are shown, since their boxes fit them exactly."""
BEHIND_S = 1.0
STILL_M, STILL_RAD = 0.03, math.radians(2)
"""A robot that has moved less still has the last mapped frame's things in the same place."""
MOST_PX = 960


class CameraView:
    """Chooses between the camera's newest frame and mapping's newest labelled one."""

    def __init__(self, config: CameraConfig) -> None:
        self._turns = quarter_turns(camera_to_base(config))
        self._image: Any = None
        self._stamp_ns: int | None = None
        self._labelled: msg.LabelledView | None = None
        self._image_s = self._labelled_s = -math.inf
        self._shown: tuple[object, dict[str, Any] | None] = None, None

    @property
    def is_live(self) -> bool:
        return time.monotonic() - self._image_s < LIVE_S

    def hear_image(self, image: Any) -> None:
        """A frozen driver may go on sending its last frame, with its old stamp."""
        if self._stamp_ns not in (None, stamp_ns(image)):
            self._image, self._image_s = image, time.monotonic()
        self._stamp_ns = stamp_ns(image)

    def hear_labelled(self, view: msg.LabelledView) -> None:
        self._labelled, self._labelled_s = view, time.monotonic()

    def forget(self) -> None:
        self._image, self._labelled, self._shown = None, None, (None, None)
        self._stamp_ns = None
        self._image_s = self._labelled_s = -math.inf

    def jpeg(self) -> bytes:
        """The camera's newest frame, upright. Raises `InputError` if it cannot be decoded."""
        rgb = np.rot90(images.colour(self._image), self._turns)
        if (scale := MOST_PX / max(rgb.shape)) < 1:
            rgb = cv2.resize(rgb, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        return to_jpeg(rgb)

    def picture(self, pose: Pose | None) -> dict[str, Any] | None:
        """For a robot at a pose: `jpeg` and `boxes`, or a `problem`. None until a frame comes."""
        view = self._labelled
        if view and time.monotonic() - self._labelled_s < LABELLED_S and self._is_recent(view):
            return {"jpeg": plain(view.jpeg), "boxes": plain(view.boxes)}
        seen_from = view and convert.pose_from_msg(view.pose)
        is_still = bool(seen_from and pose and pose.is_about(seen_from, STILL_M, STILL_RAD))
        if self._image and (key := (self._image_s, is_still)) != self._shown[0]:
            try:
                jpeg = self.jpeg()
                fits = view and is_still and _has_same_shape(jpeg, bytes(view.jpeg))
                boxes = plain(view.boxes) if view and fits else []
                self._shown = key, {"jpeg": b64encode(jpeg).decode(), "boxes": boxes}
            except InputError as error:
                self._shown = key, {"problem": str(error)}
        return self._shown[1]

    def _is_recent(self, view: msg.LabelledView) -> bool:
        """A slow computer maps a frame long after the camera took it."""
        return not self._image or stamp_ns(self._image) - stamp_ns(view) < 1e9 * BEHIND_S


def _has_same_shape(*jpegs: bytes) -> bool:
    """A mapped frame is cut to what depth covers, and then its boxes do not fit the whole."""
    one, other = (np.divide(*Image.open(BytesIO(jpeg)).size) for jpeg in jpegs)
    return math.isclose(one, other, rel_tol=0.01)
