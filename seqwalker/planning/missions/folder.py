"""The folder that keeps a robot's missions: private, versioned, and with one writer at a time."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from seqwalker.errors import InputError, cause, refusing
from seqwalker.limits import MIB, require_file_size
from seqwalker.storage import OWNERS_FILE, OWNERS_FOLDER, replacing

FORMAT = 1
FILE_BYTES = 256 * MIB
"""Room for the most routines, each with the longest instruction."""


class StoredFile(BaseModel):
    """The base of each file's content."""

    format: int = FORMAT


Content = TypeVar("Content", bound=StoredFile)


class MissionsFolder:
    """Reads and writes the files of one robot's missions. Use it with `contextlib.closing`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.problems: dict[Path, str] = {}
        """A line for each file that is damaged, or whose latest save failed."""
        with refusing(f"missions folder {path} cannot be written", OSError):
            for folder in path.parent, path:  # The parent may be a map's, which is private too.
                folder.mkdir(OWNERS_FOLDER, parents=True, exist_ok=True)
            self._lock = os.open(path / ".lock", os.O_RDWR | os.O_CREAT, OWNERS_FILE)
        try:
            fcntl.flock(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            self.close()
            raise InputError(f"missions folder {path} is in use by another robot") from None
        for aside in sorted(path.rglob("*.damaged*")):
            self.problems[aside] = f"{aside} was set aside as damaged: mend it or delete it"

    def read(self, name: str, kind: type[Content]) -> Content | None:
        """None if there is no such file. A damaged one is set aside, and a newer one refused."""
        if not (path := self.path / name).exists():
            return None
        with refusing(f"{path} cannot be read", OSError):
            require_file_size(path, FILE_BYTES, "file")
            data = path.read_bytes().removeprefix(b"\xef\xbb\xbf")
        try:
            if (found := StoredFile.model_validate_json(data).format) > FORMAT:
                raise InputError(f"{path} has format {found}, from a newer SeqWalker")
            return kind.model_validate_json(data)
        except ValidationError as error:
            names = (path.with_name(f"{path.name}.damaged{number}") for number in count(1))
            aside = next(one for one in names if not one.exists())
            with refusing(f"{path} is damaged, and cannot be set aside", OSError):
                path.rename(aside)
            self.problems[aside] = f"{path} is damaged ({cause(error)}): it is kept as {aside.name}"
            return None

    def write(self, name: str, content: StoredFile | bytes) -> None:
        """Atomically. Raises `SaveError`."""
        data = content if isinstance(content, bytes) else content.model_dump_json(indent=1).encode()
        with replacing(self.path / name, private=True) as scratch:
            scratch.write_bytes(data)

    @contextmanager
    def reporting(self) -> Iterator[None]:
        """For saving that must not keep the robot from going on, or stopping, on a full disk."""
        try:
            yield
            self.problems.pop(self.path, None)
        except OSError as error:
            self.problems[self.path] = f"a restart would lose track of jobs: {error}"

    def close(self) -> None:
        os.close(self._lock)
