"""Turn a marked-up sentence into labelled words, and roughen them as typing and speech do.

<act> or <act:link>   a clause begins
^                     the next clause begins early, here
[role words ]         a span; `[role~` is a purpose
"""

from dataclasses import dataclass, replace
from random import Random
from string import ascii_lowercase

from seqwalker.language.embedded.tags import JOINTS, PLACE_NAME, WORD, Act, Edge, Link, Role

ADVERBS = (
    *("please", "just", "now", "quickly", "slowly", "carefully", "directly", "um", "uh", "kindly"),
    *("also", "simply", "gently", "immediately", "quietly", "promptly", "basically", "really"),
)


@dataclass(frozen=True)
class Labelled:
    """A word with its labels. `clause` counts the clauses of the sentence."""

    text: str
    clause: int
    act: Act
    link: Link
    role: Role = Role.NONE
    edge: Edge = Edge.NONE
    span: int = 0

    @property
    def is_joint(self) -> bool:
        return self.role is Role.NONE and self.text.lower() in JOINTS


def read_markup(sentence: str) -> list[Labelled]:
    """Every word of a span has the span's edge."""
    words: list[Labelled] = []
    state, early = Labelled("", 0, Act.ASIDE, Link.NEXT), 0
    for at, piece in enumerate(sentence.split()):
        if piece == "^":
            early = len(words) if early < 0 else early
        elif piece[0] == "<" and piece[-1] == ">":
            act, _, link = piece[1:-1].partition(":")
            state = Labelled("", state.clause + 1, Act(act), Link(link or "next"))
            if early >= 0:
                words[early:] = [
                    replace(word, clause=state.clause, act=state.act, link=state.link)
                    for word in words[early:]
                ]
            early = -1
        elif piece[0] == "[" and piece[1:].islower():
            edge = Edge.PURPOSE if piece.endswith("~") else Edge.SPAN
            state = replace(state, role=Role(piece.strip("[~")), edge=edge, span=at)
        elif piece == "]":
            state = replace(state, role=Role.NONE, edge=Edge.NONE, span=0)
        elif words and piece.startswith(("'", "n't")) and words[-1].text.isalpha():
            words[-1] = replace(words[-1], text=words[-1].text + piece)
        else:
            texts = [piece] if piece == PLACE_NAME else WORD.findall(piece.translate(_BRACKETS))
            words += [replace(state, text=text) for text in texts]
    return words


_BRACKETS = str.maketrans("{}", "[]")


def roughened(words: list[Labelled], rng: Random) -> list[Labelled]:
    """The sentence as someone might type or say it: other case, fewer marks and articles, slips."""
    unpunctuated, terse, sloppy = (rng.random() < share for share in (0.22, 0.1, 0.15))
    case = rng.choices([_as_written, str.lower, str.upper, str.title], [62, 34, 2, 2])[0]
    rough: list[Labelled] = []
    for word in words:
        text, is_free = word.text, word.role is Role.NONE
        if is_free and text in ",.;:!?" and rng.random() < (1 if unpunctuated else 0.08):
            continue
        if text in ("the", "a") and rng.random() < (0.9 if terse else 0.02):
            continue
        if is_free and text.isalpha() and rng.random() < 0.008:
            rough.append(replace(word, text=rng.choice(ADVERBS)))
        if text.isalpha() and len(text) > 3 and rng.random() < 0.08 * sloppy:
            text = _slip(text, rng)
        if (not rough or rough[-1].text in ".!?") and rng.random() < 0.9:
            text = text[0].upper() + text[1:]
        text = text.replace("'", "") if sloppy else text
        rough.append(replace(word, text=text if text == PLACE_NAME else case(text) or "'"))
    return rough or words


def _as_written(text: str) -> str:
    return text


def _slip(word: str, rng: Random) -> str:
    """Drop, double, swap or mistake a letter."""
    at = rng.randrange(1, len(word) - 1)
    a, b = word[at], word[at + 1]
    return (
        word[:at]
        + rng.choice([b, a + a + b, b + a, rng.choice(ascii_lowercase) + b])
        + word[at + 2 :]
    )
