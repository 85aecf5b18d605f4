"""Chooses the keyframes that a view is registered against."""

from dataclasses import dataclass
from functools import lru_cache

from seqwalker.localization.agreement import Submap
from seqwalker.localization.pose_graph import Node
from seqwalker.localization.views import StoredViews, View
from seqwalker.mapping.keyframes import Keyframes

COUNT, REACH_M, TURN_M = 6, 4.0, 2.5
"""They are chosen by viewpoint, where a radian counts as `TURN_M`."""
RECENT_M = 3.0
"""A keyframe that was made less far back has the same error as the robot, and cannot show it."""
DISTANT_M = 8.0
"""One that has not been registered to for this far may lie across a loop."""
SAVED = -1
"""The keyframes of a saved map agree with one another, and count as one."""
UNSEEN_M = 20.0
"""A pose that was only stated is as far out as one that has drifted for this far."""


@dataclass(frozen=True)
class Neighbours:
    """Some keyframes that may overlap a view."""

    submap: Submap
    ids: tuple[int, ...] = ()
    nearest: Node | None = None
    apart_m: float = 0.0
    """How far the robot has gone since it was last registered to any of them."""


class NeighbourFinder:
    """Knows how far back the robot made, and last recognised, each of a floor's keyframes."""

    def __init__(self, keyframes: Keyframes, *, is_sure: bool) -> None:
        self._stored = StoredViews()
        self._made_at_m: dict[int, float] = {}
        self._seen_at_m = {SAVED: -UNSEEN_M if len(keyframes) and not is_sure else 0.0}
        self._submap = lru_cache(6)(lambda *rows: Submap(self._stored.views(rows)))

    @property
    def is_confirmed(self) -> bool:
        """Whether the robot has been registered to the saved keyframes, if there are any."""
        return self._seen_at_m[SAVED] >= 0

    def is_new(self, id_: int) -> bool:
        return id_ not in self._stored.ids[-1:]

    def note_made(self, id_: int, view: View, gone_m: float) -> None:
        self._stored.keep(id_, view)
        self._made_at_m[id_] = self._seen_at_m[id_] = gone_m

    def note_seen(self, neighbours: Neighbours, gone_m: float) -> None:
        self._seen_at_m.update((self._key(id_), gone_m) for id_ in neighbours.ids)

    def near(
        self, view: View, keyframes: Keyframes, gone_m: float
    ) -> tuple[Neighbours, Neighbours]:
        """Those that the robot is placed by, and distant ones. Neither has any that are recent.

        Nor can a stated pose be confirmed by keyframes that were made from it.
        """
        stored, made = self._stored, self._made_at_m
        if stored.follow(keyframes):
            self._submap.cache_clear()
            for id_ in made.keys() - keyframes.by_id.keys():
                del made[id_], self._seen_at_m[id_]
        recent_m = RECENT_M if self.is_confirmed or gone_m > DISTANT_M else DISTANT_M
        placing: dict[int, float] = {}
        distant: dict[int, float] = {}
        for row in stored.nearest(view, TURN_M, REACH_M, 3 * COUNT).tolist():
            id_ = int(stored.ids[row])
            apart_m = gone_m - self._seen_at_m[self._key(id_)]
            group = placing if apart_m < DISTANT_M else distant
            if len(group) < COUNT and not (id_ in made and gone_m - made[id_] < recent_m):
                group[row] = apart_m
        return self._neighbours(placing), self._neighbours(distant)

    def _key(self, id_: int) -> int:
        return id_ if id_ in self._made_at_m else SAVED

    def _neighbours(self, apart_m: dict[int, float]) -> Neighbours:
        """From their rows, the nearest first."""
        if not (rows := [*apart_m]):
            return Neighbours(Submap(()))
        ids = tuple(self._stored.ids[rows].tolist())
        nearest = ids[0], self._stored.views(rows[:1])[0].pose
        return Neighbours(self._submap(*sorted(rows)), ids, nearest, min(apart_m.values()))
