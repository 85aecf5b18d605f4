"""Spelling correction, toward household and command words only. English words are left alone."""

import re
from functools import cache, lru_cache
from itertools import groupby

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from seqwalker.language import grammar, household, nouns
from seqwalker.language.grammar import words

_PLURALS = {re.sub("([cs]h|x)$", r"\1e", noun) + "s" for noun in nouns.KNOWN if noun[-1] != "s"}
_TARGETS = (
    nouns.KNOWN
    | _PLURALS
    | nouns.ADJECTIVES
    | (grammar.VERBS - grammar.NOUN_LIKE)
    | grammar.FUNCTION_WORDS
    | words(" ".join((*household.ROOMS, *household.THINGS)))
    | words("head stand back park open close exercise bedside")
    | words("metres meters metre degrees feet second third other going walking turning started")
)
"""Only these are ever put in, so that a rare word or a name has little to be mistaken for."""
_LONG_LETTERS = 8
"""From this length two slips still leave one clear reading."""


@cache
def _english() -> dict[str, int]:
    """How often each word is used."""
    return dict(SpellChecker().word_frequency.dictionary)


def is_english(word: str) -> bool:
    return word in _TARGETS or word in _english()


@lru_cache(maxsize=4096)
def respell(word: str) -> str:
    """The household or command word that this is a misspelling of, or else the word itself."""
    if not (3 <= len(word) <= 16 and word.isascii() and word.isalpha()) or is_english(word):
        return word
    if "our" in word and is_english(word.replace("our", "or")):  # The word list is American.
        return word
    allowed = 2 if len(word) >= _LONG_LETTERS else 1
    close = process.extract_iter(word, _TARGETS, scorer=OSA.distance, score_cutoff=allowed)
    ranked = sorted(
        (slips, _unlikeliness(word, target), target)
        for target, slips, _ in close
        if (word[0] == target[0] or sorted(word) == sorted(target))
        and (len(word) > 4 or len(word) != len(target) or set(word) == set(target))
    )
    if ranked and ranked[0][0] == 1:
        return ranked[0][-1]
    return _unglued(word) or (ranked[0][-1] if ranked else word)


def _unlikeliness(typed: str, meant: str) -> tuple[bool, bool, int]:
    """A sort key. People swap, double and drop letters more often than they strike a wrong one."""
    frequency = _english().get(meant, 0) * (100 if nouns.is_known(meant) else 1)
    return _letters(typed) != _letters(meant), len(meant) < len(typed), -frequency


def _letters(word: str) -> list[str]:
    return sorted(letter for letter, _ in groupby(word))


def _unglued(word: str) -> str | None:
    """Put back a missed space: "livingroom", "tothe"."""
    halves = ((word[:cut], word[cut:]) for cut in range(2, len(word) - 1))
    return next((f"{a} {b}" for a, b in halves if a in _TARGETS and b in _TARGETS), None)
