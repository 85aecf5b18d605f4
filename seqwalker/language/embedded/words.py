"""Cut phrases into the words that the tagger reads, with slips mended and users' names whole."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

from seqwalker.language.embedded.tags import PLACE_NAME, WORD
from seqwalker.language.phrases import RUN_ON_COMMAND
from seqwalker.language.spelling import respell

_SHORT_FORMS = {
    "u": "you",
    "ya": "you",
    "ur": "your",
    "da": "the",
    "n": "and",
    "nd": "and",
    "@": "at",
    "pls": "please",
    "plz": "please",
    "thx": "thanks",
    "b4": "before",
    "nvm": "never mind",
    "thru": "through",
    "goto": "go to",
    "dont": "don't",
    "dinning": "dining",
}
_TWO_FOR_TO = re.compile(r"(?<=\bgo )2(?= (?:the|my)\b)", re.I)


@dataclass(frozen=True)
class Word:
    """A word or a mark of the instruction."""

    text: str
    """In lower case, and mended."""
    typed: str
    """As it was written, with any space before it."""
    phrase: int
    sentence: int
    at: int = 0
    """Its place among the instruction's words."""
    is_proper: bool = False
    """It has a capital in mid-sentence, as a name has."""
    is_named: bool = False
    """It is the whole of a user's name for a place."""

    @property
    def shown(self) -> str:
        """What the tagger is given."""
        if self.is_named:
            return PLACE_NAME
        return self.text.capitalize() if self.typed.strip()[:1].isupper() else self.text


def typed(words: Sequence[Word]) -> str:
    return "".join(word.typed for word in words).strip()


def mended(words: Sequence[Word]) -> str:
    """The words in lower case and mended, spaced as they were written."""
    return "".join(" " * (word.typed[:1] in " ") + word.text for word in words).strip()


def read_words(phrases: Sequence[str], names: Collection[str]) -> list[Word]:
    """A semicolon stands for the end of a line or of a list item, where there is no other mark."""
    words: list[Word] = []
    pattern, sentence = _with_names(names), 0
    for index, phrase in enumerate(phrases):
        runs_on = RUN_ON_COMMAND.match(phrase) or re.match(r"(?i)(?:and|but)\b", phrase)
        if words and words[-1].text[-1].isalnum() and not runs_on:
            words.append(Word(";", ";", index - 1, sentence))
        words += _words(_folded(phrase), pattern, Word("", "", index, sentence))
        sentence += bool(re.search(r"[.!?]\W{0,3}$", phrase[-4:]))
    return [replace(word, at=at) for at, word in enumerate(words)]


def _folded(text: str) -> str:
    """Fractions and powers are left as they are, since NFKC would run them into the number."""
    plain = (c if c.isnumeric() else unicodedata.normalize("NFKC", c) for c in text)
    return _TWO_FOR_TO.sub("to", re.sub("[’‘`]", "'", " ".join("".join(plain).split())))


def _with_names(names: Collection[str]) -> re.Pattern[str]:
    parts = (WORD.findall(_folded(name)) for name in sorted(names, key=len, reverse=True))
    spelt = "|".join(" ?".join(map(re.escape, name)) for name in parts if name) or "(?!)"
    return re.compile(rf" ?(?:(?P<name>{spelt})(?![\w'])|{WORD.pattern})", re.I)


def _words(phrase: str, pattern: re.Pattern[str], blank: Word) -> Iterator[Word]:
    is_mixed_case = any(word.islower() for word in phrase.split())
    for at, found in enumerate(pattern.finditer(f" {phrase}")):
        written = found[0].strip()
        text, is_proper = written.lower(), bool(at) and is_mixed_case and written[0].isupper()
        if not (found["name"] or is_proper):
            text = _SHORT_FORMS.get(text) or respell(text)
        first, *rest = [text] if found["name"] else text.split()
        yield replace(
            blank, text=first, typed=found[0], is_proper=is_proper, is_named=bool(found["name"])
        )
        yield from (replace(blank, text=part) for part in rest)
