"""The mapping node."""

from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from rclpy.lifecycle import State, TransitionCallbackReturn
from seqwalker_interfaces import msg, srv
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Frame, Pose
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.snapshot import Localization, MapSnapshot
from seqwalker.perception.features import FrameFeatures
from seqwalker.perception.needs import Needs
from seqwalker_mapping.find import FindService
from seqwalker_mapping.frame_assembler import FrameAssembler
from seqwalker_mapping.label_publisher import LabelPublisher
from seqwalker_mapping.locator import AS_GIVEN, Locator
from seqwalker_mapping.map_publisher import MapPublisher
from seqwalker_mapping.map_store import MapInUse, MapStore
from seqwalker_mapping.perception_client import PerceptionClient
from seqwalker_mapping.place_services import PlaceServices
from seqwalker_mapping.pose_publisher import PosePublisher
from seqwalker_mapping.zone_publisher import ZonePublisher, zones_to_msg
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode, spin
from seqwalker_ros.pose_source import map_frame
from seqwalker_ros.restart_state import RestartState
from seqwalker_ros.step_order import StaleStepFilter
from seqwalker_ros.typed import from_msg, to_msg

SAVE_PERIOD = "save_period_s", 60.0
"""The parameter, and its default."""


class MappingNode(StageNode):
    """Wraps `Mapper`: places and maps the frames that perception chose, and keeps the map."""

    def __init__(self) -> None:
        super().__init__("mapping")
        self._restart = RestartState(self, MapInUse)
        self._opened = ExitStack()

    def load(self) -> None:
        self._opened.close()  # A second configuring finds the first one's folder still locked.
        self._store = self._opened.enter_context(closing(MapStore(self, self._restart)))
        self._order = StaleStepFilter()
        self._features: msg.FrameFeatures | None = None
        self._answer: msg.MapSnapshot | None = None
        self._locator.take_up(None, AS_GIVEN)
        self._locator.take_up(*self._store.open())

    @property
    def _mapper(self) -> Mapper:
        return self._locator.localizer.mapper

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self, self._frames, self._store.frame)

    @cached_property
    def _frames(self) -> FrameAssembler:
        """Its topics outlast a second configuring."""
        return FrameAssembler(self, self.while_active(self._update))

    def connect(self) -> None:
        self._answers = self.create_publisher(msg.MapSnapshot, "map_snapshot", qos.LATEST)
        self._names = self.create_publisher(msg.PlaceNames, "place_names", qos.LATEST)
        perception, frame_id = PerceptionClient(self), map_frame(self)
        self._publisher = MapPublisher(self, frame_id, lambda: self._mapper)
        self._zones = ZonePublisher(self, frame_id)
        self._labels = LabelPublisher(self, frame_id, perception, lambda: self._mapper.map)
        PosePublisher(self, frame_id, lambda: self._locator.pose)
        FindService(self, perception, lambda: self._mapper.home)
        PlaceServices(self, perception, lambda: self._mapper.home, self._keep_edit)
        take = self.while_active(self._take)
        self.create_subscription(msg.FrameFeatures, "frame_features", take, qos.LATEST)
        self.create_subscription(msg.Status, "outcome", self._on_outcome, qos.RECENT)
        self.create_service(srv.ListZones, "list_zones", self._list_zones)
        for kind, name, act in (
            (srv.SaveMap, "save_map", self._save_map),
            (srv.LoadMap, "load_map", self._load_map),
            (Trigger, "clear_map", self._clear_map),
            (srv.AddZone, "add_zone", self._add_zone),
            (srv.RemoveZone, "remove_zone", self._remove_zone),
        ):
            self.create_service(kind, name, partial(self._serve, act))
        if (period_s := self.setting(*SAVE_PERIOD)) > 0:
            self.create_timer(period_s, self.while_active(self._save_behind), clock=self.wall_clock)
        self.throttle.start(self)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self._show_map()
        return super().on_activate(state)

    def examine(self) -> dict[str, object]:
        self._frames.check(self._store.frame, self.config.camera)
        area_m2 = (self._mapper.map.occupancy > 0).sum() * self.config.map.cell_m**2
        fix = self._locator.localizer.fix
        figures = {"localization": fix.state, "pose_confidence": round(fix.confidence, 2)}
        return figures | {"floor_area_m2": round(area_m2), "unsaved": self._store.unsaved}

    def finish(self) -> None:
        self._store.save_if_due(self._mapper.home)
        self._store.keep_anchor(self._locator.anchor)

    def _save_behind(self) -> None:
        if not self._locator.localizer.may_take_back:
            self._store.save_behind(self._mapper.home)
        self._store.keep_anchor(self._locator.anchor)

    def _autosave(self) -> None:
        if self.setting(*SAVE_PERIOD) > 0:
            self.finish()

    def _take(self, features: msg.FrameFeatures) -> None:
        """A step that is asked for again is mapped once: the robot has not moved since."""
        self.throttle.wake()
        if not self._order.admits(features.request.id):
            return
        if self._answer and self._answer.id == features.request.id:
            self._answer.header.stamp = features.header.stamp
            self._answers.publish(self._answer)
        else:
            self._features = features
            self._update()

    def _update(self) -> None:
        features, is_ready = self._features, self._locator.is_ready()
        self._store.keep_anchor(self._locator.anchor)
        if not (
            features and is_ready and (found := self._frames.frame(features, self._store.frame))
        ):
            return
        self._features, request = None, features.request
        (frame, seen), needs = found, from_msg(Needs, request.needs)
        ahead = next(map(convert.pose_from_msg, request.resting_at), None)
        snapshot = self._step(frame, seen, needs, ahead)
        self._show_zones()
        # Walls can be seen again, but not what a user said.
        if needs.name or needs.deny or needs.keep_outline or needs.allow:
            self._show_map()
            try:
                self._autosave()
            except InputError as error:
                snapshot = replace(snapshot, naming_problem=str(error))
        header = Header(stamp=features.header.stamp, frame_id=map_frame(self))
        self._answer = to_msg(msg.MapSnapshot, snapshot, header=header, id=request.id)
        self._answers.publish(self._answer)
        self._publisher.remember(request.id, frame.rgb)
        if not snapshot.fix.is_lost:
            self._labels.show_frame(frame.at(self._locator.localizer.pose), seen, header)

    def _step(
        self, frame: Frame, seen: FrameFeatures, needs: Needs, ahead: Pose | None
    ) -> MapSnapshot:
        """A robot that was given no map, and is not in the one that it kept, tries the next."""
        snapshot = self._locator.localizer.step(frame, seen, needs, ahead)
        while (
            needs.give_up
            and self._store.number
            and snapshot.fix.state is Localization.UNKNOWN_PLACE
        ):
            if home := self._store.open_next():
                self._locator.localizer.search_in(Mapper(self.config, home))
            else:
                self._locator.take_up(None, AS_GIVEN)
            snapshot = self._locator.localizer.step(frame, seen, needs, ahead)
            self._show_map()
        if not snapshot.fix.is_lost:
            self._store.unsaved, self._store.number = True, 0
        self._locator.note_step()
        return snapshot

    def _show_map(self) -> None:
        self._names.publish(msg.PlaceNames(names=list(self._mapper.home.names)))
        self._publisher.show_map()
        self._labels.show_edit()
        self._show_zones()

    def _show_zones(self) -> None:
        is_shifted = map_frame(self) == self._store.frame
        self._zones.show(self._mapper, self._locator.localizer.offset if is_shifted else ORIGIN)

    def _on_outcome(self, status: msg.Status) -> None:
        """What an instruction was to avoid is free again once it has ended."""
        if self._answer and self._answer.id.instruction == status.instruction_id:
            self._mapper.avoided = {}
            self._show_zones()

    def _save_map(self, request: srv.SaveMap.Request) -> Path:
        self._store.save(self._mapper.home, request.folder)
        self._store.keep_anchor(self._locator.anchor)
        return self._store.folder(request.folder)

    def _load_map(self, request: srv.LoadMap.Request) -> Path:
        if not self._store.is_own(folder := self._store.folder(request.folder)):
            self._autosave()
        self._locator.take_up(*self._store.load(folder))
        return folder

    def _clear_map(self, request: Trigger.Request) -> None:
        self._autosave()
        self._store.begin_anew()
        self._locator.take_up(None, AS_GIVEN)

    def _keep_edit(self) -> None:
        """Show and save what a user has changed."""
        self._store.unsaved = True
        self._show_map()
        self._autosave()

    def _add_zone(self, request: srv.AddZone.Request) -> None:
        corners = [(one.x, one.y) for one in request.corners]
        self._mapper.home.add_zone(request.name, corners, next(iter(request.floor_m), None))
        self._keep_edit()

    def _remove_zone(self, request: srv.RemoveZone.Request) -> None:
        self._mapper.home.remove_zone(request.name)
        self._keep_edit()

    def _list_zones(self, _: srv.ListZones.Request, response: Any) -> Any:
        response.zones = zones_to_msg(self._mapper)
        return response

    def _serve(self, act: Callable[[Any], Path | None], request: Any, response: Any) -> Any:
        try:
            response.message, response.success = str(act(request) or ""), True
        except InputError as error:
            response.message = str(error)
        self._show_map()
        return response


def main() -> None:
    spin(MappingNode)
