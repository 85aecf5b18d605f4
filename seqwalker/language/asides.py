"""Take back the tasks of clauses that look like orders only when they are read alone.

A task made from an aside costs a search of the whole house, so doubt counts against it.
"""

import re
from dataclasses import replace

from seqwalker.language import grammar
from seqwalker.language.cursor import words
from seqwalker.language.drafts import IT, NOT_UNDERSTOOD, Draft
from seqwalker.language.spelling import has_plural
from seqwalker.language.tasks import Verb

IN_SEQUENCE = words("then first next finally last lastly after before earlier enroute also too")
_OWN_DOINGS = re.compile(r"(?:i|we) (?:will|was|were|went|(?:\w+ ){1,2}to \w+)\b")


def drop_narration(drafts: list[Draft]) -> None:
    """In "I have to cook and clean the kitchen", the cleaning is the speaker's."""
    narrating = False
    for draft in drafts:
        links, text = draft.clause.links, draft.clause.text
        has_place = any(place.is_familiar for place in draft.places)
        is_odd = draft.verb in ("", "handle") and not has_place
        goes_on = is_odd or ("and" in links and "," not in links)
        if narrating and goes_on and not links & words("request please opening so :"):
            draft.mention = draft.places[0] if draft.places else draft.mention
            draft.tasks, draft.declined, draft.verb, draft.bare = [], [], "", False
        else:
            narrating = not draft.tasks and "you" not in text and bool(_OWN_DOINGS.match(text))


def drop_stray_nouns(drafts: list[Draft]) -> None:
    """Keep bare nouns that are items of a list, and drop those such as "Movie marathon!"."""
    has_orders = any(r.verb and any(t.landmark != IT for t in r.tasks) for r in drafts)
    has_familiar = any(t.landmark and t.landmark.is_familiar for r in drafts for t in r.tasks)
    for at, draft in enumerate(drafts):
        if not draft.bare:
            continue
        links = draft.clause.links
        before = drafts[at - 1] if at and drafts[at - 1].tasks else None
        after_item = before is not None and before.bare
        goes_on = any(later.bare and _is_plainly_item(later) for later in drafts[at + 1 : at + 2])
        follows = before is not None and "opening" not in links
        is_cry = {"exclaimed", "opening"} <= links
        is_aside = _is_label(draft, at == 0 and has_familiar) or _explains(before, draft)
        if is_aside or (is_cry and has_orders):
            is_item = False
        elif _is_plainly_item(draft):
            is_item = True
        elif has_orders:
            is_item = bool(before and follows and _continues_list(before, draft, goes_on))
        else:
            is_item = not (has_familiar and is_cry)
        if not is_item:
            if after_item and not links & {"exclaimed", "heading"}:
                draft.decline(NOT_UNDERSTOOD)
            draft.mention = None if "unpaused" in links else draft.tasks[0].landmark
            draft.tasks, draft.bare = [], False
        elif before and follows and before.tasks[-1].verb is Verb.PASS and not links & IN_SEQUENCE:
            draft.tasks = [replace(task, verb=Verb.PASS) for task in draft.tasks]


def _is_plainly_item(draft: Draft) -> bool:
    place = draft.tasks[0].landmark or IT
    return bool(draft.clause.links & IN_SEQUENCE - {"too", "also"}) or place.is_fixed


def _continues_list(before: Draft, draft: Draft, goes_on: bool) -> bool:
    """A list's last item is worded like the others, so "the oven, the sofa, easy peasy" has two."""
    joined = "and" in draft.clause.links
    if draft.clause.text.split()[0] in grammar.DETERMINERS:
        return before.bare or goes_on or joined or len(draft.tasks) > 1
    is_alike = grammar.DETERMINERS.isdisjoint(before.clause.text.split())
    has_fixed = any(place.is_fixed for place in draft.places)
    return goes_on or has_fixed or (before.bare and (is_alike or joined))


def _explains(before: Draft | None, draft: Draft) -> bool:
    """As in "go to the desk, where I work"."""
    if not (before and before.verb and draft.clause.links <= {",", "exclaimed"}):
        return False
    named = any(place.kind != "purpose" for place in before.places)
    return named and draft.clause.text.startswith("where ")


def _is_label(draft: Draft, may_be_name: bool) -> bool:
    """As in "Night patrol: fridge, bed" and "Rosie, fridge then bed"."""
    text = draft.clause.text
    is_name = may_be_name and " " not in text and not has_plural(text)
    is_fixed = any(place.is_fixed for place in draft.places)
    return not is_fixed and (is_name or "heading" in draft.clause.links)
