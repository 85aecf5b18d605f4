"""What a lost robot does to find itself: it looks round, and then drives a little way."""

import math
from dataclasses import replace

from seqwalker.actions import Status
from seqwalker.geometry import Array
from seqwalker.language.storeys import is_storey
from seqwalker.language.tasks import Task, Verb
from seqwalker.mapping.snapshot import Localization
from seqwalker.navigation.goals import Goals, Reach, Turn
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.looking import STAND
from seqwalker.planning.skills.skill import SkillContext, TaskError

OVERLAP = 0.5
"""Each view of the look round shares about this much with the last."""
DRIVE_M, STEP_M = 3.0, 0.4
"""It drives no further than the first, and may roll on for the second."""
ONWARD_M, ROOM_M = 0.7, 0.5
"""A shorter drive shows nothing new, and more room around the robot is no better."""
UNKNOWN_PLACE = (
    "I do not know this place. Set my pose, or take me to where I have been. "
    'If this is a floor that I have not seen, say "explore" or "this is upstairs"'
)
UNSURE_PLACE = "I cannot tell where I am. Set my pose, or take me to another room"


def find_itself(context: SkillContext, first: Task | None) -> Goals[None]:
    """Ends once the robot is placed, or raises `TaskError`.

    An instruction's `first` task may say that this is a new floor. If it only asks where the
    robot is, mapping settles nothing, and so a user can still say.
    """
    context.needs = Needs(floor_plan=True)
    yield STAND
    yield from _look_round(context)
    if context.is_lost:
        yield from _drive_on(context)
    if context.is_lost and not (first and first.verb is Verb.LOCATE):
        context.needs = replace(
            context.needs, give_up=True, new_floor=bool(first and _is_new(first))
        )
        yield STAND
        context.needs = Needs(floor_plan=True)
    if context.is_lost:
        is_unknown = context.snapshot.fix.state is Localization.UNKNOWN_PLACE
        raise TaskError(Status.LOST, UNKNOWN_PLACE if is_unknown else UNSURE_PLACE)


def _is_new(task: Task) -> bool:
    return task.verb is Verb.EXPLORE or (task.verb is Verb.NAME and is_storey(str(task.landmark)))


def _look_round(context: SkillContext) -> Goals[None]:
    config = context.config
    turns = max(1, round((1 - OVERLAP) * config.camera.fov_deg / config.robot.turn_deg))
    angle_rad = turns * config.robot.turn_rad
    for _ in range(math.ceil(math.tau / angle_rad) - 1):
        if not (context.is_lost and (yield Turn(angle_rad))):
            return


def _drive_on(context: SkillContext) -> Goals[None]:
    """Toward what is out of sight, as through a doorway: like rooms differ in their neighbours."""
    navigator = context.navigator
    last, left_m = navigator.odometry.xy, DRIVE_M - STEP_M
    if navigator.zones_at(navigator.pose):
        return
    costmap = navigator.costmap
    seen = costmap.reachable & costmap.plan.known
    if not (near := seen & (costmap.from_robot < left_m) & (costmap.from_robot > ONWARD_M)).any():
        return
    to_unseen_m = costmap.plan.distance_m(costmap.reachable & ~seen).clip(max=2 * DRIVE_M)
    worth_m = costmap.from_robot - to_unseen_m + costmap.clearance_m.clip(max=ROOM_M)
    goal = costmap.plan.centres(near)[worth_m[near].argmax()]

    def region() -> Array | None:
        nonlocal last, left_m
        left_m, last = left_m - math.dist(last, navigator.odometry.xy), navigator.odometry.xy
        is_over = not context.is_lost or left_m <= 0
        return None if is_over else navigator.costmap.around(goal[None], STEP_M / 2)

    yield Reach(region)
