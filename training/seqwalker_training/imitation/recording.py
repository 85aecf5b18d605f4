"""Recorded steps, in the sequences that the policy's memory spans."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

import numpy as np

from seqwalker.geometry import Array
from seqwalker.storage import replacing


@dataclass(frozen=True)
class Recording:
    """Each array has one row a step."""

    crops: Array
    cues: Array
    text: Array
    """An index into the training set's sorted texts."""
    action: Array
    """The expert's, whoever drove."""
    progress: Array
    target: Array

    def __len__(self) -> int:
        return len(self.action)

    def arrays(self) -> dict[str, Array]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def join(cls, recordings: Sequence[Self]) -> Self:
        columns = zip(*(recording.arrays().values() for recording in recordings), strict=True)
        return cls(*map(np.concatenate, columns))


def save_recordings(recordings: Sequence[Recording], path: Path) -> None:
    arrays = Recording.join(recordings).arrays()
    with replacing(path) as scratch:
        lengths = [len(recording) for recording in recordings]
        np.savez_compressed(scratch, allow_pickle=False, lengths=lengths, **arrays)


def load_recordings(path: Path) -> list[Recording]:
    with np.load(path) as file:
        ends = file["lengths"].cumsum()[:-1]
        columns = [np.split(file[field.name], ends) for field in fields(Recording)]
    return [Recording(*row) for row in zip(*columns, strict=True)]
