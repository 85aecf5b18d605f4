"""Split an instruction into phrases, in the four ways that the paper compares."""

import re
import unicodedata
from itertools import pairwise

from seqwalker.config.settings import Style

MAX_CHARACTERS = 20_000
MAX_PHRASES = 200
TOO_LONG = f"the instruction is over the limit of {MAX_CHARACTERS:,} characters"

_ESCAPE = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\a\x1b]*(?:\a|\x1b\\)")
"""A terminal's colours, titles and links, which come along with text that is piped or pasted."""
_INLINE_NUMBER = re.compile(r"(?<![^ .,;:])\(?(\d{1,3})[.)](?!\d) ?")
_ABBREVIATION = re.compile(
    r"(?<![\w'’])(?:(?P<initials>(?:[a-z]\.){2,}|(?:etc|ft)\.)|t\.v|(?:approx|dr|mrs?|ms|st|vs)\.)"
    r"|\bno\.(?= ?\d)|(?<![a-z.])\.(?=\d)|\be\.g\.",
    re.I,
)
_STOP = re.compile(r"[.!?;。]+[\"'”’)]*|-+>|=>|→")
_SEQUENCE = r"(?:and )?(?:then|after that|afterwards|finally)"
_VERB = (
    r"go|walk|head|enter|leave|stop|wait|continue|keep|take|pass|move|proceed|come"
    r"|(?:turn|exit)(?! (?:and|at|on|of|then|is)\b|$)"  # Those make them nouns.
)
_MARKER = re.compile(
    r"(?:[-*•‣◦–—>]+|step ?\d{1,3} ?[-–.):]?|\(?\d{1,3}[.):](?!\d)|\(?[a-z][.)] "
    rf"|\d{{1,3}} (?:- |(?={_VERB}))) ?",
    re.I,
)
RUN_ON_COMMAND = re.compile(rf"(?:{_SEQUENCE}|{_VERB})\b", re.I)
"""Text with no punctuation is cut before these words, whether or not a clause begins there."""
_RUN_ON = re.compile(rf"(?<= ){RUN_ON_COMMAND.pattern}", re.I)
_LEADS_ON = re.compile(
    r"\b(?:and|or|then|to|(?-i:a)|an|the|that|you|not|don['’]t|please|your|go|come|will|should|can"
    r"|now|first|next|finally|afterwards|slowly|quickly|carefully|immediately|slightly"
    r"|of|in|into|on|at|by|with|through)$|:$",
    re.I,
)
"""How text ends that cannot be a whole phrase."""
_FOLLOWS_ON = re.compile(r"(?:and(?! then)|or|of|until|into|on your|to your)\b")
_CLAUSE = {
    "comma": re.compile(r"(?<=,)(?!(?<=\d,)\d)"),
    "conjunction": re.compile(rf"(?<= )(?={_SEQUENCE}\b|and\b|but\b)(?<!and )", re.I),
}


def split_text(text: str, style: Style) -> list[str]:
    """The phrases that hold a word. `reader.cut_phrases` adds the limits on size."""
    phrases = [sentence for item in _items(text) for sentence in _sentences(item)]
    if style in _CLAUSE:
        phrases = [clause for phrase in phrases for clause in _CLAUSE[style].split(phrase)]
    return [phrase.strip() for phrase in phrases if any(map(str.isalpha, phrase))]


def visible(text: str) -> str:
    """Drop byte-order marks, terminal escapes and the like."""
    hidden, text = ("Cc", "Cf", "Cs"), _ESCAPE.sub("", text)
    return "".join(c for c in text if c.isspace() or unicodedata.category(c) not in hidden)


def _items(text: str) -> list[str]:
    """Lines and list items, with a sentence that was wrapped over lines made whole again."""
    items: list[str] = []
    for raw in visible(text).splitlines():
        line = " ".join(raw.split())
        if items and _wraps(items[-1], line):
            items[-1] += f" {line}"
        else:
            items += _numbered(line)
    bare = [item[marker.end() :] if (marker := _MARKER.match(item)) else item for item in items]
    # A heading is nothing to do by itself, so it opens the item after it.
    return re.sub(r":\n+", ": ", "\n".join(bare)).split("\n")


def _wraps(before: str, line: str) -> bool:
    """Whether a line break falls where no sentence could end."""
    if not before or _MARKER.match(line) or (line[:1].isupper() and RUN_ON_COMMAND.match(line)):
        return False
    mid_sentence = before[0].isupper() and before[-1].isalpha() and before.count(" ") >= 2
    is_item = " " not in line and line[-1:].isalpha()
    goes_on = mid_sentence and line[:1].islower() and not (is_item or RUN_ON_COMMAND.match(line))
    return bool(goes_on or _LEADS_ON.search(before[-20:]) or _FOLLOWS_ON.match(line))


def _numbered(line: str) -> list[str]:
    """Split `1. kitchen 2. bed`. Only numbers that count up from 1 are taken for a list."""
    starts: list[int] = []
    for number in _INLINE_NUMBER.finditer(line):
        if int(number[1]) == len(starts) + 1:
            starts.append(number.start())
    if len(starts) < 2 or (line[: starts[0]].rstrip()[-1:].isalpha() and "1)" not in line):
        return [line]
    return _cut_at(line, starts)


def _sentences(item: str) -> list[str]:
    masked = _ABBREVIATION.sub(_mask, item)
    if not re.search(r"[.!?;。]|,(?!\d)|-+>|=>|→", masked):
        return _run_on(item)
    sentences, start = [], 0
    for stop in _STOP.finditer(masked):
        is_arrow = stop[0][-1] in ">→"
        sentences.append(item[start : stop.start() if is_arrow else stop.end()])
        start = stop.end()
    return [*sentences, item[start:]]


def _mask(match: re.Match[str]) -> str:
    """Hide an abbreviation's stops, but for a last one that also ends the sentence."""
    masked = match[0].replace(".", "_")
    after = match.string[match.end() : match.end() + 20].lstrip()
    opens = after[:1].isupper() or RUN_ON_COMMAND.match(after)
    if match["initials"] and match[0].lower() not in ("e.g.", "i.e.") and opens:
        return f"{masked[:-1]}."
    return masked


def _run_on(item: str) -> list[str]:
    """With no punctuation at all, a phrase begins at `then`, or at a command that nothing joins."""
    starts = (word.start() for word in _RUN_ON.finditer(item))
    return _cut_at(item, [n for n in starts if not _LEADS_ON.search(item[max(0, n - 20) : n - 1])])


def _cut_at(text: str, starts: list[int]) -> list[str]:
    return [text[a:b].strip() for a, b in pairwise([0, *starts, len(text)])]
