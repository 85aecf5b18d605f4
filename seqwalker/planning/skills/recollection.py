"""What the map said of a thing before a search, and the sweep for it if it has been moved."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from seqwalker.geometry import Array, Point
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.changes import ChangeDetector
from seqwalker.navigation.frontiers import FrontierExplorer
from seqwalker.navigation.goals import Goals, Look, Wait
from seqwalker.planning.skills.search_goal import SearchGoal, among
from seqwalker.planning.skills.skill import SkillContext

SWEEP_M = 5.0
"""From this near, depth shows that furniture stands on what was bare floor."""


def search_anew(context: SkillContext, gone: Array) -> Goals[None]:
    """Count the whole home as unsearched for the thing in hand, which has left any points given."""
    context.needs = replace(context.needs, gone=gone)
    yield Wait()
    context.needs = replace(context.needs, gone=None)
    yield Look()  # A frontier needs some searched floor to border on.


class Recollection:
    """The place where the map has a thing as the robot sets out, and the floor as it then is."""

    def __init__(self, context: SkillContext, goal: SearchGoal, place: Place) -> None:
        self._context, self._goal, self._place = context, goal, place
        self._changes, lookup = ChangeDetector(context.navigator), context.config.lookup
        others = (one for one in goal.allowed(context.matches) if one is not place)
        self._look_alikes = [one.xy for one in others if lookup.enough <= one.score < lookup.sure]

    def is_outdated(self) -> bool:
        """Whether the thing has proved not to be there."""
        goal, xy = self._goal, self._place.xy
        if among(xy, goal.unreachable):
            return False
        now = goal.now_at(self._place, self._context.matches)
        return among(xy, goal.refuted) or not now or now.score < self._context.config.lookup.enough

    def has_moved(self) -> bool:
        """Whether it has left room there too, so that it was no mistake of the map's."""
        return self.is_outdated() and self._changes.is_vacated(self._place.points)

    def forget(self) -> Goals[None]:
        """Take the place out of the map, and count the whole home as unsearched.

        What only resembled a thing while that stood here is not it, and is set aside.
        """
        context, goal, has_moved = self._context, self._goal, self.has_moved()
        yield from search_anew(context, self._place.points)
        goal.examined, goal.refuted = [], []
        goal.set_aside = self._look_alikes if has_moved else []

    def sweep(self, look_at: Callable[[Point], Goals[None]]) -> Iterator[Goals[None]]:
        """The pieces of a quick look over the whole floor, for what is new on it."""
        wide = self._context.config.grounded.model_copy(update={"search_m": SWEEP_M})
        explorer, goal = FrontierExplorer(self._context.navigator, wide), self._goal
        while True:
            if newcomer := self._changes.take_newcomer():
                goal.set_aside = [one for one in goal.set_aside if not among(one, [newcomer])]
                yield look_at(newcomer)
            elif frontier := explorer.frontier():
                yield explorer.look_into(frontier)
            else:
                return
