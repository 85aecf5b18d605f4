"""Apply corrections, and put clauses in the order meant, each condition before what it guards."""

import re
from dataclasses import replace
from itertools import pairwise

from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.landmarks import VISITS, repeats
from seqwalker.language.embedded.questions import SUPPOSING
from seqwalker.language.embedded.tags import Act, Link, Role
from seqwalker.language.embedded.words import mended

TESTS = Link.IF, Link.UNLESS
_MEASURES = {Role.TURN, Role.ANGLE, Role.DISTANCE, Role.WAIT, Role.TIME}
_BY_WAY_OF = "through", "using", "via", "past", "passing through"
"""The way to a place may be named after it."""
_TURNED_AT = "at", "in", "on", "by", "after", "before"
_LOOKS_BACK = re.compile(r"(?:only |not )?(?:after|once|when|until|till|before|as soon|if)\b")
"""How a clause begins that may only recall a visit: "after you have seen the sink"."""


def in_order(clauses: list[Clause]) -> list[Clause]:
    """The clauses that ask for something, as they are to be carried out."""
    orders = _guarded(_corrected([part for clause in clauses for part in _parts(clause)]))
    done: list[Clause] = []
    waiting: list[Clause] = []
    before: Clause | None = None
    for clause in orders:
        if clause.link in (Link.MOVED, Link.FIRST):
            _cancel(done, clause.with_role(*VISITS))
        if before and clause.link is Link.EARLIER and clause.words[0].text in ("until", "till"):
            for span in before.with_role(Role.HENCE):
                span.role = Role.UNTIL
        at = _position(clause, before, done)
        if clause.link is not Link.LATER and _LOOKS_BACK.match(clause.text):
            made = [span for earlier in done[:at] for span in earlier.with_role(*VISITS)]
            is_fresh = clause.link is Link.NEXT and clause.text.startswith("before")
            _cancel([clause], [] if is_fresh else made, (Role.GO,))
        if clause.link is Link.LATER:
            waiting.append(clause)
            continue
        if known := [one for later in waiting for one in done if _shares_stop(one, later)]:
            at, waiting = done.index(known[-1]), []  # "Before the sink, the oven."
        done[at:at], waiting, before = [clause, *waiting], [], clause
    return _ending_last(done + waiting)


def _parts(clause: Clause) -> list[Clause]:
    """In "turn left at the sofa into the study", only the sofa comes before the turn."""
    for at, (first, second) in enumerate(pairwise(clause.spans), 1):
        between = mended(clause.between(first, second))
        if clause.link is Link.EARLIER and first.role is Role.PASS and "and" not in between:
            rest = replace(clause, link=Link.NEXT, spans=clause.spans[at:])
            clause.spans = clause.spans[:at]
            return [clause, rest]
        is_on_the_way = first.role in (Role.GO, Role.ENTER) and second.role in VISITS
        is_turned_at = first.role is Role.TURN and second.role in (Role.PASS, Role.ENTER)
        if between.strip(", ") in _BY_WAY_OF * is_on_the_way + _TURNED_AT * is_turned_at:
            clause.spans[at - 1 : at + 1] = second, first
            break
    return [clause]


def _position(clause: Clause, before: Clause | None, done: list[Clause]) -> int:
    if before and clause.link is Link.EARLIER:
        return done.index(before)
    if before and clause.link is Link.FIRST:
        return next(at for at, one in enumerate(done) if one.sentence == before.sentence)
    return len(done)


def _ending_last(clauses: list[Clause]) -> list[Clause]:
    """Put "finish at the bed" after the last visit."""
    for clause in [one for one in clauses if one.link is Link.LAST]:
        visits = [at for at, one in enumerate(clauses) if one.with_role(Role.GO, Role.ENTER)]
        if (at := clauses.index(clause)) in visits:
            clauses.insert(visits[-1], clauses.pop(at))
    return clauses


def _shares_stop(earlier: Clause, later: Clause) -> bool:
    stops = earlier.with_role(*VISITS)
    return any(repeats(a.landmark, b.landmark) for a in stops for b in later.with_role(*VISITS))


def _cancel(clauses: list[Clause], places: list[Span], roles: tuple[Role, ...] = VISITS) -> None:
    for clause in clauses if places else ():
        for span in clause.with_role(*roles):
            if any(repeats(span.landmark, place.landmark) for place in places):
                clause.spans.remove(span)


def _corrected(clauses: list[Clause]) -> list[Clause]:
    """Less what "actually no" replaces and what "skip the bed" cancels."""
    kept: list[Clause] = []
    for clause in clauses:
        _cancel(kept, clause.with_role(Role.SKIP))
        if clause.link is Link.INSTEAD and kept and not clause.with_role(Role.SKIP):
            last, roles = kept[-1], {span.role for span in clause.spans}
            if roles and roles <= _MEASURES and roles < {span.role for span in last.spans}:
                mends = {span.role: span for span in clause.spans}
                last.spans = [mends.get(span.role, span) for span in last.spans]
                continue
            if len(stops := last.with_role(*VISITS)) > 1:
                last.spans.remove(stops[-1])
            else:
                clause.spans += last.with_role(Role.TIME) if Role.TIME not in roles else ()
                kept.pop()
        if clause.act is not Act.ASIDE:
            kept.append(clause)
    return kept


def _guarded(clauses: list[Clause]) -> list[Clause]:
    """Mark what each condition guards: the rest of its sentence, or else the clause before it."""
    done: list[Clause] = []
    answer: bool | None = None
    wanted = True
    for at, clause in enumerate(clauses):
        if done and done[-1].sentence != clause.sentence:
            answer = None
        if clause.link is Link.NEXT and SUPPOSING.match(clause.text):
            clause.link = Link.IF
        if clause.link in TESTS:
            wanted = clause.link is Link.IF
            if _follows_its_order(clause, clauses[at - 1 : at], clauses[at + 1 : at + 2]):
                order = done.pop()
                order.only_if, clause.only_if, answer = wanted, order.only_if, None
                done += [clause, order]
                continue
        elif clause.link in (Link.SO, Link.ELSE):
            answer = wanted == (clause.link is Link.SO)
        clause.only_if = answer
        answer = wanted if clause.link in TESTS else answer
        done.append(clause)
    return done


def _follows_its_order(test: Clause, before: list[Clause], after: list[Clause]) -> bool:
    """Whether it is as in "go to the hall if the door is open"."""
    if not (before and before[0].sentence == test.sentence) or test.lead & {"and", "then", "or"}:
        return False
    goes_on = after and after[0].sentence == test.sentence and after[0].link is not Link.ELSE
    return not goes_on or bool(after[0].lead & {"and", "then"} and "but" not in test.lead)
