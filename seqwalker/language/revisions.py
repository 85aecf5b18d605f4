"""Settle what each clause means beside its neighbours, in the order in which they were said."""

from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.cursor import words
from seqwalker.language.noun_phrases import ONE, with_noun
from seqwalker.language.reading import IT, NOT_UNDERSTOOD, Reading
from seqwalker.language.tasks import Landmark, Task, Verb

_IN_SEQUENCE = words("then first next finally last lastly after before earlier enroute also too")
_CARRIED = words("correction first earlier enroute then actually")
"""Links that reach over a clause with nothing to do: "But first, I'm hungry, so the fridge"."""
_POINTING = words("there it them that me us look check see go")
_RECENT = 30
"""How many clauses back a cancellation reaches, which keeps the time linear."""


def revised(readings: list[Reading]) -> list[Reading]:
    """Those that still have tasks, once remarks, corrections and cancellations are allowed for."""
    _drop_remarks(readings)
    kept: list[Reading] = []
    carried: frozenset[str] = frozenset()
    mention: Reading | None = None
    has_refusal = any(reading.refused for reading in readings)
    for reading in readings:
        links = reading.clause.links | carried
        mention = reading if reading.mention else mention
        carried = frozenset()
        if reading.detail and kept:
            _refine(kept[-1], reading.detail, "correction" in links)
        elif reading.refused:
            kept[-_RECENT:] = _without(kept[-_RECENT:], reading.refused)
        elif not reading.tasks:
            carried = links & (_CARRIED if not reading.clause.text else _CARRIED - {"actually"})
        else:
            reading.clause = replace(reading.clause, links=links)
            _point(reading, mention, kept[-1] if kept else None)
            if kept and _corrects(reading, has_refusal):
                _take_back(kept, reading)
            if any(task.landmark != IT for task in reading.tasks if task.landmark):
                mention = None
            kept.append(reading)
    if "correction" in carried and not readings[-1].clause.text:
        del kept[-1:]
    return kept


def _drop_remarks(readings: list[Reading]) -> None:
    """Keep bare nouns that are items of a list, and drop those such as "Movie marathon!"."""
    has_orders = any(r.verb and any(t.landmark != IT for t in r.tasks) for r in readings)
    has_familiar = any(t.landmark and t.landmark.is_familiar for r in readings for t in r.tasks)
    for at, reading in enumerate(readings):
        if not reading.bare:
            continue
        links, place = reading.clause.links, reading.tasks[0].landmark or IT
        before = readings[at - 1] if at and readings[at - 1].tasks else None
        follows = before is not None and "opening" not in links
        in_list = bool(before and before.bare) or any(r.bare for r in readings[at + 1 : at + 2])
        determined = reading.clause.text.split()[0] in lexicon.DETERMINERS
        if "heading" in links or ("exclaimed" in links and "opening" in links and has_orders):
            is_item = False
        elif links & _IN_SEQUENCE - {"too", "also"} or (place.is_familiar and not place.is_loose):
            is_item = True
        elif has_orders:
            is_item = follows and (
                in_list or (determined and "and" in links) or len(reading.tasks) > 1
            )
            is_item &= determined or "and" not in links or bool(before and before.bare)
        else:
            is_item = not (has_familiar and {"exclaimed", "opening"} <= links)
        if not is_item:
            if before and before.bare and "exclaimed" not in links and "heading" not in links:
                reading.decline(NOT_UNDERSTOOD)
            reading.mention, reading.tasks, reading.bare = place, [], False
        elif before and follows and before.tasks[-1].verb is Verb.PASS and not links & _IN_SEQUENCE:
            reading.tasks = [replace(task, verb=Verb.PASS) for task in reading.tasks]


def _point(reading: Reading, remark: Reading | None, before: Reading | None) -> None:
    """Let "it", "there" and "one" mean the place of a remark, where they plainly do."""
    place = remark.mention if remark else None
    said = set(reading.clause.text.split())
    if remark and place and before:
        foretold = set(remark.clause.text.split()) & {"you", "there", "your"}
        stays = reading.verb in lexicon.STOPPING and before.has_arrived and not foretold
        is_sure = (place.is_familiar and not place.is_loose) or foretold
        place = place if said & (_POINTING | {ONE}) and is_sure and not stays else None
    for at, task in enumerate(reading.tasks):
        if place and task.landmark == IT:
            reading.tasks[at] = replace(task, landmark=place)
        elif place and task.landmark and nouns.head(task.landmark.text) == ONE:
            reading.tasks[at] = replace(task, landmark=with_noun(task.landmark, place))
        elif before and task.landmark == IT and reading.verb == "come" and said & {"here", "me"}:
            reading.tasks[at] = Task(Verb.RETURN, task.phrase)


def _corrects(reading: Reading, has_refusal: bool) -> bool:
    links = reading.clause.links
    if reading.tasks[0].landmark == IT or links & (_IN_SEQUENCE - {"then"}):
        return False
    if "correction" in links or ("instead" in links and not has_refusal):
        return True
    hesitates = links & ({"actually", "no"} if reading.verb else {"actually", "no", "sorry"})
    return bool(hesitates) and not links & {"then", "and"}


def _take_back(kept: list[Reading], correction: Reading) -> None:
    """Drop the last thing asked for. What replaces it takes over its place in the order."""
    wrong = kept[-1]
    last, first = wrong.tasks.pop(), correction.tasks[0]
    if last.landmark and first.landmark and nouns.head(first.landmark.text) == ONE:
        correction.tasks[0] = replace(first, landmark=with_noun(first.landmark, last.landmark))
    if not wrong.tasks:
        correction.clause = replace(wrong.clause, text=correction.clause.text)
        kept.pop()


def _refine(reading: Reading, detail: Landmark, replaces: bool) -> None:
    if old := reading.tasks[-1].landmark:
        detail = with_noun(detail, old)
        new = replace(
            detail,
            side=detail.side or old.side,
            near=detail.near if replaces and detail.near else old.near + detail.near,
            not_near=old.not_near + detail.not_near,
            ordinal=detail.ordinal or old.ordinal,
            other=detail.other or old.other,
        )
        reading.tasks[-1] = replace(reading.tasks[-1], landmark=new)


def _without(readings: list[Reading], refused: list[Task]) -> list[Reading]:
    for reading in readings:
        for unwanted in refused[:_RECENT]:
            reading.tasks = [left for task in reading.tasks if (left := _less(task, unwanted))]
    return [reading for reading in readings if reading.tasks]


def _less(task: Task, refused: Task) -> Task | None:
    """What is left of a task. "The desk, not the desk in the hall" is a desk that is not there."""
    place, unwanted = task.landmark, refused.landmark
    if not (place and unwanted and place != IT and task.verb is refused.verb):
        return task
    if unwanted in (place, Landmark(place.text, place.kind)):
        return None
    if place.text == unwanted.text:
        return replace(task, landmark=replace(place, not_near=place.not_near + unwanted.near))
    return task
