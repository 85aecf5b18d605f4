"""Take a part of a file that stands for the whole."""

from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def spread(items: Sequence[Item], count: int | None) -> list[Item]:
    """Evenly spaced, since files go scene by scene. With no count, or too high a one, all."""
    count = min(count or len(items), len(items))
    return [items[n * len(items) // count] for n in range(count)]
