"""Drives one sub-instruction by the waypoint policy: the paper's exploration mode."""

import math
from collections.abc import Sequence

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.geometry import Array, Point
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.goals import Goals, LookAt, Reach
from seqwalker.navigation.unknown_space import GOAL_M, may_be_reached, toward
from seqwalker.planning.policy.heatmap import Heatmap, aligned, viewpoint
from seqwalker.planning.policy.marks import label_marks, mark_points, marked, roles
from seqwalker.planning.policy.network import Query
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.planning.skills.looking import STAND
from seqwalker.planning.skills.route_evidence import has_arrived, has_lookup, with_needs_of
from seqwalker.planning.skills.skill import SkillContext
from seqwalker.planning.skills.stretch import Stretch

DONE_M = 0.5
"""A sub-instruction is done this near to the policy's aim."""
SURE = 0.4
"""With less of its belief around the robot, the policy looks about before it is done."""
MARKED_LOGITS = 0.5
"""A fainter match than this is not shown to the policy."""
TRIED_M, NO_WAY_M, LEAST_LEG_M = 1.5, 0.7, 0.7
"""The policy keeps this far from an end that was tried, a place with no way, and its start."""
MOST_DEAD_ENDS = 8
LOYALTY, LOYAL_M = 2.0, 1.5
"""Places this near to its last aim count so many times more, or two like ones would stall it."""


def drive(
    context: SkillContext, policy: WaypointPolicy, step: SubInstruction, tried: Sequence[Point] = ()
) -> Goals[Stretch]:
    """The policy keeps away from the ends that were `tried`, and so takes the next best way."""
    navigator = context.navigator
    context.needs, context.phrase = with_needs_of(step, context), step.tasks[-1].phrase
    yield STAND
    driver, looks = PolicyDriver(context, policy, step, tried), context.explorer.look_about(None)
    limit_s = navigator.elapsed_s + context.config.planner.steps_per_phrase
    poses = navigator.trails[step] = [navigator.pose]

    def region() -> Array | None:
        aim = driver.decide()
        is_over = driver.is_done or navigator.elapsed_s > limit_s
        return toward(navigator.costmap, navigator.pose.xy, aim) if aim and not is_over else None

    while navigator.elapsed_s <= limit_s and (aim := driver.decide()):
        if not driver.is_done:
            before = navigator.pose.xy
            yield Reach(region)
            if (
                driver.aim
                and math.dist(navigator.pose.xy, driver.aim) > DONE_M
                and not driver.is_done
            ):
                yield LookAt(driver.aim)
                if math.dist(before, navigator.pose.xy) < GOAL_M:
                    driver.note_no_way(aim)
        elif not driver.is_sure and (look := next(looks, None)):
            yield from look
        else:
            break
    del navigator.trails[step]
    return Stretch(step, tuple(poses), driver.aim or navigator.pose.xy, driver.is_done)


class PolicyDriver:
    """The policy on one sub-instruction: its marked map, its aim, and whether it is done."""

    def __init__(
        self,
        context: SkillContext,
        policy: WaypointPolicy,
        step: SubInstruction,
        tried: Sequence[Point] = (),
    ) -> None:
        self._context, self._policy, self._step = context, policy, step
        self._config, self._navigator = context.config, context.navigator
        self._start = context.navigator.pose
        self._snapshot: MapSnapshot | None = None
        self._barred = [(*at, TRIED_M) for at in tried]
        self._barred += [(*self._start.xy, LEAST_LEG_M * step.changes_room)]
        self._stuck_at: list[Point] = []
        self.aim: Point | None = None
        """Where in the map the policy takes the sub-instruction to end."""
        self.is_done = self.is_sure = False

    def decide(self) -> Point | None:
        """Ask the policy, once for each frame. Returns the aim; None if nowhere is left."""
        context, pose = self._context, self._navigator.pose
        if context.snapshot is self._snapshot:
            return self.aim
        if len(self._stuck_at) > MOST_DEAD_ENDS:
            self.is_done = False
            return None
        assert context.selection
        query = Query(*aligned(self._crops(), pose, self._start), context.selection.tokens, None)
        (probabilities,) = self._policy.step([query])
        belief = Heatmap(probabilities, viewpoint(pose, self._start), self._config.map)
        self.aim, self._snapshot = belief.best(self._weights(belief.points)), context.snapshot
        has_evidence = self._config.perception.image_weight > 0
        is_seen = bool(self.aim and has_evidence and has_arrived(context, self._step, self.aim))
        self.is_done = is_seen or bool(self.aim and math.dist(self.aim, pose.xy) < DONE_M)
        self.is_sure = is_seen or belief.share_near(pose.xy) > SURE
        return self.aim

    def note_no_way(self, aim: Point) -> None:
        """The robot got no nearer to an aim. A look may show a way, so it has a second chance."""
        if any(math.dist(aim, at) < NO_WAY_M for at in self._stuck_at):
            self._barred.append((*aim, NO_WAY_M))
        self._stuck_at.append(aim)
        self._snapshot = None

    def _weights(self, points: Array) -> Array:
        costmap, barred = self._navigator.costmap, np.array(self._barred)
        plan = costmap.plan
        allowed = plan.within(may_be_reached(costmap), GOAL_M)[plan.cells(points)]
        allowed &= (cdist(points, barred[:, :2]) >= barred[:, 2]).all(axis=1)
        is_near = np.linalg.norm(points - (self.aim or math.inf), axis=1) < LOYAL_M
        return np.asarray(allowed * np.where(is_near, LOYALTY, 1))

    def _crops(self) -> Array:
        config, context = self._config, self._context
        assert context.local_map
        marks = label_marks(self._step, config.map.labels, things=not has_lookup(config))
        crops = marked(context.local_map.crops, marks)
        matches = [
            (place.points, mark - (place.ranking_score < config.lookup.trusted))
            for landmark, mark in roles(self._step) * has_lookup(config)
            for place in context.matches[landmark].places
            if place.ranking_score >= MARKED_LOGITS
        ]
        mark_points(crops, self._navigator.pose, matches, config.map)
        return crops
