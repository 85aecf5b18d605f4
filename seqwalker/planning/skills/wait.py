"""The skill that waits."""

import math

from seqwalker.actions import Action, Motion
from seqwalker.config import Config
from seqwalker.language.tasks import Task, Verb
from seqwalker.navigation.goals import Act, Goals
from seqwalker.planning.skills.skill import Skill, SkillContext


class WaitHere(Skill):
    """The skill that stands still for a stated time. However long that is, it is one step."""

    verbs = (Verb.WAIT,)

    def __init__(self, config: Config) -> None:
        self.config, self.time_limit_s = config, math.inf

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        yield rest(task.seconds)


def rest(seconds: float) -> Act:
    """The goal of standing still. It ends with a vision pass, since the home may have changed."""
    return Act(Motion(Action.STOP, rest_s=max(0.0, seconds)), look=True)
