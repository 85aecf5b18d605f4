"""Keeps a task's prohibitions and the map's keep-out zones while its skill runs, whichever skill.

The costmap fences zones off, so no plan enters one. What is left to do here is to leave one that
the robot is in, to check the steps that no plan made, and to say what a zone has prevented.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import dropwhile

import numpy as np

from seqwalker.actions import Action, Motion, Status
from seqwalker.geometry import Array, Point, Pose, wrap
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.zones import MARGIN_M, Zone, called, zone_name
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.goals import Act, Advance, Goal, Goals, Reach, Turn, Wait
from seqwalker.navigation.paths import descend
from seqwalker.planning.skills.keep_out import KeptOutError, leave, require_outline
from seqwalker.planning.skills.skill import Skill, SkillContext, TaskError

NEARER_M = 0.4
"""A zone is in the way if, but for it, the robot could get this much nearer to a place."""
SWEEP = np.linspace(0, 1, 6)[1:]
"""The shares of a step at which it is checked."""
VISITS = Verb.GO_TO, Verb.ENTER


def run_keeping_prohibitions(skill: Skill, task: Task, context: SkillContext) -> Goals[None]:
    """The skill's goals, less any that would enter a zone. Its result says what was kept off."""
    navigator = context.navigator
    for landmark in task.avoid:
        require_outline(landmark)
    before = navigator.trails
    navigator.trails = {one: before.get(one, [navigator.pose]) for one in task.avoid}
    if before.keys() != navigator.trails.keys() and (context.number or navigator.elapsed_s):
        yield Wait()  # The zones in hand are those of the last task.
    try:
        _refuse_a_zone_by_name(task, context)
        goals = skill.run(task, context)
        with suppress(StopIteration):
            goal = next(goals)
            while True:
                goal = goals.send((yield from _pursue(goal, context)))
        _check_arrival(task, context)
    except TaskError as error:
        account, is_kept = _account(task, context)
        context.notes += [account] * (not is_kept)
        raise _with_blame(error, task, context) from None
    _remark(context, *_account(task, context))
    if task.verb is Verb.EXPLORE and (zones := [one for one in navigator.zones if one.lasting]):
        _remark(context, f"Did not explore {called(zones)}.")


def _pursue(goal: Goal, context: SkillContext) -> Goals[bool]:
    match goal:
        case Reach():
            return (yield from _reach(goal, context))
        case Advance(distance_m):
            return (yield from _advance(distance_m, context))
        case Act(motion) if motion.action is not Action.STOP:
            yield from _check_step(motion, context)
    return (yield goal)


def _reach(goal: Reach, context: SkillContext) -> Goals[bool]:
    """A zone may be made, or a rug recognised, under the robot as it drives."""
    navigator = context.navigator

    def region() -> Array | None:
        return None if navigator.zones_at(navigator.pose) else goal.region()

    while True:
        yield from leave(context)
        if goal.point and (zones := _holding(goal.point, navigator.zones)):
            raise KeptOutError(f"the place is in {called(zones)}")
        arrived = yield replace(goal, region=region)
        if not navigator.zones_at(navigator.pose):
            return arrived


def _advance(distance_m: float, context: SkillContext) -> Goals[bool]:
    """After leaving a zone, the robot goes on the same way for what is left of the distance."""
    navigator, start, left_m = context.navigator, context.navigator.pose, distance_m
    while True:
        if navigator.zones_at(navigator.pose):
            yield from leave(context)
            if not (yield Turn(wrap(start.yaw_rad - navigator.pose.yaw_rad))):
                return False
            left_m = distance_m - start.to_local(navigator.pose.xy)[0]
        arrived = yield Advance(left_m)
        if not navigator.zones_at(navigator.pose):
            break
    ahead = navigator.pose.advanced(context.config.robot.forward_m)
    if not arrived and (zones := navigator.zones_at(ahead, 2 * MARGIN_M)):
        raise KeptOutError(f"the way ahead leads into {called(zones)}")
    return arrived


def _check_step(motion: Motion, context: SkillContext) -> Goals[None]:
    """The policy's steps follow no plan. Its route would mean nothing from anywhere else."""
    navigator, robot, pose = context.navigator, context.config.robot, context.navigator.pose
    if zones := navigator.zones_at(pose):
        yield from leave(context)
        raise KeptOutError(f"the route cannot be followed from inside {called(zones)}")
    if navigator.result.resting_at:  # The last step is still under way.
        pose = navigator.correction.compose(navigator.result.resting_at)
    turn_rad = {Action.TURN_LEFT: robot.turn_rad, Action.TURN_RIGHT: -robot.turn_rad}
    if motion.action is Action.FORWARD:
        poses = [pose.advanced(share * (robot.forward_m + MARGIN_M)) for share in SWEEP]
    else:
        poses = [motion.return_to or pose.turned(turn_rad.get(motion.action, 0.0))]
    if zones := [zone for one in poses for zone in navigator.zones_at(one)]:
        raise KeptOutError(f"the route leads into {called(zones)}")


def _refuse_a_zone_by_name(task: Task, context: SkillContext) -> None:
    """Rather than search the whole home for a way into a zone. A thing may be seen from outside."""
    landmark, zones = task.landmark, context.navigator.zones
    if task.verb not in VISITS or task.otherwise or task.each or not landmark:
        return
    own = [zone for zone in zones if zone.name == zone_name(str(landmark))]
    lookup = context.config.lookup
    places = _places(landmark, context, lookup.trusted)
    if landmark.kind == "room":  # The middle of one of its areas may lie in its wall.
        places = [at for at in places if all(zone.gaps_m(at) > lookup.area_m for zone in zones)]
    if own and not places:
        raise KeptOutError(f"the {landmark.text} is {called(own)}")


def _with_blame(error: TaskError, task: Task, context: SkillContext) -> TaskError:
    """Name the zones in the way or, where the map does not show which, all that were kept."""
    outcome, zones = error.outcome, context.navigator.zones
    is_explained = isinstance(error, KeptOutError) or not zones
    if is_explained or outcome.status not in (Status.BLOCKED, Status.NOT_FOUND):
        return error
    points = [task.pose.xy] if task.pose else [task.point] if task.point else []
    points += [context.start.xy] * (task.verb is Verb.RETURN)
    points += _places(task.landmark, context, context.config.lookup.enough)[:1]
    if points and (reason := _reason(points[0], context)):
        return KeptOutError(f"{outcome.message}: it {reason}")
    if task.verb in (Verb.MOVE, Verb.TURN, Verb.AVOID, Verb.ALLOW):
        return error
    return TaskError(outcome.status, f"{outcome.message}, keeping out of {called(zones)}")


def _check_arrival(task: Task, context: SkillContext) -> None:
    """A skill settles for as near as there is room. That is no arrival if a zone made it so."""
    place, landmark, zones = context.finding.place, task.landmark, context.navigator.zones
    if task.verb not in VISITS or not (place and landmark and zones):
        return
    is_room, points = landmark.kind == "room", place.points[:, :2]
    away_m = np.linalg.norm(points - context.navigator.pose.xy, axis=1)
    inside = _are_inside(points, zones)
    # A zone on the lesser part of a room, such as its rug, leaves the rest to arrive in.
    is_open_room = is_room and inside.mean() < 0.5
    nearest_open = np.where(inside, np.inf, away_m).argmin()
    x, y = points[nearest_open if is_open_room else inside.argmax() if is_room else 0]
    if not (reason := _reason((x, y), context)):
        return
    if is_room or place.named or away_m.min() > context.config.grounded.pass_m:
        raise KeptOutError(f"the {landmark.text} {reason}")
    _remark(context, f"The {landmark.text} {reason}: the robot stopped outside.")


def _reason(point: Point, context: SkillContext) -> str:
    """How zones keep the robot from a point. Empty if they do not."""
    navigator = context.navigator
    if zones := _holding(point, navigator.zones):
        return f"is in {called(zones)}"
    if not context.needs.floor_plan:
        return ""
    plan, fenced = navigator.costmap.plan, navigator.costmap
    unfenced = Costmap(plan, navigator.pose, context.config)
    ends = [plan.centres(one.around(np.array([point]), 0)) for one in (fenced, unfenced)]
    kept_m, free_m = (np.linalg.norm(one - point, axis=1).min(initial=math.inf) for one in ends)
    if kept_m <= free_m + NEARER_M:
        return ""
    way = descend(unfenced.cost_to(plan.mask(ends[1])), np.array(plan.cells(navigator.pose.xy)))
    points, reach_m = plan.origin + way[:, ::-1] * plan.cell_m, fenced.radius_m + MARGIN_M
    zones = [zone for zone in navigator.zones if zone.gaps_m(points).min() < reach_m]
    return f"can be reached only through {called(zones)}" if zones else ""


def _account(task: Task, context: SkillContext) -> tuple[str, bool]:
    """What became of each prohibition that ends with this task, and whether none was broken."""
    navigator, sentences, is_kept = context.navigator, [], True
    for landmark in task.avoid:
        zones = [one for one in navigator.zones if one.name == zone_name(str(landmark))]
        if _has_entered(navigator.trails[landmark], zones):
            sentences.append(f"By the map, it entered the {landmark} before it had recognised it.")
            is_kept = False
        elif context.later and landmark in context.later[0].avoid:
            continue
        elif zones:
            sentences.append(f"Kept clear of the {landmark}, as far as the map shows it.")
        else:
            sentences.append(f"Saw no {landmark} on the way, so had none to keep clear of.")
        navigator.trails[landmark] = [navigator.pose]
    return " ".join(sentences), is_kept


def _has_entered(trail: list[Pose], zones: list[Zone]) -> bool:
    """To begin in a zone, and leave it, is not to enter it."""
    points = np.array([pose.xy for pose in trail])
    return bool(zones) and any(dropwhile(bool, _are_inside(points, zones)))


def _remark(context: SkillContext, remark: str, is_sure: bool = True) -> None:
    old = context.finding
    remark = f"{old.remark} {remark}".strip()
    context.finding = replace(old, remark=remark, is_sure=old.is_sure and is_sure)


def _places(landmark: Landmark | None, context: SkillContext, least: float) -> list[Point]:
    matches = context.matches.get(landmark) if landmark else None
    return [place.xy for place in matches.places if place.score >= least] if matches else []


def _are_inside(points: Array, zones: Sequence[Zone]) -> Array:
    return np.asarray(np.any([zone.gaps_m(points) < 0 for zone in zones], axis=0))


def _holding(point: Point, zones: Sequence[Zone]) -> list[Zone]:
    return [zone for zone in zones if zone.holds(point)]
