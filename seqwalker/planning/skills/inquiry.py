"""Finds out whether a thing is there, and where: from the map, by a fresh look, or by a search."""

import math
import re
from dataclasses import dataclass, replace

import numpy as np

from seqwalker.actions import Status
from seqwalker.geometry import Array, Point
from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.mapping.snapshot import Place, Sighting
from seqwalker.navigation.changes import ChangeDetector
from seqwalker.navigation.goals import Goals
from seqwalker.planning.skills.go_to import GoTo
from seqwalker.planning.skills.looking import STAND, ask_about_view, look_at, look_over, photo
from seqwalker.planning.skills.object_search import SMALL_VIEW_M, VIEW_M, ObjectSearch
from seqwalker.planning.skills.recollection import search_anew
from seqwalker.planning.skills.search_goal import among
from seqwalker.planning.skills.skill import SkillContext, TaskError

AFRESH = re.compile(r"\b(?:still|any ?more|now)\b", re.I)
"""A question with one of these words is not about what the map remembers."""
FITS, MISFITS = 1.0, 3.0
"""In logits of misfit: a place is as described up to the first, and is not from the second."""
HERE_M = 3.0
"""How far a named place or a corner reaches, within its room."""
BATCHES = 3
"""Of stored views. If these show nothing sure, the robot goes and looks."""
CLOSE_LOOKS = 2
LIKE_CABINETS = {"wardrobe": "bedroom"} | dict.fromkeys(
    ("refrigerator", "fridge", "freezer", "stove", "oven", "dishwasher"), "kitchen"
)
"""What passes for a plain cabinet, so that not to see it in its usual room proves nothing."""


@dataclass(frozen=True)
class Evidence:
    """What an inquiry found."""

    is_there: bool | None
    """None if it cannot tell."""
    jpeg: bytes
    place: Place | None = None
    """Of the thing, of what only looks like it, or of where it no longer is."""
    seen_s: float | None = None
    """When it was seen there, unless that is now."""
    doubt: str = ""
    """Why it cannot tell, as a clause that any `place` may follow."""


class Inquiry:
    """One question about a thing's presence. It says no only of where the robot has looked."""

    def __init__(self, context: SkillContext, subject: Landmark, at: Landmark | None) -> None:
        """`at` is the place that the question is about, if the robot has just gone there."""
        self._context, self._subject, self._at = context, subject, at
        self._here, self._lookup = context.navigator.pose.xy, context.config.lookup
        self._yes = self._lookup.sure
        """The least score for a yes, once the robot has looked. A small thing has more doubles."""
        if subject.is_bulky:
            self._yes = (self._lookup.trusted + self._lookup.sure) / 2
        self._maybe = (self._lookup.enough + self._lookup.trusted) / 2

    def run(self, question: Question) -> Goals[Evidence]:
        """The map's word is taken for what stays put, and for where a loose thing was last seen."""
        context, subject, at = self._context, self._subject, self._at
        context.needs = replace(context.needs, landmarks=(subject, *filter(None, [at])))
        yield STAND
        is_place = subject.named or subject.kind == "room"
        afresh = bool(AFRESH.search(question.text)) and not is_place
        if at and not is_place:
            return (yield from self._look_here(at, afresh=afresh or subject.is_loose))
        may_have_left = subject.is_loose and question.kind != "where" and not afresh
        if subject.is_alive or may_have_left:
            return (yield from self._search())
        known = yield from self._remembered()
        if known and not afresh:
            return Evidence(True, known.jpeg or (yield from self._picture()), known, known.seen_s)
        if known:
            evidence = yield from self._look_again(known)
            if evidence.is_there or question.kind == "presence":
                return evidence
        elif afresh and not subject.is_small:  # For a small thing, the search does so by itself.
            yield from self._forget(np.zeros((0, 3)))
        return (yield from self._search())

    def places(self, least: float, most_misfit: float = FITS) -> list[Place]:
        """Those that score at least so much, and fit the description and the place asked about."""
        found = self._context.matches[self._subject].places
        return [one for one in found if one.score >= least and self._misfit(one) <= most_misfit]

    def look_through_views(self, *, all_of_them: bool = False) -> Goals[None]:
        """Show the detector stored views until a sure place has a box, then fetch the photos."""
        context, subject, before = self._context, self._subject, self._context.needs
        if subject.kind != "room" and not subject.named:
            context.needs, batches = replace(before, detect=subject, recall=self._lookup.faint), 0
            yield STAND
            while context.snapshot.views:
                is_boxed = any(one.sighting for one in self.places(self._lookup.sure))
                if not all_of_them and (is_boxed or batches == BATCHES):
                    break
                batches += 1
                yield STAND
        context.needs = replace(before, show=subject)
        yield STAND
        context.needs = before

    def _remembered(self) -> Goals[Place | None]:
        yield from self.look_through_views()
        return next(iter(self.places(self._lookup.sure)), None)

    def _search(self) -> Goals[Evidence]:
        """As for "go to", which searches the whole floor and verifies what it finds."""
        context, subject = self._context, self._subject
        visit = Task(Verb.GO_TO, context.tasks[context.number].phrase, subject)
        try:
            yield from GoTo(context.config).run(visit, context)
        except TaskError as error:
            if error.outcome.status is Status.NOT_FOUND:
                return (yield from self._not_found())
            return Evidence(None, (yield from self._picture()), doubt=error.outcome.message)
        found = context.finding
        assert found.place
        jpeg = found.jpeg or (yield from self._picture())
        if found.is_sure and found.place.score >= self._yes and found.place.misfit <= FITS:
            return Evidence(True, jpeg, found.place)
        return self._doubtful(jpeg, found.place)

    def _look_again(self, known: Place) -> Goals[Evidence]:
        """Go to where the map has the thing, and see whether it is still there."""
        context, changes = self._context, ChangeDetector(self._context.navigator)
        looked_from, best = list[Point](), -math.inf
        while len(looked_from) < CLOSE_LOOKS and (yield from self._go_to_see(known, looked_from)):
            seen = yield from look_at(context, self._subject, known)
            best = max(best, seen.score if seen else -math.inf)
            looked_from.append(context.navigator.pose.xy)
            is_vacated, now = changes.is_vacated(known.points), self._now_at(known)
            is_plain = seen and seen.score >= self._lookup.trusted
            if now and self._shows(seen, now, afresh=True) and (is_plain or not is_vacated):
                return Evidence(True, photo(context, seen), now)
            if is_vacated:
                break
        if not looked_from:
            return Evidence(None, known.jpeg, doubt="I found no way to where I saw it")
        jpeg, has_faded = photo(context, None), not now or now.score < self._lookup.enough
        if best >= self._lookup.enough or not (is_vacated or has_faded or best < 0):
            return Evidence(None, jpeg, doubt="I do not see it plainly where it was")
        yield from self._forget(known.points)
        return Evidence(False, jpeg, known, known.seen_s)

    def _look_here(self, at: Landmark, *, afresh: bool) -> Goals[Evidence]:
        """Look over the place that the robot has reached, and then closely at what may be it."""
        context, subject = self._context, self._subject
        if not afresh and (known := (yield from self._remembered())) and known.jpeg:
            return Evidence(True, known.jpeg, known, known.seen_s)
        spots = (one for one in context.matches[at].places if among(one.xy, context.visited[-1:]))
        spot = next(spots, Place(np.array([[*self._here, context.navigator.pose.z]]), 0, 0))

        def is_sure(seen: Sighting) -> bool:
            return seen.score >= self._lookup.trusted and self._sure_place(seen) is not None

        if seen := (yield from look_over(context, subject, at, spot, is_sure)):
            return Evidence(True, photo(context, seen), self._sure_place(seen))
        jpeg, doubt, looked_at = photo(context, None), None, list[Point]()
        for place in self.places(self._lookup.enough, MISFITS):
            if among(place.xy, looked_at) or len(looked_at) == CLOSE_LOOKS:
                continue
            looked_at.append(place.xy)
            yield from self._go_to_see(place, [])
            seen, now = (yield from look_at(context, subject, place)), self._now_at(place)
            if now and self._shows(seen, now, afresh=afresh) and self._misfit(now) <= FITS:
                return Evidence(True, photo(context, seen), now)
            is_stale = afresh and not (seen and seen.score >= self._lookup.faint)
            if now and now.score >= self._maybe and self._misfit(now) < MISFITS and not is_stale:
                doubt = doubt or self._doubtful(photo(context, seen), now)
        if not doubt and at.kind == "thing" and not at.named and spot.score < self._lookup.trusted:
            doubt = Evidence(None, jpeg, doubt=f"I am not sure that this is the {at.text}")
        return doubt or (yield from self._not_found(jpeg))

    def _doubtful(self, jpeg: bytes, place: Place) -> Evidence:
        doubt = f"I found only something like the {self._subject.text}"
        if place.score >= self._yes and self._misfit(place) > FITS:
            doubt = f"it may not be the one that you mean, but I see the {self._subject.text}"
        return Evidence(None, jpeg, place, doubt=doubt)

    def _not_found(self, jpeg: bytes = b"") -> Goals[Evidence]:
        """No, unless it is a thing that the robot could well have missed."""
        subject, at, doubt = self._subject, self._at, ""
        usual_room = LIKE_CABINETS.get(subject.text.rpartition(" ")[2])
        is_plain = subject.is_bulky or subject.is_alive
        if not (is_plain or (at and at.kind == "thing")):
            doubt = f"I found no {subject.text}, but I can miss a small thing"
        elif usual_room and (not at or at.text == usual_room):
            doubt = f"I found no {subject.text}, but I can take one for a cabinet"
        jpeg = jpeg or (yield from self._picture())
        return Evidence(None if doubt else False, jpeg, doubt=doubt)

    def _shows(self, seen: Sighting | None, now: Place, *, afresh: bool) -> bool:
        """Whether a fresh view bears a place out. Furniture that overflows the view scores low."""
        lookup = self._lookup
        least = lookup.enough if afresh else lookup.faint
        least = least if self._subject.is_bulky else lookup.trusted
        return seen is not None and seen.score >= least and now.score >= self._yes

    def _go_to_see(self, place: Place, not_from: list[Point]) -> Goals[bool]:
        """From well back if there is room, since the camera misses what is at the robot's feet."""
        view = ObjectSearch(self._context, self._subject, verify=True).view
        reach_m = VIEW_M if self._subject.is_bulky else SMALL_VIEW_M
        is_well_back = yield from view(place, reach_m, [*not_from, place.xy])
        return is_well_back or (yield from view(place, reach_m, not_from))

    def _now_at(self, place: Place) -> Place | None:
        places = self._context.matches[self._subject].places
        return next((one for one in places if among(one.xy, [place.xy])), None)

    def _sure_place(self, seen: Sighting) -> Place | None:
        at = [(float(seen.position[0]), float(seen.position[1]))]
        return next((one for one in self.places(self._lookup.sure) if among(one.xy, at)), None)

    def _misfit(self, place: Place) -> float:
        """The map cannot say how far a named place or a corner reaches, so the floor plan does."""
        at = self._at
        if not (at and (at.named or at.is_featureless or at.kind == "opening")):
            return place.misfit
        plan = self._context.navigator.costmap.plan
        is_inside = plan.room_at(self._here)[plan.cells(place.points)].any()
        return math.dist(place.xy, self._here) / HERE_M * FITS if is_inside else math.inf

    def _forget(self, points: Array) -> Goals[None]:
        context, before = self._context, self._context.needs
        context.needs = replace(before, detect=self._subject)
        yield from search_anew(context, points)
        context.needs = before

    def _picture(self) -> Goals[bytes]:
        return (yield from ask_about_view(self._context)).jpeg
