"""The replay buffer: recorded sequences, the shard files that hold them, and batches of them."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple, Self
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

import numpy as np
from numpy.lib.npyio import NpzFile

from seqwalker.config.stored import require_same
from seqwalker.errors import refusing
from seqwalker.geometry import Array
from seqwalker.storage import replacing
from seqwalker_training.processes import ProcessGroup

FORMAT = 1
BUCKET = 96
"""Sequences are sorted by length in groups of this many, to spare the GRUs their padding."""
MIN_SEQUENCES = 2
"""One alone may have a text of one token, on which batch norm has nothing to go."""


@dataclass(frozen=True)
class Recording:
    """One sequence of the policy's inputs and the expert's labels, with one row a step.

    It spans what the policy's recurrent state does: a phrase, or an instruction. The waypoint
    policy has no such state, and its rows are in no order.
    """

    crops: Array
    """Or, for a policy with no map, its observation."""
    cues: Array
    text: Array
    action: Array
    """The expert's, whoever drove. For the waypoint policy, this and the next are 0."""
    progress: Array
    target: Array
    carried: Array | None = None
    """The recurrent state that the sequence began with, for a policy that has no map."""

    def __len__(self) -> int:
        return len(self.target)

    def table(self) -> Array:
        """One structured array, which is compressed and read as one."""
        columns = {name: column for name, column in vars(self).items() if column is not None}
        row = [(name, column.dtype, column.shape[1:]) for name, column in columns.items()]
        return np.rec.fromarrays(list(columns.values()), dtype=row)

    @classmethod
    def of(cls, table: Array) -> Self:
        return cls(**{name: table[name] for name in table.dtype.names or ()})


class RecordingRef(NamedTuple):
    """A recording's place in a shard file, and its length."""

    shard: Path
    number: int
    frames: int

    def load(self) -> Recording:
        with _opened(self.shard) as file:
            return Recording.of(file[str(self.number)])


def write_shard(recordings: Sequence[Recording], path: Path) -> None:
    tables = {str(n): recording.table() for n, recording in enumerate(recordings)}
    lengths = [len(recording) for recording in recordings]
    # As `savez_compressed` would, but at a level that does not take a tenth of the collecting.
    with replacing(path) as scratch, ZipFile(scratch, "w", ZIP_DEFLATED, compresslevel=1) as file:
        for name, array in {"format": FORMAT, "lengths": lengths, **tables}.items():
            with file.open(f"{name}.npy", "w") as entry:
                np.save(entry, np.asarray(array), allow_pickle=False)


def list_shard(path: Path) -> list[RecordingRef]:
    with _opened(path) as file:
        require_same(f"shard {path}", {"format": file["format"].item()}, {"format": FORMAT})
        return [RecordingRef(path, n, frames) for n, frames in enumerate(file["lengths"].tolist())]


@contextmanager
def _opened(path: Path) -> Iterator[NpzFile]:
    errors = BadZipFile, KeyError, zlib.error
    problem = f"{path} is damaged; restore it, or delete it and run again to be told what is lost"
    with refusing(problem, *errors), path.open("rb") as stream, NpzFile(stream) as file:
        yield file


def batches(
    stored: Sequence[RecordingRef], frames: int, processes: ProcessGroup, rng: Random
) -> Iterator[list[RecordingRef]]:
    """This process's part of endless batches, each of at least this many frames in all."""
    fewest = max(MIN_SEQUENCES, processes.count)
    batch: list[RecordingRef] = []
    while True:
        ready = []
        for one in _longest_first(rng.choices(stored, k=BUCKET)):
            batch.append(one)
            if _frames(batch) >= frames and len(batch) >= fewest:
                ready.append(batch)
                batch = []
        for whole in rng.sample(ready, len(ready)):
            yield _dealt(whole, processes.count)[processes.rank]


def _dealt(batch: Sequence[RecordingRef], count: int) -> list[list[RecordingRef]]:
    """In parts of nearly equal frames, since every process waits for the slowest."""
    parts: list[list[RecordingRef]] = [[] for _ in range(count)]
    for one in _longest_first(batch):
        min(parts, key=_frames).append(one)
    return parts


def _longest_first(stored: Sequence[RecordingRef]) -> list[RecordingRef]:
    return sorted(stored, key=lambda one: one.frames, reverse=True)


def _frames(stored: Sequence[RecordingRef]) -> int:
    return sum(one.frames for one in stored)
