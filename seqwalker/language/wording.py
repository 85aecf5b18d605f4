"""Bring the many ways of writing a thing down to one: lower case, spelt out and spaced."""

import re
import unicodedata
from collections.abc import Collection

from seqwalker.language.spelling import respell

NAME_MARK = "_"
"""Joins and ends the words of a user's place name, so that no rule reads into it."""
NAMING = (
    r"(?:(?:call|name|label|remember|save|mark|store) (?:this|here|it(?= as)|where you are)"
    r"(?: (?:spot|place|room|area|corner|location|position|one))?(?: here)?(?: as)?"
    r"|(?:this|here)(?: (?:spot|place|room|area|corner|location))?(?: here)? (?:is|will be)"
    r"(?: now)?(?: called| named| known as)?)"
)

_TOKEN = re.compile(
    r"\d{0,6}\.\d{1,6}|\d{1,6}(?:st|nd|rd|th|[dD])\b|\d{1,6}|[^\W\d_]+(?:'[a-z]+)?|[,:]"
)
_SIGNS = [
    (r"[’‘`]", "'"),
    (r"-{1,9}>|=>|→|>", " then "),
    (r"(?<!\S)[a-h]\)|\s/\s|[|•]", " , "),
    (r"/", " or "),
    (r"[;(—–)…!?]|\s-{1,9}\s|\.{2,9}", " , "),
    (r"[&+]", " and "),
    (r"°", " degrees "),
    (r"@", " at "),
    (r"(?i)\bt\.v\b", "tv"),
]
_SHORT_FORMS = [
    (r"can'?t|cannot", "can not"),
    (r"won't", "will not"),
    (r"(do|does|did|is|are|was|have|has|should|would|could|need|must)n'?t", r"\1 not"),
    (r"i'?m", "i am"),
    (r"(you|they)'?re", r"\1 are"),
    (r"we're", "we are"),
    (r"(\w+)'ll|(you)ll", r"\1\2 will"),
    (r"(i|you|we|they)'?ve", r"\1 have"),
    (r"(i|you|we|it|that)'d", r"\1 would"),
    (r"let'?s", "let us"),
    (r"(it|that|there|here|what|where|who|he|she|some(?:one|body|thing))'s", r"\1 is"),
    (r"(that|there|what|where)s", r"\1 is"),
    (r"u|ya", "you"),
    (r"ur", "your"),
    (r"pl[sz]", "please"),
    (r"thx|ty|thank you|cheers", "thanks"),
    (r"thru", "through"),
    (r"till?|untill", "until"),
    (r"gonna", "going to"),
    (r"wanna", "want to"),
    (r"gotta", "have to"),
    (r"goto|go 2(?= the| my)", "go to"),
    (r"b 4", "before"),
    (r"nvm|nevermind", "never mind"),
]
_GOING = r"(?:go|walk|head|move|continue|proceed|walking|straight|just|forward|right|left)"
_IDIOMS = [
    # Slips that make another real word, which only their neighbours give away.
    (rf"({_GOING}) (?:passed|pass)", r"\1 past"),
    (rf"({_GOING}) strait", r"\1 straight"),
    (r"froward", "forward"),
    (r"exist the", "exit the"),
    (r"turn (?:let|lift|lest)", "turn left"),
    (r"turn (?:night|tight|light)(?! on| off)", "turn right"),
    (r"the coach", "the couch"),
    (r"to the bad(?= ,|$| and| then)", "to the bed"),
    (rf"({_GOING}|pass) (?:though|threw|thorough|trough)", r"\1 through"),
    (r"(go|walk|head|come|over|back) (?:too|two|tot|ti|yo|t|do) (the|my)", r"\1 to \2"),
    (r"^got (to )?(the|my)", r"go to \2"),
    (r"and (?:than|ten|the) (go|turn|stop|wait|walk)", r"and then \1"),
    (r"(turn|a) (?:rite|write)", r"\1 right"),
    (r"the stares", "the stairs"),
    (r"dinning", "dining"),
    (r"(door|hall|arch|stair|entry|walk) way(s?)", r"\1way\2"),
    (r"(bed|bath|rest) room(s?)", r"\1room\2"),
    (r"stair case", "staircase"),
    (r"(up|down) stairs", r"\1stairs"),
    (r"(in|on) to", r"\1to"),
    (r"(left|right) hand(?: side)?", r"\1"),
    (r"(?:counter|anti) clockwise", "anticlockwise"),
    (r"you turn(?= and| then| ,|$)", "uturn"),
    (r"about face", "turn around"),
    (r"(\w+)'s (\w+(?:ing|ed)|done|ready|on|full|empty|dirty)(?= ,|$| again| so)", r"\1 is \2"),
    (r"(\w+)'s (getting|going|coming|making|running|gone|acting)", r"\1 is \2"),
    (r"(\w+)'s (a|an|the|in|at|on|been|not|too|so|got)", r"\1 is \2"),
    (r"(?:after|following) (?:that|this|which)(?= ,|$| \w+ (?:to|the|left|right|back))", "then"),
    (r"afterwards?|followed by|from there|subsequently|thereafter", "then"),
    (r"last but not least|last of all", "finally"),
    (r"first of all|first off|first things first|firstly|to (?:start|begin) with(?= ,|$)", "first"),
    (r"as well as|plus", "and"),
    (r"as soon as", "once"),
    (r"prior to", "before"),
    (r"(?:but )?not (?:before|until)", "after"),
    (r"do not ((?:go|head|come|visit|check) (?:[^\s,]+ ){1,8}?)(?:until|before)", r"\1 after"),
    (
        r"(?:leave|save|keep) ((?:[^\s,]+ ){1,6}?)(?:for|until|to) (?:last|the end)",
        r"visit \1 last",
    ),
    (r"(between (?:[^\s,]+ ){1,6}), and", r"\1 and"),
    (r"(?:while|when|once) you are (?:there|at it)", ","),
    (r"by way of", "via"),
    (r"rather than", "instead of"),
    (r"(?:on|along) (?:the|your) way(?: back| over)?|en route", "enroute"),
    (r"(?:have|take) a (?:\w+ )?(?:look|peek|gander|glance)|keep an eye", "look"),
    (r"(?:make|find|work|wend) your way|make a beeline|(?:get|take) yourself", "go"),
    (r"pay a (?:quick )?visit to", "visit"),
    (r"(?:make|take) a (?:\w+ )?(?:trip|detour|stroll|walk)", "go"),
    (r"(?:make|come to) a (?:\w+ )?(?:stop|halt)", "stop"),
    (r"(?:position|station|plant|put|place|park) yourself|hold (?:your )?position", "wait"),
    (r"(?:end|wind|finish|wrap) (?:up|off)", "finish"),
    (r"(?:scope|stake) out|(?:check|look) (?:in|up) on|have eyes on", "check"),
    (r"retrace your steps|(?:double|circle|loop) back", "go back"),
    (r"all (?:of )?the way|a (?:little )?bit(?= to)|when you (?:can|get a \w+|have a \w+)", ""),
]


def _compiled(rules: list[tuple[str, str]]) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(rf"(?<!\S)(?:{old})(?!\S)"), new) for old, new in rules]


_BEFORE_SPELLING, _AFTER_SPELLING = _compiled(_SHORT_FORMS), _compiled(_IDIOMS)
_NAMED = re.compile(rf"\b{NAMING} ")


def plain_words(phrase: str, names: Collection[str] = ()) -> str:
    """The phrase's words, commas and colons, with one space between each and the next."""
    tokens = _tokens(phrase)
    proper = {b.lower() for a, b in zip(tokens, tokens[1:], strict=False) if _is_proper(a, b)}
    text = f" {' '.join(tokens).lower()} "
    for name in sorted(names, key=len, reverse=True):
        if parts := [part.lower() for part in _tokens(name)]:
            text = text.replace(f" {' '.join(parts)} ", f" {NAME_MARK.join(parts)}{NAME_MARK} ")
    text = _rewrite(text.strip(), _BEFORE_SPELLING)
    if naming := _NAMED.search(text):
        proper |= set(re.split(r" (?:,|and|then) ", text[naming.end() :])[0].split())
    text = " ".join(word if word in proper else respell(word) for word in text.split())
    return _rewrite(text, _AFTER_SPELLING)


def _tokens(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text)
    for old, new in _SIGNS:
        text = re.sub(old, new, text)
    return _TOKEN.findall(text)


def _is_proper(before: str, word: str) -> bool:
    """A short word with a capital in mid-sentence is more likely a name than a slip."""
    return word.istitle() and len(word) < 6 and before.islower()


def _rewrite(text: str, rules: list[tuple[re.Pattern[str], str]]) -> str:
    for old, new in rules:
        text = old.sub(new, text)
    return " ".join(text.split())
