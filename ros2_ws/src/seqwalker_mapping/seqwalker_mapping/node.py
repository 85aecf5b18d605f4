"""Maps the frames that perception chose, and saves and loads the map."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nav_msgs.msg import Odometry
from rclpy.lifecycle import State, TransitionCallbackReturn
from sensor_msgs.msg import CameraInfo, Image
from seqwalker_interfaces import msg, srv
from std_srvs.srv import Trigger

from seqwalker.errors import InputError
from seqwalker.geometry import Frame
from seqwalker.mapping.home_map import HomeMap
from seqwalker.mapping.map_file import has_map, load_map, save_map
from seqwalker.mapping.stage import Mapper
from seqwalker.messages import Sight
from seqwalker.mount import camera_to_base
from seqwalker.options import HOME, scene_name
from seqwalker.sensors.frames import frame_of
from seqwalker.sensors.transforms import nanoseconds
from seqwalker_mapping.find import FindService
from seqwalker_mapping.stages import make_stage
from seqwalker_mapping.views import Views
from seqwalker_ros import convert, qos
from seqwalker_ros.frames import FrameBuffer
from seqwalker_ros.node import StageNode, spin
from seqwalker_ros.packing import unpack

TOPICS = {"color": Image, "depth": Image, "camera_info": CameraInfo, "odom": Odometry}


class MappingNode(StageNode):
    def __init__(self) -> None:
        super().__init__("mapping")

    def load(self) -> None:
        self._mapper = Mapper(self.config)
        self._stage = make_stage(self.config, self._mapper)
        self._mount = camera_to_base(self.config.camera)
        self._sight: msg.Sight | None = None
        self._answer: msg.Surroundings | None = None
        self._folder, self._frame_id = self.setting("map_folder", ""), self.setting("frame", "map")
        self._scene = scene_name(self.setting("scene", HOME), self.config.scene.folder)
        if self._folder and has_map(Path(self._folder).expanduser()):
            self._load_map(Path(self._folder).expanduser())

    def connect(self) -> None:
        self._frames = FrameBuffer(self, TOPICS, self.while_active(self._update))
        self._answers = self.create_publisher(msg.Surroundings, "surroundings", qos.LATEST)
        self._names = self.create_publisher(msg.PlaceNames, "place_names", qos.LATEST)
        self._views = Views(self, self._frame_id, lambda: self._mapper.map)
        self._find = FindService(self, lambda: self._mapper.home)
        self.create_subscription(msg.Sight, "sight", self.while_active(self._take), qos.LATEST)
        self.create_service(srv.SaveMap, "save_map", partial(self._serve, self._save_map))
        self.create_service(srv.LoadMap, "load_map", partial(self._serve, self._load_map))
        self.create_service(Trigger, "clear_map", self._on_clear)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self._show_map()
        return super().on_activate(state)

    def _take(self, sight: msg.Sight) -> None:
        """A step that is asked for again is mapped once: the robot has not moved since."""
        if self._answer and self._answer.id == sight.id:
            self._answer.frame = sight.frame
            self._answers.publish(self._answer)
        else:
            self._sight = sight
            self._update()

    def _update(self) -> None:
        sight = self._sight
        if sight is None or not (messages := self._frames.at(nanoseconds(sight.frame), TOPICS)):
            return
        self._sight = None
        frame = self._frame(messages)
        answer = msg.Surroundings(frame=sight.frame, id=sight.id, pose=messages["odom"].pose.pose)
        if sight.id.instruction == msg.StepId.NO_INSTRUCTION:
            seen = unpack(Sight, sight.sight)
            self._mapper.add(frame, seen.labels, seen.features)
        else:
            answer.map = self._stage.step(frame, sight)
        self._answer = answer
        self._answers.publish(self._answer)
        self._views.remember(sight.id, frame.rgb)
        self._show_map()

    def _show_map(self) -> None:
        self._names.publish(msg.PlaceNames(names=list(self._mapper.home.names)))
        self._views.show_map()

    def _frame(self, messages: dict[str, Any]) -> Frame:
        odometry = messages["odom"]
        if odometry.header.frame_id != self._frame_id:
            raise InputError(f"odometry is in {odometry.header.frame_id}, not {self._frame_id}")
        pose = convert.pose_from_msg(odometry.pose.pose)
        color, depth, info = (messages[topic] for topic in ("color", "depth", "camera_info"))
        return frame_of(color, depth, info, pose, pose.matrix() @ self._mount)

    def _save_map(self, folder: Path) -> None:
        save_map(self._mapper.home, folder, self.config, self._scene, self._frame_id)

    def _load_map(self, folder: Path) -> None:
        self._take_up(load_map(folder, self.config, self._scene, self._frame_id))

    def _on_clear(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        self._take_up(HomeMap.empty(self.config.map.cell_m))
        self._show_map()
        return Trigger.Response(success=True)

    def _take_up(self, home: HomeMap) -> None:
        self._mapper.home = home
        # The old stage may remember where things were in the old map.
        self._stage = make_stage(self.config, self._mapper)

    def _serve(self, act: Callable[[Path], None], request: Any, response: Any) -> Any:
        try:
            if not (folder := request.folder or self._folder):
                raise InputError("name a folder: the map_folder parameter is not set")
            act(Path(folder).expanduser())
        except InputError as error:
            response.message = str(error)
        else:
            response.success, response.message = True, folder
            self._show_map()
        return response


def main() -> None:
    spin(MappingNode)
