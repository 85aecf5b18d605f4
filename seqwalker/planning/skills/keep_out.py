"""The skill that makes and lifts keep-out zones."""

from seqwalker.language.tasks import Verb
from seqwalker.planning.skills.skill import Skill


class KeepOut(Skill):
    """The skill that makes and lifts keep-out zones."""

    verbs = Verb.AVOID, Verb.ALLOW
