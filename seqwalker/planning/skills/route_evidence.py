"""What the map says of a route's landmarks, for phrase selection and for verification."""

import math
from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.config import Config
from seqwalker.geometry import Array, Point
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.language.tasks import Landmark, Verb
from seqwalker.mapping.snapshot import Place
from seqwalker.perception.needs import Needs, RouteProgress
from seqwalker.planning.policy.marks import label_of
from seqwalker.planning.skills.skill import SkillContext

AIM_M = 1.3
"""The policy means a place if it aims this near to it."""
ARRIVED_M, ABREAST_M = 1.1, 0.1
SIGHT_M = 6.0
THING_M = 0.4
"""A line of sight ends this short of a thing, which may itself be tall."""
IN_ROOM_M, BY_ROOM_M = 1.0, 1.8
CLUSTER_M = 1.0


def has_lookup(config: Config) -> bool:
    """With the simulator's labels, the map has no embeddings to look a text up in."""
    return config.perception.labels == "predicted"


def with_needs_of(step: SubInstruction, context: SkillContext) -> Needs:
    """The needs in hand, and what it takes to drive a sub-instruction and check it."""
    own = (*step.things, *step.rooms) * has_lookup(context.config)
    landmarks = tuple(dict.fromkeys((*context.needs.landmarks, *own)))
    return replace(context.needs, landmarks=landmarks, route=RouteProgress((step.text,)))


def places_of(context: SkillContext, landmark: Landmark) -> tuple[Place, ...]:
    """A landmark's places, by lookup or else by the simulator's labels around the robot."""
    config, local_map = context.config, context.local_map
    if has_lookup(config):
        return context.matches[landmark].places
    if not (local_map and (label := label_of(landmark, config.map.labels))):
        return ()
    cell_m = config.map.cell_m * config.map.crop_strides[-1]
    cells = np.argwhere(local_map.crops[-1, 1] == label)
    ahead_and_left_m = ((config.map.crop_cells - 1) / 2 - cells) * cell_m
    ahead_and_left_m = ahead_and_left_m[np.linalg.norm(ahead_and_left_m, axis=1).argsort()]
    pose = context.navigator.pose
    points, places = np.insert(pose.place(ahead_and_left_m), 2, pose.z, axis=1), []
    while len(points):
        close = np.linalg.norm(points - points[0], axis=1) < CLUSTER_M
        places.append(Place(points[close], config.lookup.sure, config.lookup.sure))
        points = points[~close]
    return tuple(places)


def gap_m(place: Place, points: Array | Point) -> float:
    """From a place to a point, or to the nearest of some."""
    return float(cdist(place.points[:, :2], np.reshape(points, (-1, 2))).min())


def is_in_sight(context: SkillContext, place: Place) -> bool:
    """Whether a place is in the robot's room, or shows from where the robot stands."""
    plan, here = context.navigator.costmap.plan, context.navigator.pose.xy
    if (away_m := math.dist(here, place.xy)) > SIGHT_M:
        return False
    short = here + np.subtract(place.xy, here) * max(0, 1 - THING_M / max(away_m, THING_M))
    return bool(plan.in_sight(here, short[None])[0] or plan.room_at(here)[plan.cells(short)])


def has_arrived(context: SkillContext, step: SubInstruction, aim: Point) -> bool:
    """Whether the robot is seen to be where a sub-instruction ends, whatever the policy says."""
    pose, last = context.navigator.pose, step.tasks[-1]
    landmark = step.destination or (step.passed[-1] if last.verb is Verb.PASS else None)
    for place in places_of(context, landmark) if landmark else ():
        is_meant = (
            place.ranking_score >= context.config.lookup.trusted and gap_m(place, aim) < AIM_M
        )
        is_by = step.destination or pose.to_local(place.xy)[0] < ABREAST_M
        if is_meant and is_by and gap_m(place, pose.xy) < ARRIVED_M and is_in_sight(context, place):
            return True
    return False


def room_by(context: SkillContext, step: SubInstruction) -> Place | None:
    """A room that a sub-instruction names, if the robot is in it, or by it where that will do."""
    plan, here = context.navigator.costmap.plan, context.navigator.pose.xy
    reach_m = IN_ROOM_M if step.room else BY_ROOM_M
    for place in (place for room in step.rooms for place in context.matches[room].places):
        if place.score >= context.config.lookup.enough:
            shares_room = plan.room_at(here)[plan.cells(place.points)]
            if gap_m(place, here) < reach_m or shares_room.mean() > 0.5:
                return place
    return None
