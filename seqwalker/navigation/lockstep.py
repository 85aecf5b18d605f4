"""The navigator for discrete actions, in which the robot waits for each decision."""

import math

import numpy as np

from seqwalker.actions import BUMPED, Action, Motion, MotionResult
from seqwalker.config import Config
from seqwalker.geometry import Array, Point, wrap
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.costmap import LEAST_GAP_M
from seqwalker.navigation.goals import Act, Advance, Goal, Look, LookAt, Reach, Turn, Wait
from seqwalker.navigation.lattice import Route
from seqwalker.navigation.navigator import Motions, Navigator
from seqwalker.navigation.pathfinder import Gait
from seqwalker.navigation.paths import descend

ACTION_S = 1.0
"""What an action counts as, so that a run does not depend on how fast the computer is."""
STALL_S = 40.0
"""Over a full turn with no ground gained."""
TOLERANCE_M = 0.06
SAMPLES = np.linspace(0, 1, 8)[1:, None]


class LockstepNavigator(Navigator):
    """A `Navigator` that moves by VLN-CE's discrete actions, one for each frame."""

    def __init__(self, config: Config) -> None:
        self._robot = robot = config.robot
        super().__init__(
            config, Gait(robot.forward_m, robot.turn_rad, TOLERANCE_M, plans_it_all=False)
        )
        self._stepping_to: Point | None = None
        self._is_reaching = self._fell_short = False

    def sense(self, snapshot: MapSnapshot, result: MotionResult) -> None:
        """A step forward that fell short by odometry has met something that the camera missed."""
        super().sense(snapshot, result)
        expected, self._stepping_to = self._stepping_to or self.odometry.xy, None
        self._fell_short = math.dist(self.odometry.xy, expected) > self._robot.forward_m / 5
        if self._fell_short and result.cause in ("", BUMPED.cause) and self.pathfinder.bump():
            self.bump = self.pose

    def pursue(self, goal: Goal) -> Motions[bool]:
        match goal:
            case Reach():
                self._is_reaching = True
                arrived = yield from self._reach(goal)
                self._is_reaching = False
                return arrived
            case Advance(distance_m):
                return (yield from self._advance(distance_m))
            case Turn(angle_rad, look):
                count = round(abs(angle_rad) / self._robot.turn_rad)
                action = Action.TURN_LEFT if angle_rad > 0 else Action.TURN_RIGHT
                for remaining in reversed(range(count)):
                    if not (yield from self._take(action, look=look and not remaining)):
                        return False
            case LookAt(point):
                yield from self.pursue(Turn(self.pose.bearing_rad(point), look=True))
                if not self.wants_look:
                    yield from self.pursue(Look())
            case Look() | Wait():  # No action waits, so it turns away and back if it has room.
                look = goal == Look()
                if (yield from self._take(Action.TURN_LEFT)):
                    yield from self._take(Action.TURN_RIGHT, look=look)
                else:
                    yield from self.pursue(Act(Motion(Action.TURN_BACK, self.pose), look))
            case Act(motion, look):
                self.wants_look = look
                yield motion
                self.elapsed_s += ACTION_S
        return True

    def planned_path(self) -> Array:
        costs, plan = self.pathfinder.cost_to_go, self.costmap.plan if self._is_reaching else None
        if not plan or costs is None or costs.shape != plan.tall.shape:
            return super().planned_path()
        cells = descend(costs, np.array(plan.cells(self.pose.xy)))
        return np.asarray(plan.origin + cells[:, ::-1] * plan.cell_m)

    def _take(
        self, action: Action, *, look: bool = False, least_m: float = LEAST_GAP_M / 2
    ) -> Motions[bool]:
        """One action, if there is room. Unless told to, it looks only at a worthwhile view."""
        robot, start = self._robot, self.pose
        turn_rad = robot.turn_rad * {Action.TURN_LEFT: 1, Action.TURN_RIGHT: -1}.get(action, 0)
        ahead_m = robot.forward_m * {Action.FORWARD: 1, Action.TURN_BACK: -1}.get(action, 0)
        end = start.turned(turn_rad).advanced(ahead_m)
        sweep = (*start.xy, start.yaw_rad) + SAMPLES * (end.x - start.x, end.y - start.y, turn_rad)
        if (ahead_m or robot.footprint) and not self.pathfinder.is_clear(sweep, least_m).all():
            return False
        self._stepping_to = self.odometry.advanced(ahead_m).xy if ahead_m > 0 else None
        motion = Motion(action, end if ahead_m < 0 else None)
        yield from self.pursue(Act(motion, look or self.is_worth_a_look(end)))
        return not (self._fell_short or self.result.cause)

    def _advance(self, distance_m: float) -> Motions[bool]:
        start = self.odometry.xy
        while math.dist(start, self.odometry.xy) < distance_m - self._robot.forward_m / 2:
            if self.zones_at(self.pose):
                return False
            if not (yield from self._take(Action.FORWARD, least_m=LEAST_GAP_M)):
                if self.bump:  # So that the map hears of it before the instruction ends.
                    yield from self.pursue(Look())
                return False
        return True

    def _reach(self, goal: Reach) -> Motions[bool]:
        """The way is planned again whenever the map has changed, so it leads round what appears."""
        visited, gained_s = set[tuple[float, float]](), self.elapsed_s
        while self.elapsed_s - gained_s < STALL_S:
            if (mask := goal.region()) is None:
                return True
            if (route := self.pathfinder.route(mask, goal.point)) is None:
                return False
            if not len(route.poses):
                return True
            began_s, cell_m = self.elapsed_s, self.costmap.plan.cell_m
            yield from self._follow(route)
            if self.elapsed_s == began_s:
                return False
            if (square := (self.pose.x // cell_m, self.pose.y // cell_m)) not in visited:
                visited.add(square)
                gained_s = self.elapsed_s
        return False

    def _follow(self, route: Route) -> Motions[None]:
        """Until its end, something in its way, or a vision pass, which may change the goal."""
        for (x, y, yaw_rad), direction in zip(route.poses, route.directions, strict=True):
            turns = round(wrap(yaw_rad - self.pose.yaw_rad) / self._robot.turn_rad)
            turning = [Action.TURN_LEFT if turns > 0 else Action.TURN_RIGHT] * abs(turns)
            for action in (*turning, Action.FORWARD if direction > 0 else Action.TURN_BACK):
                if not (yield from self._take(action)) or self.wants_look:
                    return
            if math.dist(self.pose.xy, (x, y)) > TOLERANCE_M:
                return
