"""The skill that goes to the dock."""

from seqwalker.language.tasks import Verb
from seqwalker.planning.skills.skill import Skill


class GoHome(Skill):
    """The skill that goes to the dock."""

    verbs = (Verb.DOCK,)
