"""Find where one item of a list ends, when no comma or "and" says so."""

import re

from seqwalker.language import grammar, nouns
from seqwalker.language.cursor import Cursor, one_of, words

_NOUNS = nouns.KNOWN - nouns.ADJECTIVES - grammar.FUNCTION_WORDS - {"exit", "step"}
_ROOM = r"kitchen|bedroom|bathroom|(?:living|dining) room"
_STANDALONE = words(
    """fridge refrigerator sofa couch settee bed sink stove oven hob cooker desk wardrobe tv telly
    television dresser nightstand toilet bathtub bookshelf bookcase piano armchair"""
)
"""No other thing's name leads up to one of these, so "fridge sofa" is a list."""
_ENDS_NAME = _STANDALONE | words("table door rack bench window bin chair")
_OPENS_NAME = (
    rf"{one_of(_STANDALONE)}|{_ROOM}|(?:dining|coffee) table|(?:front|back) door|shoe rack"
    r"|\w+ machine"
)
_RANK = (
    r"(?:second|third|next|last|lastly|two|three|four|five)"
    r"(?! (?:to|of|on|in|at|by|and|then|please|,)(?: |$)|$)"
)
_RANKS_LEAD = re.compile(r"(?:(?:so|ok|okay|please|,) )*(?:first|one) ")


def opens_item(cursor: Cursor, item: list[str]) -> bool:
    """Whether the next item starts at the cursor, after the words of this one."""
    last = item[-1]
    if last in ("first", "second", "third") and item[1:]:  # "Fridge first sink second."
        return nouns.is_in(item[-2], _NOUNS) and not cursor.sees("is|and|then|,|of|on|at|to|in")
    if not nouns.is_in(last, _NOUNS):
        return False
    if cursor.sees(_RANK):  # "First the fridge next the sink."
        return bool(_RANKS_LEAD.match(cursor.text))
    if cursor.sees("(?:left|right) at"):  # "Left at the sofa right at the table."
        return item[0] in ("left", "right")
    if found := cursor.sees(r"(?:the|my) (?:\w+ ){0,2}?(\w+)(?= (?:the|my|and|then)\b| ,|$)"):
        return nouns.is_in(found[1], _NOUNS) and item[0] not in grammar.HANDLING | {"with"}
    if last in nouns.ROOMS:  # The "kitchen sink" is one place, and so is "the guest room bathroom".
        return grammar.DETERMINERS.isdisjoint(item) and bool(cursor.sees(_ROOM))
    if (last, cursor.word) == ("sofa", "bed"):
        return item == ["sofa"] and cursor.text != "sofa bed" and "," not in cursor.text
    return last in _ENDS_NAME and bool(cursor.sees(_OPENS_NAME))
