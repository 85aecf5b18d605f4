"""Read a clause's turns, distances, waits and counts. Each value is read exactly, or declined."""

import re
from collections.abc import Callable
from typing import TypeVar

from seqwalker.language import quantities
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.refusals import UNREAD, WHICH_WAY, DeclinedError, Loss
from seqwalker.language.embedded.tags import Role
from seqwalker.language.tasks import Task, Verb

SLIGHT_DEG = 45.0
MOVES = Role.TURN, Role.ANGLE, Role.AHEAD, Role.BACK, Role.DISTANCE
_LEFT = re.compile(r"\b(?:lef?t|(?:anti|counter)[- ]?clockwise)")
_RIGHT = re.compile(r"\b(?:right|clockwise)")
_ABOUT = re.compile(r"round|back|behind|\bu\b|uturn|about|opposite|other|reverse|eighty|180")
_SLIGHT = re.compile(
    r"\b(?:veer|bear|angle|curve|edge|keep|stay|slight|diagonal|a (?:little|bit)|half[ -][lr])"
)
_A_STEP = re.compile(r"(?:tiny|short|side|large|quick|single|baby) (?=steps?$)")
_AT_MOST = re.compile(r"at most|\bnot?\b.*more than|up to|maximum|(?<!no )(?:fewer|less) than")
Value = TypeVar("Value")


def exact(read: Callable[[str], Value | None], text: str, clause: Clause) -> Value:
    if (value := read(text)) is None:
        raise DeclinedError(UNREAD, clause, Loss.REST)
    return value


def moves(clause: Clause, span: Span) -> list[Task]:
    """The tasks of one of `MOVES`. In "two metres to the left", the turn comes first."""
    distances = clause.with_role(Role.DISTANCE)
    if span.role is Role.DISTANCE and clause.with_role(Role.STAIRS) and "step" in span.text:
        return []
    if span.role is Role.DISTANCE:
        turns = _turns(clause) if span is distances[0] else []
        distance_m = exact(quantities.distance_m, _A_STEP.sub("", span.text), clause)
        if distance_m <= 0:
            raise DeclinedError(UNREAD, clause, Loss.REST)
        return [*turns, Task(Verb.MOVE, clause.phrase, distance_m=distance_m)]
    if distances:
        return []
    if span.role is Role.AHEAD:
        return [Task(Verb.MOVE, clause.phrase)]
    return _turns(clause) if span is clause.with_role(Role.TURN, Role.ANGLE, Role.BACK)[0] else []


def _turns(clause: Clause) -> list[Task]:
    """The robot does not reverse, so to go backwards it turns around."""
    ways = [span.text for span in clause.with_role(Role.TURN, Role.BACK)]
    angles = [exact(quantities.angle_deg, s.text, clause) for s in clause.with_role(Role.ANGLE)]
    signs = [sign for way in ways if (sign := _sign(way))]
    if angles and len(angles) == len(signs) and min(angles) > 0:
        turns = [sign * angle for sign, angle in zip(signs, angles, strict=True)]
    elif len(angles) == 1 and not signs and angles[0] % 180 == 0:
        turns = [abs(angles[0])]
    elif angles:
        raise DeclinedError(UNREAD if signs else WHICH_WAY, clause, Loss.REST)
    elif clause.with_role(Role.BACK) or any(map(_ABOUT.search, ways)):
        turns = [180.0 * (signs or [1])[0]]
    elif len(signs) == len(ways):
        turns = [sign * (SLIGHT_DEG if _SLIGHT.search(clause.text) else 90.0) for sign in signs]
    else:
        raise DeclinedError(WHICH_WAY, clause, Loss.CLAUSE)
    return [Task(Verb.TURN, clause.phrase, turn_deg=turn_deg) for turn_deg in turns]


def _sign(way: str) -> int:
    return 1 if _LEFT.search(way) else -1 if _RIGHT.search(way) else 0


def rounds(clause: Clause) -> int:
    """How many times in all a clause asks for. A patrol goes round twice, unless it says."""
    if not (spans := clause.with_role(Role.TIMES)):
        return 2 if clause.with_role(Role.PATROL, Role.FOREVER) else 1
    text = spans[-1].text.replace(" or more", "")
    if _AT_MOST.search(clause.text):
        return 1
    if not quantities.has_number(text) and re.search("again|repeat", text):
        return 2
    bare = re.sub(r"more than |separate |different | more|(?:visit|trip|occasion)s?", "", text)
    count = exact(quantities.count, re.sub(r"(?<=\d)x", "", bare), clause)
    return count + ("more" in text)
