"""The skills that go somewhere: to a landmark or a pose, through a doorway, or back again."""

import math
from dataclasses import replace

import numpy as np

from seqwalker.actions import Status
from seqwalker.geometry import Array, Point, wrap
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.evidence import SMALL_M
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.goals import Advance, Goals, Reach, Turn, Wait
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.looking import is_confirmed, look_at, look_for, photo
from seqwalker.planning.skills.move import go_onward
from seqwalker.planning.skills.object_search import ObjectSearch, find, find_doorway, looked_up
from seqwalker.planning.skills.several import visit_any, visit_each
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

CORE_POINTS = 6
"""The robot stops by a place's best few points. The rest may have spilled onto its neighbours."""
SPOT_M = 0.25
BEYOND_M = 1.0


class GoTo(Skill):
    """The skill that finds a thing, room or doorway in the map, and goes to, past or through it."""

    verbs = Verb.GO_TO, Verb.PASS, Verb.GO_THROUGH, Verb.ENTER, Verb.LEAVE

    def needs(self, task: Task) -> Needs:
        landmark, landmarks = task.landmark, list[Landmark]()
        if landmark and task.between:
            landmarks += _beside(landmark, task.between), _beside(task.between, landmark)
        elif landmark and task.verb is not Verb.LEAVE:
            landmarks += looked_up(landmark)
            landmarks += (one for other in task.otherwise for one in looked_up(other))
        return Needs(floor_plan=True, landmarks=(*landmarks, *filter(None, [task.sought])))

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        landmark = task.landmark
        if task.each or task.otherwise:
            return (visit_each if task.each else visit_any)(self, task, context)
        if landmark is None or task.verb is Verb.LEAVE:
            return _go_through(context, Landmark("way out", "opening"))
        if task.between:
            return _go_between(context, landmark, task.between)
        if landmark.kind == "opening":
            return _go_through(context, landmark, stop_in_it=task.verb is Verb.GO_TO)
        if not landmark.is_featureless:
            return _visit(context, task, landmark)
        if landmark.near:
            return _visit(context, task, landmark.near[0])
        if task.verb is Verb.ENTER:
            return _go_through(context, replace(landmark, kind="opening"))
        return go_onward(context)


class GoBack(Skill):
    """The skill that returns to where the instruction began."""

    verbs = (Verb.RETURN,)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        return arrive(context, context.start.xy, None, "the start")


class GoToPose(Skill):
    """The skill that goes to a pose or a point in the map, such as one that was clicked in RViz."""

    verbs = (Verb.REACH,)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        point, yaw_rad = (task.pose.xy, task.pose.yaw_rad) if task.pose else (task.point, None)
        assert point
        yield from arrive(context, point, yaw_rad, "the goal")
        if math.dist(context.navigator.pose.xy, point) > SPOT_M:
            raise TaskError(Status.BLOCKED, "there is no room at the goal")


def arrive(context: SkillContext, point: Point, yaw_rad: float | None, name: str) -> Goals[None]:
    """Go to the very spot, or as near to it as there is room, and turn to a heading."""
    navigator = context.navigator

    def spot() -> Array:
        return navigator.costmap.plan.within(navigator.costmap.plan.mask(point), SPOT_M)

    if not (yield Reach(spot, point, yaw_rad)):
        yield from approach(context, np.array([point]), SPOT_M, name)
        yield Reach(spot, point, yaw_rad)
    if math.dist(navigator.pose.xy, point) > SPOT_M:
        _note_shortfall(context, point, name)
    if yaw_rad is not None and not (yield Turn(wrap(yaw_rad - navigator.pose.yaw_rad))):
        raise TaskError(Status.BLOCKED, f"there is no room to turn at {name}")


def approach(
    context: SkillContext, points: Array, reach_m: float, name: str, *, by_sight: bool = False
) -> Goals[None]:
    """Go to within reach of some points. Where no way is known yet, explore toward them.

    With none left to find, `by_sight` settles for the nearest floor from which they can be seen.
    """
    navigator, point = context.navigator, (points[0, 0], points[0, 1])
    while not (yield Reach(lambda: navigator.costmap.around(points, reach_m))):
        dx, dy = points[0, :2] - navigator.pose.xy
        frontier = context.explorer.frontier(way_rad=math.atan2(dy, dx))
        if by_sight and not frontier and (yield Reach(lambda: navigator.costmap.viewpoints(point))):
            _note_shortfall(context, point, name)
            return
        if frontier and not context.is_waypoint:
            yield from context.explorer.look_into(frontier)
        elif context.is_waypoint or not (yield from context.barriers.look_for_a_way(point)):
            raise TaskError(Status.BLOCKED, f"found no way to {name}")


def _note_shortfall(context: SkillContext, point: Point, name: str) -> None:
    away_m = math.dist(context.navigator.pose.xy, point)
    context.notes.append(f"Stopped {away_m:.1f} m from {name}, as near as there is room.")


def _visit(context: SkillContext, task: Task, landmark: Landmark) -> Goals[None]:
    is_room, passing = landmark.kind == "room", task.verb in (Verb.PASS, Verb.GO_THROUGH)
    search = ObjectSearch(context, landmark, verify=not (is_room or passing))
    place = yield from search.run()
    config, name = context.config.grounded, f"the {landmark.text}"
    if place and place.named:
        way = arrive(context, search.accept(place).xy, None if passing else place.yaw_rad, name)
        yield from way if passing else _with_photo(context, way)
    elif is_room:
        way = approach(context, _middle(search.accept(place)), config.pass_m, name)
        yield from way if passing else _with_photo(context, way)
    elif passing:
        yield from go_up_to(context, landmark, search.accept(place))
    else:
        yield from _reach_and_verify(context, search, place)
    yield from finish_visit(context, task, landmark)


def finish_visit(context: SkillContext, task: Task, landmark: Landmark) -> Goals[None]:
    """Do what is left of a task once the place of its finding has been reached."""
    reached, name = context.finding.place, f"the {landmark.text}"
    passing = task.verb in (Verb.PASS, Verb.GO_THROUGH)
    assert reached
    if landmark.owner and not (reached.named or passing):
        doubt = f'Nobody has said which is {name}: take me there, and say "this is {name}".'
        context.finding = replace(context.finding, remark=doubt, is_sure=False)
    if task.sought:
        context.finding = yield from look_for(context, task.sought, landmark, reached)
    if passing and not context.later:
        yield Advance(BEYOND_M)


def _with_photo(context: SkillContext, way: Goals[None]) -> Goals[None]:
    """Go somewhere that has nothing to box, and keep the view from there as the result's photo."""
    context.needs = replace(context.needs, photo=True)
    yield from way
    if not context.reply:
        yield Wait()
    context.needs = replace(context.needs, photo=False)
    context.finding = replace(context.finding, jpeg=context.reply.jpeg if context.reply else b"")


def _reach_and_verify(
    context: SkillContext, search: ObjectSearch, place: Place | None
) -> Goals[None]:
    """Try each candidate until a fresh view shows the thing. Failing that, go to a look-alike."""
    landmark, least = search.goal.landmark, context.config.lookup.trusted
    while place:
        if finding := (yield from verify_arrival(context, search, place, least)):
            context.finding = finding
            return
        search.goal.refuted.append(place.xy)
        place = yield from search.run()
    yield from settle_for(context, landmark, search.accept(search.look_alike()))


def settle_for(context: SkillContext, landmark: Landmark, like: Place) -> Goals[None]:
    """Go up to a place that only resembles the landmark, and make the task unsure."""
    yield from go_up_to(context, landmark, like)
    seen = yield from look_at(context, landmark, like)
    remark = f"Found only something like the {landmark.text}."
    context.finding = Finding(like, photo(context, seen), remark, is_sure=False)


def verify_arrival(
    context: SkillContext, search: ObjectSearch, place: Place, least: float
) -> Goals[Finding | None]:
    """Go up to a place. A fresh view must show the thing, from there or from a second spot."""
    landmark, config = search.goal.landmark, context.config
    for is_first in True, False:
        if is_first:
            yield from go_up_to(context, landmark, place)
        elif not (
            yield from search.view(place, config.grounded.pass_m, [context.navigator.pose.xy])
        ):
            break
        seen = yield from look_at(context, landmark, place)
        if not (now := search.goal.now_at(place, context.matches)):
            break
        if seen and seen.score >= config.lookup.faint and now.score >= least:
            if 0 < seen.size_m < SMALL_M:
                now = replace(now, points=seen.position[None])
            jpeg = photo(context, seen)
            is_judged_right = yield from is_confirmed(context, landmark)
            return Finding(search.accept(now), jpeg) if is_judged_right else None
    return None


def go_up_to(context: SkillContext, landmark: Landmark, place: Place) -> Goals[None]:
    """To within reach of a thing, or as near as it can be seen from."""
    config = context.config.grounded
    reach_m, name = config.pass_m if context.later else config.reach_m, f"the {landmark.text}"
    return approach(context, place.points[:CORE_POINTS], reach_m, name, by_sight=True)


def _go_between(context: SkillContext, one: Landmark, other: Landmark) -> Goals[None]:
    """The middle of the narrowest gap between the two."""
    first = yield from find(context, _beside(one, other), verify=False)
    second = yield from find(context, _beside(other, one), verify=False)
    middle = (first.points[:CORE_POINTS].mean(0) + second.points[:CORE_POINTS].mean(0)) / 2
    gap = f"the gap between the {one.text} and the {other.text}"
    yield from approach(context, middle[None], 2 * SPOT_M, gap)


def _go_through(context: SkillContext, door: Landmark, *, stop_in_it: bool = False) -> Goals[None]:
    way = yield from find_doorway(context, door)
    yield from approach(context, np.array([way[not stop_in_it]]), SPOT_M, f"the {door.text}")


def _beside(one: Landmark, other: Landmark) -> Landmark:
    return replace(one, near=(*one.near, other))


def _middle(place: Place) -> Array:
    """The point of a room that is nearest to the mean of them all, which may lie outside it."""
    away_m = np.linalg.norm(place.points - place.points.mean(axis=0), axis=1)
    return np.asarray(place.points[None, away_m.argmin()])
