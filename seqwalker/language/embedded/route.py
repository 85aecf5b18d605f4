"""Build the list of tasks, a clause at a time."""

import re
from dataclasses import replace

from seqwalker.language import nouns, quantities
from seqwalker.language.embedded import refusals
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.landmarks import IT, ONE, VISITS, as_opening, repeats
from seqwalker.language.embedded.moves import MOVES, exact, moves
from seqwalker.language.embedded.questions import QUESTIONS, read_question
from seqwalker.language.embedded.refusals import DeclinedError, Loss
from seqwalker.language.embedded.tags import Act, Role
from seqwalker.language.spelling import is_english
from seqwalker.language.tasks import Landmark, Task, Verb

ARRIVALS = Verb.GO_TO, Verb.ENTER
_WITH_A_PLACE = {
    Role.GO: Verb.GO_TO,
    Role.PASS: Verb.PASS,
    Role.THROUGH: Verb.GO_THROUGH,
    Role.ENTER: Verb.ENTER,
    Role.LEAVE: Verb.LEAVE,
    Role.FACE: Verb.TURN,
    Role.NAME: Verb.NAME,
    Role.DENY: Verb.DENY,
}
_ALONE = {
    Role.ME: Verb.RETURN,
    Role.START: Verb.RETURN,
    Role.DOCK: Verb.DOCK,
    Role.EXPLORE: Verb.EXPLORE,
    Role.OUT: Verb.LEAVE,
}
_PARTS = nouns.PARTS - {"corner"}
_SOLID = nouns.THINGS | nouns.STAIRS
_IN_OR_OUT = {"in": Role.IN, "inside": Role.IN, "out": Role.OUT, "outside": Role.OUT}
_NO_FURTHER = {
    (Verb.ENTER, Verb.GO_TO),
    (Verb.ENTER, Verb.PASS),
    (Verb.GO_TO, Verb.PASS),
    *((verb, verb) for verb in Verb),
}
"""Pairs of verbs of which, at one place, the second adds nothing to the first."""
_WHOLE_HOME = re.compile(r"\b(?:house|home|flat|apartment|building|whole|everywhere|map)\b")
"""With none of these, to explore at a place is only to visit it."""


class Route:
    """The tasks so far. Each is fitted to the last, so that no stop is made twice over."""

    def __init__(self) -> None:
        self.tasks: list[Task] = []
        self._handled: set[str] = set()
        self._has_come_to_look = False

    def add(self, clause: Clause) -> None:
        if clause.act in QUESTIONS:
            self._ask(clause)
        else:
            # "Wait a minute at the sink" names the wait before its place.
            for span in sorted(clause.spans, key=lambda span: _is_placed_wait(clause, span)):
                self._order(clause, span)

    def visit(
        self, clause: Clause, span: Span, verb: Verb = Verb.GO_TO, sought: Landmark | None = None
    ) -> None:
        """Add the task of a span that names a place. A pronoun that means nothing adds none."""
        place, between = span.landmark or IT, span.between
        if verb is Verb.LEAVE and place.text in (IT.text, ONE, "room"):
            self._append(clause, Task(verb, clause.phrase))
        elif place.text in (IT.text, ONE) and not place.named:
            if not self.tasks:
                raise DeclinedError(refusals.NOT_UNDERSTOOD, clause, Loss.CLAUSE)
        elif place.text in _PARTS and not place.named:
            # After a room, a way or a flight of stairs, "the end" is its end.
            if self._place_reached and self._place_reached.kind == "thing":
                raise DeclinedError(refusals.NOT_UNDERSTOOD, clause, Loss.CLAUSE)
        else:
            verb, place = _fitted(clause, span, verb, place)
            holder = place.near[0] if place.near and place.is_small and verb is Verb.GO_TO else IT
            if holder.kind == "thing" and holder.is_fixed:  # "My keys on the desk" means the desk.
                place, sought = holder, replace(place, near=())
            is_round = clause.with_role(Role.PATROL, Role.FOREVER, Role.TIMES)
            if not (between or is_round) and f"between {span.text}" in clause.text:
                between = replace(place, other=True)
            task = Task(verb, clause.phrase, place, between, sought=sought)
            each = span.each and verb in ARRIVALS
            self._append(clause, replace(task, otherwise=span.otherwise, each=each))
            self._has_come_to_look = clause.act is not Act.CANNOT

    def _order(self, clause: Clause, span: Span) -> None:
        last = self.tasks[-1] if self.tasks else None
        if span.role is Role.THERE and clause.words[0].text in ("go", "walk", "head", "step"):
            span = replace(span, role=_IN_OR_OUT.get(span.text, span.role))
        if span.role in _WITH_A_PLACE:
            self.visit(clause, span, _WITH_A_PLACE[span.role])
        elif span.role in _ALONE:
            is_local = self._place_reached or clause.with_role(*VISITS)
            if not (span.role is Role.EXPLORE and is_local and not _WHOLE_HOME.search(clause.text)):
                self._append(clause, Task(_ALONE[span.role], clause.phrase))
        elif span.role in MOVES:
            for task in moves(clause, span):
                self._append(clause, task)
        elif span.role is Role.POINT:
            point = exact(quantities.point, span.text, clause)
            self._append(clause, Task(Verb.REACH, clause.phrase, point=point))
        elif span.role is Role.WAIT:
            self._wait(clause, span)
        elif span.role is Role.AT:
            self._look_at(clause, span)
        elif span.role is Role.ITEM:
            self._seek(clause, span)
        elif span.role is Role.THERE and last and last.landmark and last.verb is Verb.PASS:
            if re.search(r"\b(?:it|them)\b", span.text):
                self._append(clause, replace(last, verb=Verb.GO_TO))
        elif span.role is Role.IN and last and (way := last.landmark):
            can_enter = way.kind == "room" or nouns.is_way(way.text)
            self.visit(clause, replace(span, landmark=way if can_enter else IT), Verb.ENTER)

    def _look_at(self, clause: Clause, holder: Span) -> None:
        """Go to where an item is said to be. A room is searched for it."""
        items = [span for span in clause.with_role(Role.ITEM) if _is_recognisable(span)]
        item, place = items[0].landmark if items else None, holder.landmark
        is_fetched = not clause.with_role(Role.GO) and not holder.otherwise
        if item and place and place.kind == "room" and item.is_loose and is_fetched:
            self.visit(clause, replace(holder, landmark=replace(item, near=(*item.near, place))))
        else:
            self.visit(clause, holder, sought=item)

    def _seek(self, clause: Clause, span: Span) -> None:
        """Find an item, unless the clause says where it is or where it is to go."""
        if not (item := span.landmark) or item.text in (IT.text, ONE):
            return
        is_again = clause.act is Act.CANNOT and not self._handled.isdisjoint(item.text.split()[-1:])
        self._handled |= set(item.text.split())
        is_delivered = clause.act is Act.CANNOT and clause.with_role(Role.GO, Role.ENTER)
        if is_again or is_delivered or clause.with_role(Role.AT):
            return
        is_here = self._place_reached and self._has_come_to_look and not item.is_fixed
        if not is_here or (clause.act is Act.DO and "then" in clause.lead):
            self.visit(clause, replace(span, each=False))
            self._has_come_to_look = False
        elif _is_recognisable(span) and clause.act not in QUESTIONS and not self.tasks[-1].sought:
            self.tasks[-1] = replace(self.tasks[-1], sought=item)

    def _ask(self, clause: Clause) -> None:
        """A visit comes first if a place is named, or if the answer needs a look at the subject."""
        needs_look = clause.act in (Act.OPEN, Act.PHOTO)
        for holder in clause.with_role(Role.AT):
            self.visit(clause, holder)
        for span in clause.with_role(Role.GO, Role.ITEM) or [Span(Role.ITEM, [])]:
            if needs_look and span.role is Role.GO:
                self.visit(clause, replace(span, each=False))
            elif needs_look:
                self._seek(clause, span)
            subject = None if span.landmark == IT else span.landmark
            place = self._place_reached if span.role is Role.ITEM else None
            if subject and place and clause.act is not Act.WHERE and not repeats(place, subject):
                subject = replace(subject, near=(*subject.near, replace(place, near=())))
            self._append(
                clause, Task(Verb.ASK, clause.phrase, question=read_question(clause, subject))
            )

    def _wait(self, clause: Clause, span: Span) -> None:
        if clause.with_role(Role.PATROL, Role.FOREVER, Role.EXPLORE, Role.AHEAD, Role.TURN):
            raise DeclinedError(refusals.UNREAD, clause, Loss.REST)
        seconds = exact(quantities.duration_s, span.text, clause)
        wait = Task(Verb.WAIT, clause.phrase, seconds=seconds, only_if=clause.only_if)
        if re.search(r"\b(?:at|in) (?:each|every)\b", clause.text) and len(clause.spans) == 1:
            pairs = ([task, wait] if task.verb in ARRIVALS else [task] for task in self.tasks)
            self.tasks = [task for pair in pairs for task in pair]
        else:
            self.tasks.append(wait)

    @property
    def drifts(self) -> bool:
        """Whether it ends in "go straight", which a goal that comes next replaces."""
        return any(task.verb is Verb.MOVE and task.distance_m is None for task in self.tasks[-1:])

    @property
    def _place_reached(self) -> Landmark | None:
        return self.tasks[-1].landmark if self.tasks and self.tasks[-1].verb in ARRIVALS else None

    def _append(self, clause: Clause, task: Task) -> None:
        """Add a task, unless it repeats the last one or can be merged with it."""
        task, tasks = replace(task, only_if=clause.only_if), self.tasks
        has_goal = task.verb in _ALONE.values() or (task.landmark and task.verb is not Verb.TURN)
        if self.drifts and has_goal:
            tasks.pop()
        asked = len(tasks) > 1 and tasks[-1].verb is Verb.ASK and task.verb is Verb.GO_TO
        if asked and task == replace(tasks[-2], phrase=task.phrase):
            return  # "Is the stove on? Go and check the stove."
        last = tasks[-1] if tasks and tasks[-1].only_if == task.only_if else None
        if last and task.verb is last.verb and task.verb in _ALONE.values() and not task.landmark:
            return
        if not (last and repeats(last.landmark, task.landmark)) or task.otherwise or task.each:
            tasks.append(task)
        elif last.verb in (Verb.PASS, Verb.TURN) and task.verb is Verb.GO_TO:
            tasks[-1] = replace(last, verb=Verb.GO_TO, between=task.between)
        elif task.between != last.between or (last.verb, task.verb) not in _NO_FURTHER:
            tasks.append(task)
        else:
            tasks[-1] = replace(last, sought=last.sought or task.sought)


def _fitted(clause: Clause, span: Span, verb: Verb, place: Landmark) -> tuple[Verb, Landmark]:
    """Fit the verb to the kind of place: one goes through a door, and cannot enter a sofa."""
    enters = any(f"{lead} {span.text}" in clause.text for lead in ("you enter", "entering"))
    if verb is Verb.GO_TO and enters and "before" not in clause.text:
        verb = Verb.ENTER
    if nouns.is_way(place.text) and verb in (Verb.GO_THROUGH, Verb.ENTER, Verb.LEAVE):
        return Verb.GO_THROUGH, as_opening(place)
    if place.kind == "thing" and nouns.is_in(nouns.head(place.text), _SOLID):
        return {Verb.GO_THROUGH: Verb.PASS, Verb.ENTER: Verb.GO_TO}.get(verb, verb), place
    if verb is Verb.GO_TO and _is_spot_in_room(clause, place):
        (spot,) = place.near
        return verb, replace(spot, near=(*spot.near, Landmark(place.text, "room")))
    return verb, place


def _is_placed_wait(clause: Clause, span: Span) -> bool:
    after = clause.text.partition(span.text)[2]
    return span.role is Role.WAIT and bool(re.match(r" (?:at|by|in|on|near|next|beside)\b", after))


def _is_spot_in_room(clause: Clause, place: Landmark) -> bool:
    """As in "wait in the study by the printer", which asks for the printer."""
    if place.kind != "room" or place.text == "room" or len(place.near) != 1:
        return False
    says_in = re.search(r"\b(?:in|inside) (?!front)(?!.*\bwith\b)", clause.text)
    return bool(says_in) and place.near[0].kind == "thing" and place.near[0].is_familiar


def _is_recognisable(item: Span) -> bool:
    """Whether a camera could pick it out, as it cannot pick out "Daniel"."""
    last = item.words[-1]
    return item.landmark != IT and not last.is_proper and is_english(last.text)
