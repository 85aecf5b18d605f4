"""Coreference resolution: what "it", "there", "the other one" and "join me" refer to."""

import re
from dataclasses import replace
from itertools import pairwise

from seqwalker.language import nouns
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.landmarks import IT, ONE, PROHIBITIONS, VISITS, repeats, with_noun
from seqwalker.language.embedded.tags import Act, Role

_TO_A_PLACE = (*VISITS, *PROHIBITIONS, Role.FACE, Role.AT, Role.SKIP)
_STAYS = re.compile(r"(?:wait|stop|stay|stand|remain)\b")
"""After a visit, "wait there" is about that place, whatever was mentioned since."""
_ALL = frozenset(["all", "each", "every", "both", "them"])


def resolve_references(clauses: list[Clause]) -> None:
    """Replace each pronoun by what it means. One that means nothing stays as `IT`."""
    _find_speaker(clauses)
    for clause, following in pairwise(clauses):
        _locate_item(clause, following)
    place: Span | None = None
    item: Span | None = None
    remark: Clause | None = None
    for clause in clauses:
        if clause.act is Act.ASIDE:
            remark = clause if clause.with_role(Role.GO, Role.AT, Role.ITEM) else remark
        elif remark and not (place and _STAYS.match(clause.text)):
            _take_up(clause, remark)
            remark = None if clause.spans else remark
        for span in clause.spans:
            if not (said := span.landmark):
                continue
            earlier = (item or place) if span.role is Role.ITEM else place
            is_one = nouns.head(said.text) == ONE and not (said.named or span.words[-1].is_proper)
            if is_one and not earlier:  # "Not the blue one: go to the green room."
                earlier = next((one for one in clause.with_role(*VISITS) if one is not span), None)
            if earlier and earlier.landmark and is_one:
                is_same = bool(said.near or said.text != ONE)
                span.landmark = with_noun(replace(said, other=not is_same), earlier.landmark)
            elif said.text == IT.text and earlier and _looks_back(clause, span):
                span.landmark = earlier.landmark
                if span.role is Role.ITEM and earlier is place and clause.act is Act.OPEN:
                    span.role = Role.GO
            if span.landmark != IT and span.role is Role.ITEM:
                item = span
            elif span.landmark != IT and span.role in _TO_A_PLACE:
                place, item = span, item if span.role is Role.AT else None


def _looks_back(clause: Clause, span: Span) -> bool:
    """An "it" that is handled needs no second visit, and "this" is where the robot stands."""
    if span.role is Role.ITEM:
        return clause.act is not Act.CANNOT
    return span.role in _TO_A_PLACE and span.text not in ("this", "here")


def _find_speaker(clauses: list[Clause]) -> None:
    """Let "join me" mean where the speaker says they are, before or after asking."""
    told = [span.landmark for clause in clauses for span in clause.with_role(Role.SPEAKER)]
    for clause in clauses:
        for span in clause.with_role(Role.ME) if told else ():
            span.role, span.landmark = Role.GO, told[0]


def _locate_item(clause: Clause, remark: Clause) -> None:
    """In "fetch my glasses, they are on the desk", the remark tells where to look."""
    items, told = clause.with_role(Role.ITEM), remark.with_role(Role.ITEM)
    if clause.act is Act.ASIDE or remark.act is not Act.ASIDE or clause.with_role(Role.AT):
        return
    if items and all(
        one.landmark == IT or repeats(items[-1].landmark, one.landmark) for one in told
    ):
        at = clause.spans.index(items[-1]) + 1
        clause.spans[at:at] = remark.with_role(Role.AT)
        remark.spans = [] if remark.with_role(Role.AT) else remark.spans


def _take_up(clause: Clause, remark: Clause) -> None:
    """Let the first order after a remark mean the place or the thing that it mentioned."""
    told = remark.with_role(Role.ITEM, Role.AT) or remark.with_role(Role.GO)
    for at, span in enumerate(clause.spans):
        is_item = span.role is Role.ITEM and not clause.with_role(Role.AT)
        is_told = any(repeats(one.landmark, span.landmark) for one in told)
        if span.role is Role.THERE or (is_item and (span.landmark == IT or is_told)):
            is_all = told[0].role is not Role.GO or _ALL.intersection(span.text.split())
            clause.spans[at : at + 1] = map(replace, told if is_all else told[-1:])
            return
