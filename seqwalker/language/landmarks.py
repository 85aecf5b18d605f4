"""Read a noun phrase as a landmark, with its side, its rank and what it is near."""

import re
from dataclasses import replace
from typing import cast

from seqwalker.language import lexicon, nouns
from seqwalker.language.cursor import Cursor, one_of
from seqwalker.language.tasks import Landmark, Side
from seqwalker.language.wording import NAME_MARK

ONE = "one"
"""The text of a landmark that stands for an earlier one, as in "the other one"."""
NEAR = (
    r"(?:next|close|closest|nearest|adjacent) to|in front of|across from|near(?: to)?|beside|by"
    r"|(?:to|on|at) the (?:left|right)(?: side)? of|(?:left|right) of|behind|opposite(?: of| to)?"
    r"|under(?:neath)?|beneath|below|above|against|inside(?: of)?|outside(?: of)?|in|on|at|nearest"
)
_MAX_DEPTH = 3
_ARTICLE = (
    rf"{one_of(lexicon.DETERMINERS - {'another'})}|{one_of(frozenset(lexicon.NUMBERS) - {ONE})}"
    r"|\d+|(?:one|both|all|each|either) of|both|all|each|every|very|same|immediate|nearby|whole"
)
_SIDE = (
    r"(?:(?:just|directly|immediately|slightly|off|straight) )?(?:"
    r"(?:on|to|at) (?:your |the )?(?:\w+ )??(?P<side>left|right)(?: side)?(?: of you)?(?! of| side)"
    r"|(?P<ahead>ahead(?: of you)?|in front(?: of you)?(?! of)|before you)|behind you)"
)
_RELATIVE = (
    r"(?:that|which) (?:is|are)(?: located)?|located|situated|sitting|standing|hanging|over(?= by| in)"
    r"|(?:just|right|directly|immediately)(?= next| by| beside| in front| behind| outside| inside)"
)
_PURPOSE = (
    r"(?:(?:the|a|some|that) (?:place|spot|room|area) )?(?:some|any)?where(?:ver)?"
    r"|(?:something|(?:the|a|some) (?:place|spot|thing|room))"
    rf"(?= (?:i|we|you|people)\b| to (?!the|your|my|a\b)| for \w+ing| that \w+s (?!to|into))"
    r"|the thing(?= that| which)"
)
_NO_NAME = lexicon.FUNCTION_WORDS | {",", ":", "enroute", "no", "uturn"}
_PARTICIPLES = re.compile(r"facing|leading|located|situated|using|containing|leads|goes|says")


def take_landmark(cursor: Cursor, depth: int = 0) -> Landmark | None:
    """The noun phrase at the cursor. If there is none, the cursor stays where it was."""
    start = cursor.at
    landmark = _purpose(cursor, depth) or _noun(cursor, depth)
    if landmark is None:
        cursor.at = start
        return None
    return take_qualifiers(cursor, landmark, depth) if depth < _MAX_DEPTH else landmark


def take_landmarks(cursor: Cursor, depth: int = 0) -> list[Landmark]:
    """Those of "X and Y". Of "X or Y" the first will do."""
    found: list[Landmark] = []
    while True:
        start = cursor.at
        joint = cursor.take("and|or") if found else None
        # "The table and chairs" is one place, where "the table and the chairs" is two.
        joined = cursor.sees(r"chairs?|stools")
        if (found and not joint) or not (landmark := take_landmark(cursor, depth)):
            cursor.at = start
            return found
        if joint and joined:
            found[-1] = replace(found[-1], side=found[-1].side or landmark.side)
        elif not joint or joint[0].strip() == "and":
            found.append(landmark)


def take_qualifiers(cursor: Cursor, landmark: Landmark, depth: int = 0) -> Landmark:
    while cursor:
        start = cursor.at
        cursor.take_all(_RELATIVE)
        if not depth and (side := cursor.take(_SIDE)):
            way = side["side"] or ("ahead" if side["ahead"] else "behind")
            landmark = replace(landmark, side=cast(Side, way))
        elif cursor.take(r"(?:on|in|under|above|inside|around) (?:it|them|top(?! of))"):
            pass
        elif cursor.take(r"(?:nearest|closest)(?: to)? (?:you|me)"):
            landmark = replace(landmark, ordinal=1)
        elif cursor.take(rf"not (?:{NEAR})|(?:far|farthest|furthest) (?:away )?from") and (
            far := take_landmark(cursor, depth + 1)
        ):
            landmark = replace(landmark, not_near=(*landmark.not_near, far))
        elif near := _neighbours(cursor, landmark, depth):
            useful = [place for place in near if place.text not in ("room", "floor", "house", ONE)]
            landmark = replace(landmark, near=(*landmark.near, *useful))
        else:
            cursor.at = start
            break
    return landmark


def _neighbours(cursor: Cursor, landmark: Landmark, depth: int) -> list[Landmark]:
    if cursor.sees(_SIDE):
        return []
    if cursor.take(r"(?:in )?between"):
        return take_landmarks(cursor, depth + 1)
    if cursor.take(r"with|containing|(?:that|which) (?:has|have)"):
        found = take_landmarks(cursor, depth + 1)
        # "With the bed on your left" is about the robot.
        return [] if cursor.sees(r"(?:on|to|at) your|behind you") else found
    is_way = landmark.kind == "opening" or nouns.is_in(nouns.head(landmark.text), nouns.DOORS)
    leads = r"(?:leading|(?:that|which) (?:leads?|goes|go))(?: out| back)?(?: to| into)?"
    if cursor.take(rf"{NEAR}|of|{leads}") or (is_way and not depth and cursor.take("to(?= the)")):
        return [near] if (near := take_landmark(cursor, depth + 1)) else []
    return []


def _purpose(cursor: Cursor, depth: int) -> Landmark | None:
    start = cursor.at
    if not cursor.take(_PURPOSE):
        return None
    if depth < _MAX_DEPTH and cursor.sees(r"(?:the|my|our) (?:\S+ ){1,3}(?:is|are)$"):
        return take_landmark(cursor, depth + 1)
    cursor.take_all(
        r"i|we|you|they|he|she|people|one|to|for|that|which|can|could|would|usually|normally"
        r"|always|often|like|go|use|do(?! the| my| our)"
    )
    if not (text := re.sub(r" (?:on|in|at|for me)$", "", cursor.finish())):
        cursor.at = start
        return None
    return Landmark(text.replace(NAME_MARK, " ").strip(), "purpose")


def _noun(cursor: Cursor, depth: int) -> Landmark | None:
    shape = Landmark("")
    start = cursor.at
    while cursor:
        determined = cursor.at > start
        if cursor.take(r"other|another|different|opposite(?= side| end)"):
            shape = replace(shape, other=True)
        elif cursor.word in lexicon.ORDINALS and not cursor.sees(r"\w+ to"):
            shape = replace(shape, ordinal=lexicon.ORDINALS[cursor.next()])
        elif determined and (side := cursor.take(r"(left|right) ?(?:most)?(?! of)")):
            shape = replace(shape, side=cast(Side, side[1]))
        elif not cursor.take(_ARTICLE):
            break
    name = _name(cursor, determined=cursor.at > start)
    if not name:
        return replace(shape, text=ONE) if shape.other and not cursor else None
    if cursor.sees("of") and depth < _MAX_DEPTH:
        if nouns.is_in(name[-1], nouns.PARTS):
            cursor.next()
            whole = _noun(cursor, depth + 1)
            return whole and _part_of(whole, name[-1], shape)
        if cursor.sees(rf"of (?!{one_of(_NO_NAME)}\b)\S+"):
            name += [cursor.next(), *_name(cursor, determined=True)]
    return _landmark(name, shape)


def _part_of(whole: Landmark, part: str, shape: Landmark) -> Landmark:
    if whole.kind == "room" and part == "corner":
        return replace(shape, text=part, near=() if whole.text == "room" else (whole,))
    if whole.kind == "room" and part == "end":
        return replace(whole, ordinal=-1)
    is_count = part in ("set", "pair", "row", "group", "flight")
    return replace(whole, ordinal=shape.ordinal, other=shape.other) if is_count else whole


def _name(cursor: Cursor, determined: bool) -> list[str]:
    name: list[str] = []
    while word := cursor.word:
        after_noun = bool(name) and nouns.is_in(name[-1], nouns.KNOWN - nouns.ADJECTIVES)
        if (
            determined
            and not name
            and cursor.sees(r"(?:out|in)side(?! the| and)|(?:up|down)stairs")
        ):
            pass
        elif word == "and" and name and name[-1] in nouns.ADJECTIVES:
            if not cursor.sees(rf"and {one_of(nouns.ADJECTIVES)}"):
                break
        elif word in _NO_NAME or _PARTICIPLES.fullmatch(word) or (word[0].isdigit() and not name):
            if not (name and determined and cursor.sees(r"(?:in|up|out|off) (?:closet|area|room)")):
                break
        elif after_noun and word.endswith(("ing", "ed")) and not _is_followed_by_noun(cursor):
            break
        elif not name and not determined and word in ("back", "going", "walking", "moving"):
            if not _is_followed_by_noun(cursor):
                break
        name.append(cursor.next())
    return name


def _is_followed_by_noun(cursor: Cursor) -> bool:
    after = cursor.sees(r"\S+ (\S+)")
    is_noun = nouns.is_in(cursor.word, nouns.KNOWN)
    return is_noun or bool(after and after[1] not in _NO_NAME)


def _landmark(name: list[str], shape: Landmark) -> Landmark:
    text = " ".join(name)
    if NAME_MARK in text:
        return replace(shape, text=" ".join(text.replace(NAME_MARK, " ").split()))
    text = nouns.INFORMAL.get(text, re.sub(r"\bones$", ONE, text))
    last = nouns.head(text)
    if nouns.is_in(last, nouns.OPENINGS):
        return replace(shape, text=text, kind="opening")
    return replace(shape, text=text, kind="room" if nouns.is_in(last, nouns.ROOMS) else "thing")
