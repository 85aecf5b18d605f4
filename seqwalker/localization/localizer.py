"""The localizer, which puts each frame in its place before it is mapped."""

from dataclasses import replace

from seqwalker.config import Config
from seqwalker.geometry import ORIGIN, SAME_FLOOR_M, Frame, Pose
from seqwalker.localization.loop_detector import LOOP_M
from seqwalker.localization.relocalization import Relocalizer
from seqwalker.localization.tracker import JUMP_M, Tracker
from seqwalker.localization.views import View, error_m
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.scene_map import HomeMap, SceneMap
from seqwalker.mapping.snapshot import Fix, Localization, MapSnapshot
from seqwalker.perception.features import FrameFeatures
from seqwalker.perception.needs import Needs

STOREY_M = 3.0
"""Wheels tell no height, so a floor that the robot is carried to is put this far over the last."""
CLOSURE_M = 2.0
"""A localiser whose pose jumps further has closed no loop: it has begun afresh, or is lost."""


def is_on(config: Config) -> bool:
    """A map that is made with the simulator's labels has no keyframes."""
    return config.localization.enabled and config.perception.labels == "predicted"


def can_recognise(home: HomeMap, config: Config) -> bool:
    """Whether a map has views by which a lost robot could find itself."""
    return is_on(config) and any(len(floor.keyframes) for floor in home.floors)


class Localizer:
    """Wraps a `Mapper`: corrects each frame's pose, and keeps a lost robot from writing in the map.

    It takes the frames' poses to be in the map until they prove otherwise. Where a localiser makes
    them, as `follows` or a frame's `correction` tells, it goes by them and corrects no drift.
    """

    def __init__(self, config: Config, mapper: Mapper, *, follows: bool = False) -> None:
        self.mapper, self._config, self._follows = mapper, config, follows
        self.pose = ORIGIN
        """At the latest frame. While the robot is lost, it is in a scratch map."""
        self.offset = ORIGIN
        """Where in the map the origin of the frames' own poses lies."""
        self._odometry: Pose | None = None
        self._home, self._floor, self._expects = mapper.home, 0, False
        self._tracker: Tracker | None = None
        self._search: Relocalizer | None = None
        self._untouched: SceneMap | None = None
        """The floor's map as it was before a pose that is on trial wrote in it."""

    @property
    def fix(self) -> Fix:
        if search := self._search:
            return Fix(
                Localization.UNKNOWN_PLACE if search.is_unknown else Localization.SEARCHING, 0.0
            )
        confidence = self._tracker.confidence if self._tracker else 1.0
        return Fix(Localization.TRACKING, confidence, self.mapper.home.floor_name(self.mapper.map))

    @property
    def may_take_back(self) -> bool:
        """Whether the latest frames were mapped at a pose that is on trial."""
        return self._untouched is not None

    def place(self, offset: Pose) -> None:
        """Take a user's word for where in the map the origin of the frames' poses lies."""
        self._take_back()
        self.offset, self._tracker, self._search = offset, None, None

    def doubt(self, *, expecting: bool = False) -> None:
        """The robot may be anywhere. If `expecting`, the frames' own poses are tried first."""
        self._take_back()
        before, self._tracker, self._expects = self._tracker, None, expecting
        if can_recognise(self._home, self._config):
            self._search = Relocalizer(self._config, self._home, self.pose, before)

    def search_in(self, mapper: Mapper) -> None:
        """Look for what the lost robot has seen in another map."""
        assert self._search
        self.mapper, self._home = mapper, mapper.home
        self._search.look_in(mapper.home)

    def step(
        self, frame: Frame, features: FrameFeatures, needs: Needs, resting_at: Pose | None = None
    ) -> MapSnapshot:
        """As `Mapper.step`, but `resting_at` is by odometry."""
        frame, depth = self._located(frame, needs)
        resting_at = resting_at and frame.correction.compose(resting_at)
        snapshot = self._writer().step(frame, features, needs, resting_at, depth)
        self._note_keyframe()
        return replace(snapshot, fix=self.fix)

    def add(self, frame: Frame, features: FrameFeatures, *, fine: bool = False) -> None:
        """As `Mapper.add`."""
        frame, depth = self._located(frame, Needs(floor_plan=fine))
        self._writer().add(frame, features, fine=fine, view=depth)
        self._note_keyframe()

    def track(self, frame: Frame) -> None:
        """Keep up with a robot that something else moves. Nothing is added to the map."""
        self._located(frame, Needs(floor_plan=True))

    def _located(self, frame: Frame, needs: Needs) -> tuple[Frame, DepthView]:
        depth = self.mapper.depth_view(frame, fine=needs.floor_plan)
        if self.mapper.home is not self._home:
            self.place(ORIGIN)
        self._follows |= frame.correction != ORIGIN
        motion = (self._odometry or frame.odometry).relative(frame.odometry)
        self._odometry = frame.odometry
        if is_on(self._config):
            view = View.of(depth, lambda: frame.rgb, frame.scan)
            if self._search:
                self._relocalize(self._search, view, motion, needs)
            else:
                self._track(view, motion)
        self.pose = self._search.tracker.pose if self._search else self._in_map(frame.pose)
        if self.pose == frame.pose:
            return frame, depth
        return frame.at(self.pose), depth.at(self.pose)

    def _in_map(self, given: Pose) -> Pose:
        return given if self.offset == ORIGIN else self.offset.compose(given)

    def _track(self, view: View, motion: Pose) -> None:
        pose, tracker = self._in_map(view.pose), self._tracker
        if not tracker or self._floor != self._home.move_to(pose.z):
            tracker, motion = self._begin_tracking(pose, tracker), ORIGIN
        tracker.corrects = not self._follows
        if self._follows:
            self._realign(tracker.pose.compose(motion), view.pose)
        tracker.step(view.at(self._in_map(view.pose)), motion)
        if tracker.corrects and (tracker.has_drifted or tracker.pose != pose):
            self.offset = tracker.pose.compose(view.pose.inverse())
        if tracker.is_lost:
            self.pose = tracker.pose
            self.doubt(expecting=True)
            if self._search:
                self._search.step(view, ORIGIN, None)
        elif not tracker.is_on_trial:
            self._untouched = None

    def _realign(self, expected: Pose, given: Pose) -> None:
        """Keep to the map when a localiser leaves it, and go by the localiser once it is back."""
        if error_m(expected, given) < JUMP_M and abs(expected.z - given.z) < SAME_FLOOR_M:
            self.offset = ORIGIN
        elif error_m(expected, self._in_map(given)) > CLOSURE_M and can_recognise(
            self._home, self._config
        ):
            self.offset = expected.compose(given.inverse())

    def _relocalize(self, search: Relocalizer, view: View, motion: Pose, needs: Needs) -> None:
        given = self._in_map(view.pose)
        expected = given if self._expects else None
        pose = search.step(view, motion, expected)
        if not pose and needs.give_up:
            pose = search.search(expected)
        if not pose and needs.new_floor and search.is_unknown:
            pose = replace(given, z=max(floor.floor_m for floor in self._home.floors) + STOREY_M)
        if not pose:
            if not self._follows:
                self.offset = search.tracker.pose.compose(view.pose.inverse())
            return
        if error_m(pose, given) > LOOP_M or abs(pose.z - given.z) > LOOP_M:
            self.offset = pose.compose(view.pose.inverse())
        self._search, pose = None, self._in_map(view.pose)
        self._begin_tracking(pose, search.tracker, is_sure=True).step(view.at(pose), ORIGIN)

    def _begin_tracking(
        self, pose: Pose, before: Tracker | None, *, is_sure: bool = False
    ) -> Tracker:
        self._floor, self._untouched = self._home.move_to(pose.z), None
        self._tracker = Tracker(
            self.mapper, pose, before, corrects=not self._follows, is_sure=is_sure
        )
        return self._tracker

    def _take_back(self) -> None:
        """Undo what a pose on trial has written, unless the mapper has been given another map."""
        if self._untouched and self._home is self.mapper.home:
            self.mapper.restore(self._untouched)
        self._home, self._untouched = self.mapper.home, None

    def _writer(self) -> Mapper:
        if self._search:
            return self._search.mapper
        if self._tracker and self._tracker.is_on_trial and not self._untouched:
            self._untouched = self.mapper.map.copy()
        return self.mapper

    def _note_keyframe(self) -> None:
        if tracker := self._search.tracker if self._search else self._tracker:
            tracker.note_keyframe()
