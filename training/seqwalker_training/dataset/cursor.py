"""A scanner that matches regular expressions against whole words, from left to right."""

import re
from functools import cache


def one_of(choices: frozenset[str]) -> str:
    """A regular expression that matches any of the words."""
    return f"(?:{'|'.join(sorted(choices))})"


@cache
def _whole_words(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern})(?: |$)")


class Cursor:
    """Matches and consumes whole words by regular expression."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.at = 0

    def __bool__(self) -> bool:
        return self.at < len(self.text)

    @property
    def rest(self) -> str:
        return self.text[self.at :]

    @property
    def word(self) -> str:
        """The word at the cursor; empty at the end of the text."""
        return found[1] if (found := self.sees(r"(\S+)")) else ""

    @property
    def following(self) -> str:
        """The word after `word`; empty if there is none."""
        return found[1] if (found := self.sees(r"\S+ (\S+)")) else ""

    def sees(self, pattern: str) -> re.Match[str] | None:
        """Match whole words at the cursor, without moving it."""
        return _whole_words(pattern).match(self.text, self.at)

    def take(self, pattern: str) -> re.Match[str] | None:
        """Match whole words at the cursor, and move past them."""
        if found := self.sees(pattern):
            self.at = found.end()
        return found

    def take_all(self, pattern: str) -> None:
        while self and self.take(pattern):
            pass

    def next(self) -> str:
        word = self.word
        self.at = min(self.at + len(word) + 1, len(self.text))
        return word

    def finish(self) -> str:
        """Move to the end, and return the text passed over."""
        rest, self.at = self.rest, len(self.text)
        return rest
