"""Recognises a request to stop, pause or resume by exact words, so that no model is in its way.

"Stop by the sofa" and "wait 5 minutes" are tasks, and "turn left, then stop" is how a route ends.
None of them is such a request.
"""

import re
import unicodedata
from enum import StrEnum

from seqwalker.language.phrases import MAX_CHARACTERS, split_text, visible
from seqwalker.language.reader import read_tasks

_RETRACT = r"cancel|abort|never ?mind|forget (?:about )?(?:it|that)|scratch that"
_HALT = (
    rf"s+t+o+p+|stahp|stpo|sotp|halt|freeze|brake|quit|e ?stop|emergency stop|{_RETRACT}"
    r"|(?:do not|dont) (?:move|go on|go|drive|continue|carry on|proceed|resume)"
    r"(?: any ?(?:further|farther|more|where))?"
)
_PAUSE = (
    r"wait|pause|stay(?: put| still)?|stand (?:still|by)|hold(?: on| up| still| position)?"
    r"|hang on|keep still|suspend|take a break"
)
_ALARM = r"stand down|whoa+|woah+|enough|no+|(?:watch|look) out"
"""These two kinds also open corrections, as in "no, the sofa"."""
_RESUME = (
    r"resume|un ?pause|carry on|continue|go on|keep going|proceed|as you were"
    r"|(?:pick|take) (?:it )?up(?= (?:from )?where)"
)
_FILLER = (
    r"hey|hi|oh|ok|okay|robot|seqwalker|please|pls|thanks|thank you|just|now|right|actually|no"
    r"|(?:can|could|would|will) you|i (?:said|say)|i (?:want|need) you to|you (?:can|must|need to)"
    r"|it|that|thats|this|all|everything|here|there|where you are|what (?:you are|youre) doing"
    r"|immediately|at once|away|asap|quick|quickly|for now"
    r"|(?:for )?a (?:moment|second|sec|minute|bit|while)"
    r"|(?:the|my|your)(?: current| last)?"
    r"|errand|task|job|(?<!go on )patrol|mission|instruction|command|motors?|wheels"
)
_WORDS = re.compile(rf"\b(?:(?P<halt>{_HALT})|(?P<pause>{_PAUSE})|(?P<alarm>{_ALARM})|{_FILLER})\b")
_RESUMING = re.compile(
    rf"\b(?:(?P<resume>{_RESUME})|(?:from )?where you (?:left off|were|stopped)|you may|with"
    rf"|what you were doing|queue|again|yes|alright|good|fine|{_FILLER})\b"
)
_ACTIVITY = re.compile(
    r"(?<=stop |quit )(?!facing|standing)\w+ing\b.*|(?<=cancel ).+|(?<=abort ).+"
    r"|(?<=pause )(?:for|until) .+|(?<=stop )for .+"
)
"""What is to be stopped, as in "stop going to the kitchen", or how long a pause is to be."""
_BREAK = re.compile(r"[^\w\s]|\n|(?=\b(?:and|then|but|before (?:you|it)|because)\b)")
_ORDER = re.compile(
    r"(?:(?:and|then|but|now|please|just|instead|first|(?:can|could) you) )*"
    r"(?:go|come|turn|drive|move|walk|head|find|return|explore|visit|check|take|enter|leave|exit"
    r"|patrol|pass|continue|proceed|follow|face|back up|look for|navigate|bear|veer"
    r"|keep (?!still|away)"
    r"|(?:stop|wait|stand|stay) (?:by|at|in|near|next to|beside|between))\b"
)


class Control(StrEnum):
    """What a control word asks for."""

    STOP = "stop"
    PAUSE = "pause"
    RESUME = "resume"


def control_word(text: str) -> Control | None:
    """What a text asks for, if its words alone show that it has no task."""
    clauses = _clauses(text)
    kinds, whole = list(map(_kind, clauses)), " ".join(clauses)
    found = {match.lastgroup for match in _RESUMING.finditer(whole)}
    if "resume" in found and not (_RESUMING.sub("", whole).strip() or whole.endswith(" right")):
        return Control.RESUME
    if not any(kinds):
        return None
    ending = " ".join(clauses[-2:])
    if kinds[-1] == "halt" and re.search(rf"\b(?:{_RETRACT}|no|actually)\b", ending):
        return Control.STOP
    rest = _rest(clauses)
    if any(map(_ORDER.match, rest)) or (rest and "halt" not in kinds):
        return None
    return Control.STOP if {"halt", "alarm"} & {*kinds} else Control.PAUSE


def says_stop(text: str) -> bool:
    """Whether any clause of a text is nothing but a word to stop or pause."""
    return any(map(_kind, _clauses(text)))


def stops_first(text: str) -> bool:
    """Whether to halt before the rest of a text is read, as for "Wait, no, the bed"."""
    clauses = _clauses(text)
    return says_stop(text) and bool(_kind(clauses[0]) or not any(map(_ORDER.match, clauses)))


def is_stop(text: str) -> bool:
    """Whether all that a text asks is that the robot stop or pause. In doubt, it is."""
    if word := control_word(text):
        return word is not Control.RESUME
    rest = _rest(_clauses(text))
    if not says_stop(text) or any(map(_ORDER.match, rest)):
        return False
    return not read_tasks(split_text(". ".join(rest), "period")).tasks


def _rest(clauses: list[str]) -> list[str]:
    """Those that say more than control words and courtesies do."""
    return [one for one in clauses if not _kind(one) and _WORDS.sub("", one).strip()]


def _clauses(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", visible(text[:MAX_CHARACTERS])).casefold()
    parts = _BREAK.split(re.sub(r"['\u2019]", "", plain))
    return [" ".join(words) for part in parts if (words := part.split())]


def _kind(clause: str) -> str:
    """`halt`, `alarm` or `pause`, for a clause that has such a word and says nothing else."""
    bare = _ACTIVITY.sub("", clause)
    if _WORDS.sub("", bare).strip():
        return ""
    found = {match.lastgroup for match in _WORDS.finditer(bare)}
    if "halt" in found and "stop for " in clause:
        return "pause"
    return next((kind for kind in ("halt", "alarm", "pause") if kind in found), "")
