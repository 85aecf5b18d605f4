"""Publishes what the robot has recognised: on its map, and in the frames that it maps."""

import time
from array import array
from collections.abc import Callable
from contextlib import suppress

from geometry_msgs.msg import Point
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.errors import InputError
from seqwalker.geometry import Frame
from seqwalker.mapping.map_labels import (
    MapLabel,
    Thing,
    boxes_in,
    corrections,
    named_places,
    recognise,
)
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.perception.features import FrameFeatures, PromptEmbeddings
from seqwalker.sensors.codec import to_jpeg
from seqwalker_mapping.perception_client import PerceptionClient
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode
from seqwalker_ros.typed import to_msg

PERIOD_S = 1.0
MOST_SHARE = 0.02
"""Of the node's time, for recognising. So the larger the map, the more seldom it is done."""
VIEW_PERIOD_S = 0.2


class LabelPublisher:
    """Publishes `map_labels` and `labelled_view`. It recognises only while someone subscribes."""

    def __init__(
        self,
        node: StageNode,
        frame_id: str,
        perception: PerceptionClient,
        scene: Callable[[], SceneMap],
    ) -> None:
        self._node, self._frame_id = node, frame_id
        self._perception, self._scene = perception, scene
        self._labels = node.create_publisher(msg.MapLabels, "map_labels", qos.LATEST)
        self._views = node.create_publisher(msg.LabelledView, "labelled_view", qos.SENSOR)
        self._prompts: PromptEmbeddings | None = None
        self._recognised: SceneMap | None = None
        self._rooms: list[MapLabel] = []
        self._things: list[Thing] = []
        self._is_stale = self._is_asking = False
        self._next_s = self._next_view_s = 0.0
        node.create_timer(PERIOD_S, self._refresh, perception.group, node.wall_clock)

    def show_edit(self) -> None:
        """A user has changed the map, or loaded another."""
        self._is_stale, self._next_s = True, 0.0
        self._publish()

    def show_frame(self, frame: Frame, features: FrameFeatures, header: Header) -> None:
        """A frame has been mapped."""
        self._is_stale |= features.embeddings is not None
        if not self._views.get_subscription_count() or time.monotonic() < self._next_view_s:
            return
        self._next_view_s = time.monotonic() + VIEW_PERIOD_S
        things = self._things if self._recognised is self._scene() else []
        view = msg.LabelledView(header=header, pose=convert.pose_to_msg(frame.pose))
        view.boxes = [to_msg(msg.LabelledBox, one) for one in boxes_in(DepthView.of(frame), things)]
        view.jpeg = array("B", features.jpeg or to_jpeg(frame.rgb))
        self._views.publish(view)

    async def _refresh(self) -> None:
        is_watched = self._labels.get_subscription_count() or self._views.get_subscription_count()
        is_due = self._is_stale and time.monotonic() >= self._next_s
        if not (self._node.active and is_watched and is_due) or self._is_asking:
            return
        if not len(self._scene().areas.keys):  # Perception may have no model loaded to ask.
            return
        if not self._prompts:
            self._is_asking = True
            with suppress(InputError):  # It is asked again in a moment.
                self._prompts = await self._perception.embed()
            self._is_asking = False
        if self._prompts:
            began_s, self._recognised = time.thread_time(), self._scene()
            self._rooms, self._things = recognise(self._scene(), self._prompts, self._node.config)
            self._publish()
            self._next_s = time.monotonic() + (time.thread_time() - began_s) / MOST_SHARE
            self._is_stale = False

    def _publish(self) -> None:
        scene, dock_names = self._scene(), self._node.config.missions.dock_names
        if self._recognised is not scene:
            self._recognised, self._rooms, self._things = None, [], []
        labels = msg.MapLabels(
            header=Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id),
            rooms=[*map(_to_msg, self._rooms)],
            things=[_to_msg(one.label) for one in self._things],
            places=[*map(_to_msg, named_places(scene))],
            corrections=[*map(_to_msg, corrections(scene))],
            dock=next(filter(scene.names.__contains__, map(str.casefold, dock_names)), ""),
        )
        self._labels.publish(labels)


def _to_msg(label: MapLabel) -> msg.MapLabel:
    message, (x, y, z) = to_msg(msg.MapLabel, label), map(float, label.position)
    message.position = Point(x=x, y=y, z=z)
    return message
