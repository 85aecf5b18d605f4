"""How large a file may be. Each limit is checked before the content is parsed."""

from pathlib import Path

from seqwalker.errors import InputError

MIB, GIB = 2**20, 2**30

YAML_BYTES = MIB // 4
"""A config that states every setting has 5 KiB."""
JSON_BYTES = 2 * GIB
"""Uncompressed. Room for 100,000 episodes of 20 KB, as with RxR's timing of each word."""
SCENE_BYTES = GIB
MAP_BYTES = 8 * GIB
"""Over two million voxels' embeddings. Homes of 2,000 square metres have 100,000."""
CHECKPOINT_BYTES = 32 * GIB
"""Room for a whole language model of seven billion parameters, in float32."""
MESSAGE_BYTES = 65 * MIB
"""Of a recording: the largest image, at four bytes a pixel, with its header."""


def require_size(size: int, limit: int, what: str) -> None:
    """Both are in bytes, and `what` begins the refusal."""
    if size > limit:
        stated = f"{limit / GIB:g} GiB" if limit >= GIB else f"{limit / MIB:g} MiB"
        raise InputError(f"{what} is over the limit of {stated}")


def require_file_size(path: Path, limit: int, kind: str) -> None:
    require_size(path.stat().st_size, limit, f"{kind} {path}")
