"""Extract a text's directions and landmarks, in order: what a rewrite has to keep."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from seqwalker.language import grammar, nouns
from seqwalker.language.grammar import words
from seqwalker_training.dataset import directions
from seqwalker_training.dataset.cursor import Cursor

_OPENS_A_NAME = grammar.DETERMINERS | grammar.PREPOSITIONS
_OPENS_A_COMMAND = words(". ; and then to")
_ENDS_A_COMMAND = words(", . ; : ! ? which that where")
_LEADS_TO = words("to toward towards into through past")
_SENDS = grammar.MOTION | grammar.VISITING | words("stop wait stand park stay halt turn")
"""Verbs that send the robot to the next thing named."""
_ONLY_TELLS = words("will 'll can which that")
"""After these, a verb describes: "you will find a rug"."""
_SAME = {
    **{word: name for word, name in nouns.INFORMAL.items() if " " not in word + name},
    **dict.fromkeys(("corridor", "passage", "passageway"), "hallway"),
    **dict.fromkeys(("staircase", "stairway", "stairwell"), "stair"),
    **dict.fromkeys(("doorway", "opening"), "door"),
    "bookcase": "bookshelf",
    "bookshelves": "bookshelf",
    "shelves": "shelf",
    "tub": "bathtub",
    "basin": "sink",
    "grey": "gray",
    "wooden": "wood",
    "centre": "center",
}
_NO_NAME = grammar.FUNCTION_WORDS | frozenset(grammar.NUMBERS) | words("way side direction")
_ENDS_A_NAME = (grammar.VERBS - grammar.NOUN_LIKE) | words("head top bottom no")
"""In text with no punctuation, the next command follows at once."""
_NOWHERE = words("room area space middle center front corner edge set flight")
"""Being sent to one of these is not being sent to another landmark."""


@dataclass(frozen=True)
class Cue:
    """A direction or a landmark that an instruction mentions."""

    kind: Literal["direction", "landmark"]
    name: str
    """The same for words that mean the same."""
    steers: bool = field(default=False, compare=False)
    """Adding it would change the route. A lamp that is only mentioned does not."""


def read_cues(text: str) -> list[Cue]:
    cursor, cues = Cursor(" ".join(tokens(text))), list[Cue]()
    # In a command, the first thing named after the verb or a preposition of motion is its goal.
    before, commanding, wants_goal = ".", False, False
    while cursor:
        word = cursor.word
        is_verb = word in grammar.BASE_FORM and before not in grammar.DETERMINERS
        if word in _SENDS and is_verb:
            commanding = wants_goal = before not in _ONLY_TELLS
        elif word in _ENDS_A_COMMAND:
            commanding = wants_goal = False
        elif word in _LEADS_TO:
            wants_goal = commanding
        if (way := directions.take(cursor)) is not None:
            cues += [Cue("direction", way, directions.steers(way))] if way else []
        elif word in grammar.HANDLING and before in _OPENS_A_COMMAND:
            cues.append(Cue("direction", cursor.next(), steers=True))
        elif names := _take_landmark(cursor, before in _OPENS_A_NAME, is_verb):
            goal = _head(names) if wants_goal else None
            cues += [Cue("landmark", name, steers=name == goal) for name in names]
            wants_goal = wants_goal and goal is None
        else:
            cursor.next()
        before = cursor.text[: cursor.at].rsplit(maxsplit=1)[-1]
    return cues


def tokens(text: str) -> list[str]:
    """Words and punctuation marks, in lower case."""
    plain = text.lower().replace("’", "'").replace("n't", " not")
    return re.findall(r"\d+\.\d+|\w+|(?<=\w)'\w+|[,.;:!?]", plain)


def _take_landmark(cursor: Cursor, expected: bool, is_verb: bool) -> list[str]:
    """The words of the name at the cursor. An unknown word is one only where one is `expected`.

    No list could hold them all: R2R has a "giraffi".
    """
    word = cursor.word
    is_known = nouns.is_in(word, nouns.KNOWN | nouns.ADJECTIVES)
    if (
        not _may_name(word)
        or not (is_known or expected)
        or (is_verb and not (is_known and expected))
    ):
        return []
    names = [_name(cursor.next())]
    while _may_name(cursor.word) and cursor.word not in _ENDS_A_NAME and not _is_doing(cursor.word):
        names.append(_name(cursor.next()))
    return names


def _head(names: Sequence[str]) -> str | None:
    """What is named: in "the kitchen sink", a sink."""
    last = next((name for name in reversed(names) if name in nouns.KNOWN), names[-1])
    if last not in _NOWHERE:
        return last
    return names[-2] if names[-1] == "room" and len(names) > 1 else None


def _may_name(word: str) -> bool:
    return word.isalpha() and word not in _NO_NAME and word not in grammar.ORDINALS


def _is_doing(word: str) -> bool:
    return word in grammar.BASE_FORM and word not in grammar.VERBS | nouns.KNOWN


def _name(word: str) -> str:
    singulars = (word.removesuffix("s"), word.removesuffix("es"))
    singular = next((one for one in singulars if one in nouns.KNOWN), word)
    return _SAME.get(singular, singular)
