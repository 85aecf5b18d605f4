"""Read an instruction as ordered tasks."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.clauses import cut_clauses
from seqwalker.language.landmarks import ONE
from seqwalker.language.meaning import read_clause
from seqwalker.language.order import in_order
from seqwalker.language.reading import IT, Reading
from seqwalker.language.tasks import Itinerary, Landmark, Task, Verb
from seqwalker.language.wording import plain_words

NOTHING_TO_DO = "I found no place to go to and no move to make."


def read_tasks(phrases: Sequence[str], names: Collection[str] = ()) -> Itinerary:
    """The tasks of `cut_phrases(text)`, in the order in which to do them. Never raises.

    `names` are the places that users have named, which are taken just as they are written.
    """
    readings = [
        read_clause(clause)
        for index, phrase in enumerate(phrases)
        for clause in cut_clauses(plain_words(phrase, names), index)
    ]
    ordered = in_order(readings)
    tasks = _joined(ordered)
    declined = tuple(dict.fromkeys(why for reading in readings for why in reading.declined))
    return Itinerary(tuple(tasks), declined if tasks or declined else (NOTHING_TO_DO,))


def _joined(readings: list[Reading]) -> list[Task]:
    """One list of tasks, with pronouns resolved and repeats merged."""
    tasks: list[Task] = []
    mention: Landmark | None = None
    for reading in readings:
        mention = reading.mention or mention
        for task in reading.tasks:
            if task.landmark == IT:
                points = reading.clause.text not in lexicon.STOPPING
                resolved = _pronoun(task, tasks, mention if points else None)
            else:
                resolved = _one(task, tasks, mention)
            if resolved:
                _append(tasks, resolved)
                mention = None if resolved.landmark else mention
    return tasks


def _pronoun(task: Task, tasks: list[Task], mention: Landmark | None) -> Task | None:
    last = tasks[-1] if tasks else None
    # After "go to the stove", a remark does not change what "wait there" means.
    if mention and not (last and last.verb is Verb.GO_TO and mention.kind == "purpose"):
        return replace(task, landmark=mention)
    if not last or not last.landmark:
        return None
    if task.verb is Verb.GO_TO:
        arrives = last.verb in (Verb.PASS, Verb.TURN)
        return replace(last, verb=Verb.GO_TO) if arrives else None
    if task.verb in (Verb.ENTER, Verb.GO_THROUGH) and last.landmark.kind != "room":
        is_way = nouns.is_in(nouns.head(last.landmark.text), nouns.DOORS | nouns.OPENINGS)
        way = replace(last.landmark, kind="opening")
        return replace(task, verb=Verb.GO_THROUGH, landmark=way) if is_way else None
    return replace(task, landmark=last.landmark)


def _one(task: Task, tasks: list[Task], mention: Landmark | None) -> Task | None:
    """Give "the other one" and "the red one" their noun."""
    if not task.landmark or nouns.head(task.landmark.text) != ONE:
        return task
    earlier = mention or next((t.landmark for t in reversed(tasks) if t.landmark), None)
    if not earlier:
        return None
    colour = task.landmark.text.removesuffix(ONE)
    text = colour + nouns.head(earlier.text) if colour else earlier.text
    other = task.landmark.other or not mention
    return replace(task, landmark=replace(task.landmark, text=text, kind=earlier.kind, other=other))


def _append(tasks: list[Task], task: Task) -> None:
    if tasks and tasks[-1].verb is Verb.MOVE and tasks[-1].distance_m is None:
        if task.verb is not Verb.TURN:
            tasks.pop()
    last = tasks[-1] if tasks else None
    if last and task.verb is Verb.LEAVE and last.verb is Verb.LEAVE and not task.landmark:
        return
    if not (last and last.landmark and task.landmark and _repeats(last.landmark, task.landmark)):
        tasks.append(task)
    elif last.verb is Verb.PASS and task.verb is Verb.GO_TO:
        tasks[-1] = replace(last, verb=Verb.GO_TO, between=task.between)
    elif task.verb is not last.verb and (last.verb, task.verb) not in _ALREADY_THERE:
        tasks.append(task)


_ALREADY_THERE = {(Verb.ENTER, Verb.GO_TO), (Verb.GO_TO, Verb.PASS)}


def _repeats(earlier: Landmark, later: Landmark) -> bool:
    """Whether the later one is the earlier again, with nothing new said about it."""
    if earlier == later and not later.other:
        return True
    same_name = f" {earlier.text}".endswith(f" {later.text}")
    return same_name and later == Landmark(later.text, later.kind)
