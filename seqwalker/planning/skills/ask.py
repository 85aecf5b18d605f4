"""The skill that answers questions."""

from seqwalker.language.tasks import Verb
from seqwalker.planning.skills.skill import Skill


class Ask(Skill):
    """The skill that answers questions."""

    verbs = (Verb.ASK,)
