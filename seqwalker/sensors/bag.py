"""Read RGB-D frames and their poses from a recording of ROS 1 or 2. No ROS is needed."""

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from rosbags import rosbag1, rosbag2
from rosbags.highlevel import AnyReader, AnyReaderError
from rosbags.typesys import Stores, get_typestore

from seqwalker.config import Config
from seqwalker.errors import InputError, cause, refusing
from seqwalker.geometry import ORIGIN, Array, Frame, Pose
from seqwalker.limits import MESSAGE_BYTES, require_size
from seqwalker.sensors.frames import camera_of, depth_frame_id, frame_of, upright
from seqwalker.sensors.mount import camera_to_base, depth_to_colour
from seqwalker.sensors.rgbd import RgbdCamera
from seqwalker.sensors.topics import info_beside
from seqwalker.sensors.transforms import (
    PoseHistory,
    TransformTree,
    frame_name,
    nanoseconds,
    numbers,
)

IMAGES = "sensor_msgs/msg/Image", "sensor_msgs/msg/CompressedImage"
INFO = "sensor_msgs/msg/CameraInfo"
TF = "tf2_msgs/msg/TFMessage", "tf/msg/tfMessage"
UNREADABLE = AnyReaderError, rosbag1.ReaderError, rosbag2.ReaderError, FileNotFoundError
MAX_SKEW_NS = 100_000_000
"""Between depth and its colour. In that time a turning robot's view moves by about one patch."""
WAITING_IMAGES = 30
"""One stream may be recorded this far ahead of the other."""


@dataclass(frozen=True)
class Sources:
    """The topics and TF frames to read from a recording."""

    color: str
    depth: str
    camera_info: str
    odom: str | None
    """With none, poses come from TF."""
    frame: str
    base_frame: str
    depth_info: str | None = None
    """With none, the one beside the depth topic, if there is one."""


class Bag:
    """A ROS recording, read as a sequence of posed RGB-D frames. Make one with `Bag.open`."""

    def __init__(self, reader: AnyReader, sources: Sources, config: Config) -> None:
        """Reads the poses and the calibration. With odometry, the config gives the mount."""
        self._reader, self._sources, self._config = reader, sources, config
        self._require(sources.color, *IMAGES)
        self.depth_images = self._require(sources.depth, *IMAGES)
        self._info = self._first_info(sources.camera_info)
        depth_topic = sources.depth_info or info_beside(sources.depth)
        has_own = sources.depth_info or depth_topic in self._topics(INFO)
        self._depth_info = self._first_info(depth_topic) if has_own else None
        self._odometry, self._tree = PoseHistory(sources.frame), TransformTree()
        if sources.odom:
            self._require(sources.odom, "nav_msgs/msg/Odometry")
            for _, message in self._messages(sources.odom):
                self._odometry.parent, pose = frame_name(message.header.frame_id), message.pose.pose
                self._odometry.add(_stamp_ns(message), numbers(pose.position, pose.orientation))
            return
        # A robot in a namespace has its TF there too.
        tf = [name for name in self._topics(*TF) if name.endswith(("/tf", "/tf_static"))]
        if not tf:
            raise InputError("it has no TF; name an odometry topic with --odom")
        for topic, message in self._messages(*tf):
            for stamped in message.transforms:
                self._tree.add(stamped, static=topic.endswith("_static"))
        self._poses(self._info)  # So that a missing link is named before any work.

    @classmethod
    @contextmanager
    def open(cls, path: Path, sources: Sources, config: Config) -> Iterator[Self]:
        """Open a recording. Any `InputError` raised while it is open names the recording."""
        try:
            with AnyReader([path], default_typestore=get_typestore(Stores.ROS2_JAZZY)) as reader:
                yield cls(reader, sources, config)
        except UNREADABLE as error:
            raise InputError(f"recording {path} cannot be read: {cause(error)}") from error
        except InputError as error:
            raise InputError(f"recording {path}: {error}") from error

    @property
    def frame(self) -> str:
        """The name of the frame that the poses are in."""
        return self._odometry.parent

    def frames(self) -> Iterator[Frame | None]:
        """A frame for each depth image; None if no colour or pose is near enough in time."""
        sources = self._sources
        for color, depth in _paired(self._messages(sources.color, sources.depth), sources.depth):
            base, camera = self._poses(depth)
            rgbd = self._camera(depth)
            if color is None or base is None or camera is None or rgbd is None:
                yield None
            else:
                frame = frame_of(color, depth, rgbd, Pose.of(base), camera)
                yield upright(replace(frame, correction=self._correction(depth)))

    def _correction(self, message: Any) -> Pose:
        """A localiser's `map` to `odom` at a message's stamp, where TF has one."""
        sources = self._sources
        below = self._tree.root_below(sources.frame, sources.base_frame)
        if sources.odom or below == sources.frame or not below.endswith("odom"):
            return ORIGIN
        correction = self._tree.at(below, sources.frame, _stamp_ns(message))
        return ORIGIN if correction is None else Pose.of(correction)

    def _poses(self, message: Any) -> tuple[Array | None, Array | None]:
        """The poses of the base and of the camera at a message's stamp."""
        sources, stamp_ns = self._sources, _stamp_ns(message)
        if sources.odom:
            base = self._odometry.at(stamp_ns)
            return base, None if base is None else base @ camera_to_base(self._config.camera)
        base = self._tree.at(sources.base_frame, sources.frame, stamp_ns)
        return base, self._tree.at(self._info.header.frame_id, sources.frame, stamp_ns)

    def _camera(self, message: Any) -> RgbdCamera | None:
        sources, infos = self._sources, (self._info, self._depth_info)
        frames = depth_frame_id(*infos), self._info.header.frame_id
        stated = depth_to_colour(self._config) if sources.odom and len(set(frames)) > 1 else None
        offset = self._tree.at(*frames, _stamp_ns(message)) if stated is None else stated
        if offset is None:
            return None
        return camera_of(*infos, (sources.color, sources.depth), offset, self._config.camera)

    def _first_info(self, topic: str) -> Any:
        self._require(topic, INFO)
        return next(self._messages(topic))[1]

    def _topics(self, *kinds: str) -> dict[str, int]:
        """How many messages each topic of these types has."""
        topics = self._reader.topics.items()
        return {_absolute(n): t.msgcount for n, t in topics if t.msgtype in kinds and t.msgcount}

    def _require(self, topic: str, *kinds: str) -> int:
        """How many messages a topic has. Raises if it has none of these types."""
        if _absolute(topic) not in (fitting := self._topics(*kinds)):
            others = f"; there is on {', '.join(fitting)}" if fitting else ""
            raise InputError(f"there is no {kinds[0]} on {topic}{others}")
        return fitting[_absolute(topic)]

    def _messages(self, *topics: str) -> Iterator[tuple[str, Any]]:
        wanted = {_absolute(topic): topic for topic in topics}
        connections = [one for one in self._reader.connections if _absolute(one.topic) in wanted]
        for connection, _, raw in self._reader.messages(connections):
            what = f"a message on {connection.topic}"
            require_size(len(raw), MESSAGE_BYTES, what)
            with refusing(f"{what} cannot be read", Exception):  # rosbags lets any kind through.
                message = self._reader.deserialize(raw, connection.msgtype)
            yield wanted[_absolute(connection.topic)], message


def _absolute(topic: str) -> str:
    """ROS 1 records a topic by the name that it was given, which may lack the slash."""
    return f"/{topic.lstrip('/')}"


def _stamp_ns(message: Any) -> int:
    return nanoseconds(message.header.stamp)


def _paired(messages: Iterable[tuple[str, Any]], depth_topic: str) -> Iterator[tuple[Any, Any]]:
    """Pairs of colour and depth images, matched by time. The colour is None if none is near."""
    colors: deque[Any] = deque(maxlen=WAITING_IMAGES)
    depths: deque[Any] = deque()

    def pair(depth: Any) -> tuple[Any, Any]:
        skews = {abs(_stamp_ns(color) - _stamp_ns(depth)): color for color in colors}
        return skews.get(min([*skews, MAX_SKEW_NS])), depth

    for topic, message in messages:
        (depths if topic == depth_topic else colors).append(message)
        while len(depths) > WAITING_IMAGES or (
            depths and colors and _stamp_ns(colors[-1]) >= _stamp_ns(depths[0])
        ):
            yield pair(depths.popleft())
    yield from map(pair, depths)
