"""Word a clause as a `Question`."""

import re
from typing import Any, cast

from seqwalker.language.embedded.clauses import Clause
from seqwalker.language.embedded.tags import Act, Role
from seqwalker.language.embedded.words import typed
from seqwalker.language.tasks import Landmark, Question

QUESTIONS = Act.WHERE, Act.PRESENCE, Act.COUNT, Act.PHOTO, Act.RECAP, Act.OPEN
SUPPOSING = re.compile(
    r"(?:should(?= the| my)|provided(?: that)?|in case|only (?:if|when))\b", re.I
)
"""Other ways to say "if"."""
_PREAMBLE = re.compile(
    r"^(?!what|where|which|who|how).*?\b(?=(?:if|whether|what|where|how)\b)", re.I
)
"""What comes before the question in "tell me if the TV is on"."""
_MAKE_SURE = re.compile(r"^.*?\b(?:(?:make sure|ensure)(?: that)?|(?:check|confirm) that) ", re.I)


def read_question(clause: Clause, subject: Landmark | None) -> Question:
    """A question about nothing that the map could look up is an open one."""
    timing = [word for span in clause.with_role(Role.TIME) for word in span.words]
    text = typed([word for word in clause.words if word not in timing]).strip(", ")
    text = _PREAMBLE.sub("", _MAKE_SURE.sub("if ", SUPPOSING.sub("if", text)))
    is_vague = not subject or subject.text.endswith("thing")
    kind = (
        Act.OPEN if is_vague and clause.act in (Act.WHERE, Act.PRESENCE, Act.COUNT) else clause.act
    )
    return Question(cast(Any, kind.value), text[:1].lower() + text[1:], subject)
