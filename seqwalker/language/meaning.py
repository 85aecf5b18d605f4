"""Decide what kind of clause this is (an order, a remark, a name, a list item), and read it."""

import re
from dataclasses import replace

from seqwalker.language import lexicon, nouns
from seqwalker.language.clauses import Clause
from seqwalker.language.cursor import Cursor, one_of, words
from seqwalker.language.landmarks import NEAR, ONE, take_landmark, take_landmarks, take_qualifiers
from seqwalker.language.paths import START, is_place, read_path
from seqwalker.language.reading import CANNOT, IT, NOT_UNDERSTOOD, Reading
from seqwalker.language.tasks import Landmark, Verb
from seqwalker.language.wording import NAME_MARK, NAMING

TIMING = words("once when whenever until after upon before as while whilst")
_REASON = words("because since unless although if in otherwise")
_NEGATION = (
    r"(?:you )?(?:(?:do|should|must|will|need) not|never(?! mind))(?: need to| have to)?"
    r"(?: (?:bother|worry)(?: with| about)?)?|no need (?:to|for)|never mind|(?:stay|keep) (?:away|out|off)"
    rf"(?: from| of)?|steer clear of|not|except|{one_of(lexicon.CANCELLING)}(?: about)?"
)
_WANTED = (
    r"(?:i|we) (?:\w+ )?(?:need|want|like) you|you (?:are (?:needed|wanted)|(?:should|will) be(?! \w+ing))"
    r"|(?:(?:the|your) )?(?:\w+ )?(?:stop|destination|goal|target) (?:is|will be|should be)|is(?= the)"
    r"|where (?:is|are)|up is|comes"
)
_ENDS_AS_GOAL = re.compile(
    r" (?:is|will be|comes) (?:(?:the|your) (?:\w+ )?(?:stop|destination|goal)|next|first|last"
    r"|where (?:i (?:\w+ )?(?:want|need) you|you (?:\w+ )?(?:stop|wait|end|finish|go)).*)$"
)
_LEADS_TO_VERB = words("go come keep continue start begin proceed carry finish stop turn wait")
_LOOKS_INTO = r"(?:see|check|find out|look|tell me|let me know) (?:if|whether|that|what|who|how)"
_OPERATES = (
    r"(?:turn|switch) (?:on|off|up|down(?= the (?:tv|heat|volume|music)))(?! your)"
    r"|turn (?:\S+ ){1,4}(?:on|off)$|(?:get|make|find) (?:me|us) (?:a|an|some|my|the)"
    r"|(?:take|get|carry|drop|move|make|leave|return) (?:my|this|these|some|it|them|off|out the)"
    r"|(?:get|carry|drop|move) (?:the|a)(?! few| couple| little| bit| metre| meter| step| foot)"
    r"|take a (?:photo|picture)|make (?:the bed|coffee|tea|dinner|lunch|breakfast)"
    r"|(?:start|run|do) the (?:dishwasher|dishes|laundry|washing)"
    r"|take the (?:\S+ ){1,2}(?:from|out$|off)"
)


def read_clause(clause: Clause) -> Reading:
    reading, cursor = Reading(clause), Cursor(clause.text)
    if not cursor or _naming(cursor, reading):
        return reading
    if "of" in clause.links or cursor.take(_NEGATION):
        _refusal(cursor, reading)
    elif clause.links & _REASON and not clause.links & {"request", "then"} and not _is_verb(cursor):
        reading.mention = _mention(cursor)
    else:
        _order(cursor, reading)
    return reading


def _order(cursor: Cursor, reading: Reading) -> None:
    links = reading.clause.links
    if links & TIMING:
        cursor.take_all(r"you|have|are|can|will|just|finally|done(?: with)?|finished(?: with)?")
    cursor.take(r"you(?= (?:go|walk|turn|stop|wait|head|take|enter|exit|pass)\b)")
    if cursor.take(_WANTED):
        reading.verb = "visit"
        read_path(cursor, reading)
    elif goal := _ENDS_AS_GOAL.search(cursor.text):
        reading.verb = "visit"
        read_path(Cursor(cursor.text[: goal.start()]), reading)
    elif _is_verb(cursor):
        _command(cursor, reading)
    elif cursor.sees(
        rf"{one_of(lexicon.PREPOSITIONS)}|left|right|straight|forward|back(?= to|$| here)|a (?:\w+ )?(?:left|right)|[0-9.]+ \w+ .*"
    ):
        _fragment(cursor, reading)
    else:
        _verbless(cursor, reading)


def _is_verb(cursor: Cursor) -> bool:
    word = cursor.word
    if word not in lexicon.BASE_FORM:
        return cursor.sees(r"(?:do|try) (?:the|a (?:180|uturn))") is not None
    after = cursor.sees(r"\S+ (\S+)")
    # "Washing machine" and "back door" are things.
    may_be_noun = word in lexicon.NOUN_LIKE or lexicon.BASE_FORM[word] in lexicon.HANDLING | {"sit"}
    is_name = after and (after[1] in lexicon.AUXILIARIES or nouns.is_in(after[1], nouns.KNOWN))
    return not (may_be_noun and (is_name or (not after and word in nouns.THINGS)))


def _command(cursor: Cursor, reading: Reading) -> None:
    while True:
        if cursor.take(_LOOKS_INTO) or cursor.take(r"make sure(?: that)?"):
            reading.verb = "check"
            reading.add(Verb.GO_TO, _mention(cursor) or IT)
            return
        operates = cursor.sees(_OPERATES)
        guides = cursor.take(r"(?:take|bring|walk|get) (?:me|us)(?= to| into| back| over| where)")
        word = "go" if guides else cursor.next()
        reading.verb = lexicon.BASE_FORM.get(word, word)
        if reading.verb in lexicon.HANDLING or operates:
            _handling(cursor, reading)
            return
        start = cursor.at
        cursor.take("to|on|by")
        is_noun = cursor.sees(r"back|exit$") or cursor.word.endswith("ed")
        if reading.verb not in _LEADS_TO_VERB or is_noun or not _is_verb(cursor):
            cursor.at = start
            break
    read_path(cursor, reading)
    if not (reading.tasks or reading.declined or reading.verb in ("keep", "make", "take", "get")):
        if not reading.clause.links & TIMING:
            reading.decline(NOT_UNDERSTOOD)


def _handling(cursor: Cursor, reading: Reading) -> None:
    """The robot has no hands, but it can still go where the job is."""
    reading.decline(CANNOT)
    reading.verb = "handle"
    cursor.take_all(r"up|on|off|out|down|me|us")
    thing = take_landmark(cursor, depth=3)
    while cursor:
        if cursor.take(START) or cursor.take(r"here|to me"):
            reading.add(Verb.RETURN)
        elif cursor.take(rf"from|off(?: of)?|out of|to|into|onto|{NEAR}"):
            if (place := take_landmark(cursor)) and is_place(place):
                reading.add(Verb.GO_TO, place)
        else:
            cursor.next()
    portable = words("light phone book bottle dishe clothe shoe bag box toy towel floor")
    if not reading.tasks and thing and _is_known(thing):
        if not nouns.is_in(nouns.head(thing.text), portable):
            reading.add(Verb.GO_TO, thing)


def _fragment(cursor: Cursor, reading: Reading) -> None:
    """A clause with no verb that starts as a path does: "through the door", "left at the bed"."""
    if set(cursor.rest.split()) & (lexicon.AUXILIARIES | {"i"}) and "where" not in cursor.rest:
        reading.mention = _mention(cursor)
        return
    if reading.clause.links == {","}:
        probe = Cursor(cursor.rest)
        detail = take_qualifiers(probe, Landmark(ONE))
        if not probe:
            reading.detail = detail
            return
    if cursor.rest == "right" and not reading.clause.links & {"then", "and"}:
        return
    read_path(cursor, reading)


def _verbless(cursor: Cursor, reading: Reading) -> None:
    start, first = cursor.at, cursor.word
    if cursor.take(START) or cursor.take(r"here$"):
        reading.add(Verb.RETURN)
        return
    places = take_landmarks(cursor)
    if (
        places
        and places[0].text.endswith(ONE)
        and not cursor
        and "then" not in reading.clause.links
    ):
        reading.detail = places[0]
        return
    is_unknown = first not in lexicon.FUNCTION_WORDS and not nouns.is_in(
        first, nouns.KNOWN | nouns.ABSTRACT
    )
    if (
        places
        and all(map(is_place, places))
        and (not cursor or cursor.sees("before|after|via|again|for"))
    ):
        reading.bare = True
        for place in places:
            reading.add(Verb.GO_TO, place)
        read_path(cursor, reading)
        return
    cursor.at = start
    is_remark = set(cursor.rest.split()) & (lexicon.AUXILIARIES | lexicon.SUBJECTS - {"it"})
    if is_unknown and not first.endswith(("ing", "ed", "s")) and not is_remark:
        if cursor.sees(
            r"\S+ (?:(?:on|over|off|up|down|back|along) ){0,2}(?:to|onto|towards?|into|past|through|by)"
        ):
            cursor.next()
            reading.verb = "go"
            read_path(cursor, reading)
            return
        if (
            cursor.sees(r"\S+ (?:the|my|a|an|me|it|some|up|out|your)")
            or "request" in reading.clause.links
        ):
            reading.decline(NOT_UNDERSTOOD)
    reading.mention = _mention(cursor)


def _refusal(cursor: Cursor, reading: Reading) -> None:
    probe = Cursor(cursor.rest)
    said = take_landmark(probe) or take_qualifiers(probe, Landmark(ONE))
    if said.text == ONE and said.near:
        reading.detail = Landmark(ONE, not_near=said.near)
        return
    inner = Reading(reading.clause)
    _order(Cursor(cursor.rest), inner)
    reading.refused = [] if inner.verb == "handle" else inner.tasks


def _naming(cursor: Cursor, reading: Reading) -> bool:
    found = cursor.take(NAMING)
    is_plain = bool(found and found[0].endswith(("is ", "be ")) and " is " in f" {found[0]}")
    article = cursor.take("the|my|our|your") if found else None
    name = " ".join(cursor.rest.replace(NAME_MARK, " ").split())
    if found and name and not (is_plain and not _may_be_name(name, bool(article))):
        reading.add(Verb.NAME, Landmark(re.sub(r" from now on$", "", name)))
        return True
    cursor.at = 0
    return False


def _may_be_name(name: str, has_article: bool) -> bool:
    """Tell "this is the reading nook" from "this is urgent" and "this is your last stop"."""
    parts = name.split()
    if parts[0] in lexicon.FUNCTION_WORDS or set(parts) & (lexicon.SUBJECTS | lexicon.AUXILIARIES):
        return False
    if not is_place(Landmark(name)):
        return False
    return has_article or "'s" in name or _is_known(Landmark(name))


def _mention(cursor: Cursor) -> Landmark | None:
    """The place that a remark is about: where something is, or else the first thing named."""
    named: list[Landmark] = []
    while cursor:
        located = cursor.take(NEAR)
        if cursor.sees(r"the|my|our|a|an") or nouns.is_in(cursor.word, nouns.KNOWN):
            if place := take_landmark(cursor, depth=0 if located else 3):
                if is_place(place) and located:
                    if not named or not _is_known(named[0]):
                        return place
                    return replace(named[0], near=(place,))
                named += [place] * is_place(place)
                continue
        if not located:
            cursor.next()
    return next(filter(_is_known, named), named[0] if named else None)


def _is_known(landmark: Landmark) -> bool:
    return nouns.is_in(nouns.head(landmark.text), nouns.KNOWN)
