"""Put clauses in the order in which they are to be done."""

import re
from dataclasses import replace

from seqwalker.language import lexicon
from seqwalker.language.cursor import words
from seqwalker.language.reading import IT, Reading
from seqwalker.language.tasks import Verb

_EARLIER = words("after once when upon as while having")
"""What these lead in to comes before its main clause, on whichever side that stands."""
_JOINING = words("and then")
_FIRST_STOP = re.compile(r"\bfirst stop\b|^(?:start|begin)(?: off| out)? (?:with|at|by)\b")
_LAST_STOP = re.compile(r"\b(?:last|final) (?:stop|destination)\b")


def in_order(readings: list[Reading]) -> list[Reading]:
    done: list[Reading] = []
    last: list[Reading] = []
    at = 0
    """Where the next one goes if it carries on from the one before."""
    sentence_at = 0
    goes_earlier = False
    for index, reading in enumerate(readings):
        previous = readings[index - 1] if index else None
        following = readings[index + 1] if index + 1 < len(readings) else None
        links, follows = reading.clause.links, _same_sentence(previous, reading)
        leads = _leads(previous, reading, following)
        if not follows:
            sentence_at = len(done)
        if _is_last(reading):
            last.append(reading)
            continue
        # What is put before a clause that was itself moved to the end needs no moving.
        before_previous = at if last and previous is last[-1] else max(at - 1, 0)
        if goes_earlier:
            at = before_previous
        elif "first" in links or _FIRST_STOP.search(reading.clause.text):
            in_sequence = previous and previous.clause.links & words("then finally lastly next")
            at = 0 if not follows else before_previous if in_sequence else min(sentence_at, at)
        elif "homeward" in links:
            at = (
                before_previous
                if previous and previous.tasks[-1].verb is Verb.RETURN
                else len(done)
            )
        elif links & {"earlier", "enroute"} or (links & _EARLIER and not leads):
            at = before_previous
        elif "before" in links and not leads and previous and _only_turns(previous):
            at, reading.tasks = (
                before_previous,
                [replace(t, verb=Verb.PASS) if t.landmark else t for t in reading.tasks],
            )
        elif not (follows and previous and _carries_on(previous, reading)):
            at = len(done)
        goes_earlier = "before" in links and leads and not (following and _only_turns(following))
        said = previous.tasks[-1].landmark if previous and "but" in links else IT
        if goes_earlier and reading.tasks[0].landmark in (IT, said or IT):
            continue  # "Before you go there" is about the clause before it.
        done.insert(at, reading)
        at += 1
    return done + last


def _same_sentence(a: Reading | None, b: Reading | None) -> bool:
    return bool(a and b and a.clause.phrase == b.clause.phrase)


def _leads(previous: Reading | None, reading: Reading, following: Reading | None) -> bool:
    """Whether a clause such as "after you check the sink" belongs to the clause after it."""
    links = reading.clause.links
    if not following or ("before" in links and following.clause.links & _JOINING):
        return bool(links & _JOINING) or (
            not _same_sentence(previous, reading) and "before" not in links
        )
    if not previous or not _same_sentence(previous, reading) or links & _JOINING:
        return True
    if not links & {",", "but"} and (_only_turns(previous) or "before" in links):
        return False
    return not following.clause.links & (_JOINING | {"opening", "but"})


def _carries_on(previous: Reading, reading: Reading) -> bool:
    """Whether a clause stays with one that was moved up: "but first the sink and the stove"."""
    if reading.tasks[0].verb is Verb.RETURN or reading.clause.links & {"finally", "lastly"}:
        return False
    if reading.tasks[0].landmark == IT:
        return False
    inflected = reading.clause.text.split()[0] not in lexicon.VERBS
    if "after" in previous.clause.links and "and" in reading.clause.links:
        return not reading.clause.links & {"then", ","}
    if previous.clause.links & (_EARLIER | {"before", "enroute"}):
        return inflected and "then" not in reading.clause.links
    return inflected or "then" not in reading.clause.links or "first" in previous.clause.links


def _is_last(reading: Reading) -> bool:
    if reading.tasks[0].landmark == IT or reading.clause.is_timing:
        return False
    said_so = "last" in reading.clause.links or _LAST_STOP.search(reading.clause.text)
    return bool(said_so) or reading.verb in ("finish", "end")


def _only_turns(reading: Reading) -> bool:
    return all(task.verb is Verb.TURN for task in reading.tasks)
