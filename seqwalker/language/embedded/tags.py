"""The tagger's vocabulary: what a word is, and the labels that it gives to each."""

import re
from enum import StrEnum, auto

WORD = re.compile(
    r"(?:(?<![\w.)-])[-−–+.](?=\.?\d)\.?)?(?:\d+(?:[.,:/]\d+)*|[^\W\d_])+(?:['-][^\W_]+)*|\S"
)
"""A word or a mark. A number keeps its sign and its separators, as in "-1,5"."""
PLACE_NAME = "[MASK]"
"""What the tagger is shown for a user's place name, so that it cannot read into it."""
JOINTS = frozenset(["and", "then", "but", "or", "so", *",.;:!?-–—>()&"])
"""These stand between clauses, and say nothing of what either one asks."""


class Act(StrEnum):
    """What a clause does: its speech act."""

    DO = auto()
    CANNOT = auto()
    """Asks for more than driving and looking. Its places are still visited."""
    ASIDE = auto()
    """Asks for nothing. Its places are what a later "there" may mean."""
    UNKNOWN = auto()
    FOREIGN = auto()
    UNTESTABLE = auto()
    """A condition that no camera can check: "when I call"."""
    WHERE = auto()
    PRESENCE = auto()
    COUNT = auto()
    PHOTO = auto()
    RECAP = auto()
    OPEN = auto()
    """These six are the kinds of `Question`."""


class Link(StrEnum):
    """How a clause stands to its neighbours: its discourse relation."""

    NEXT = auto()
    EARLIER = auto()
    """Before the clause that it follows: "after you have seen the sink"."""
    LATER = auto()
    """After the clause that follows it: "before you go to bed, ..."."""
    FIRST = auto()
    LAST = auto()
    MOVED = auto()
    """Gives the order of places that were already asked for."""
    INSTEAD = auto()
    IF = auto()
    UNLESS = auto()
    SO = auto()
    """Done if the question before was answered yes."""
    ELSE = auto()


class Role(StrEnum):
    """What a span of words is to its clause: its semantic role."""

    NONE = auto()
    IDLE = auto()
    """A place or a number that asks for nothing: "with the fridge at your back"."""
    UNMET = auto()
    """A detail that is declined, while the rest is done: "a metre from the wall"."""

    # Places to drive to, by or out of.
    GO = auto()
    PASS = auto()
    THROUGH = auto()
    ENTER = auto()
    LEAVE = auto()
    FACE = auto()
    ITEM = auto()
    """What is fetched, looked for or asked about."""
    AT = auto()
    """Where the item is said to be."""
    HELD = auto()
    """What the robot is told to carry, and need not look for."""
    SPEAKER = auto()

    # More about the place before.
    NEAR = auto()
    FAR = auto()
    SIDE = auto()
    OR = auto()
    GAP = auto()
    """The Y of "stop between X and Y"."""

    # Places to keep out of, and other things to remember of a place.
    AVOID = auto()
    UNTIL = auto()
    """Avoided up to this point in the instruction."""
    HENCE = auto()
    """Avoided from this point on."""
    DEFER = auto()
    """Avoided up to this point, and then visited."""
    BAN = auto()
    ALLOW = auto()
    SKIP = auto()
    NAME = auto()
    DENY = auto()

    # Goals that need no landmark.
    THERE = auto()
    """The place last spoken of, as in "go and look" and "wait there"."""
    ME = auto()
    START = auto()
    DOCK = auto()
    EXPLORE = auto()
    OUT = auto()
    IN = auto()
    POINT = auto()
    STAIRS = auto()
    FLOOR = auto()

    # Moves, quantities and repeats.
    TURN = auto()
    ANGLE = auto()
    AHEAD = auto()
    BACK = auto()
    DISTANCE = auto()
    WAIT = auto()
    TIME = auto()
    TIMES = auto()
    PATROL = auto()
    FOREVER = auto()
    REVERSE = auto()


class Edge(StrEnum):
    """Whether a word begins a span."""

    NONE = auto()
    SPAN = auto()
    PURPOSE = auto()
    """It begins a span that tells what a place is for, as in "where I sleep"."""


class Opening(StrEnum):
    """Whether a word begins a clause."""

    NO = auto()
    YES = auto()


HEADS: tuple[type[StrEnum], ...] = (Opening, Act, Link, Edge, Role)
"""The tagger's outputs for each word, in order."""
