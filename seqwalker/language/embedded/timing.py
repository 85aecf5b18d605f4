"""When an instruction is to be done: its schedule, and whether its conditions can be kept."""

import re

from seqwalker.language.embedded import refusals
from seqwalker.language.embedded.clauses import Clause
from seqwalker.language.embedded.ordering import TESTS
from seqwalker.language.embedded.questions import QUESTIONS
from seqwalker.language.embedded.refusals import DeclinedError, Loss
from seqwalker.language.embedded.tags import Act, Role
from seqwalker.language.schedule import Schedule
from seqwalker.language.times import parse_schedule


def read_schedule(clauses: list[Clause]) -> Schedule | None:
    """One time for the whole instruction: it is said before the first order, or after the last."""
    timed = [clause for clause in clauses if clause.with_role(Role.TIME)]
    if len(clauses) == 1 and re.search(r"(?<!or) later$", clauses[0].text) and not timed:
        raise DeclinedError(refusals.UNTIMED, clauses[0], Loss.ALL)
    if not timed:
        return None
    spans = [span for clause in timed for span in clause.with_role(Role.TIME)]
    schedule = parse_schedule(" ".join(span.text for span in spans))
    orders = [clause for clause in clauses if any(s.role is not Role.TIME for s in clause.spans)]
    is_for_all = all(
        clause not in orders[1:]
        or (
            clause is orders[-1]
            and clause.spans[-1].role is Role.TIME
            and clause.sentence == orders[0].sentence
            and not any(word.text == "now" for one in orders for word in one.loose)
        )
        for clause in timed
    )
    forbids = any(clause.with_role(Role.AVOID, Role.BAN, Role.ALLOW) for clause in timed)
    is_one_time = sum(span.text.startswith(("at ", "in ")) for span in spans) < 2
    if not (schedule and is_for_all and is_one_time) or (forbids and len(orders) == 1):
        raise DeclinedError(refusals.UNTIMED, timed[-1], Loss.ALL)
    return schedule


def check_conditions(clauses: list[Clause]) -> None:
    """A task depends on the latest answer. So one must come before it, and no other in between."""
    asked: Clause | None = None
    for clause in clauses:
        is_answerable = asked and asked.act in (Act.OPEN, Act.PRESENCE) and asked.only_if is None
        if clause.only_if is not None and not is_answerable:
            raise DeclinedError(refusals.UNKEPT, clause, Loss.ALL)
        if clause.link in TESTS and clause.act not in (Act.OPEN, Act.PRESENCE):
            raise DeclinedError(refusals.UNKEPT, clause, Loss.ALL)
        is_nowhere = clause is clauses[0] and re.search(r"(?<!still) there$", clause.text)
        if clause.link in TESTS and is_nowhere:  # "Go to the study if nobody is there."
            raise DeclinedError(refusals.UNKEPT, clause, Loss.ALL)
        asked = clause if clause.act in QUESTIONS else asked
