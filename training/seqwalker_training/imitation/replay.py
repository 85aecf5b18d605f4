"""Draw batches from the recordings on disk. Only their lengths are in memory."""

from collections.abc import Iterator, Sequence
from random import Random

from seqwalker_training.imitation.recording import Stored
from seqwalker_training.processes import Processes

BUCKET = 96
"""Sequences are sorted by length in groups of this many, to spare the GRUs their padding."""
MIN_SEQUENCES = 2
"""One alone may have a text of one token, on which batch norm has nothing to go."""


def batches(
    stored: Sequence[Stored], frames: int, processes: Processes, rng: Random
) -> Iterator[list[Stored]]:
    """This process's part of endless batches, each of at least this many frames in all."""
    fewest = max(MIN_SEQUENCES, processes.count)
    batch: list[Stored] = []
    while True:
        ready = []
        for one in _longest_first(rng.choices(stored, k=BUCKET)):
            batch.append(one)
            if _frames(batch) >= frames and len(batch) >= fewest:
                ready.append(batch)
                batch = []
        for whole in rng.sample(ready, len(ready)):
            yield _dealt(whole, processes.count)[processes.rank]


def _dealt(batch: Sequence[Stored], count: int) -> list[list[Stored]]:
    """In parts of nearly equal frames, since every process waits for the slowest."""
    parts: list[list[Stored]] = [[] for _ in range(count)]
    for one in _longest_first(batch):
        min(parts, key=_frames).append(one)
    return parts


def _longest_first(stored: Sequence[Stored]) -> list[Stored]:
    return sorted(stored, key=lambda one: one.frames, reverse=True)


def _frames(stored: Sequence[Stored]) -> int:
    return sum(one.frames for one in stored)
