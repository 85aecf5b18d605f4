"""The skill that makes and lifts lasting keep-out zones, and the way any task leaves one."""

import math
from dataclasses import replace

import numpy as np

from seqwalker.actions import Action, Motion, Status
from seqwalker.language.nouns import formal
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.outlines import THIS_ROOM
from seqwalker.mapping.zones import Zone, called, zone_name
from seqwalker.navigation.goals import Act, Goals, Look, Turn, Wait
from seqwalker.navigation.zone_exit import leave_zones
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.object_search import ObjectSearch
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

AROUND_M = 0.6
"""An outline is whole once the floor this far round it has been searched."""
MOST_LOOKS = 8


class KeepOut(Skill):
    """The skill that makes a lasting keep-out zone of a room, thing or named place, or lifts it."""

    verbs = Verb.AVOID, Verb.ALLOW

    def needs(self, task: Task) -> Needs:
        if task.verb is Verb.ALLOW:
            return Needs(floor_plan=True)
        landmark = task.landmark or THIS_ROOM
        return Needs(floor_plan=True, landmarks=(landmark,), outline=task.landmark)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        return (_allow if task.verb is Verb.ALLOW else _avoid)(task.landmark, context)


def require_outline(landmark: Landmark) -> None:
    """Raises `TaskError` for what the map cannot outline, such as a doorway or a corner."""
    if not landmark.named and (landmark.kind == "opening" or landmark.is_featureless):
        advice = "name the spot, or draw a zone round it"
        raise TaskError(Status.NOT_FOUND, f"cannot tell which {landmark.text} to avoid: {advice}")


def leave(context: SkillContext) -> Goals[None]:
    """Leave the zones that the robot is in, if any. Raises `TaskError` if it finds no way."""
    navigator, needs = context.navigator, context.needs
    if not (zones := navigator.zones_at(navigator.pose)):
        return
    if not needs.floor_plan:  # A motion that goes nowhere, and is followed by a floor plan.
        context.needs = Needs(floor_plan=True)
        yield Act(Motion(Action.TURN_BACK, navigator.pose), look=True)
    if not (yield from leave_zones(navigator)):
        raise KeptOutError(f"found no way out of {called(zones)}")
    context.needs = needs
    if (note := f"Left {called(zones)}, which it was in.") not in context.notes:
        context.notes.append(note)


class KeptOutError(TaskError):
    """A failure whose message names the zone already."""

    def __init__(self, message: str) -> None:
        super().__init__(Status.BLOCKED, message)


def _avoid(landmark: Landmark | None, context: SkillContext) -> Goals[None]:
    navigator, needs = context.navigator, context.needs
    before = {zone for zone in navigator.zones if zone.lasting}
    if landmark is None:
        if not (own := _lasting_here(context)):
            for _ in range(5):
                yield Turn(math.tau / 6, look=True)
    else:
        require_outline(landmark)
        if not (own := [zone for zone in before if zone.name == zone_name(str(landmark))]):
            yield from _survey(landmark, context)
    if landmark or not own:
        context.needs = replace(needs, outline=landmark or THIS_ROOM, keep_outline=True)
        yield from _saved(context)
    context.needs = Needs(floor_plan=True)
    made = [zone for zone in navigator.zones if zone.lasting and zone not in before]
    if not (made or own):
        what = f"the {landmark}" if landmark else "this room"
        raise TaskError(Status.NOT_FOUND, f"could not find {what}, so cannot keep out of it")
    where = ", and ".join(zone.size_and_place for zone in made)
    remark = f"Made {called(made)}: {where}." if made else f"The map has {called(own)} already."
    yield from leave(context)
    context.finding = Finding(remark=remark)


def _survey(landmark: Landmark, context: SkillContext) -> Goals[None]:
    """Search for the landmark if the map lacks it, and see its outline from outside."""
    navigator, name = context.navigator, zone_name(str(landmark))

    def outlined() -> list[Zone]:
        return [zone for zone in navigator.zones if zone.name == name]

    yield Look()
    if not outlined():
        yield from ObjectSearch(context, landmark, verify=landmark.kind != "room").run()
    looked: list[tuple[float, float]] = []
    while outlined() and not landmark.named and len(looked) < MOST_LOOKS:
        costmap, plan = navigator.costmap, navigator.costmap.plan
        inside = np.logical_or.reduce([plan.under(zone) for zone in outlined()])
        unseen = plan.within(inside, AROUND_M) & costmap.reachable
        unseen &= plan.nearness * context.config.grounded.search_m < 1
        unseen &= ~plan.within(plan.mask(np.reshape(looked, (-1, 2))), AROUND_M)
        if not unseen.any():
            return
        x, y = plan.centres(unseen)[costmap.from_robot[unseen].argmin()].tolist()
        looked.append((x, y))
        yield from context.explorer.look_into((x, y))


def _allow(landmark: Landmark | None, context: SkillContext) -> Goals[None]:
    """The "rug" lifts "rug, near bed" too, unless a zone has just that name."""
    lasting = [zone for zone in context.navigator.zones if zone.lasting]
    if landmark:
        name = zone_name(str(landmark))
        zones = [zone for zone in lasting if formal(zone.name) == formal(name)]
        zones = zones or [zone for zone in lasting if zone.name.startswith(f"{name},")]
    else:
        zones = _lasting_here(context)
    if not zones:
        missing = f"no zone is called {name!r}" if landmark else "the robot is in no zone"
        known = called(lasting) if lasting else "none"
        raise TaskError(Status.NOT_FOUND, f"{missing}; this floor has {known}")
    context.needs = replace(context.needs, allow=tuple({zone.name for zone in zones}))
    yield from _saved(context)
    context.finding = Finding(remark=f"Lifted {called(zones)}.")


def _lasting_here(context: SkillContext) -> list[Zone]:
    return [zone for zone in context.navigator.zones_at(context.navigator.pose) if zone.lasting]


def _saved(context: SkillContext) -> Goals[None]:
    yield Wait()
    if problem := context.snapshot.naming_problem:
        raise TaskError(Status.NODE_FAILED, f"the change of zones is not saved: {problem}")
