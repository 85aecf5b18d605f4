"""Put clauses in the order in which they are to be done, less those that were taken back."""

from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.landmarks import ONE
from seqwalker.language.reading import IT, NOT_UNDERSTOOD, Reading
from seqwalker.language.tasks import Landmark, Task, Verb

_EARLIER = {"after", "once", "when", "upon", "as", "while"}
"""What these lead in to comes before its main clause, on whichever side that stands."""


def in_order(readings: list[Reading]) -> list[Reading]:
    done: list[Reading] = []
    waiting: list[Reading] = []
    """Fronted "before" clauses, which follow the rest of their sentence."""
    last: list[Reading] = []
    links: set[str] = set()
    previous: Reading | None = None
    for reading in _without_remarks(readings):
        phrase = reading.clause.phrase
        if waiting and previous and previous not in waiting:
            if phrase != previous.clause.phrase or "then" in reading.clause.links:
                done, waiting = done + waiting, []
        links = (
            links & {"correction", "first", "earlier", "enroute", "last"}
        ) | reading.clause.links
        if reading.refused or reading.detail:
            if _amend(done, previous, reading, links):
                links = set()
                continue
        if not reading.tasks:
            done.append(reading)
            links -= {"last", "enroute"} if reading.clause.text else set()
            continue
        corrects = "correction" in links or (
            "instead" in links and not any(r.refused for r in readings if r is not reading)
        )
        if (
            previous in done
            and previous
            and (corrects or (reading.bare and links & {"no", "sorry", "actually"}))
        ):
            done.remove(previous)
            previous = None
        follows = previous is not None and previous.clause.phrase == phrase
        fronted = not follows or bool(links & {"then", "and", "but", ","})
        at = done.index(previous) if previous in done and previous else len(done)
        if "before" in links and fronted and reading.tasks[0].landmark == IT:
            links = {"earlier"}
            continue
        if "before" in links and fronted and not _ends_sentence(reading, readings):
            waiting.append(reading)
        elif "last" in links or (
            reading.verb in ("finish", "end") and reading.tasks[0].landmark != IT
        ):
            last.append(reading)
        elif "first" in links or reading.verb in ("start", "begin"):
            in_sequence = previous and follows and "then" in previous.clause.links
            done.insert(at if in_sequence else len(done) if waiting else 0, reading)
        elif (links & {"earlier", "enroute"} and "before" not in links and not waiting) or (
            links & _EARLIER and not fronted
        ):
            done.insert(at, reading)
        else:
            done.append(reading)
        previous, links = reading, set()
    if "correction" in links and previous in done and previous:
        done.remove(previous)
    return done + waiting + last


def _ends_sentence(reading: Reading, readings: list[Reading]) -> bool:
    return not any(r.tasks for r in readings[readings.index(reading) + 1 :][:6])


def _without_remarks(readings: list[Reading]) -> list[Reading]:
    """Keep bare nouns that are items of a list, and drop those such as "Movie marathon!"."""
    has_orders = any(r.verb and any(t.landmark != IT for t in r.tasks) for r in readings)
    before: Reading | None = None
    for reading in readings:
        if reading.bare:
            links = reading.clause.links
            known = all(_is_familiar(task.landmark) for task in reading.tasks)
            listed = before is not None and before.clause.phrase == reading.clause.phrase
            determined = reading.clause.text.split()[0] in lexicon.DETERMINERS
            led_in = links & {
                "then",
                "first",
                "next",
                "finally",
                "last",
                "lastly",
                "after",
                "before",
            }
            if has_orders and not (known or led_in or (listed and determined)):
                if before and before.bare:
                    reading.decline(NOT_UNDERSTOOD)
                reading.tasks = []
            elif before and listed and before.tasks[-1].verb is Verb.PASS and not led_in:
                reading.tasks = [replace(task, verb=Verb.PASS) for task in reading.tasks]
        before = reading if reading.tasks else None
    return readings


def _is_familiar(landmark: Landmark | None) -> bool:
    return bool(
        landmark
        and (landmark.kind != "thing" or nouns.is_in(nouns.head(landmark.text), nouns.KNOWN))
    )


def _amend(
    done: list[Reading], previous: Reading | None, reading: Reading, links: set[str]
) -> bool:
    """Apply a refusal or a detail to what came before. False if there was nothing to apply it to."""
    if detail := reading.detail:
        if not previous or not previous.tasks or not (old := previous.tasks[-1].landmark):
            return False
        new = replace(
            old,
            text=detail.text.removesuffix(ONE)
            + (nouns.head(old.text) if detail.text != ONE else old.text),
            side=detail.side or old.side,
            near=detail.near if "correction" in links else old.near + detail.near,
            not_near=old.not_near + detail.not_near,
            ordinal=detail.ordinal or old.ordinal,
            other=detail.other or old.other,
        )
        previous.tasks[-1] = replace(previous.tasks[-1], landmark=new)
        return True
    for refused in reading.refused:
        for earlier in done[-20:]:
            earlier.tasks = [
                _less(task, refused) for task in earlier.tasks if not _is_same(task, refused)
            ]
    return True


def _is_same(task: Task, refused: Task) -> bool:
    a, b = task.landmark, refused.landmark
    return bool(
        a
        and b
        and a != IT
        and task.verb is refused.verb
        and a.text == b.text
        and b.near in ((), a.near)
        and b.side in (None, a.side)
        and b.ordinal in (None, a.ordinal)
    )


def _less(task: Task, refused: Task) -> Task:
    """Read "the desk, not the desk in the bedroom" as a desk that is not there."""
    a, b = task.landmark, refused.landmark
    if a and b and a.text == b.text and b.near:
        return replace(task, landmark=replace(a, not_near=a.not_near + b.near))
    return task
