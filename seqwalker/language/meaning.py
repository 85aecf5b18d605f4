"""Decide what kind of clause this is (an order, a remark, a name, a list item), and read it."""

import re

from seqwalker.language import grammar, nouns
from seqwalker.language.clauses import Clause
from seqwalker.language.commands import read_command, starts_with_verb
from seqwalker.language.cursor import Cursor, one_of, words
from seqwalker.language.drafts import IT, NO_DETOURS, NOT_UNDERSTOOD, Draft
from seqwalker.language.landmarks import take_landmark, take_landmarks, take_qualifiers
from seqwalker.language.naming import take_naming
from seqwalker.language.noun_phrases import ONE
from seqwalker.language.paths import START, read_path
from seqwalker.language.places import is_place
from seqwalker.language.remarks import take_mention
from seqwalker.language.tasks import Landmark, Verb

_REASON = words("because since unless although if in")
_AVOIDANCE = r"avoid(?:ing)?|(?:stay|keep) (?:away|out|off)(?: from| of)?|steer clear of"
_NEGATION = (
    r"(?:you )?(?:(?:do|should|must|will|need|can) not|never(?! mind))(?: need to| have to)?"
    r"(?: (?:bother|worry)(?: with| about)?)?|no need (?:to|for)|never mind|not|except(?: for)?"
    r"|(?:i|we) do not (?:want|need) you(?: to(?! the))?"
    rf"|{_AVOIDANCE}|(?:skipping|leave out|{one_of(grammar.CANCELLING)})(?: about)?"
)
_WANTED = (
    r"(?:i|we) (?:\w+ )?(?:need|want|like|expect|see) you|where (?:is|are)|up is|comes"
    r"|i (?:want|need)(?= the (?:\w+ )?one)"
    r"|you (?:are (?:needed|wanted)|(?:should|will) be(?! \w+ing))|is(?= the| my)"
    r"|(?:(?:the|your) )?(?:\w+ )?(?:stop|destination|goal|target)s? (?:is|are|will be|should be)"
)
_HOME = (
    r"(?:all (?:of )?)?(?:the|my|our|this|your) (?:whole |entire |new |rest of the )?"
    r"(?:house|home|flat|apartment|place|building|surroundings)"
    r"|every room|each room|(?:all|all of) the rooms|all rooms|everywhere|everything"
)
_EXPLORES = (
    r"(?:(?:go|start|begin|keep) )?(?:explor(?:e|ing)(?: around)?|(?:build|make|draw) a map"
    rf"|(?:explor(?:e|ing)|map(?:ping)?(?: out)?|scan|survey|tour|learn|get to know|visit"
    r"|(?:build|make|draw) a map of|(?:look|wander|roam)(?:ing)?(?: all)?(?: a?round| over)?)"
    rf" (?:{_HOME})|mapping)(?: a (?:little|bit)| for (?:me|us|a while))?$"
)
_ENDS_AS_GOAL = re.compile(
    r"(?:^| )(?:(?:is|will be) (?:(?:the|your) (?:\w+ )?(?:stop|destination|goal)"
    r"|where (?:i (?:\w+ )?(?:want|need|like) you|you (?:\w+ ){0,2}(?:stop|wait|end|finish|go)).*)"
    r"|(?:needs?|could use) (?:checking|inspecting|a (?:look|check|visit)))$"
)
_COMES_ALONGSIDE = re.compile(
    r" (?:is|are) (?:\w+ )?(?:(?:on|to) (?:your|the) (?:left|right)|ahead|in front of you)"
)
_STARTS_PATH = (
    rf"{one_of(grammar.PREPOSITIONS)}|left|right|straight|forward|back(?= to|$| here| into| over)"
    r"|(?:a |an |another )?(?:\w+ )?(?:left|right)$|(?:a|another) (?:\w+ )?(?:left|right)"
    rf"|(?:[0-9.]+|{one_of(frozenset(grammar.NUMBERS))}) (?:m|met\w+|feet|ft|steps?|degrees)"
)
_SELF_TALK = re.compile(
    r"(?!(?:keep|pass|stopp|turn|walk|stay|follow|enter|exit|end|finish|start|mov"
    r"|continu)(?:ing|ed))"
    r"\w+(?:ing|ed)|got|made|went|been|found|gone|seen"
)
"""Verb forms that open "Going to bed soon" and "Got home late", which are about the speaker."""
_FINITE = re.compile(
    r"\b(?:rang|broke|fell|came|went|woke|got|ran|threw|blew|ate|lost|took|said|hurts|starts|ends"
    r"|calls|stinks|leaks|beeps|rings|awaits|beckons|matters|\w+ing \w+ly)\b|\w \w{3,}(?<!b)ed$"
)


def read_clause(clause: Clause) -> Draft:
    draft, cursor = Draft(clause), Cursor(clause.text)
    if not cursor or take_naming(cursor, draft):
        return draft
    if _describes(cursor, draft):
        return draft
    if "of" in clause.links or cursor.take(_NEGATION):
        _refusal(cursor, draft)
    elif clause.links & _REASON and not clause.links & {"request", "then"}:
        draft.mention = take_mention(cursor)
    else:
        _statement(cursor, draft)
    return draft


def _describes(cursor: Cursor, draft: Draft) -> bool:
    """As in "it is the one by the window", which may be about the task before."""
    if cursor.take(r"it (?:is|should be|will be)(?: the one)?") and not draft.clause.is_timing:
        detail = take_qualifiers(cursor, Landmark(ONE))
        if detail.near and not cursor:
            draft.detail, draft.mention = detail, detail.near[0]
            return True
    cursor.at = 0
    return False


def _statement(cursor: Cursor, draft: Draft) -> None:
    clause = draft.clause
    if clause.is_timing:
        cursor.take_all(r"you|have|are|can|will|just|finally|(?:done|finished)(?: with)?")
    cursor.take(r"you(?= (?:go|walk|turn|stop|wait|head|take|enter|exit|pass)\b)")
    cursor.take(r"you (?:are|will be)(?= going to the| heading)")
    self_talk = _SELF_TALK.fullmatch(cursor.word) and cursor.word not in grammar.VERBS
    if cursor.take(_EXPLORES):
        draft.verb = "explore"
        draft.add(Verb.EXPLORE)
    elif cursor.take(_WANTED):
        draft.verb = "visit"
        read_path(cursor, draft)
    elif goal := _ENDS_AS_GOAL.search(cursor.text) or (
        clause.links & {"until", "when", "once"} and _COMES_ALONGSIDE.search(cursor.text)
    ):
        draft.verb = "visit"
        read_path(Cursor(cursor.text[: goal.start()]), draft)
    elif not starts_with_verb(cursor):
        (_fragment if cursor.sees(_STARTS_PATH) else _verbless)(cursor, draft)
    elif (
        self_talk
        and (clause.links <= {"opening", "just", "exclaimed"})
        and "opening" in clause.links
    ):
        draft.mention = take_mention(cursor)
    elif cursor.sees("facing") and not clause.is_timing:
        return
    else:
        read_command(cursor, draft)


def _fragment(cursor: Cursor, draft: Draft) -> None:
    """A clause with no verb that starts as a path does: "through the door", "left at the bed"."""
    links, said = draft.clause.links, set(cursor.rest.split())
    if said & (grammar.AUXILIARIES | {"i"}) and "where" not in said:
        draft.mention = take_mention(cursor)
        return
    opens_next = links & {"and", "then", "before", "after", "unpaused"} or cursor.sees(
        "at the (?!end)\\w+"
    )
    if "," in links and not opens_next:
        probe = Cursor(cursor.rest)
        detail = take_qualifiers(probe, Landmark(ONE))
        if not probe:
            draft.detail = detail
            return
    if cursor.rest != "right" or links & {"then", "and", "sorry", "correction"}:
        read_path(cursor, draft)


def _verbless(cursor: Cursor, draft: Draft) -> None:
    start, links = cursor.at, draft.clause.links
    if cursor.take(START) or ("then" in links and cursor.take(r"here$")):
        draft.add(Verb.RETURN)
        return
    places = [] if _FINITE.search(cursor.rest.split("where")[0]) else take_landmarks(cursor)
    if places and not cursor and nouns.head(places[0].text) == ONE and not links & {"then", "and"}:
        draft.detail = places[0]
    elif places and all(map(is_place, places)) and cursor.sees(r"$|before|after|via|again|for"):
        draft.bare = True
        for place in places:
            draft.add(Verb.GO_TO, place)
        read_path(cursor, draft)
    else:
        cursor.at = start
        _unknown_verb(cursor, draft)


def _unknown_verb(cursor: Cursor, draft: Draft) -> None:
    """Whatever one does "over to the sofa" is a way of going there."""
    first = cursor.word
    is_remark = (
        set(cursor.rest.split()) & (grammar.AUXILIARIES | grammar.SUBJECTS - {"it"})
        or first in grammar.FUNCTION_WORDS | grammar.CHAT
        or nouns.is_in(first, nouns.KNOWN | nouns.ABSTRACT | nouns.LOOSE)
        or re.search(r"(?:ing|[^e]ed|[^s]s)$", first)
    )
    way = r"(?:(?:on|over|off|up|down|back|along|out|yourself) ){0,2}"
    if not is_remark and cursor.sees(
        rf"\S+ {way}(?:to|onto|towards?|into|past|through|between|by|next to|near)"
    ):
        cursor.next()
        draft.verb = "go" if cursor.sees(rf"{way}(?!by)\w+") and not cursor.sees("by") else "visit"
        read_path(cursor, draft)
        return
    has_object = cursor.sees(r"\S+ (?:the|my|a|an|me|it|some|up|out|your)")
    if (has_object and not is_remark) or cursor.sees("do an?") or "request" in draft.clause.links:
        draft.decline(NOT_UNDERSTOOD)
    draft.mention = take_mention(cursor)


def _refusal(cursor: Cursor, draft: Draft) -> None:
    probe = Cursor(cursor.rest)
    said = take_landmark(probe) or take_qualifiers(probe, Landmark(ONE))
    if nouns.head(said.text) == ONE and (said.near or " " in said.text):
        which = said.text.removesuffix(ONE).strip()
        room = (Landmark(which, "room"),) if nouns.head(which) in nouns.ROOMS else ()
        draft.detail = Landmark(ONE, not_near=said.near + room)
        return
    inner = Draft(draft.clause)
    _statement(Cursor(cursor.rest), inner)
    draft.refused = [] if inner.verb == "handle" else inner.tasks
    if Cursor(cursor.text).sees(_AVOIDANCE) and any(t.landmark != IT for t in draft.refused):
        draft.decline(NO_DETOURS)
