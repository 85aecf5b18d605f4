"""Visits for a task with several places: any one of "X or Y", or "each X"."""

from dataclasses import replace
from itertools import compress

import numpy as np

from seqwalker.actions import Status
from seqwalker.language.tasks import Landmark, Task
from seqwalker.mapping.finder import thing_numbers
from seqwalker.navigation.goals import Goals, Wait
from seqwalker.planning.skills.search_goal import SearchGoal
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError


def visit_any(skill: Skill, task: Task, context: SkillContext) -> Goals[None]:
    """The first that the map is sure of, or else the first that a search finds."""

    def is_doubtful(landmark: Landmark) -> bool:
        places = context.matches[landmark].places if landmark in context.matches else ()
        return not any(one.score >= context.config.lookup.sure for one in places)

    assert task.landmark
    *firsts, last = sorted((task.landmark, *task.otherwise), key=is_doubtful)
    failures = list[str]()
    for landmark in (*firsts, last):
        try:
            yield from _visit_one(skill, task, landmark, context)
        except TaskError as error:
            failures.append(error.outcome.message)
            if landmark is last:
                raise TaskError(error.outcome.status, "; ".join(failures)) from None
        else:
            if context.finding.is_sure or landmark is last:
                return _remark(context, f"Chose the {landmark.text}.")


def visit_each(skill: Skill, task: Task, context: SkillContext) -> Goals[None]:
    """Every match, once the whole floor is searched. A bare "room" stands for every kind."""
    assert task.landmark
    while frontier := context.explorer.frontier():
        yield from context.explorer.look_into(frontier)
    earlier, context.visited, kinds = context.visited, [], [task.landmark]
    if task.landmark.is_featureless:
        kinds = [Landmark(name, "room") for name in (yield from _rooms(context))] or kinds
    findings = list[Finding]()
    try:
        for kind in kinds:
            yield from _visit_all(skill, task, replace(kind, other=True), context, findings)
    finally:
        context.visited = earlier + context.visited
    if not findings:
        raise TaskError(Status.NOT_FOUND, f"could not find: {task.landmark}")
    remarks = " ".join(dict.fromkeys(one.remark for one in findings))
    context.finding = replace(findings[-1], remark=remarks)
    _remark(context, f"Went to each {task.landmark.text} that I found: {len(findings)}.")


def _visit_all(
    skill: Skill, task: Task, landmark: Landmark, context: SkillContext, findings: list[Finding]
) -> Goals[None]:
    """The first is searched for as any is. The others are those that the map trusts."""
    while True:
        try:
            yield from _visit_one(skill, task, landmark, context)
        except TaskError as error:
            if error.outcome.status is Status.NOT_FOUND:
                return
            raise
        if context.finding.is_sure or not findings:
            findings.append(context.finding)
        if not (context.finding.is_sure and _has_another(landmark, context)):
            return


def _has_another(landmark: Landmark, context: SkillContext) -> bool:
    """Mark the whole of the thing or room just reached as visited, and say if any is left."""
    reached, plan = context.finding.place, context.navigator.costmap.plan
    if not reached or reached.named or landmark not in context.matches:
        return False
    lookup = context.config.lookup
    trusted = lookup.sure if landmark.kind == "room" else lookup.trusted  # No look verifies a room.
    places = [reached, *(one for one in context.matches[landmark].places if one.score >= trusted)]
    if landmark.kind == "room":
        numbers = plan.rooms[plan.cells(np.array([one.xy for one in places]))]
    else:
        numbers = thing_numbers(places)
    context.visited += (one.xy for one in compress(places, numbers == numbers[0]))
    left = SearchGoal(landmark, context.navigator.pose, visited=context.visited)
    return any(one.score >= trusted for one in left.allowed(context.matches))


def _visit_one(skill: Skill, task: Task, landmark: Landmark, context: SkillContext) -> Goals[None]:
    single = replace(task, landmark=landmark, otherwise=(), each=False)
    context.needs, context.finding = skill.needs(single), Finding()
    yield from skill.run(single, context)


def _rooms(context: SkillContext) -> Goals[list[str]]:
    """The kinds of room on this floor."""
    context.needs = replace(context.needs, inventory=True)
    yield Wait()
    return [*dict.fromkeys(context.snapshot.rooms)]


def _remark(context: SkillContext, sentence: str) -> None:
    remark = f"{sentence} {context.finding.remark}".strip()
    context.finding = replace(context.finding, remark=remark)
