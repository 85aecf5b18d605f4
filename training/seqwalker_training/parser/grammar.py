"""A probabilistic context-free grammar of commands, whose sentences carry their own labels.

The rules are in `grammar/*.txt`. A rule is `name:` and its choices, set apart by bars or lines.

    3* words          three times as likely as a plain choice
    (a|b|)            one of these, or nothing
    $rule  $rule#1    a rule; with a number, the same words wherever it comes in the sentence
    @role:rule        short for `[role $rule] $after_rule`: a place, with its qualifiers
    word +s  -+ 2     the two are joined

`markup.py` reads the labels.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from random import Random

from seqwalker.language.embedded.tags import PLACE_NAME

RULES = Path(__file__).parent / "grammar"
_PLACE = re.compile(r"@(\w+):(\w+)(#\d)?")
_GLUE = re.compile(r" \+|\+ ")
_PIECE = re.compile(r"\\.|[()|\]]|[^\s()|\]\\]+")


@dataclass
class Choice:
    """Weighted alternatives, each a sequence of words, rule names and further choices."""

    options: list[list["str | Choice"]] = field(default_factory=list)
    weights: list[float] = field(default_factory=list)


class Grammar:
    """Draws marked-up sentences. `vocabulary` gives odd words, so that any word may be a name."""

    def __init__(self, vocabulary: Sequence[str]) -> None:
        self._rules: dict[str, Choice] = {}
        for path in sorted(RULES.glob("*.txt")):
            text = re.sub(r"(?m)^\s*# .*\n", "", path.read_text(encoding="utf-8"))
            for name, body in re.findall(r"(?ms)^(\w+):(.*?)(?=^\w+:|\Z)", text):
                lines = "|".join(filter(None, map(str.strip, body.splitlines())))
                self._rules[name] = _choice(_PIECE.findall(_PLACE.sub(_spelt_out, lines))[::-1])
        self._open: dict[str, Callable[[Random], str]] = {
            "WORD": lambda rng: rng.choice(vocabulary),
            "TITLE": lambda rng: rng.choice(vocabulary).title(),
            "COINED": lambda rng: (
                rng.choice(vocabulary)[:4] + rng.choice(vocabulary)[-4:]
            ).title(),
            "INITIALS": lambda rng: "".join(
                rng.choices("ABCDEFGHIKLMNOPRSTUVW", k=rng.randint(2, 3))
            ),
            "DIGIT": lambda rng: str(rng.randint(1, 9)),
            "INTEGER": lambda rng: str(int(10 ** rng.uniform(0, 3))),
            "NAMED": lambda _: PLACE_NAME,
        }

    def draw(self, rng: Random, rule: str = "instruction") -> str:
        return _GLUE.sub("", " ".join(self._expand(self._rules[rule], rng, {})))

    def _expand(self, choice: Choice, rng: Random, bound: dict[str, list[str]]) -> list[str]:
        words: list[str] = []
        for piece in rng.choices(choice.options, choice.weights)[0]:
            if isinstance(piece, Choice):
                words += self._expand(piece, rng, bound)
            elif not piece.startswith("$"):
                words.append(piece)
            elif piece in bound:
                words += bound[piece]
            elif (name := piece[1:].partition("#")[0]) in self._open:
                words.append(self._open[name](rng))
            else:
                words += (drawn := self._expand(self._rules[name], rng, bound))
                if "#" in piece:
                    bound[piece] = drawn
        return words


def _spelt_out(place: re.Match[str]) -> str:
    role, rule, number = place.groups("")
    return f"[{role} ${rule}{number} ] $after_{rule}"


def _choice(pieces: list[str]) -> Choice:
    """Consume pieces, from the list's end, up to a closing bracket."""
    choice = Choice([[]], [1.0])
    while pieces and (piece := pieces.pop()) != ")":
        if piece == "|":
            choice.options.append([])
            choice.weights.append(1.0)
        elif re.fullmatch(r"[\d.]+\*", piece):
            choice.weights[-1] = float(piece[:-1])
        else:
            choice.options[-1].append(_choice(pieces) if piece == "(" else piece.removeprefix("\\"))
    return choice
