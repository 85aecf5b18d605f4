"""From words to an itinerary: the tasks, with their repeats, prohibitions and schedule."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from seqwalker.language import nouns
from seqwalker.language.embedded import refusals
from seqwalker.language.embedded.clauses import Clause, read_clauses
from seqwalker.language.embedded.landmarks import VISITS, read_landmarks
from seqwalker.language.embedded.mending import mend
from seqwalker.language.embedded.moves import rounds
from seqwalker.language.embedded.ordering import in_order
from seqwalker.language.embedded.prohibitions import Prohibitions
from seqwalker.language.embedded.questions import QUESTIONS
from seqwalker.language.embedded.references import resolve_references
from seqwalker.language.embedded.refusals import DeclinedError, Loss
from seqwalker.language.embedded.route import ARRIVALS, Route
from seqwalker.language.embedded.tags import Act, Role
from seqwalker.language.embedded.timing import check_conditions, read_schedule
from seqwalker.language.embedded.words import read_words, typed
from seqwalker.language.tasks import Itinerary, Task, Verb

MAX_REPEATED_TASKS = 200
"""The most tasks that a repeat is written out as."""
_WALKS = (*ARRIVALS, Verb.PASS, Verb.GO_THROUGH, Verb.MOVE)
TOO_MANY = f"I repeat at most {MAX_REPEATED_TASKS} tasks, so I stop before {{}}."
ALL_REPEATED = "I cannot keep up only a part, as {} asks, so I repeat the whole instruction."


def decode(phrases: Sequence[str], names: Collection[str]) -> Itinerary:
    clauses = read_clauses(read_words(phrases, names))
    mend(clauses)
    decoder = _Decoder(clauses)
    read_landmarks(clauses)
    resolve_references(clauses)
    try:
        return decoder.itinerary(clauses)
    except DeclinedError as error:
        return Itinerary((), (str(error),))


class _Decoder:
    """Carries the clauses into a route in order, and keeps account of what is declined."""

    def __init__(self, clauses: list[Clause]) -> None:
        self._faults: dict[Clause, DeclinedError] = {}
        for clause in clauses:
            try:
                refusals.check(clause)
            except DeclinedError as error:
                self._faults[clause] = error
        self._route, self._prohibitions = Route(), Prohibitions()
        self._declined: list[str] = []
        self._stairs_at: int | None = None
        self._unrepeated = 0
        """The first task that a bare "repeat that" would cover."""
        self._repeat_ahead: Clause | None = None

    def itinerary(self, clauses: list[Clause]) -> Itinerary:
        """Raises `DeclinedError` if nothing may be done."""
        for clause, fault in self._faults.items():
            if fault.loss is Loss.ALL:
                raise fault
            clause.act = Act.UNKNOWN
        orders = in_order(clauses)
        schedule = read_schedule(orders)
        check_conditions(orders)
        self._declined += [why for clause in clauses for why in refusals.unpromised(clause)]
        is_whole = all(map(self._carry_out, orders))
        if self._repeat_ahead and is_whole:
            self._carry_out(self._repeat_ahead)
        for clause in [] if is_whole else orders:
            self._prohibitions.note_late(clause)
        tasks, lasting = self._prohibitions.applied(
            _arrived(self._route.tasks), bool(self._declined)
        )
        if not (tasks or lasting or self._declined):
            self._declined.append(refusals.NOTHING_TO_DO)
        stairs_at = None if self._stairs_at is None else len(lasting) + self._stairs_at
        is_endless = any(clause.with_role(Role.FOREVER) for clause in orders)
        is_endless &= is_whole and stairs_at is None
        declined = tuple(dict.fromkeys(self._declined))
        return Itinerary((*lasting, *tasks), declined, schedule, is_endless, stairs_at)

    def _carry_out(self, clause: Clause) -> bool:
        """Add a clause's tasks, and say whether those after it may follow."""
        before = list(self._route.tasks)
        try:
            if clause in self._faults:
                raise self._faults[clause]
            self._tell(clause)
            self._route.add(clause)
            self._prohibitions.note(clause, self._route)
            self._repeat(clause, before)
        except DeclinedError as error:
            if error.loss is Loss.ALL:
                raise
            self._route.tasks = before
            self._declined.append(str(error))
            return error.loss is Loss.CLAUSE
        return True

    def _tell(self, clause: Clause) -> None:
        """Name the parts of a clause that will not be done, though its visits are."""
        self._declined += refusals.passed_over(clause)
        if clause.act is Act.CANNOT:
            self._declined.append(refusals.CANNOT.format(clause.quoted))
        for span in clause.with_role(Role.UNMET):
            self._declined.append(refusals.UNMET.format(f'"{typed(span.words)}"'))
        for span in clause.with_role(Role.GO) if clause.act in QUESTIONS else ():
            self._declined += [refusals.UNMET.format(f'"{span.words[0].text}"')] * span.each
        if clause.with_role(Role.STAIRS) and self._stairs_at is None:
            self._declined.append(refusals.NO_STAIRS.format(clause.quoted))
            self._stairs_at = len(self._route.tasks) - self._route.drifts

    def _repeat(self, clause: Clause, before: list[Task]) -> None:
        tasks = self._route.tasks
        if clause.with_role(Role.REVERSE):
            start = len(before) if tasks != before else 0
            tasks[start:] = tasks[start:][::-1]
        if (count := rounds(clause)) == 1:
            return
        if clause.with_role(Role.TURN) and clause.with_role(*VISITS):  # "Two lefts into the hall."
            tasks[len(before) : len(before) + 1] *= min(count, MAX_REPEATED_TASKS)
            return
        if stops := clause.with_role(*VISITS):
            start = min(len(before), max(0, len(tasks) - len(stops)))
        else:
            start = len(before) if tasks != before else self._unrepeated
        if not tasks[start:] and clause is not self._repeat_ahead:
            self._repeat_ahead = clause  # "Do this twice: ..."
        elif count * len(tasks[start:]) > MAX_REPEATED_TASKS:
            raise DeclinedError(TOO_MANY, clause, Loss.REST)
        else:
            if clause.with_role(Role.FOREVER) and start:
                self._declined.append(ALL_REPEATED.format(clause.quoted))
            tasks[start:] *= count
            self._unrepeated = len(tasks)


def _arrived(tasks: list[Task]) -> list[Task]:
    """A walk with no goal that ends "and turn to face the sink" is a visit to the sink."""
    if not (tasks and tasks[-1].verb is Verb.TURN and (faced := tasks[-1].landmark)):
        return tasks
    walks = [task for task in tasks if task.verb is not Verb.TURN]
    goal = walks[-1].landmark if walks and walks[-1].verb in ARRIVALS else None
    has_goal = goal and not goal.is_featureless and goal.kind != "room"
    if walks and walks[-1].verb in _WALKS and not has_goal and not nouns.is_way(faced.text):
        return [*tasks[:-1], replace(tasks[-1], verb=Verb.GO_TO)]
    return tasks
