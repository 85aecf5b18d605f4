"""The pose graph, which spreads a loop's error over the keyframes that were made round it."""

from dataclasses import replace

import numpy as np
from scipy.sparse import coo_array, eye_array
from scipy.sparse.linalg import spsolve

from seqwalker.geometry import Array, Pose, wrap

MAX_LINKS = 4000
"""Past this, all keyframes so far are taken as settled."""
SHORTEST_M = 0.3
"""A link yields in proportion to its length, and even the shortest a little."""
LEVER_M = 4.0
"""A radian's error in a link counts as this many metres'."""
RIGID, ROUNDS = 1e4, 4

Node = tuple[int, Pose]
"""A keyframe's id and pose."""


class PoseGraph:
    """Keyframes' poses, and which were placed by which. A link holds what their poses now say.

    A node that was never added, as of a saved map, stays where it is. So does the first, unless
    its pose `is_loose`.
    """

    def __init__(self, *, is_loose: bool = False) -> None:
        self._is_loose = is_loose
        self._poses: dict[int, Pose] = {}
        self._free: set[int] = set()
        self._links: list[tuple[int, int]] = []
        self._last: int | None = None
        self._closures = 0

    def add(self, id_: int, pose: Pose, anchor: Node | None = None) -> None:
        """It is linked to the last one, and to any older keyframe that it was registered to."""
        if len(self._links) > MAX_LINKS:
            self._poses, self._free, self._links, self._last = {}, set(), [], None
        neighbours = [self._last] if self._last is not None else []
        if anchor:
            self._poses.setdefault(*anchor)
            neighbours.append(anchor[0])
        self._links += [(other, id_) for other in neighbours]
        self._free |= {id_} if neighbours or self._is_loose else set()
        self._poses[id_], self._last, self._is_loose = pose, id_, False

    def place(self, poses: dict[int, Pose]) -> None:
        """Give some nodes other poses, which their links hold from now on."""
        self._poses |= poses

    def close(self, seemed: Pose, true: Pose, anchor: Node | None) -> tuple[Pose, dict[int, Pose]]:
        """The robot's true pose is known: relative to an anchor, or else in the map.

        Returns its pose then, and those of all the keyframes that may have moved.
        """
        self._closures += 1
        self.add(robot := -self._closures, seemed)
        self._free.add(robot)
        if anchor:
            self._poses.setdefault(*anchor)
            true = self._poses[anchor[0]].compose(anchor[1].relative(true))
        row = {id_: n for n, id_ in enumerate(self._poses)}
        # One more row, which never moves, stands for the map itself.
        before = np.array([*((p.x, p.y, p.yaw_rad) for p in self._poses.values()), (0, 0, 0)])
        loop = row[anchor[0]] if anchor else len(row), row[robot]
        one, other = np.array([*((row[a], row[b]) for a, b in self._links), loop]).T
        spans, turns_rad = before[other, :2] - before[one, :2], np.zeros(len(one))
        spans[-1], turns_rad[-1] = (
            true.xy - before[loop[0], :2],
            wrap(true.yaw_rad - seemed.yaw_rad),
        )
        weights = np.append(1 / (SHORTEST_M + np.hypot(*spans[:-1].T)), RIGID)
        is_free = np.array([*(id_ in self._free for id_ in row), False])
        after = before + _relaxed(before, one, other, spans, turns_rad, weights, is_free)
        for id_ in self._free:
            x, y, yaw_rad = after[row[id_]].tolist()
            self._poses[id_] = replace(self._poses[id_], x=x, y=y, yaw_rad=wrap(yaw_rad))
        self._links += [(anchor[0], robot)] if anchor else []
        return self._poses[robot], {id_: self._poses[id_] for id_ in self._free if id_ >= 0}


def _relaxed(
    before: Array,
    one: Array,
    other: Array,
    spans: Array,
    turns: Array,
    weights: Array,
    is_free: Array,
) -> Array:
    """Each node's change of x, y and yaw that strains the links least, by Gauss-Newton."""
    changes, rows = np.zeros_like(before), 3 * np.arange(len(one))
    scales = (np.sqrt(weights)[:, None] * (1, 1, LEVER_M)).ravel()
    columns = np.flatnonzero(is_free.repeat(3))
    for _ in range(ROUNDS * bool(len(columns))):
        turned = (spans @ (1, 1j)) * np.exp(1j * changes[one, 2])
        after = before + changes
        errors = np.column_stack(
            [
                after[other, :2] - after[one, :2] - np.column_stack([turned.real, turned.imag]),
                changes[other, 2] - changes[one, 2] - turns,
            ]
        )
        ones = np.ones(len(one))
        entries = [(rows + n, 3 * other + n, ones) for n in range(3)]
        entries += [(rows + n, 3 * one + n, -ones) for n in range(3)]
        entries += [(rows, 3 * one + 2, turned.imag), (rows + 1, 3 * one + 2, -turned.real)]
        row, column, value = map(np.concatenate, zip(*entries, strict=True))
        shape = len(scales), before.size
        jacobian = coo_array((value * scales[row], (row, column)), shape).tocsc()[:, columns]
        hessian = jacobian.T @ jacobian + 1e-9 * eye_array(len(columns))
        changes.flat[columns] -= spsolve(hessian.tocsc(), jacobian.T @ (scales * errors.ravel()))
    return changes
