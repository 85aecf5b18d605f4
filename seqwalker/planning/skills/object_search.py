"""Object search: explore until the map shows a landmark, then verify it from near."""

import math
from dataclasses import replace

import numpy as np

from seqwalker.actions import Mode, Status
from seqwalker.geometry import Array, Point
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.doorways import way_out
from seqwalker.navigation.goals import Goals, Look, LookAt, Reach, Wait
from seqwalker.navigation.surfaces import SurfaceInspector
from seqwalker.planning.skills.floors import carry_me
from seqwalker.planning.skills.looking import look_at
from seqwalker.planning.skills.recollection import Recollection, search_anew
from seqwalker.planning.skills.search_goal import SearchGoal, among
from seqwalker.planning.skills.skill import (
    DESTINATIONS,
    ROUTE_STEPS,
    Finding,
    SkillContext,
    TaskError,
)

VIEW_M, SMALL_VIEW_M = 1.8, 1.2
"""From the first, a level camera still shows the foot of a thing. The second is for small ones."""
ASIDE = 0.8
"""A look from another side is from this share of the viewing distance away."""
PLAIN_LOGITS = 1.5
"""This far over `sure`, the voxels alone are reason enough to drive there."""
INSPECTION_SLACK_M, LIKELY = 0.5, 0.5
"""Furniture is looked for on surfaces that are this high on the value map."""
RESERVE_S = 150.0
"""Inspection ends this long before the task's time limit, so that the task can say `not_found`."""
MAX_DOUBTS = 3
"""How many faint matches get a closer look."""
CLOSE_CALL = 1.2
"""A score this near to the least that will do is worth a look from another side."""
ROUTE_DOUBT = 0.5
"""A route has led the robot here, which is itself a reason to believe a match."""
POOR_FIT = 3.0
OLD_SHARE = 0.5
"""A floor is searched again for a small thing if over this share of it was searched before."""


def find(context: SkillContext, landmark: Landmark, *, verify: bool) -> Goals[Place]:
    """Search for a landmark that the skill's needs name. Raises `TaskError` if there is none."""
    search = ObjectSearch(context, landmark, verify=verify)
    return search.accept((yield from search.run()))


def find_doorway(context: SkillContext, door: Landmark) -> Goals[tuple[Point, Point]]:
    """Search for a way out of this room. Returns the doorway, and a point just beyond it."""
    navigator, near = context.navigator, None
    if door.near:
        near = (yield from find(context, door.near[0], verify=False)).xy
    pose, limit_s = navigator.pose, navigator.elapsed_s + context.config.grounded.waypoint_s
    while not (way := way_out(navigator.costmap, pose, door, near)):
        frontier = context.explorer.frontier(way_rad=pose.yaw_rad)
        if not frontier or (context.is_waypoint and navigator.elapsed_s > limit_s):
            raise TaskError(Status.NOT_FOUND, f"found no {door.text}")
        yield from context.explorer.look_into(frontier)
    return way


def looked_up(landmark: Landmark) -> tuple[Landmark, ...]:
    """What to ask the map for. A doorway or a corner has no look of its own, only neighbours."""
    by_anchor = landmark.kind == "opening" or landmark.is_featureless
    return landmark.near[:1] if by_anchor else (landmark,)


class ObjectSearch:
    """One search for a landmark: through stored views, then frontiers, then unfaced surfaces.

    To `verify`, it has the detector look at each candidate, and takes only what it can trust.
    """

    def __init__(self, context: SkillContext, landmark: Landmark, *, verify: bool) -> None:
        self._context, self._navigator, self._verify = context, context.navigator, verify
        self.goal = goal = SearchGoal(landmark, context.navigator.pose, visited=context.visited)
        around = context.tasks[max(0, context.number - 1) : context.number + 2]
        goal.en_route = any(task.verb in ROUTE_STEPS for task in around)
        goal.onward = context.later[0].landmark if context.later else None
        self._config, self._lookup = context.config.grounded, context.config.lookup
        if context.is_waypoint:
            is_stop = context.tasks[context.number].verb in DESTINATIONS
            goal.limit_s = self._config.patience_steps if is_stop else self._config.waypoint_s
        self._least = self._lookup.trusted if verify else self._lookup.enough
        self._view_m = VIEW_M if landmark.is_bulky else SMALL_VIEW_M
        self._inspector = SurfaceInspector(
            self._navigator, self._view_m + INSPECTION_SLACK_M, low_only=not landmark.is_bulky
        )
        self._began_s, self._inspected_s, self._doubts = self._navigator.elapsed_s, 0.0, 0
        self._recollection: Recollection | None = None
        """Kept until it proves out of date."""
        self._sweep = context.explorer.look_about(goal.way_rad) if verify else iter(())
        """Looks that come before any frontier."""
        self._old_cells = self._searched_cells() if landmark.is_small else 0
        """How much floor was searched earlier, maybe before a small thing was put there."""

    def run(self) -> Goals[Place | None]:
        """Search until a place is good enough and, to verify, stays so under a closer look."""
        context, goal = self._context, self.goal
        if goal.landmark not in context.matches:
            yield Look()
        if goal.landmark not in context.matches:
            raise TaskError(Status.NOT_FOUND, f"the skill's needs do not name: {goal.landmark}")
        if self._verify and not context.needs.detect:
            yield from self._recall()
            if known := self._best(self._candidates()):
                self._recollection = Recollection(context, goal, known)
        while True:
            floor = context.matches[goal.landmark].elsewhere
            if floor and (goal.landmark.named or not context.explorer.frontier()):
                raise carry_me(f"the {goal.landmark.text}", floor)
            if (old := self._recollection) and old.has_moved():
                yield from old.forget()
                self._recollection, self._sweep = None, old.sweep(self._look_at_newcomer)
                self._old_cells = 0
            yield from self._recall()
            places, spent_s = self._candidates(), self._navigator.elapsed_s - self._began_s
            fresh = [one for one in places if not goal.is_examined(one)]
            content = any(one.ranking_score >= self._threshold(spent_s) for one in places)
            if not content and spent_s < goal.limit_s and (yield from self._explore(fresh)):
                continue
            place = self._best(places)
            if place and (not self._verify or goal.is_examined(place)):
                context.needs = replace(context.needs, recall=math.inf)
                return place
            if place:
                yield from self._examine(place)
            elif not (
                self._verify and spent_s < goal.limit_s and (yield from self._persist(fresh))
            ):
                context.needs = replace(context.needs, recall=math.inf)
                return None

    def accept(self, place: Place | None) -> Place:
        """Make a place the task's own. Raises `TaskError` if there is none."""
        context, landmark = self._context, self.goal.landmark
        if place is None and self.goal.unreachable:
            raise TaskError(Status.BLOCKED, f"found no way to what may be the {landmark.text}")
        if place is None:
            raise TaskError(Status.NOT_FOUND, f"could not find: {landmark}")
        if self._verify and place.misfit > POOR_FIT:
            context.notes.append(f"The best match was not quite as described: {landmark}.")
        context.visited.append(place.xy)
        context.finding = Finding(place)
        return place

    def look_alike(self) -> Place | None:
        """Once the search has failed: the best place that came near to being trusted, if any."""
        places = replace(self.goal, refuted=[], set_aside=[]).allowed(self._context.matches)
        least = (self._lookup.enough + self._lookup.trusted) / 2
        return next((one for one in places if one.score >= least), None)

    def view(self, place: Place, reach_m: float, not_from: list[Point]) -> Goals[bool]:
        """Go to where a place shows, well away from some points. False if there is no way."""
        context, navigator = self._context, self._navigator

        def viewpoints() -> Array | None:
            if self._is_outdone(place):
                return None
            navigator.look_again = math.dist(navigator.pose.xy, place.xy) < 1.6 * reach_m
            context.mode = Mode.VERIFY if navigator.look_again else Mode.EXPLORE
            plan = navigator.costmap.plan
            elsewhere = ~plan.within(plan.mask(np.reshape(not_from, (-1, 2))), ASIDE * reach_m)
            near = navigator.costmap.around(place.points[:1], reach_m)
            return np.asarray(
                (near if near.any() else navigator.costmap.viewpoints(place.xy)) & elsewhere
            )

        arrived = yield Reach(viewpoints)
        context.mode, navigator.look_again = Mode.EXPLORE, False
        return arrived

    def _searched_cells(self) -> int:
        return int((self._navigator.costmap.plan.nearness * self._config.search_m >= 1).sum())

    def _candidates(self) -> list[Place]:
        costmap = self._navigator.costmap
        return self.goal.candidates(self._context.matches, costmap, self._lookup.sure)

    def _threshold(self, spent_s: float) -> float:
        """The ranking score that ends a search. It falls as the search goes on."""
        doubt = max(0, 1 - (spent_s / min(self.goal.limit_s, self._config.patience_steps)) ** 2)
        doubt *= ROUTE_DOUBT if self.goal.en_route else 1
        return self._least + doubt * (self._lookup.sure - self._least)

    def _recall(self) -> Goals[None]:
        """Have the detector look through the stored views, unless the thing is plain already.

        It goes on with new ones as the robot drives. What may be small could be in any of them.
        """
        context, landmark = self._context, self.goal.landmark
        wanted = self._lookup.faint if landmark.is_bulky else -math.inf
        while self._verify:
            is_plain = any(
                one.ranking_score >= self._lookup.sure + (0 if one.sighting else PLAIN_LOGITS)
                for one in self.goal.allowed(context.matches)
            )
            was_asked = context.needs.recall == wanted
            context.needs = replace(
                context.needs, detect=landmark, recall=math.inf if is_plain else wanted
            )
            if is_plain or (was_asked and not context.snapshot.views):
                return
            yield Wait()

    def _explore(self, fresh: list[Place]) -> Goals[bool]:
        """One more piece of the search. False once the whole floor is searched."""
        context, goal = self._context, self.goal
        value_map = context.matches[goal.landmark].value_map
        if not (frontier := context.explorer.frontier(value_map, goal.way_rad)):
            return False
        # A glimpse from afar scores low, so it comes first, unless a close look has beaten it.
        seen = (one.ranking_score for one in goal.allowed(context.matches) if goal.is_examined(one))
        least = max([self._lookup.enough, *seen])
        if glimpse := next((one for one in fresh if one.ranking_score >= least), None):
            yield from self._examine(glimpse)
        else:
            yield from next(self._sweep, None) or context.explorer.look_into(frontier)
        return True

    def _look_at_newcomer(self, point: Point) -> Goals[None]:
        if (yield from self.view(Place(np.array([point]), 0, 0), self._view_m, [])):
            yield LookAt(point)

    def _persist(self, fresh: list[Place]) -> Goals[bool]:
        """With the floor searched and nothing to trust, try what is left. False if nothing is."""
        context, landmark = self._context, self.goal.landmark
        if self._recollection and self._recollection.is_outdated():
            yield from self._recollection.forget()
            self._recollection, self._old_cells = None, 0
            return True
        if self.goal.set_aside:
            self.goal.set_aside = []
            return True
        if fresh and (self._doubts < MAX_DOUBTS or fresh[0].score >= self._lookup.enough):
            self._doubts += 1
            yield from self._examine(fresh[0])
            return True
        if self._old_cells > OLD_SHARE * self._searched_cells():
            self._old_cells = 0
            yield from search_anew(context, np.zeros((0, 3)))
            return True
        began_s, limit_s = self._navigator.elapsed_s, self._config.task_limit_s - RESERVE_S
        if self._inspected_s >= self._config.inspection_s or began_s - self._began_s > limit_s:
            return False
        value_map = context.matches[landmark].value_map
        if (tile := self._inspector.choose(value_map, LIKELY * landmark.is_bulky)) is None:
            return False
        yield from self._inspector.face(tile)
        self._inspected_s += self._navigator.elapsed_s - began_s
        return True

    def _best(self, places: list[Place]) -> Place | None:
        """If the home has such a thing at all, the one that fits best, however faint."""
        if not any(place.score >= self._least for place in places):
            return None
        least = self._lookup.enough
        good = [p for p in places if p.score >= self._least or not self.goal.is_examined(p)]
        return next((one for one in good if one.ranking_score >= least), good[0])

    def _examine(self, place: Place) -> Goals[None]:
        """Go and look from near. The new views change the map, and so the place's score."""
        while not (yield from self.view(place, self._view_m, [])):
            if not (yield from self._context.barriers.look_for_a_way(place.xy)):
                return self.goal.unreachable.append(place.xy)
        if self._is_outdone(place):
            return
        yield from self._look_at(place)
        now, here = self.goal.now_at(place, self._context.matches), self._navigator.pose.xy
        is_close = now and abs(now.score - self._least) < CLOSE_CALL
        if is_close and (yield from self.view(place, self._view_m, [here])):
            yield from self._look_at(place)
        self.goal.examined.append(place.xy)

    def _look_at(self, place: Place) -> Goals[None]:
        """What is plain needs no detector until the robot has arrived."""
        if self._verify and place.score < self._lookup.sure + PLAIN_LOGITS:
            yield from look_at(self._context, self.goal.landmark, place)
        else:
            yield LookAt(place.xy)

    def _is_outdone(self, place: Place) -> bool:
        """Whether, on the way, the thing proves to have moved, or a surer place comes into view."""
        if self._recollection and self._recollection.has_moved():
            return True
        sure, places = self._lookup.sure, self.goal.allowed(self._context.matches)
        if not any(place.ranking_score < sure <= one.ranking_score for one in places):
            return False
        best = self._best(self._candidates())
        return best is not None and best.ranking_score >= sure and not among(best.xy, [place.xy])
