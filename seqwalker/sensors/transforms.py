"""Poses over time, from odometry or a recording's TF, interpolated to any stamp."""

from bisect import bisect_left
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from seqwalker.errors import InputError
from seqwalker.geometry import Array

MAX_GAP_NS = 2_000_000_000
"""Nothing is known of a longer silence. A localiser may speak only once a second."""


def nanoseconds(stamp: Any) -> int:
    """A ROS time stamp as one integer."""
    return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


def numbers(position: Any, orientation: Any) -> tuple[float, ...]:
    """A message's pose as seven numbers: x, y and z, then its quaternion's x, y, z and w."""
    q = orientation
    values = position.x, position.y, position.z, q.x, q.y, q.z, q.w
    if not (np.isfinite(values).all() and any(values[3:])):
        raise InputError("a pose is not finite, or its quaternion is zero")
    return values


def matrix(pose: tuple[float, ...] | Array) -> Array:
    """The 4 x 4 transform of a pose given as `numbers`."""
    transform = np.eye(4)
    transform[:3, :3], transform[:3, 3] = Rotation.from_quat(pose[3:]).as_matrix(), pose[:3]
    return transform


@dataclass
class PoseHistory:
    """The timed poses of one coordinate frame in its parent. A static one holds for all time."""

    parent: str
    static: bool = False
    stamps_ns: list[int] = field(default_factory=list)
    poses: list[tuple[float, ...]] = field(default_factory=list)

    def add(self, stamp_ns: int, pose: tuple[float, ...]) -> None:
        place = bisect_left(self.stamps_ns, stamp_ns)
        self.stamps_ns.insert(place, stamp_ns)
        self.poses.insert(place, pose)

    def keep_around(self, stamp_ns: int, span_ns: int) -> None:
        """Drop poses over `span_ns` from a stamp. Later ones are from before a clock reset."""
        first, last = (bisect_left(self.stamps_ns, stamp_ns + n * span_ns) for n in (-1, 1))
        self.stamps_ns, self.poses = self.stamps_ns[first:last], self.poses[first:last]

    def at(self, stamp_ns: int) -> Array | None:
        """The 4 x 4 transform, interpolated. None outside the times that are known."""
        after = len(self.poses) - 1 if self.static else bisect_left(self.stamps_ns, stamp_ns)
        if after == len(self.poses):
            return None
        pose = np.array(self.poses[after])
        if not self.static and self.stamps_ns[after] != stamp_ns:
            gap_ns = self.stamps_ns[after] - self.stamps_ns[after - 1]
            if not after or gap_ns > MAX_GAP_NS:
                return None
            before = np.array(self.poses[after - 1])
            before[3:] *= np.copysign(1, before[3:] @ pose[3:])  # The short way round.
            pose += (before - pose) * (self.stamps_ns[after] - stamp_ns) / gap_ns
        return matrix(pose)


class TransformTree:
    """A recording's TF tree: like a tf2 buffer, but it needs no ROS and keeps all times.

    A fault in a frame matters only to a look-up that passes through that frame.
    """

    def __init__(self) -> None:
        self._links: dict[str, dict[str, PoseHistory]] = {}
        """By child, and then by parent."""

    def add(self, stamped: Any, *, static: bool) -> None:
        """Add a `geometry_msgs/TransformStamped`. As in tf2, one that is not finite is dropped."""
        child, parent = map(frame_name, (stamped.child_frame_id, stamped.header.frame_id))
        history = self._links.setdefault(child, {}).setdefault(parent, PoseHistory(parent, static))
        with suppress(InputError):
            pose = numbers(stamped.transform.translation, stamped.transform.rotation)
            history.add(nanoseconds(stamped.header.stamp), pose)

    def at(self, frame: str, world: str, stamp_ns: int) -> Array | None:
        """The transform from `frame` to `world`; None if it is unknown at that time."""
        chains = [self._upward(frame_name(name)) for name in (frame, world)]
        if (top := next((name for name in chains[0] if name in chains[1]), None)) is None:
            why = self._fault(chains[0][-1]) or self._fault(chains[1][-1]) or self._contents()
            raise InputError(f"TF does not lead from {world} to {frame}; {why}")
        ups = []
        for chain in chains:
            up = np.eye(4)
            for child, parent in pairwise(chain[: chain.index(top) + 1]):
                if (link := self._links[child][parent].at(stamp_ns)) is None:
                    return None
                up = link @ up
            ups.append(up)
        return np.linalg.solve(ups[1], ups[0])

    def root_below(self, world: str, frame: str) -> str:
        """A frame's ancestor that is a child of `world`, as `odom` is of `map`; else `world`."""
        chain = self._upward(frame_name(frame))
        below = dict(zip(chain[2:], chain[1:], strict=False))
        return below.get(frame_name(world), world)

    def _upward(self, name: str) -> list[str]:
        """A frame and its ancestors, as far as they are sure."""
        chain = [name]
        while len(parents := self._parents(chain[-1])) == 1 and parents[0] not in chain:
            chain += parents
        return chain

    def _parents(self, name: str) -> list[str]:
        return [parent for parent, link in self._links.get(name, {}).items() if link.poses]

    def _fault(self, name: str) -> str:
        if len(parents := self._parents(name)) > 1:
            return f"it gives {name} two parents, {parents[0]} and {parents[1]}"
        return f"no pose of {name} is finite" if name in self._links and not parents else ""

    def _contents(self) -> str:
        known = sorted(set(self._links).union(*self._links.values()))
        return f"it has {', '.join(known)}" if known else "it is empty"


def frame_name(frame_id: str) -> str:
    """ROS 1 may put a slash before it."""
    return frame_id.lstrip("/")
