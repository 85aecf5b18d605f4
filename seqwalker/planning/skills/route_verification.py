"""The paper's verification mode, by landmarks: check where the policy stopped, or go back."""

import math
from collections.abc import Iterator
from contextlib import suppress

from seqwalker.actions import Mode
from seqwalker.geometry import Array, Pose, wrap
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.goals import Goals, Reach, Turn
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.planning.skills.go_to import go_up_to, verify_arrival
from seqwalker.planning.skills.object_search import ObjectSearch
from seqwalker.planning.skills.policy_driver import drive
from seqwalker.planning.skills.route_evidence import (
    AIM_M,
    gap_m,
    has_lookup,
    is_in_sight,
    places_of,
    room_by,
)
from seqwalker.planning.skills.search_goal import among
from seqwalker.planning.skills.skill import Finding, SkillContext, TaskError
from seqwalker.planning.skills.stretch import Stretch

LOGITS_A_METRE = 0.6
"""Against a place, for how far it is from where the policy aimed."""
MOST_CANDIDATES = 3
BACK_M = 0.35
"""The robot is back at a pose when it is this near."""


def check(context: SkillContext, stretch: Stretch) -> Goals[Finding | None]:
    """What a stretch should have led to. None if a look about shows it nowhere in sight."""
    step, looks = stretch.step, context.explorer.look_about(None)
    if step.destination:
        return (yield from _check_thing(context, step.destination, stretch, looks))
    if not stretch.is_finished:
        return None
    if not (step.rooms and has_lookup(context.config)):
        plan = context.navigator.costmap.plan
        has_stayed = (
            step.changes_room and plan.room_at(stretch.start.xy)[plan.cells(stretch.end.xy)]
        )
        return None if has_stayed else Finding()
    while not (place := room_by(context, step)):
        if not (look := next(looks, None)):
            return None
        yield from look
    return Finding(place if step.room else None)


def try_other_ways(
    context: SkillContext, policy: WaypointPolicy, *, doorways_only: bool
) -> Goals[Finding | None]:
    """Go back, and take the next best way, until one passes its `check`.

    A doorway shows nothing by which to tell if it was the right one, so the mistake may lie in any
    stretch since the last landmark. Doorways are doubted first, and the latest of them.
    """
    stretches = context.stretches
    latest_first = range(len(stretches))[::-1]
    doubted = [n for n in latest_first if stretches[n].step.changes_room]
    doubted += [n for n in latest_first if n not in doubted and not doorways_only]
    for number in doubted[: context.config.verification.other_ways]:
        other = yield from _take_another_way(context, policy, stretches[number:])
        if other and (finding := (yield from check(context, other))):
            return finding
    return None


def go_back(context: SkillContext, pose: Pose) -> Goals[bool]:
    """To a pose that the robot has had. False if there is no way."""
    navigator, context.mode = context.navigator, Mode.VERIFY

    def around() -> Array:
        return navigator.costmap.plan.within(navigator.costmap.plan.mask(pose.xy), BACK_M)

    is_back = math.dist(navigator.pose.xy, pose.xy) < BACK_M or (yield Reach(around))
    is_back = is_back and (yield Turn(wrap(pose.yaw_rad - navigator.pose.yaw_rad)))
    context.mode = Mode.EXPLORE
    return is_back


def aimed_at(context: SkillContext, stretch: Stretch) -> Place | None:
    """The best match of a stretch's destination that lies where the policy took it to end."""
    thing = stretch.step.destination
    places = places_of(context, thing) if thing and stretch.is_finished else ()
    return next((place for place in places if gap_m(place, stretch.aim) < AIM_M), None)


def _take_another_way(
    context: SkillContext, policy: WaypointPolicy, stretches: list[Stretch]
) -> Goals[Stretch | None]:
    """Drive some stretches again, the first to another end. Returns the last, if reached."""
    before, *later = stretches
    context.phrase = before.step.tasks[-1].phrase
    if not (yield from go_back(context, before.start)):
        return None
    again = yield from drive(context, policy, before.step, tried=[before.aim])
    for stretch in later:
        if not again.is_finished:
            return None
        yield Turn(wrap(stretch.start.yaw_rad - before.end.yaw_rad))  # Any turn on the spot.
        again, before = (yield from drive(context, policy, stretch.step)), stretch
    return again


def _check_thing(
    context: SkillContext, thing: Landmark, stretch: Stretch, looks: Iterator[Goals[None]]
) -> Goals[Finding | None]:
    """Verify the likeliest places in sight like any arrival, looking about for more."""
    lookup, search = context.config.lookup, ObjectSearch(context, thing, verify=True)
    refuted = search.goal.refuted

    def promise(place: Place) -> float:
        return place.ranking_score - LOGITS_A_METRE * gap_m(place, stretch.aim)

    while len(refuted) < MOST_CANDIDATES:
        meant = aimed_at(context, stretch)
        places = [one for one in places_of(context, thing) if one.ranking_score >= lookup.enough]
        places += [meant] if meant and not refuted else []
        places = [one for one in places if not among(one.xy, refuted) and is_in_sight(context, one)]
        if place := max(places, key=promise, default=None):
            # That the directions end at it is itself a reason to believe a match.
            least = lookup.enough if meant and meant.xy == place.xy else lookup.trusted
            with suppress(TaskError):
                if not has_lookup(context.config):
                    yield from go_up_to(context, thing, place)
                    return Finding(place)
                if finding := (yield from verify_arrival(context, search, place, least)):
                    return finding
            refuted.append(place.xy)
        elif look := next(looks, None):
            yield from look
        else:
            break
    return None
