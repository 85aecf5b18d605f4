"""Read a tagged span as a landmark, and fold the spans that qualify it into it."""

import re
from dataclasses import replace
from itertools import pairwise

from seqwalker.language import grammar, nouns
from seqwalker.language.embedded.clauses import Clause, Span
from seqwalker.language.embedded.tags import JOINTS, Role
from seqwalker.language.embedded.words import Word, mended, typed
from seqwalker.language.grammar import words
from seqwalker.language.tasks import Landmark, Side

IT = Landmark("it")
"""Stands for what was last spoken of, until that is known."""
ONE = "one"
"""The noun of "the other one"."""
VISITS = Role.GO, Role.PASS, Role.THROUGH, Role.ENTER
PROHIBITIONS = Role.AVOID, Role.UNTIL, Role.HENCE, Role.DEFER, Role.BAN
PLACES = (
    *(*VISITS, *PROHIBITIONS, Role.LEAVE, Role.FACE, Role.ITEM, Role.AT, Role.HELD, Role.IDLE),
    *(Role.SPEAKER, Role.ALLOW, Role.SKIP, Role.NAME, Role.DENY),
)
QUALIFIERS = Role.NEAR, Role.FAR, Role.OR, Role.GAP
_PRONOUNS = words(
    """it them they him her there here indoors inside that this these those one some both something
    everything"""
)
_PEOPLE = words("anyone anybody someone somebody nobody no-one people persons")
_EACH = words("each every all both")
_COUNTS = grammar.DETERMINERS | _EACH | {*grammar.NUMBERS, *words("of no very same whole either")}
_EVERYWHERE = words("room floor ground house home flat apartment one it")
"""To be in or on one of these says nothing of where."""
_SIDES: dict[str, Side] = {
    "left": "left",
    "right": "right",
    "ahead": "ahead",
    "front": "ahead",
    "behind": "behind",
    "rear": "behind",
}
_AT_END = re.compile(r"(?:^|(?:door|way|arch|opening|entrance) )at the (?:far |very |other )?end\b")
_KEPT = re.compile(r"(.+?) (?:(?:is|are|gets?) (\w+)|go(?:es)?|lives?|belongs?|hangs?)")
_PRESENT = {"washed": "wash", "made": "make", "done": "do", "eaten": "eat", "cooked": "cook"}
"""The verbs of "where the dishes get washed". With any other, things are kept there."""


def read_landmarks(clauses: list[Clause]) -> None:
    """Give each span that names a place its landmark. Qualifiers leave their clauses."""
    last: Span | None = None
    for clause in clauses:
        named = [span for span in clause.spans if span.role in (*PLACES, *QUALIFIERS)]
        for span in named:
            span.landmark = _landmark(span)
            is_many = span.text.endswith("s") or re.match("(?:each|every) (?!of)", span.text)
            span.each = span.words[0].text in _EACH and bool(is_many)
        for span, following in reversed(list(pairwise(named))):
            _share_noun(span, following)
        for span in list(clause.spans):
            if span.role in PLACES:
                last = span
            elif span.role in (*QUALIFIERS, Role.SIDE):
                clause.spans.remove(span)
                if last and last.landmark:
                    _qualify(last, last.landmark, span)
        _place_at_end(clause, last)


def _place_at_end(clause: Clause, last: Span | None) -> None:
    """The door "at the end" is the last one."""
    way = last.landmark if last else None
    if last and way and nouns.is_way(way.text) and _AT_END.search(clause.text):
        near = tuple(one for one in way.near if one.text != "far")
        last.landmark = replace(way, ordinal=way.ordinal or -1, near=near)


def _qualify(span: Span, place: Landmark, detail: Span) -> None:
    other = detail.landmark
    if span.otherwise and detail.role is not Role.OR:
        last = Span(span.role, span.words, landmark=span.otherwise[-1])
        _qualify(last, span.otherwise[-1], detail)
        span.otherwise = (*span.otherwise[:-1], last.landmark or place)
    elif not other:
        span.landmark = _on_side(place, detail.text)
    elif detail.role is Role.OR:
        span.otherwise += (other,)
    elif detail.role is Role.GAP:
        span.between = other
    elif detail.role is Role.FAR:
        span.landmark = replace(place, not_near=(*place.not_near, other))
    elif other.kind == "purpose" or not (other.text in _EVERYWHERE or nouns.is_vague(other.text)):
        span.landmark = replace(place, near=(*place.near, other))


def _on_side(place: Landmark, word: str) -> Landmark:
    if word in grammar.ORDINALS:
        return replace(place, ordinal=grammar.ORDINALS[word])
    side = _SIDES.get(word.removesuffix("-hand").removeprefix("back "))
    return replace(place, side=side) if side else place


def _share_noun(span: Span, following: Span) -> None:
    """In "the red or the blue room", the first is a room too."""
    first, second = span.landmark, following.landmark
    if first and second and first.text in nouns.ADJECTIVES and second.kind == "room":
        noun = nouns.head(second.text).removesuffix("s")
        span.landmark = Landmark(f"{first.text} {noun}", "room")
        following.landmark = replace(second, text=second.text.removesuffix("s"))


def _landmark(span: Span) -> Landmark:
    if span.is_purpose and span.text not in nouns.THINGS:
        return Landmark(_activity(span.text), "purpose")
    said = [word for word in span.words if any(map(str.isalnum, word.text)) or word.text in "&."]
    said = said[:-1] if said and said[-1].text in JOINTS else said
    if span.role is Role.NAME:
        return _name(said)
    if said and not (said[-1].is_proper or said[-1].is_named):  # "If the door's open."
        said[-1] = replace(said[-1], text=re.sub("'(?:s|re)$", "", said[-1].text))
    if (text := mended(said)) in _PEOPLE or text in ("no one", "any people"):
        return Landmark("person")
    if text == "my room" and not said[0].is_named:
        return Landmark("speaker's room", "room")
    if not said or text in _PRONOUNS or text == "another way":
        return IT
    return _noun_phrase(said)


def _activity(text: str) -> str:
    if text.split()[0] in grammar.DETERMINERS and (kept := _KEPT.fullmatch(text)):
        return f"{_PRESENT.get(kept[2], 'keep')} {kept[1]}"
    return re.sub(r"^(keep|make|heat|wash|clean)e?s\b", r"\1", text)


def _name(said: list[Word]) -> Landmark:
    """A name that is being given is taken as written, less its article."""
    has_article = (
        len(said) > 1 and said[0].text in grammar.DETERMINERS and mended(said) != "my room"
    )
    text = typed(said[has_article:]).lower()
    return _of_kind(Landmark(nouns.formal(text))) if text else IT


def _noun_phrase(said: list[Word]) -> Landmark:
    shape = Landmark("")
    while len(said) > 1 and not said[0].is_named:
        word = said[0].text
        if said[0].is_proper and word != "the":
            break
        if word in ("other", "another", "different"):
            shape = replace(shape, other=True)
        elif word in grammar.ORDINALS:
            shape = replace(shape, ordinal=grammar.ORDINALS[word], other=word == "next")
        elif word.removesuffix("most") in ("left", "right"):
            shape = _on_side(shape, word.removesuffix("most"))
        elif not (word in _COUNTS or (word.isdigit() and said[-1].text.endswith("s"))):
            break
        said, dropped = said[1:], word
        # Those who say "the far counter" use it as the counter's name.
        if (
            dropped == "far"
            and len(said) == 1
            and nouns.is_in(said[0].text, nouns.THINGS - {"wall", "corner"})
        ):
            return replace(shape, text=f"far {said[0].text}")
    if len(said) == 1 and said[0].is_named:
        return replace(shape, text=said[0].text, named=True)
    texts = [word.text for word in said]
    if "of" in texts[1:-1] and not said[0].is_proper:
        at = texts.index("of", 1)
        if nouns.is_in(texts[at - 1], nouns.PARTS):
            return _part_of(_noun_phrase(said[at + 1 :]), texts[at - 1], shape)
    text = re.sub(r"^(\w+) (?:that is|which is|that's) (\w+)$", r"\2 \1", _spaced(said))
    text = re.sub(
        r"\bones$", ONE, re.sub(r" and (?:\w+ )?(?:chairs|stools)$| next door$", "", text)
    )
    is_name = len(said) > 1 and said[0].is_proper and said[-1].is_proper and said[-1].text != "tv"
    return _of_kind(replace(shape, text=text if is_name else nouns.formal(text)))


def _spaced(said: list[Word]) -> str:
    """Only "&" and "." may touch their neighbours, as in "AT&T" and "St. James"."""
    text = said[0].text
    for before, word in pairwise(said):
        touches = not word.typed.startswith(" ") and {before.text, word.text} & {"&", "."}
        text += word.text if touches else f" {word.text}"
    return text


def _of_kind(place: Landmark) -> Landmark:
    noun = nouns.head(place.text)
    if nouns.is_in(noun, nouns.OPENINGS):
        return as_opening(place)
    return replace(place, kind="room" if nouns.is_in(noun, nouns.ROOMS) else "thing")


def _part_of(whole: Landmark, part: str, shape: Landmark) -> Landmark:
    """In "the back of the sofa", the landmark is the sofa."""
    if whole.kind == "room" and part == "corner":
        return replace(shape, text=part, near=() if whole.text == "room" else (whole,))
    if whole.kind == "room" and part == "end":
        return replace(whole, ordinal=-1)
    is_count = part in ("set", "pair", "row", "group", "flight")
    return replace(whole, ordinal=shape.ordinal, other=shape.other) if is_count else whole


def as_opening(way: Landmark) -> Landmark:
    """As an opening, which is found by its shape: a "bedroom doorway" is one near a bedroom."""
    room, _, noun = way.text.rpartition(" ")
    room = nouns.formal(room.removesuffix("'s")) if room else ""
    if nouns.head(room) in nouns.ROOMS - {"room", "house", "home", "outside"} or " room" in room:
        way = replace(way, text=noun, near=(Landmark(room, "room"), *way.near))
    return replace(way, kind="opening")


def with_noun(one: Landmark, earlier: Landmark) -> Landmark:
    """Give "the other one", "the red one" or "the kitchen one" the noun of an earlier landmark."""
    which = one.text.removesuffix(ONE).strip()
    one = replace(one, text=earlier.text, kind=earlier.kind, named=earlier.named)
    if nouns.head(which) in nouns.ROOMS:
        one, which = replace(one, near=(Landmark(which, "room"), *one.near)), ""
    if one.near and not earlier.named and earlier.kind == "thing":
        # The one in the hall is no "bedroom lamp".
        one = replace(one, text=re.sub(r"^(?:\w*room|\w+ room|kitchen) ", "", earlier.text))
    noun = [word for word in earlier.text.split() if word not in nouns.ADJECTIVES]
    return replace(one, text=" ".join([which, *noun])) if which else one


def repeats(earlier: Landmark | None, later: Landmark | None) -> bool:
    """Whether the later one is the earlier again, with nothing new said about it."""
    if not (earlier and later) or later.other:
        return False
    is_bare = later == Landmark(later.text, later.kind)
    return earlier == later or (is_bare and f" {earlier.text}".endswith(f" {later.text}"))
