"""The tracker, which keeps a known pose true to one floor's map, and closes loops."""

from seqwalker.geometry import ORIGIN, Pose
from seqwalker.localization.agreement import CONFIRMS, Agreement, Submap, agreement
from seqwalker.localization.loop_detector import LoopDetector, departs
from seqwalker.localization.neighbours import NeighbourFinder, Neighbours
from seqwalker.localization.pose_filter import PoseFilter
from seqwalker.localization.pose_graph import Node, PoseGraph
from seqwalker.localization.registration import Registration, register
from seqwalker.localization.views import View, apart_m, error_m
from seqwalker.mapping.mapper import Mapper

TRAIL, TRAIL_M = 8, 0.3
"""The trail has so many of the latest views, this far apart by `apart_m`."""
REACH_M = 0.12
"""How far out odometry may be from one frame to the next."""
EXACT_M, STRETCH_M, IN_A_ROW = 0.06, 4.0, 3
"""Odometry drifts if, within one stretch, so many frames in a row show it to be further out."""
JUMP_M = 0.15
"""A localiser's correction that is larger is its loop closure."""
LEAP_M, BETTER = 1.0, 0.05
"""Odometry that moves this far at once was reset, if this much more of the view fits without it."""
MOVED_M = 0.04
"""The map is rebuilt only if some keyframe moves further."""
OVERLAPS, FITS = 0.3, 0.6
"""Shares of a view that lie on a target."""
CONTRADICTS, LEAST_CONFLICTS = 0.4, 25
"""Of an `Agreement`."""
DOUBTFUL = 0.7
"""Doubt grows with each metre by how far the agreement is under this, and shrinks likewise."""
SUSPECT_M, LOST_M = 0.03, 0.5
SETTLING_M, SETTLING_LOST_M = 8.0, 2.0
"""A look round has shown that it was the home that changed. For a while, more doubt is borne."""
SMOOTHING = 0.2


class Tracker:
    """Registers each view against older keyframes or, where there are none, the latest views.

    It leaves the given poses as they are until they seem to drift.
    With `corrects` off they are a localiser's, and it only checks them.
    """

    def __init__(
        self,
        mapper: Mapper,
        pose: Pose,
        before: "Tracker | None",
        *,
        corrects: bool,
        is_sure: bool = False,
    ) -> None:
        """It goes on with what the tracker `before` it has learned of the odometry.

        A pose that `is_sure` has a look round behind it, which one view cannot overturn.
        """
        self.pose, self.corrects, self.is_lost = pose, corrects, False
        self.has_drifted: bool = bool(before and before.has_drifted)
        self.confidence = 1.0
        """Of late, the share of the surfaces in view that are where the map has them."""
        self._filter: PoseFilter = before._filter.at(pose) if before else PoseFilter(pose)
        self._mapper, self._is_sure, self._trail = mapper, is_sure, Submap(())
        self._finder = NeighbourFinder(mapper.map.keyframes, is_sure=is_sure)
        self._loops, self._graph = LoopDetector(), PoseGraph(is_loose=not self._finder.is_confirmed)
        self._anchor: Node | None = None
        """The older keyframe that the robot is placed by."""
        self._gone_m = self._tested_at_m = self._doubt_m = 0.0
        """These go by `apart_m`."""
        self._inexact = 0
        self._estimates: dict[int, Pose] = {}
        """Where this stretch's keyframes belong, should odometry prove to drift."""

    @property
    def is_on_trial(self) -> bool:
        """Whether the pose is stated and not yet confirmed, or the map speaks against it."""
        is_unconfirmed = not self._finder.is_confirmed and self._gone_m < SETTLING_M
        return is_unconfirmed or self._doubt_m > SUSPECT_M

    def step(self, view: View, motion: Pose) -> None:
        """`view` is at the given pose, and `motion` is odometry's since the last one."""
        moved_m, last, self._view = apart_m(ORIGIN, motion), self._filter.pose, view
        self._gone_m += moved_m
        self._filter.predict(motion)
        if not self.corrects:
            self._follow(self.pose.compose(motion), view.pose)
        self.pose, guess = self._filter.pose if self.has_drifted else view.pose, self._filter.pose
        older, distant = self._finder.near(view.at(guess), self._mapper.map.keyframes, self._gone_m)
        fits = self._register(view.at(guess), older if older.ids else distant, moved_m)
        if moved_m > LEAP_M and (stayed := self._has_stayed(view.at(last), fits)):
            self.pose, self.is_lost = stayed, True
        if self.is_lost:
            return
        if self.corrects:
            for found in fits:
                self._filter.correct(found)
            if distant.ids or not self._anchor:
                self._look_for_loop(view.at(self._filter.pose), distant if distant.ids else older)
            if not self.has_drifted:
                self._test_odometry(view.pose)
        estimate, views = self._filter.pose, self._trail.views
        self.pose = estimate if self.has_drifted else view.pose
        if not views or apart_m(views[-1].pose, estimate) > TRAIL_M:
            self._trail = Submap([*views[1 - TRAIL :], view.at(estimate)])

    def note_keyframe(self) -> None:
        """Call it once the latest view has been mapped. It may have become a keyframe."""
        newest = self._mapper.map.keyframes.newest
        if newest and self._finder.is_new(newest.id):
            self._finder.note_made(newest.id, self._view, self._gone_m)
            self._graph.add(newest.id, newest.pose, self._anchor)
            if self.corrects and not self.has_drifted:
                self._estimates[newest.id] = self._filter.pose

    def _follow(self, expected: Pose, given: Pose) -> None:
        """A localiser's jump is its loop closure, which the keyframes must follow too."""
        if error_m(expected, given) > JUMP_M:
            self._move_keyframes(self._graph.close(expected, given, None)[1])
            self._filter.pose = expected
            self._shift(given)
        self._filter.pose, self.has_drifted = given, False

    def _register(self, view: View, older: Neighbours, moved_m: float) -> list[Registration]:
        """Those by which to correct the pose. It also judges whether the robot is lost."""
        on_older = register(view.surfels, older.submap.surfels, view.pose, REACH_M)
        is_anchored = on_older.share > OVERLAPS and not departs(on_older, view.pose)
        self._anchor, self.is_lost = None, False
        if is_anchored and on_older.fixed == 3:
            self._finder.note_seen(older, self._gone_m)
            self._anchor = older.nearest
            if on_older.share > FITS:
                self._note(1.0, moved_m)
                return [on_older]
        on_trail = register(view.surfels, self._trail.surfels, view.pose, REACH_M)
        with_older = agreement(Submap([view.at(on_older.pose)]), older.submap)
        if with_older.agreeing + with_older.conflicting >= LEAST_CONFLICTS:
            self._note(with_older.share, moved_m)
        if on_trail.share < FITS and with_older.share < CONFIRMS:  # It may have been carried.
            with_trail = agreement(Submap([view.at(on_trail.pose)]), self._trail)
            is_first = not (self._trail.views or self._is_sure)
            self.is_lost |= _contradicts(with_older if is_first else with_trail)
        return [on_trail, on_older] if is_anchored else [on_trail]

    def _note(self, agreeing_share: float, moved_m: float) -> None:
        self.confidence += SMOOTHING * (agreeing_share - self.confidence)
        self._doubt_m = max(
            0.0, self._doubt_m + min(moved_m, TRAIL_M) * (DOUBTFUL - agreeing_share)
        )
        is_settling = self._is_sure and self._gone_m < SETTLING_M
        self.is_lost = self._doubt_m > (SETTLING_LOST_M if is_settling else LOST_M)

    def _has_stayed(self, view: View, fits: list[Registration]) -> Pose | None:
        """The robot's pose, if it is still about where it was though its odometry has leapt."""
        found = register(view.surfels, self._trail.surfels, view.pose, 3 * REACH_M)
        least = max(FITS, *(one.share + BETTER for one in fits))
        return found.pose if found.fixed == 3 and found.share > least else None

    def _look_for_loop(self, view: View, neighbours: Neighbours) -> None:
        if not (pose := self._loops.detect(view, self._trail, neighbours)):
            return
        if pose != view.pose:
            pose, poses = self._graph.close(self.pose, pose, neighbours.nearest)
            self._move_keyframes(poses)
            self._shift(pose)
            self.has_drifted, self._anchor = True, None
        else:
            self._anchor = neighbours.nearest
        self._finder.note_seen(neighbours, self._gone_m)
        self._doubt_m = 0.0

    def _test_odometry(self, given: Pose) -> None:
        """Each test is of one stretch, since registration's own small errors add up as well."""
        is_out = error_m(self._filter.pose, given) > EXACT_M or self._filter.has_seen_drift
        self._inexact = (self._inexact + 1) * is_out
        if self._inexact >= IN_A_ROW:
            self.has_drifted = True
            self._graph.place(self._estimates)
            self._move_keyframes(self._estimates)
        elif not self._inexact and self._gone_m - self._tested_at_m > STRETCH_M:
            self._tested_at_m, self._estimates = self._gone_m, {}
            self._shift(given)

    def _move_keyframes(self, poses: dict[int, Pose]) -> None:
        keyframes = self._mapper.map.keyframes.by_id
        moves = {id_: new for id_, new in poses.items() if id_ in keyframes}
        if any(error_m(new, keyframes[id_].pose) > MOVED_M for id_, new in moves.items()):
            self._mapper.move_keyframes(moves)

    def _shift(self, pose: Pose) -> None:
        """Put the estimate at another pose, and the trail with it."""
        shift, self._filter.pose = pose.compose(self._filter.pose.inverse()), pose
        self._trail = self._trail.moved(shift)


def _contradicts(evidence: Agreement) -> bool:
    return evidence.share < CONTRADICTS and evidence.conflicting >= LEAST_CONFLICTS
