"""Maps the frames that perception chose, and saves and loads the map."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from sensor_msgs.msg import CameraInfo, Image
from seqwalker_interfaces import msg, srv

from seqwalker.errors import InputError
from seqwalker.geometry import Frame
from seqwalker.mapping.map_file import has_map, load_map, save_map
from seqwalker.mapping.stage import Mapper
from seqwalker.mount import camera_to_base
from seqwalker.options import scene_name
from seqwalker_mapping.views import Views
from seqwalker_ros import convert, qos
from seqwalker_ros.frames import FrameBuffer
from seqwalker_ros.node import StageNode, spin

TOPICS = {"color": Image, "depth": Image, "camera_info": CameraInfo, "odom": Odometry}


class MappingNode(StageNode):
    def __init__(self) -> None:
        super().__init__("mapping")

    def load(self) -> None:
        self._stage = Mapper(self.config)
        self._mount = camera_to_base(self.config.camera)
        self._chosen: msg.FrameLabels | None = None
        self._folder, self._frame_id = self.setting("map_folder", ""), self.setting("frame", "map")
        self._scene = scene_name(self.setting("scene", "home"))
        if self._folder and has_map(Path(self._folder).expanduser()):
            self._load_map(Path(self._folder).expanduser())

    def connect(self) -> None:
        self._frames = FrameBuffer(self, TOPICS, self.while_active(self._update))
        self._local_maps = self.create_publisher(msg.LocalMap, "local_map", qos.LATEST)
        self._views = Views(self, self._frame_id, lambda: self._stage.map)
        self._views.show_map()
        on_labels = self.while_active(self._take)
        self.create_subscription(msg.FrameLabels, "frame_labels", on_labels, qos.LATEST)
        self.create_service(srv.SaveMap, "save_map", partial(self._serve, self._save_map))
        self.create_service(srv.LoadMap, "load_map", partial(self._serve, self._load_map))

    def _take(self, chosen: msg.FrameLabels) -> None:
        self._chosen = chosen
        self._update()

    def _update(self) -> None:
        chosen = self._chosen
        if chosen is None or not (
            messages := self._frames.at(convert.nanoseconds(chosen.frame), TOPICS)
        ):
            return
        self._chosen = None
        frame = self._frame(messages)
        local_map = self._stage.step(frame, convert.image_from_msg(chosen.labels, "mono8"))
        self._local_maps.publish(
            convert.local_map_to_msg(local_map, frame.pose, chosen.id, chosen.frame)
        )
        self._views.remember(chosen.id, frame.rgb)
        self._views.show_map()

    def _frame(self, messages: dict[str, Any]) -> Frame:
        odometry = messages["odom"]
        if odometry.header.frame_id != self._frame_id:
            raise InputError(f"odometry is in {odometry.header.frame_id}, not {self._frame_id}")
        pose = convert.pose_from_msg(odometry.pose.pose)
        return Frame(
            convert.image_from_msg(messages["color"], "rgb8"),
            convert.image_from_msg(messages["depth"], "32FC1"),
            convert.intrinsics_from_msg(messages["camera_info"]),
            pose.matrix() @ self._mount,
            pose,
        )

    def _save_map(self, folder: Path) -> None:
        save_map(self._stage.map, folder, self.config, self._scene, self._frame_id)

    def _load_map(self, folder: Path) -> None:
        self._stage.map = load_map(folder, self.config, self._scene, self._frame_id)

    def _serve(self, act: Callable[[Path], None], request: Any, response: Any) -> Any:
        try:
            if not (folder := request.folder or self._folder):
                raise InputError("name a folder: the map_folder parameter is not set")
            act(Path(folder).expanduser())
        except InputError as error:
            response.message = str(error)
        else:
            response.success, response.message = True, folder
            self._views.show_map()
        return response


def main() -> None:
    spin(MappingNode)
