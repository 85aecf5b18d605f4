"""The skill that waits."""

from seqwalker.language.tasks import Verb
from seqwalker.planning.skills.skill import Skill


class WaitHere(Skill):
    """The skill that waits."""

    verbs = (Verb.WAIT,)
