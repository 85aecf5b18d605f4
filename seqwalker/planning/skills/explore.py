"""The skills whose purpose is the map: to explore the home, name a place, or correct a belief."""

from collections import Counter
from dataclasses import replace

import cv2
import numpy as np

from seqwalker.actions import Status
from seqwalker.config import Config
from seqwalker.language.tasks import Task, Verb
from seqwalker.mapping.scene_map import FREE
from seqwalker.navigation.costmap import Costmap
from seqwalker.navigation.frontiers import FrontierExplorer
from seqwalker.navigation.goals import Goals, Look, Wait
from seqwalker.perception.needs import Needs
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

LEAST_M2 = 0.5
"""Less room to drive in than this is a corner behind the furniture."""
MOST_NAMED = 5
SEARCHES = 3
"""Exploring sees everything from near, so it may take as long as this many searches."""


class Explore(Skill):
    """The skill that visits frontiers until the whole floor is mapped."""

    verbs = (Verb.EXPLORE,)

    def __init__(self, config: Config) -> None:
        self.config, self.time_limit_s = config, SEARCHES * config.grounded.task_limit_s

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        explorer = FrontierExplorer(context.navigator, self.config.grounded, thorough=True)
        while frontier := explorer.frontier():
            yield from explorer.look_into(frontier)
        context.needs = replace(context.needs, inventory=True)
        yield Wait()
        context.notes += _report(context.navigator.costmap)
        for kind, names in ("Rooms", context.snapshot.rooms), ("Things", context.snapshot.things):
            counted = (f"{name} ({n})" if n > 1 else name for name, n in Counter(names).items())
            context.notes.append(f"{kind}: {', '.join(counted) or 'none'}.")


class NamePlace(Skill):
    """The skill that gives a user's name to the place where the robot stands."""

    verbs = (Verb.NAME,)

    def needs(self, task: Task) -> Needs:
        return Needs(floor_plan=True, name=task.landmark.text if task.landmark else "")

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        yield Look()
        if problem := context.snapshot.naming_problem:
            raise TaskError(Status.NODE_FAILED, f"the name is not saved: {problem}")


class Deny(Skill):
    """The skill that takes a user's word that the thing beside the robot is not what it seems."""

    verbs = (Verb.DENY,)

    def needs(self, task: Task) -> Needs:
        return Needs(floor_plan=True, landmarks=tuple(filter(None, [task.landmark])))

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        landmark, pose = task.landmark, context.navigator.pose
        assert landmark
        if not any(place.is_beside(pose) for place in context.matches[landmark].places):
            advice = (
                "only forgetting a name changes it" if landmark.named else "nothing has changed"
            )
            context.finding = Finding(
                remark=f"Nothing here is taken for the {landmark.text}: {advice}."
            )
            return
        context.needs = replace(context.needs, deny=landmark)
        yield Look()
        if problem := context.snapshot.naming_problem:
            raise TaskError(Status.NODE_FAILED, f"the correction is not saved: {problem}")


def _report(costmap: Costmap) -> list[str]:
    """How much floor has been seen, and where it has room that the robot could not enter."""
    plan = costmap.plan
    floor = plan.occupancy == FREE
    shut = floor & costmap.passable & ~costmap.reachable
    _, _, stats, centroids = cv2.connectedComponentsWithStats(shut.view(np.uint8))
    areas_m2, middles = (
        stats[1:, cv2.CC_STAT_AREA] * plan.cell_m**2,
        plan.origin + centroids[1:] * plan.cell_m,
    )
    places = [
        f"{areas_m2[n]:.1f} square metres at x={middles[n, 0]:.1f} y={middles[n, 1]:.1f}"
        for n in np.argsort(-areas_m2)[:MOST_NAMED]
        if areas_m2[n] >= LEAST_M2
    ]
    seen = f"Saw {floor.sum() * plan.cell_m**2:.0f} square metres of floor."
    return [seen, f"Could not enter {', nor '.join(places)}."] if places else [seen]
