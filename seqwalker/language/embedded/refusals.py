"""Decide what to decline. Exact checks stand behind the tagger, for the words that matter most."""

import re
from enum import Enum, auto
from itertools import pairwise

from seqwalker.language import nouns, quantities
from seqwalker.language.embedded.clauses import Clause
from seqwalker.language.embedded.landmarks import IT, PROHIBITIONS, VISITS
from seqwalker.language.embedded.tags import JOINTS, WORD, Act, Link, Role
from seqwalker.language.embedded.words import mended
from seqwalker.language.grammar import words
from seqwalker.language.spelling import is_english
from seqwalker.language.times import parse_schedule

MIN_CONFIDENCE = 0.4
"""Below this a clause is declined. On routes in development, most readings above it were right."""

NOT_UNDERSTOOD = "I did not understand {}."
NOT_ENGLISH = "I read only English, and {} does not seem to be English, so I do none of this."
CANNOT = "I cannot {}: I can only drive and look."
UNMET = "I cannot keep to {}, and do the rest without it."
UNPROMISED = "I cannot promise to keep to {}: I only keep clear of places."
UNKEPT = "I cannot check or keep to {}, so I do none of this."
UNCLEAR = "I did not understand {}, and the rest may depend on it, so I do none of this."
UNREAD = "I cannot tell how far, how long or how often from {}, so I stop before it."
UNTIMED = 'I cannot keep to the time in {}, so I do none of this. Give one, as in "at 6 pm".'
WHICH_WAY = "I cannot tell which way to turn from {}."
NO_STAIRS = "I cannot go up or down stairs, so I stop before {}."
NOTHING_TO_DO = "I found no place to go to and no move to make."

_FORBIDS = re.compile(
    r"\b(?:never(?! mind)|avoid\w*|without (?!stopping|pausing|rushing)\w+ing|except"
    r"|(?:keep|stay|steer)\w* (?:out|off|away|clear)|off.limits|no.go|forbidden|where but"
    r"|(?:don't|do not|must not|mustn't|should not|shouldn't|not to)"
    r"(?! (?:forget|you|mind|worry|hesitate|fail|stop|have to)))\b"
)
_GOING = re.compile(r"\b(?:go|enter|cross|driv|walk|pass|visit|step|avoid|keep|stay|steer)")
_SENDS = re.compile(r"\b(?:go|walk|drive|head|move|come|navigate) (?:\w+ )?(?:to|into|towards?) ")
_SOMEONE_ELSE = re.compile(r"\b(?:i|we|he|she|they|will)\b")
"""An aside that has the first of these and not the second is more likely an order."""
_SUPPOSES = re.compile(
    r"\b(?:if|unless|whenever)\b"
    r"(?! (?:you|you'd|possible|so|not|yes|need|it's not too|that's ok)\b)"
    r"|\b(?:until|till|when|once) (?:i|we|someone|somebody)\b(?! (?:say stop|tell you to stop))"
)
_TIMES = re.compile(
    r"\b(?:\d+ ?[ap]\.?m|o'clock|noon|midnight|tonight|tomorrow|hourly|daily|nightly|weekly"
    r"|in a (?:bit|while|little while)"
    r"|every (?:\w+ )?(?:hour|minute|day|morning|evening|night|week)s?"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun|week)days?)\b"
)
_STOREYS = re.compile(
    r"\b(?:(?:up|down)stairs|(?:first|second|third|top|upper|lower|other|\d\w\w)[ -]floor"
    r"|floors? (?:up|down|above|below))\b(?! lamp| mat)"
)
_NO_QUANTITY = frozenset(["one", "once", "few", "couple", "several"])
_CHANGES_A_MEASURE = re.compile(
    r"\b(?:half|quarters?|minus|negative|point|sideways|north|south|east|west)\b"
)
_STANDS_OFF = re.compile(r" (?:(?:away )?from (?!here)|before the|short of|in front of the)")
"""After these, a distance is not how far to drive."""
_MEASURES = Role.DISTANCE, Role.ANGLE, Role.WAIT, Role.TIMES, Role.POINT
_NEGATIVE = (*PROHIBITIONS, Role.ALLOW, Role.SKIP, Role.DENY, Role.FOREVER, Role.IDLE)
_PLACES = (nouns.THINGS | nouns.ROOMS) - words(
    "room floor house home flat apartment building area space spot corner path wall"
)
_FILLERS = words(
    """go please robot oh ok okay well hey now next first finally also again just after that from
    there once at the end top all times let's"""
)
_ORDERS = Act.DO, Act.CANNOT


class Loss(Enum):
    """How much of an instruction falls with a clause that is declined."""

    CLAUSE = auto()
    REST = auto()
    ALL = auto()


class DeclinedError(Exception):
    """A clause will not be carried out. The message tells the user why."""

    def __init__(self, why: str, clause: Clause, loss: Loss) -> None:
        super().__init__(why.format(clause.quoted))
        self.loss = loss


def check(clause: Clause) -> None:
    """Raise `DeclinedError` unless all of a clause is accounted for. It is as it was tagged."""
    loose = mended(clause.loose)
    is_unsure = clause.confidence < MIN_CONFIDENCE or clause.act is Act.UNKNOWN
    if clause.act is Act.FOREIGN or _is_foreign(clause):
        raise DeclinedError(NOT_ENGLISH, clause, Loss.ALL)
    if clause.act is Act.UNTESTABLE:
        raise DeclinedError(UNKEPT, clause, Loss.ALL)
    if is_unsure or (clause.act is Act.DO and _is_empty(clause)):
        raise _not_understood(clause)
    if clause.act is Act.ASIDE:
        _check_aside(clause, loose)
        return
    if clause.with_role(Role.ALLOW) and re.search(
        r"(?:never|not|n't) (?:ever )?(?:go|enter)", loose
    ):
        raise DeclinedError(UNCLEAR, clause, Loss.ALL)
    if clause.with_role(Role.FLOOR) or _names_storey(clause):
        raise DeclinedError(NO_STAIRS, clause, Loss.REST)
    if clause.act in _ORDERS and clause.spans:
        _check_loose_words(clause, loose)
    elif clause.act in (Act.PHOTO, Act.OPEN, Act.PRESENCE) and _TIMES.search(loose):
        raise DeclinedError(UNTIMED, clause, Loss.ALL)


def passed_over(clause: Clause) -> list[str]:
    """A message for each household place that an order names and the tagger gave no role."""
    is_order = clause.act is Act.DO and not clause.with_role(Role.STAIRS)
    pairs = pairwise(word.text for word in clause.loose) if is_order else ()
    missed = [f'"{a} {b}"' for a, b in pairs if a in ("the", "my") and nouns.is_in(b, _PLACES)]
    missed += [f'"{word.text}"' for word in clause.loose if word.is_named]
    return [NOT_UNDERSTOOD.format(place) for place in missed]


def unpromised(clause: Clause) -> list[str]:
    """A message for a caution about some one thing, such as "don't wake the baby"."""
    is_caution = re.match(r"(?:don't|do not|never) (?!mind)\w+ (?:\w+ )?(?:the|my) ", clause.text)
    return [UNPROMISED.format(clause.quoted)] if is_caution and clause.act is Act.ASIDE else []


def _check_aside(clause: Clause, loose: str) -> None:
    """An order, a prohibition, a condition or a time may have been taken for a remark."""
    has_place = any(nouns.is_known(word.text) for word in clause.words if word.text != "floor")
    if (_FORBIDS.match(loose) and _GOING.search(loose) and has_place) or _SUPPOSES.match(loose):
        raise DeclinedError(UNKEPT, clause, Loss.ALL)
    if parse_schedule(clause.text):
        raise DeclinedError(UNTIMED, clause, Loss.ALL)
    if has_place and _SENDS.search(clause.text) and not _SOMEONE_ELSE.search(clause.text):
        raise DeclinedError(NOT_UNDERSTOOD, clause, Loss.CLAUSE)


def _check_loose_words(clause: Clause, loose: str) -> None:
    """A prohibition, condition, time or number that is in no span would be passed over."""
    is_explained = clause.with_role(*_NEGATIVE) or clause.link is Link.INSTEAD
    if _FORBIDS.search(loose) and not is_explained:
        raise DeclinedError(UNKEPT, clause, Loss.ALL)
    if _SUPPOSES.search(loose) and clause.link not in (Link.SO, Link.ELSE):
        raise DeclinedError(UNKEPT, clause, Loss.ALL)
    places = [span for span in clause.with_role(*VISITS) if not span.words[-1].is_proper]
    if any(map(_TIMES.search, [loose, *(span.text for span in places)])):
        raise DeclinedError(UNTIMED, clause, Loss.ALL)
    is_measured = clause.with_role(*_MEASURES)
    if (
        any(_is_number(word) for word in WORD.findall(re.sub(r"\bthe \w+", "", loose)))
        or any(
            _STANDS_OFF.match(clause.text.partition(s.text)[2])
            for s in clause.with_role(Role.DISTANCE)
        )
        or (is_measured and _CHANGES_A_MEASURE.search(loose))
        or any(quantities.distance_m(s.text) or quantities.duration_s(s.text) for s in places)
    ):
        raise DeclinedError(UNREAD, clause, Loss.REST)


def _not_understood(clause: Clause) -> DeclinedError:
    text = clause.text
    governs = clause.with_role(*PROHIBITIONS, Role.TIME) or clause.link in (Link.IF, Link.UNLESS)
    if governs or any(kind.search(text) for kind in (_FORBIDS, _SUPPOSES, _TIMES)):
        return DeclinedError(UNCLEAR, clause, Loss.ALL)
    if _names_storey(clause) or clause.with_role(Role.FLOOR, Role.STAIRS):
        return DeclinedError(NO_STAIRS, clause, Loss.REST)
    if clause.with_role(*_MEASURES) or any(_is_number(word.text) for word in clause.loose):
        return DeclinedError(UNREAD, clause, Loss.REST)
    is_turn = re.fullmatch(r"(?:make a )?(?:turn|rotate)(?: again)?", text)
    return DeclinedError(WHICH_WAY if is_turn else NOT_UNDERSTOOD, clause, Loss.CLAUSE)


def _is_empty(clause: Clause) -> bool:
    """Whether an order says nothing of what to do, as "actually no" rightly does not."""
    meant = [s for s in clause.spans if s.landmark != IT or s.role is not Role.NAME]
    is_filler = all(word.text in _FILLERS or word.text in JOINTS for word in clause.words)
    return not (meant or is_filler or clause.link is Link.INSTEAD)


def _is_number(word: str) -> bool:
    return word not in _NO_QUANTITY and quantities.has_number(word)


def _names_storey(clause: Clause) -> bool:
    said = [clause.loose, *(span.words for span in clause.with_role(*VISITS, Role.AT, Role.NEAR))]
    return any(
        _STOREYS.search(mended(words)) for words in said if words and not words[-1].is_proper
    )


def _is_foreign(clause: Clause) -> bool:
    """Whether most of its words are in no English word list. A name may be in any language."""
    given = {word for span in clause.spans for word in span.words}
    has_verb = clause.words[0] in clause.loose and is_english(clause.words[0].text)
    common = [
        word.text
        for word in clause.words
        if word.text.isalpha()
        and not (word.is_named or ((has_verb or word.is_proper) and word in given))
    ]
    strange = [word for word in common if not is_english(word)]
    is_other_script = any(max(word) > "\u024f" for word in strange)
    return is_other_script or (len(strange) > 1 and 2 * len(strange) > len(common))
