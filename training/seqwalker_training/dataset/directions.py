"""Recognise the direction words in an instruction, and give synonyms one name."""

from seqwalker.language import grammar, nouns
from seqwalker.language.grammar import words
from seqwalker_training.dataset.cursor import Cursor, one_of

_MOVES = grammar.MOTION | grammar.TURNING
_MOVE = one_of(frozenset(form for form, verb in grammar.BASE_FORM.items() if verb in _MOVES))
_SLIGHT = r"(?:slight|slightly|little|bit|diagonally)"
_HOW = (
    rf"(?:(?:to|towards?|the|your|an?|another|off|yourself|hard|quick|{_SLIGHT}"
    r"|sharp(?:ly)?|immediate(?:ly)?) )*"
)
_LEVEL = one_of(nouns.ROOMS - words("basement cellar attic loft landing"))
"""Going down one of these is going along it."""
_AS_VERB = r"(?<!\bthe )(?<!\ban )(?<!\ba )"
_AS_ORDINAL = r"(?:(?<=\bthe )|(?<=\byour )|(?<=\bvery ))"
_COUNTED = r"(?:steps?|stairs?|flights?|doors?|doorways?|times|paces|met(?:er|re)s?|m|feet|degrees)"


def _sayings_of(side: str) -> dict[str, str]:
    """Turning left is not the same as taking the left door, or having a sofa on the left."""
    way = rf"{side}(?! (?:hand )?(?:side|{one_of(nouns.KNOWN)})s?\b)(?: hand)?(?: turn)?"
    bear = rf"(?:(?:bear|veer|angle|drift)(?:ing)?|{_MOVE} {_HOW}{_SLIGHT})"
    return {
        rf"{bear} {_HOW}{way}": f"bear {side}",
        rf"{_MOVE} {_HOW}{way}|hang a {side}|{side} (?:hand )?turn": f"turn {side}",
        rf"{side}(?:most|wards?)?(?: hand)?(?: side)?": side,
    }


_SAYINGS = {
    # These only look like directions.
    r"(?<!the )(?<!your )right(?= (?:next|in|by|beside|there|here|before|after|at|\w+side)\b)": "",
    r"up(?= (?:to|at|against|ahead)\b)|pass(?:ing)?(?= through)|come across": "",
    rf"down(?= (?:the |this |a )?(?:(?!to |into )\w+ )?{_LEVEL}s?\b)": "",
    r"not|never|no|without|cannot|dont|instead|rather|avoid(?:ing)?|ignore|skip": "not",
    r"(?:turn(?:ing)?|spin) (?:yourself |back |completely |all the way )*(?:a?round|back)"
    r"|u turn|face the other way": "turn around",
    **_sayings_of("left"),
    **_sayings_of("right"),
    rf"{_AS_VERB}turn(?:ing)?": "turn",
    r"(?:climb(?:ing)? )?down(?:wards?|stairs)?|descend(?:ing)?": "down",
    r"(?:climb(?:ing)? )?up(?:wards?|stairs)?|ascend(?:ing)?|climb(?:ing)?": "up",
    r"(?<!\bon )top|top(?= of (?:the )?(?:stair|step))": "top",
    r"bottom": "bottom",
    rf"{_AS_VERB}back(?:wards?)?|return|reverse": "back",
    r"straight(?: ahead| on| forwards?)?|ahead|forwards?|in front of you": "straight",
    rf"enter(?:ing)?(?: into)?|into|in to|inside|{_MOVE} in(?! front| between| to)": "into",
    rf"(?:{_AS_VERB}exit(?:ing)?|leave|leaving)(?: out)?|out(?:side)?": "out",
    r"pass(?:ing|ed)?(?: by)?|past|beyond|(?:go|walk)(?:ing)? by": "past",
    r"through|thru": "through",
    rf"away|{_MOVE} from": "away",
    r"behind": "behind",
    r"between": "between",
    r"opposite|across from": "opposite",
    r"across|cross": "across",
    r"around": "around",
    r"before": "before",
    r"after(?! that)": "after",
    r"under(?:neath)?|beneath|below": "under",
    r"in ?front": "in front",
    r"near|next to|beside|close to|alongside|by|at": "near",
    rf"{_AS_VERB}(?:stop(?:ping)?|wait|halt|stand|stay|remain|park|pause)"
    r"|come to a (?:stop|halt)|pull up": "stop",
    rf"{_AS_ORDINAL}(?:first|1st|nearest|closest)": "first",
    rf"{_AS_ORDINAL}next": "next",
    rf"{_AS_ORDINAL}(?:last|final|f[au]rthest|far)": "last",
    rf"(?:{_AS_ORDINAL}|(?<=far ))end": "end",
    rf"{_AS_ORDINAL}other": "other",
    r"second|2nd": "second",
    r"third|3rd": "third",
    r"fourth|4th": "fourth",
    r"fifth|5th": "fifth",
    r"twice": "2 counted",
    r"half ?way|midway": "halfway",
}
"""The first pattern that fits gives the name."""
_ONLY_PLACES = words("straight near under opposite") | {"in front"}
"""These say more exactly where something is, and lead nowhere new."""


def take(cursor: Cursor) -> str | None:
    """The name of the direction or number at the cursor. It is empty for a look-alike."""
    for pattern, name in _SAYINGS.items():
        if cursor.take(pattern):
            return name
    if found := cursor.take(rf"\d[\w.]*|{one_of(frozenset(grammar.NUMBERS))}"):
        number = grammar.NUMBERS.get(found[0].strip(), found[0].strip())
        return f"{number} counted" if cursor.sees(_COUNTED) else str(number)
    return None


def steers(name: str) -> bool:
    """Two pillows are a detail, and two steps are not."""
    return name not in _ONLY_PLACES and not name.isdigit()
