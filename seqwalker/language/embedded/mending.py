"""Mend the tagger's commoner slips, where the words themselves leave no doubt."""

import re
from itertools import pairwise

from seqwalker.language import grammar, nouns
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.landmarks import PLACES, QUALIFIERS, VISITS
from seqwalker.language.embedded.tags import Act, Link, Role
from seqwalker.language.embedded.words import mended

_STOREY = re.compile(
    r"stairs|level|storey|basement|attic|cellar|loft|elevator|lift"
    r"|floors?\b.|\b(?!the )\w+[ -]floor"
)
_STOPS = re.compile(r"(?:stop|wait|stand)\b(?P<calls> (?:by|at|off) )?")
_BESIDE = re.compile(
    r".*(?:(?:left|right|front|side) of|next to|near|beside|behind|with|under)$|[oi]n$"
)
_CUES = {
    Role.ALLOW: re.compile(
        r"may|can|allow|free|longer|zone|limits|ban|restrict|avoid|block|enter|open"
    ),
    Role.NAME: re.compile(r"call|name|label|remember|save|mark|store|this|here|you"),
    Role.DENY: re.compile(r"not|n't|isnt|wrong"),
}
_ONWARD = "forward", "forwards", "straight", "ahead"
_HANDLES = grammar.HANDLING | {"move", "take", "get", "carry"}
MAY_HANDLE = 0.1
"""The tagger gives verbs of going and looking far less than this for `Act.CANNOT`."""
_OTHER_WAY = re.compile(r"the (?:other|opposite) (?:way|direction)")
_STAYS = re.compile(
    r"(?:just |please )?(?:stay|remain|wait|stand|keep|stop) (?:right |just )?where"
)
_SLIGHTLY = re.compile(r"(?:just )?(?:a (?:little|bit)|slightly|somewhat|diagonally)\b")
_TOWARD = re.compile(r"\b(?:to|on) (?:the|your)$")
_MAKES = re.compile(r"\b(?:make|cook|prepare|bake|brew|buy|order) (?:me |us )?(?:an?|some) ")


def mend(clauses: list[Clause]) -> None:
    is_route = any(c.with_role(Role.TURN, Role.PASS, Role.THROUGH, Role.LEAVE) for c in clauses)
    for clause, following in pairwise(clauses):
        is_split = [span.role for span in clause.spans] == [Role.ANGLE] and not following.lead
        if is_split and following.with_role(Role.TURN):  # "Make a 45 degree" "turn to the left".
            following.words[:0], following.spans[:0] = clause.words, clause.spans
            following.loose[:0] = clause.loose
            clause.act, clause.spans = Act.ASIDE, []
        if (
            following.link is Link.EARLIER
            and clause.with_role(Role.LEAVE)
            and following.words[0].text == "by"
        ):
            following.link = Link.NEXT
    for clause in clauses:
        for span in clause.with_role(Role.GO) if clause.words[0].text == "turn" else ():
            span.role = Role.FACE if f"facing {span.text}" in clause.text else span.role
        _join_spans(clause)
        _join_stops(clause)
        _mend_directions(clause)
        for span in clause.with_role(Role.FLOOR):
            if not _STOREY.search(span.text):
                span.role = Role.IDLE
            elif is_route or re.match("(?:up|down) stairs", span.text):
                span.role = Role.STAIRS  # Among turn-by-turn directions, it is one more flight.
        if clause.act is Act.DO and not clause.spans:
            clause.spans = [Span(Role.AHEAD, [w]) for w in clause.loose if w.text in _ONWARD][:1]
        _mend_load(clause)
        _require_cues(clause)
        for span in clause.with_role(Role.NEAR):  # "Where the dog is" tells nothing that lasts.
            if f"where {span.text}" in clause.text and span.words[-1].text in nouns.CREATURES:
                span.role = Role.IDLE
        has_load = clause.with_role(Role.ITEM) and clause.words[0].text in _HANDLES
        if clause.act is Act.DO and (has_load or _has_strange_verb(clause)):
            clause.act = Act.CANNOT


def _mend_directions(clause: Clause) -> None:
    """Tell where a place lies ("the sofa a little to the left") from which way to turn."""
    for span in clause.spans:
        if span.role is Role.FACE and _OTHER_WAY.fullmatch(span.text):
            span.role = Role.TURN
        elif span.role is Role.ANGLE and re.search(rf"{span.text}[ -](?:left|right)", clause.text):
            span.role = Role.IDLE if span.text == "half" else span.role
        elif span.role is Role.START and _STAYS.match(clause.text):
            span.role = Role.IDLE
    for first, second in pairwise(clause.spans):
        between = mended(clause.between(first, second))
        is_diagonal = first.role is Role.SIDE and between.startswith("and ")
        is_slight = first.role in VISITS and _SLIGHTLY.match(between)
        if second.role is Role.TURN and (is_diagonal or is_slight) and _TOWARD.search(between):
            second.role = Role.SIDE
        elif first.text == "back" and second.text == "behind":
            first.role = Role.SIDE
        elif first.role is Role.LEAVE and second.role is Role.SIDE and _is_thing(first):
            first.role = Role.PASS  # "Leave the sofa on your left."


def _is_thing(span: Span) -> bool:
    return nouns.is_in(span.words[-1].text, nouns.THINGS - nouns.ROOMS)


def _has_strange_verb(clause: Clause) -> bool:
    """As in "fluff the sofa". The place is visited either way, so in doubt the job is declined."""
    verb, *rest = (word.text for word in clause.words[:2])
    has_object = clause.words[0] in clause.loose and not grammar.DETERMINERS.isdisjoint(rest)
    return has_object and verb not in grammar.VERBS and clause.p_cannot > MAY_HANDLE


def _require_cues(clause: Clause) -> None:
    """What changes the order, or what the robot remembers, must have a word that says so."""
    if clause.link is Link.NEXT and re.match(r"(?:oh, )?(?:but )?before that\b", clause.text):
        clause.link = Link.EARLIER
    elif clause.link in (Link.EARLIER, Link.FIRST) and "then" in clause.lead:
        clause.link = clause.link if re.search("first|before|prior", clause.text) else Link.NEXT
    for span in clause.with_role(Role.FOREVER):
        span.role = Role.IDLE if span.text == "eventually" else span.role
    for span in clause.with_role(*_CUES) if clause.act is Act.DO else ():
        if not _CUES[span.role].search(mended(clause.loose)):
            clause.act, span.role = Act.UNKNOWN, Role.IDLE


def _mend_load(clause: Clause) -> None:
    """In "give this book to Marta", the book is at hand and Marta is where to go."""
    for span in (
        clause.with_role(Role.START, Role.ME) if clause.words[0].text in ("put", "place") else ()
    ):
        span.role = Role.IDLE if span.text == "back" else span.role  # "Put it back."
    for span in clause.with_role(Role.ITEM) if _MAKES.search(clause.text) else ():
        span.role = Role.HELD  # What is yet to be made cannot be searched for.
    for load, person in pairwise(clause.spans if clause.act is Act.CANNOT else ()):
        is_last = person is clause.spans[-1] and person.role in (Role.HELD, Role.ITEM)
        if (
            is_last
            and load.role in (Role.ITEM, Role.HELD)
            and mended(clause.between(load, person)) == "to"
        ):
            person.role = Role.GO


def _join_spans(clause: Clause) -> None:
    """Make one of what was tagged as two: "the side" of "the desk", "Seaside" "Cafe"."""
    for first, second in reversed(list(pairwise(clause.spans))):
        last, between = first.words[-1], clause.between(first, second)
        is_place = first.role in (*PLACES, *QUALIFIERS)
        goes_on = first.role is second.role and first.role is not Role.TURN and not between
        if goes_on and is_place:
            is_whole = (
                last.is_named
                or last.text == "and"
                or (nouns.is_known(last.text) and not last.is_proper)
            )
            goes_on = not (is_whole or second.words[0].text in grammar.DETERMINERS)
        if is_place and mended(between) == "of" and second.role is not Role.SIDE:
            goes_on = last.text in nouns.PARTS or (
                second.role in VISITS and not nouns.is_known(last.text)
            )
        if goes_on:
            first.words = [*first.words, *between, *second.words]
            clause.spans.remove(second)


def _join_stops(clause: Clause) -> None:
    """A second place only tells which first one is meant: "stop near the washer and dryer"."""
    for first, second in pairwise(clause.spans):
        if first.role is not Role.GO or second.role not in (Role.GO, Role.PASS, Role.THROUGH):
            continue
        between = mended(clause.between(first, second))
        joints = {"and", "then"}.intersection(between.split())
        is_pair = between == "and" and second.words[0].text not in grammar.DETERMINERS
        is_beside = between == "of" or (second.role is Role.GO and _BESIDE.match(between))
        stops = _STOPS.match(clause.text)
        is_list = stops and stops["calls"] and (is_pair or "," in between)
        if (stops and not is_list and (is_pair or not joints)) or (is_beside and not joints):
            second.role = Role.NEAR
