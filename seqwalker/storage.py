"""What every stored format shares: atomic writes, and refusing what does not fit."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from seqwalker.errors import InputError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` once it is whole and on the disk."""
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".{os.getpid()}.{path.name}")
    try:
        scratch.touch()
        usual_mode = scratch.stat().st_mode  # safetensors would leave a file for its owner alone.
        yield scratch
        scratch.chmod(usual_mode)
        with scratch.open("rb") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def require_same(what: str, stored: dict[str, object], wanted: dict[str, object]) -> None:
    """Refuse a stored thing that was made under other settings, naming the first that differs."""
    for key, value in wanted.items():
        if stored.get(key) != value:
            raise InputError(f"{what} was made with {key}={stored.get(key)}, not {value}")
