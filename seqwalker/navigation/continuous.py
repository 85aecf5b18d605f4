"""The navigator for a real base, which follows paths while the next frame is being mapped."""

import math

import numpy as np

from seqwalker.actions import BUMPED, Action, Motion, MotionResult, Path
from seqwalker.config import Config
from seqwalker.geometry import Array, Pose, wrap
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.costmap import LEAST_GAP_M
from seqwalker.navigation.goals import Act, Advance, Goal, Look, LookAt, Reach, Turn, Wait
from seqwalker.navigation.lattice import Route
from seqwalker.navigation.navigator import Motions, Navigator
from seqwalker.navigation.pathfinder import Gait
from seqwalker.navigation.smoothing import SPACING_M, gaps_along_m, resampled, smoothed, speeds_m_s

GAIT = Gait(step_m=0.2, turn_rad=math.radians(10), tolerance_m=0.12, plans_it_all=True)
STEP_S = 0.1, 5.0
"""A step counts as no less and no more, whatever has become of the clock."""
REVIEW_S = 2.0
"""This often, and after each vision pass, the goal is asked for again."""
STALL_S, STALL_M = 25.0, 0.15
DETOUR = 1.25
"""A path is kept until it costs this many times the best one, so that the robot does not dither."""
FACING_RAD, MOST_TURN_RAD = math.radians(2), 0.95 * math.pi
BACK_OFF_M = 0.1
AT_POINT_M = 0.05
STOP_SHORT_M = 0.1
NO_POINTS = np.empty((0, 3))


class ContinuousNavigator(Navigator):
    """A `Navigator` that gives the base whole paths, and renews them as the map changes."""

    turning = Action.FOLLOW

    def __init__(self, config: Config) -> None:
        # A polygon must line up with a corridor more finely.
        turn_rad = GAIT.turn_rad / (2 if config.robot.footprint else 1)
        super().__init__(config, GAIT._replace(turn_rad=turn_rad))
        self._time_s: float | None = None
        self._curve = np.empty((0, 2))
        """What is left of the path, in the map."""

    def sense(self, snapshot: MapSnapshot, result: MotionResult) -> None:
        if self._time_s is not None:
            self.elapsed_s += float(np.clip(snapshot.time_s - self._time_s, *STEP_S))
        self._time_s = snapshot.time_s
        super().sense(snapshot, result)

    def pursue(self, goal: Goal) -> Motions[bool]:
        match goal:
            case Reach():
                arrived = yield from self.reach(goal)
                self._curve = self._curve[:0]
                return arrived
            case Advance(distance_m):
                return (yield from self._advance(distance_m))
            case Turn(angle_rad, look):
                turned = yield from self._turn(angle_rad)
                if look and not self.wants_look:
                    yield from self.pursue(Look())
                return turned
            case LookAt(point):
                yield from self._halt()
                yield from self.pursue(Turn(self.pose.bearing_rad(point), look=True))
            case Look() | Wait():
                yield from self.pursue(Act(Motion(Action.STOP), look=goal == Look()))
            case Act(motion, look):
                self.wants_look = look
                yield motion
        return True

    def planned_path(self) -> Array:
        return self._curve

    def _turn(self, angle_rad: float) -> Motions[bool]:
        """In parts, since a base turns to a heading by the shorter way."""
        start_rad, parts = self.odometry.yaw_rad, math.ceil(abs(angle_rad) / MOST_TURN_RAD)
        if abs(angle_rad) < FACING_RAD:
            return True
        for part in range(1, parts + 1):
            path = Path(NO_POINTS, wrap(start_rad + angle_rad * part / parts))
            while (yield from self.send(Motion(self.turning, path=path))):
                pass
            if self.result.cause:
                return False
        return True

    def send(self, motion: Motion) -> Motions[bool]:
        """One step. Returns whether the robot is still under way."""
        yield from self.pursue(Act(motion, self.is_worth_a_look(self.pose)))
        if self.result == BUMPED:
            yield from self._back_off()
        return self.result.moving

    def _halt(self) -> Motions[None]:
        if self.result.moving:
            yield from self.pursue(Act(Motion(Action.STOP), look=False))

    def _back_off(self) -> Motions[None]:
        """Motors that were switched off feel like a bump too, so it counts once they have moved."""
        at, is_new = self.pose, self.pathfinder.bump()
        yield from self.pursue(Act(Motion(Action.TURN_BACK, at.advanced(-BACK_OFF_M)), look=False))
        self.bump = at if is_new else None
        yield from self.pursue(Look())
        self.result = BUMPED

    def _drive(self, curve: Array, yaw_rad: float | None = None) -> Motions[bool]:
        speeds = speeds_m_s(
            curve, gaps_along_m(curve, self.costmap), self.costmap, self.config.base
        )
        points = np.column_stack([self.correction.inverse().place(curve), speeds])
        yaw_rad = None if yaw_rad is None else wrap(yaw_rad - self.correction.yaw_rad)
        return self.send(Motion(Action.FOLLOW, path=Path(points, yaw_rad)))

    def _advance(self, distance_m: float) -> Motions[bool]:
        """The line is in odometry's frame, where a localiser's correction is no motion."""
        yield from self._halt()
        start, line = self.odometry, self._curve[:0]
        while (left_m := distance_m - (done_m := start.to_local(self.odometry.xy)[0])) > AT_POINT_M:
            ends = [start.advanced(m).xy for m in (done_m, done_m + min(left_m, 1.5))]
            line = self.correction.place(resampled(np.array(ends)))
            poses = np.insert(line, 2, self.correction.yaw_rad + start.yaw_rad, axis=1)
            if (clear := self.pathfinder.is_clear(poses, LEAST_GAP_M).sum()) < len(line):
                clear -= round(STOP_SHORT_M / SPACING_M)
            if (clear < 3 and clear < len(line)) or self.zones_at(self.pose):
                return False
            yield from self._drive(line[:clear])
            if self.result.cause:
                return False
        while self.result.moving:
            yield from self._drive(line)
        return True

    def reach(self, goal: Reach) -> Motions[bool]:
        reviewed_s, gained_s, trail = -math.inf, self.elapsed_s, [self.pose.xy]
        while self.elapsed_s - gained_s < STALL_S:
            is_good = self._trim()
            if not is_good or self.wants_look or self.elapsed_s - reviewed_s > REVIEW_S:
                if (mask := goal.region()) is None:
                    return True
                reviewed_s = self.elapsed_s
                if not (is_good and self._leads_to(mask)):
                    if (route := self.pathfinder.route(mask, goal.point)) is None:
                        return False
                    if not (yield from self._take_up(route, goal)):
                        return True
            if len(self._curve):
                is_last = goal.point and math.dist(self._curve[-1], goal.point) < AT_POINT_M
                moving = yield from self._drive(self._curve, goal.yaw_rad if is_last else None)
                self._curve = self._curve if moving else self._curve[:0]
            if min(math.dist(self.pose.xy, at) for at in trail) > STALL_M:
                gained_s = self.elapsed_s
                trail.append(self.pose.xy)
        return False

    def _take_up(self, route: Route, goal: Reach) -> Motions[bool]:
        """Make a path of the route as far as it leads forward. False if the robot has arrived."""
        forward = int(np.logical_and.accumulate(route.directions > 0).sum())
        corners = np.vstack([self.pose.xy, route.poses[:forward, :2]])
        is_last = goal.point and route.is_whole and forward == len(route.poses)
        if is_last and goal.point and math.dist(self.pose.xy, goal.point) > AT_POINT_M:
            corners = np.vstack([corners[: max(1, forward)], goal.point])
        self._curve = (
            smoothed(resampled(corners), self.costmap) if len(corners) > 1 else corners[:0]
        )
        if len(route.poses) and not forward:
            x, y, yaw_rad = route.poses[0]
            back = Motion(Action.TURN_BACK, Pose(x, y, wrap(yaw_rad), self.pose.z))
            yield from self._halt()
            yield from self.send(back)
        return bool(len(route.poses) or len(self._curve))

    def _trim(self) -> bool:
        """Drop what is behind the robot. Returns whether there is still a clear path."""
        if not len(self._curve):
            return False
        away_m = np.linalg.norm(self._curve[: round(3 / SPACING_M)] - self.pose.xy, axis=1)
        self._curve = self._curve[min(int(away_m.argmin()), len(self._curve) - 2) :]
        gaps_m = gaps_along_m(self._curve, self.costmap)
        return bool(away_m.min() < 0.3 and gaps_m.min() >= min(LEAST_GAP_M / 2, gaps_m[0] - 0.01))

    def _leads_to(self, mask: Array) -> bool:
        """Whether the path in hand ends in a region, and is about as good as any that does."""
        costmap, cells = self.costmap, self.costmap.plan.cells(self._curve)
        costs = costmap.cost_to(mask)[cells]
        lengths_m = np.linalg.norm(np.diff(self._curve, axis=0), axis=1)
        own = costmap.costs[cells][1:].clip(max=1e3) @ lengths_m
        return bool(costs[-1] <= costmap.plan.cell_m and own < DETOUR * costs[0] + 0.5)
