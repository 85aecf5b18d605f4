"""Whether two sets of views show the same place: by their shapes, and by their colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seqwalker.geometry import Array, Pose
from seqwalker.localization.registration import on_surface
from seqwalker.localization.surfels import RANGE_M, Surfels
from seqwalker.localization.views import View

SLACK_M, PAST_M = 0.04, 0.25
"""Surfaces agree within the first, and conflict if a camera saw the second beyond one."""
CONFIRMS = 0.85
"""An `Agreement` with this share bears a pose out."""
SAME_DEPTH = 0.04
LEAST_PIXELS = 300


@dataclass(frozen=True, eq=False)
class Submap:
    """Some views, each at its pose in one frame."""

    views: Sequence[View]

    @cached_property
    def surfels(self) -> Surfels:
        return Surfels.joined(one.placed for one in self.views)

    def moved(self, by: Pose) -> "Submap":
        return Submap([one.at(by.compose(one.pose)) for one in self.views])

    def sees_past(self, points: Array) -> Array:
        """Which of N x 3 points lie where some view shows empty space."""
        past = np.zeros(len(points), bool)
        for view in self.views:
            local = view.local(points)
            near = np.hypot(*local.T[:2]) < RANGE_M
            past[near] |= view.depth.sees_past(local[near], PAST_M)
        return past


class Agreement(NamedTuple):
    """Counts of surfels. Those that the other side never saw are in neither of the first two."""

    agreeing: int
    conflicting: int
    total: int

    @property
    def share(self) -> float:
        """Of the surfels that can be judged, those that agree. With none, a half."""
        return (self.agreeing + 1) / (self.agreeing + self.conflicting + 2)


def agreement(new: Submap, known: Submap) -> Agreement:
    """What is new in empty space counts against it, and so does what is gone."""
    on = on_surface(new.surfels, known.surfels, SLACK_M)
    added = known.sees_past(new.surfels.points[~on]).sum()
    gone = new.sees_past(known.surfels.points).sum()
    return Agreement(int(on.sum()), int(added + gone), len(on))


def likeness(new: Submap, known: Submap) -> float | None:
    """The correlation of colours on the surfaces that both show. None if too few have any.

    It is taken in logarithms, less each view's mean, so that exposure and white balance cancel.
    """
    pairs = []
    for view in (one for one in new.views if one.colours is not None):
        read = (view.depth.depth_m > 0) & (view.depth.depth_m < RANGE_M)
        points = view.depth.points[read] @ view.pose.matrix()[:3, :3].T + view.pose.position
        for other in known.views:
            pixels, depth_m = other.depth.project(other.local(points))
            shown = abs(other.depth.depth_m[pixels] - depth_m) < SAME_DEPTH * depth_m
            if (
                shown.sum() >= LEAST_PIXELS
                and view.colours is not None
                and other.colours is not None
            ):
                both = np.log(
                    np.array([view.colours[read], other.colours[pixels]])[:, shown] + 16.0
                )
                pairs.append((both - both.mean(axis=1, keepdims=True)).reshape(2, -1))
    if not pairs:
        return None
    own, theirs = np.hstack(pairs)
    return float(own @ theirs / (np.linalg.norm(own) * np.linalg.norm(theirs) + 1e-9))
