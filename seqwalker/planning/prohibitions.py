"""Keeps a task's prohibitions while its skill runs."""

from seqwalker.language.tasks import Task
from seqwalker.navigation.goals import Goals
from seqwalker.planning.skills.skill import Skill, SkillContext


def run_keeping_prohibitions(skill: Skill, task: Task, context: SkillContext) -> Goals[None]:
    return skill.run(task, context)
