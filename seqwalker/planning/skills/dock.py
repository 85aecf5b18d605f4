"""The skill that goes to the dock."""

import math
from dataclasses import replace

from seqwalker.actions import Status
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.navigation.goals import Goals, Wait
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.floors import carry_me
from seqwalker.planning.skills.go_to import SPOT_M, arrive
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

NO_DOCK = 'no place on this floor is named as the dock: take me there, and say "this is the dock"'


class GoHome(Skill):
    """The skill that goes to the place that a user named as the dock, and faces as it did then.

    Something that only looks like a dock is never taken for it.
    """

    verbs = (Verb.DOCK,)

    def needs(self, task: Task) -> Needs:
        names = self.config.missions.dock_names
        return Needs(floor_plan=True, landmarks=tuple(Landmark(one, named=True) for one in names))

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        names = context.needs.landmarks
        if not all(name in context.matches for name in names):
            yield Wait()
        places = (place for name in names for place in context.matches[name].places)
        if not (dock := next((place for place in places if place.named), None)):
            floor = max(context.matches[name].elsewhere for name in names)
            raise carry_me("the dock", floor) if floor else TaskError(Status.NOT_FOUND, NO_DOCK)
        context.needs = replace(context.needs, landmarks=())
        yield from arrive(context, dock.xy, dock.yaw_rad, "the dock")
        if math.dist(context.navigator.pose.xy, dock.xy) > SPOT_M:
            raise TaskError(Status.BLOCKED, "there is no room at the dock")
        context.finding = Finding(dock)
