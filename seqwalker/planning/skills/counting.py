"""Counts the things that a landmark's places and sightings show."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.mapping.evidence import SAME_M
from seqwalker.mapping.finder import thing_numbers
from seqwalker.mapping.snapshot import Place, Sighting

APART = 0.6
"""Two boxes hold two things if their middles are this share of the larger's size apart."""


def count_groups(places: Sequence[Place]) -> int:
    return len(set(thing_numbers(places)))


def count_boxes(sightings: Sequence[Sighting], places: Sequence[Place]) -> int:
    """How many separate things the detector has boxed at some places, over all views."""
    points, kept = np.vstack([one.points for one in places]), list[Sighting]()
    for one in sorted(sightings, key=lambda one: -one.score):
        is_new = all(
            np.linalg.norm(one.position - other.position) > APART * max(one.size_m, other.size_m)
            for other in kept
        )
        if is_new and cdist([one.position], points).min() < SAME_M:
            kept.append(one)
    return len(kept)
