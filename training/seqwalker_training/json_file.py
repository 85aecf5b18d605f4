"""JSON files as other tools leave them: gzipped or not, with or without a byte-order mark."""

import gzip
import json
import zlib
from pathlib import Path
from typing import Annotated, TypeVar

from pydantic import Field, TypeAdapter, ValidationError

from seqwalker.errors import InputError, cause
from seqwalker.storage import replacing

GZIP_MAGIC = b"\x1f\x8b"

Id = Annotated[str, Field(coerce_numbers_to_str=True)]
"""VLN-CE's files give the same id as a number in one place and a string in another."""
Content = TypeVar("Content")


def read_json(path: Path, layout: type[Content], what: str) -> Content:
    """`what` names the kind of file in a refusal."""
    try:
        return TypeAdapter(layout).validate_json(read_text(path, what))
    except ValidationError as error:
        if error.errors()[0]["type"] == "json_invalid":
            raise _unreadable(path, what, error) from error
        raise InputError(f"{what} {path}: {cause(error)}") from error


def read_text(path: Path, what: str) -> str:
    try:
        stored = path.read_bytes()
        plain = gzip.decompress(stored) if stored.startswith(GZIP_MAGIC) else stored
        return plain.decode(json.detect_encoding(plain))
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise _unreadable(path, what, error) from error


def write_json(text: str, path: Path) -> None:
    """Gzipped, unless the name ends in `.json`."""
    plain = text.encode()
    with replacing(path) as scratch:
        scratch.write_bytes(plain if path.suffix == ".json" else gzip.compress(plain, mtime=0))


def _unreadable(path: Path, what: str, error: Exception) -> InputError:
    return InputError(f"{what} {path} is not a readable .json or .json.gz: {cause(error)}")
