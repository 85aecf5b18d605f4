"""The names that people give to a home's floors, and how instructions use them."""

import re
from collections.abc import Callable, Collection

_ROOMS = "basement", "cellar", "attic", "loft", "mezzanine"
"""These storeys are places to go to as well."""
_NAME = (
    rf"(?:up|down)stairs|{'|'.join(_ROOMS)}"
    r"|(?:ground|main|top|bottom|upper|lower|middle|first|second|third|fourth|fifth|\d+\w\w)"
    r"[ -](?:floor|storey|story|level)|(?:floor|storey|level) (?:\d+|one|two|three|four|five)"
)
_NAMING = re.compile(rf"\bthis is (?:the )?({_NAME})(?=\s*(?:[,.;!]|$|and\b|then\b))", re.I)
_ORDER = (
    r"(^|[,;] *|\b(?:and|then|please) +)"
    r"(go|drive|head|walk|come|find|check|visit|explore)\b((?:(?!\b(?:and|then)\b)[^,;.])*?)"
)
_NEGATION = re.compile(r"\b(?:not?|never|without|except|avoid\w*|but|near|by|under)\b|n't", re.I)
_BARE = re.compile(r"(?: (?:back|up|down))*", re.I)


def is_storey(name: str) -> bool:
    return bool(re.fullmatch(_NAME, name))


def as_naming(text: str) -> tuple[str, list[str]]:
    """The text with "this is upstairs" put as a naming of the floor, and the names so given."""
    return _NAMING.sub(r"call this floor \1", text), [n.casefold() for n in _NAMING.findall(text)]


def with_floors_first(text: str, names: Collection[str], order: Callable[[str], str]) -> str:
    """Each order that names one of the map's floors becomes `order(name)`, and then the rest."""

    def reworded(match: re.Match[str]) -> str:
        lead, verb, before, article, name, after = match.groups("")
        if after not in ("", " to") and not name.casefold().endswith("stairs"):
            return match[0]  # The basement door is on this floor.
        is_bare = not after and _BARE.fullmatch(before)
        if _NEGATION.search(before) or (
            is_bare and verb.casefold() != "explore" and name.casefold() in _ROOMS
        ):
            return match[0]
        first = lead + order(name.casefold())
        if is_bare:
            return first + ", then explore the home" * (verb.casefold() == "explore")
        return f"{first}, then {verb}{before}{article * bool(after and after != ' to')}{after}"

    floors = "|".join(re.escape(name) for name in names if is_storey(name))
    floor = rf"(?: (?:to|on|in|into))?( the)? ({floors})\b((?! (?:and|then)\b) \w+)?"
    return re.sub(_ORDER + floor, reworded, text, flags=re.I) if floors else text
