"""What becomes of a model's rewrite."""

from collections import Counter
from enum import Enum


class Outcome(Enum):
    REWORDED = "in other words"
    COPIED = "word for word"
    DIRECTION = "a direction lost, changed or added"
    LANDMARK = "a landmark lost, changed or added"
    ORDER = "in another order"
    CHATTER = "chatter"
    REPETITION = "repetition"
    TRUNCATION = "cut short"
    PHRASING = "not cut into the phrases needed"
    UNSEEN = "not asked: the expert did not get there"


KEPT = Outcome.REWORDED, Outcome.COPIED


def outcome_rows(counts: Counter[Outcome]) -> list[list[str]]:
    rejected = [outcome for outcome in Outcome if outcome not in KEPT]
    rows = []
    for verdict, outcomes in (("kept", KEPT), ("rejected", rejected)):
        rows.append([verdict, str(sum(counts[outcome] for outcome in outcomes))])
        rows += [[f"  {one.value}", str(counts[one])] for one in outcomes if counts[one]]
    return rows
