"""Group tagged words into clauses, each with its act, its spans and the tagger's confidence."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from itertools import pairwise

import numpy as np

from seqwalker.language import grammar
from seqwalker.language.embedded.tagger import WINDOW_WORDS, Floats, shipped_tagger
from seqwalker.language.embedded.tags import JOINTS, Act, Edge, Link, Role
from seqwalker.language.embedded.words import Word, mended, typed
from seqwalker.language.tasks import Landmark

QUOTED_CHARACTERS = 160
"""The most of a clause that a message repeats."""
_ORDERS = np.isin(list(Act), [Act.DO, Act.CANNOT])
_SLIGHT = grammar.DETERMINERS | grammar.PREPOSITIONS | grammar.PRONOUNS | {"and", "you", "straight"}
_KIN = (
    (Role.NONE, Role.IDLE, Role.NEAR, Role.SIDE, Role.HELD, Role.GAP, Role.THERE),
    (Role.GO, Role.PASS, Role.THROUGH, Role.ENTER, Role.FACE, Role.AT, Role.ITEM, Role.GAP),
    (Role.AVOID, Role.UNTIL, Role.HENCE, Role.DEFER, Role.BAN),
    (Role.START, Role.ME),
)
_IS_KIN = np.array(
    [[a is b or any(a in kin and b in kin for kin in _KIN) for a in Role] for b in Role]
)
"""Roles that name the same stop, or none. Doubt between them is no reason to decline."""


@dataclass(eq=False)
class Span:
    """Words with one role. The last four fields are filled in by `landmarks.py`."""

    role: Role
    words: list[Word]
    is_purpose: bool = False
    landmark: Landmark | None = None
    between: Landmark | None = None
    otherwise: tuple[Landmark, ...] = ()
    each: bool = False

    @property
    def text(self) -> str:
        return mended(self.words)


@dataclass(eq=False)
class Clause:
    """Words that make one request or one remark."""

    act: Act
    link: Link
    words: list[Word]
    confidence: float
    """The probability of the least sure of its labels."""
    spans: list[Span] = field(default_factory=list)
    loose: list[Word] = field(default_factory=list)
    """The words that are in no span."""
    lead: frozenset[str] = frozenset()
    """The marks and conjunctions before it."""
    only_if: bool | None = None
    p_cannot: float = 0.0
    """The probability that it asks for more than driving and looking."""

    @cached_property
    def text(self) -> str:
        return mended(self.words)

    @property
    def quoted(self) -> str:
        said = typed(self.words)
        said = said if len(said) <= QUOTED_CHARACTERS else f"{said[:QUOTED_CHARACTERS]}..."
        return f'"{said[:1].lower() + said[1:] if said[1:2].islower() else said}"'

    @property
    def phrase(self) -> int:
        return self.words[0].phrase

    @property
    def sentence(self) -> int:
        return self.words[0].sentence

    def between(self, first: Span, second: Span) -> list[Word]:
        start = self.words[0].at
        return self.words[first.words[-1].at + 1 - start : second.words[0].at - start]

    def with_role(self, *roles: Role) -> list[Span]:
        return [span for span in self.spans if span.role in roles]


def read_clauses(words: Sequence[Word]) -> list[Clause]:
    if not words:
        return []
    windows = (_tags(tuple(word.shown for word in window)) for window in _windows(words))
    openings, acts, links, edges, roles = map(np.concatenate, zip(*windows, strict=True))
    in_span = roles[:, 0] < 0.5
    goes_on = in_span & np.r_[False, in_span[:-1]] & (edges[:, 0] > 0.5)
    is_content = in_span | [word.text not in JOINTS for word in words]
    content = np.flatnonzero(is_content).tolist()
    starts = content[:1] + [
        at
        for before, at in pairwise(content)
        if (not goes_on[at] and (openings[at, 1] > 0.5 or acts[at] @ acts[before] < 0.1))
        or words[at].sentence != words[before].sentence
    ]
    clauses, end = [], 0
    for start, following in pairwise([*starts, len(words)]):
        rows = [at for at in range(start, following) if is_content[at]]
        lead, end = frozenset(word.text for word in words[end:start]), rows[-1] + 1
        act, link = acts[rows].mean(axis=0), links[rows].mean(axis=0)
        clause = Clause(
            list(Act)[act.argmax()],
            list(Link)[link.argmax()],
            list(words[start:end]),
            float(min(act[_ORDERS].sum() if _ORDERS[act.argmax()] else act.max(), link.max())),
            lead=lead,
            p_cannot=float(act[list(Act).index(Act.CANNOT)]),
        )
        cuts = [start, *(at for at in range(start + 1, end) if not goes_on[at]), end]
        for a, b in pairwise(cuts):
            _add(clause, list(words[a:b]), roles[a:b].mean(axis=0), edges[a], in_span[a])
        clauses.append(clause)
    return clauses


def _add(clause: Clause, words: list[Word], roles: Floats, edge: Floats, in_span: bool) -> None:
    best = 1 + int(roles[1:].argmax()) if in_span else 0
    if in_span and not (len(words) == 1 and words[0].text in ("the", "a", "an", "and", "of")):
        is_purpose = list(Edge)[edge.argmax()] is Edge.PURPOSE
        clause.spans.append(Span(list(Role)[best], words, is_purpose))
    else:
        clause.loose += words
    # Whether an article or a preposition is in a span or beside it changes nothing.
    is_slight = all(word.text in _SLIGHT or not word.text.isalnum() for word in words)
    # A job for hands is declined by name in any case, so its likeliest places will do.
    if clause.act not in (Act.ASIDE, Act.CANNOT) and not is_slight:
        clause.confidence = min(clause.confidence, float(roles[_IS_KIN[best]].sum()))


def _windows(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Runs that the encoder can take, cut after a sentence if possible, or else after a mark."""
    while len(words) > WINDOW_WORDS:
        cut = max(
            range(WINDOW_WORDS // 2, WINDOW_WORDS + 1),
            key=lambda n: (
                words[n].sentence - words[n - 1].sentence,
                words[n - 1].text in JOINTS,
                n,
            ),
        )
        yield words[:cut]
        words = words[cut:]
    yield words


@lru_cache(maxsize=256)
def _tags(words: tuple[str, ...]) -> list[Floats]:
    return shipped_tagger()(words)
