"""Settle what each clause means beside its neighbours, in the order in which they were said."""

from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.asides import IN_SEQUENCE, drop_narration, drop_stray_nouns
from seqwalker.language.cursor import words
from seqwalker.language.noun_phrases import ONE, with_noun
from seqwalker.language.reading import IT, Reading
from seqwalker.language.tasks import Landmark, Task, Verb

_CARRIED = words("correction first earlier enroute then actually")
"""Links that reach over a clause with nothing to do: "But first, I'm hungry, so the fridge"."""
_POINTING = words("there it them that me us look check see go")
_RECENT = 30
"""How many clauses back a cancellation reaches, which keeps the time linear."""


def revised(readings: list[Reading]) -> list[Reading]:
    """Those that still have tasks, once remarks, corrections and cancellations are allowed for."""
    drop_narration(readings)
    drop_stray_nouns(readings)
    kept: list[Reading] = []
    carried: frozenset[str] = frozenset()
    mention: Reading | None = None
    refused: Landmark | None = None
    has_refusal = any(reading.refused for reading in readings)
    for at, reading in enumerate(readings):
        links = reading.clause.links | carried
        mention = reading if reading.mention else mention
        carried = frozenset()
        if reading.detail and refused and not kept:
            reading.add(Verb.GO_TO, with_noun(reading.detail, refused))
            kept.append(reading)
        elif (
            reading.detail
            and kept
            and (not reading.mention or _is_about(kept[-1], readings[at - 1]))
        ):
            mention = None if reading.mention else mention
            _refine(kept[-1], reading.detail, "correction" in links)
        elif reading.refused:
            kept[-_RECENT:] = _without(kept[-_RECENT:], reading.refused)
            refused = next((t.landmark for t in reading.refused if t.landmark != IT), None)
        elif not reading.tasks:
            carried = links & (_CARRIED if not reading.clause.text else _CARRIED - {"actually"})
        else:
            reading.clause = replace(reading.clause, links=links)
            _point(reading, mention, kept[-1] if kept else None)
            if refused and (one := reading.tasks[0].landmark) and nouns.head(one.text) == ONE:
                reading.tasks[0] = replace(reading.tasks[0], landmark=with_noun(one, refused))
            refused = None
            if kept and _corrects(reading, has_refusal):
                _take_back(kept, reading)
            if any(task.landmark != IT for task in reading.tasks if task.landmark):
                mention = None
            kept.append(reading)
    if "correction" in carried and not readings[-1].clause.text:
        del kept[-1:]
    if any("reversed" in reading.clause.links for reading in readings):
        return [replace(reading, tasks=reading.tasks[::-1]) for reading in reversed(kept)]
    return kept


def _is_about(order: Reading, just_said: Reading) -> bool:
    """Whether an "it" means the order's landmark, and not something named since."""
    return order is just_said or not (just_said.mention or just_said.declined)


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
    if reading.tasks[0].landmark == IT or links & (IN_SEQUENCE - {"then"}):
        return False
    if "correction" in links or ("instead" in links and not has_refusal):
        return True
    hesitates = links & ({"actually", "no"} if reading.verb else {"actually", "no", "sorry"})
    return bool(hesitates) and not links & {"then", "and"}


def _take_back(kept: list[Reading], correction: Reading) -> None:
    """Drop the last thing asked for. What replaces it takes over its place in the order."""
    wrong = kept[-1]
    last, first = wrong.tasks.pop(), correction.tasks[0]
    is_one = first.landmark and nouns.head(first.landmark.text) == ONE
    if is_one and first.landmark and last.landmark and last.landmark != IT:
        correction.tasks[0] = replace(first, landmark=with_noun(first.landmark, last.landmark))
    if not wrong.tasks:
        correction.clause = replace(wrong.clause, text=correction.clause.text)
        kept.pop()


def _refine(reading: Reading, detail: Landmark, replaces: bool) -> None:
    if (old := reading.tasks[-1].landmark) and old != IT:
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
