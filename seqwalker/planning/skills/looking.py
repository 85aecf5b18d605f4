"""Close looks at the view that the robot has now: by the detector, or a vision-language model."""

import math
from collections.abc import Callable
from dataclasses import replace

from scipy.spatial.distance import cdist

from seqwalker.actions import Action, Mode, Motion
from seqwalker.geometry import Array
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.photo import boxed
from seqwalker.mapping.snapshot import Place, Sighting
from seqwalker.navigation.goals import Act, Goals, LookAt, Turn, Wait
from seqwalker.perception.features import Reply
from seqwalker.perception.prompts import placed
from seqwalker.planning.skills.skill import Finding, SkillContext

AT_M, ON_M = 0.6, 1.0
"""How near to a place's points a sighting is of that place, or of something on it."""
ACROSS_RAD, ROUND_RAD = (0, -0.6, 1.2), (0, *5 * [math.tau / 6])
"""The turns that look over a piece of furniture, and round a room."""
STAND = Act(Motion(Action.STOP), look=False)
"""In lockstep, `Wait` turns away and back, and the picture would be of the wrong view."""


def detect_in_view(context: SkillContext, landmark: Landmark, aim: Array) -> Goals[list[Sighting]]:
    """What the detector finds in the latest vision pass's view, the best first."""
    before, context.mode = context.needs, Mode.VERIFY
    context.needs = replace(before, detect=landmark, aim=aim)
    context.views, context.sightings = {}, []
    yield Wait()
    while context.snapshot.views:
        yield Wait()
    context.needs, context.mode = before, Mode.EXPLORE
    return sorted(
        (one for one in context.sightings if one.keyframe in context.views),
        key=lambda one: -one.score,
    )


def look_at(context: SkillContext, landmark: Landmark, place: Place) -> Goals[Sighting | None]:
    """Face a place, and return the best sighting of it in that fresh view."""
    context.mode = Mode.VERIFY
    yield LookAt(place.xy)
    found = yield from detect_in_view(context, landmark, place.points)
    found = [one for one in found if _is_within(one, place, AT_M)]
    boxed_well = (one for one in found if one.size_m and one.score >= context.config.lookup.enough)
    return next(boxed_well, found[0] if found else None)


def photo(context: SkillContext, sighting: Sighting | None) -> bytes:
    """Of the view that the detector was last asked about."""
    view = context.views.get(sighting.keyframe if sighting else max(context.views, default=0))
    return boxed(view.jpeg, sighting.box if sighting else None) if view else b""


def look_over(
    context: SkillContext,
    thing: Landmark,
    at: Landmark,
    place: Place,
    will_do: Callable[[Sighting], bool],
) -> Goals[Sighting | None]:
    """Look across the place that the robot has reached, or round it, until a sighting will do."""
    yield LookAt(place.xy)
    for turn_rad in ROUND_RAD if at.kind == "room" or place.named else ACROSS_RAD:
        if turn_rad and not (yield Turn(turn_rad, look=True)):
            break
        found = yield from detect_in_view(context, thing, place.points)
        if seen := next(filter(will_do, found), None):
            return seen
    return None


def look_for(context: SkillContext, thing: Landmark, at: Landmark, place: Place) -> Goals[Finding]:
    """Look over the place that the robot has reached, and say whether a small thing is there."""

    def is_it(seen: Sighting) -> bool:
        is_there = at.kind == "room" or place.named or _is_within(seen, place, ON_M)
        return is_there and seen.score >= context.config.lookup.trusted

    finding, seen = context.finding, (yield from look_over(context, thing, at, place, is_it))
    remark = f"{finding.remark} Saw {'the' if seen else 'no'} {thing.text} at the {at.text}."
    jpeg = photo(context, seen) if seen else finding.jpeg
    return replace(finding, jpeg=jpeg, remark=remark.strip())


def ask_about_view(context: SkillContext, question: str = "") -> Goals[Reply]:
    """Stand still for a picture, and for the vision-language model's answer to any question."""
    before = context.needs
    yield STAND  # A step with no question ends the one before, which may have been the same.
    context.needs = replace(before, photo=True, question=question)
    yield STAND
    while not context.reply:
        yield STAND
    context.needs = before
    return replace(context.reply, jpeg=boxed(context.reply.jpeg, None))


def is_confirmed(context: SkillContext, landmark: Landmark) -> Goals[bool]:
    """False if a model is to judge arrivals, and says that the view does not show the landmark."""
    if not context.config.answers.judge_arrivals:
        return True
    reply = yield from ask_about_view(context, f"is there any {placed(landmark).text} in view")
    if reply.problem and (note := f"Arrivals went unjudged: {reply.problem}.") not in context.notes:
        context.notes.append(note)
    return reply.verdict is not False


def _is_within(sighting: Sighting, place: Place, reach_m: float) -> bool:
    return bool(cdist([sighting.position[:2]], place.points[:, :2]).min() < reach_m)
