"""The planner's request to perception and mapping. They do what it asks, whichever skill asks."""

import math
from dataclasses import dataclass

from seqwalker.geometry import Array, Pose
from seqwalker.language.tasks import Landmark


@dataclass(frozen=True)
class RouteProgress:
    """How far the policy has got along a route: what phrase selection needs to know."""

    phrases: tuple[str, ...]
    step: int = 0
    """Step 0 begins a route. A step that comes again replaces the last one, which was undone."""
    done_probability: float = 0.0
    """How sure the policy was, at the last step, that its phrase is finished."""


@dataclass(frozen=True)
class StoredView:
    """A keyframe's picture, which mapping offers for the detector to look through."""

    keyframe: int
    jpeg: bytes
    hint: Array
    """Where the map would have the thing: x and y, as shares of the picture's width and height."""


@dataclass(frozen=True)
class Needs:
    """What a skill needs of perception and mapping for its next step."""

    look: bool = True
    """A vision pass, to put the frame's labels and embeddings in the map."""
    floor_plan: bool = False
    """The floor plan, mapped finely enough to plan paths on."""
    landmarks: tuple[Landmark, ...] = ()
    """The places in the map that match each of these."""
    route: RouteProgress | None = None
    """The phrase of this route that applies, and the map crops that the policy reads."""
    name: str = ""
    """That the place where the robot stands be given this name."""
    bump: Pose | None = None
    """That the map remember something unseen, which the robot ran into from this pose."""
    detect: Landmark | None = None
    """One of `landmarks`, to look for in keyframes. The next four say more about it."""
    recall: float = math.inf
    """That keyframes be offered if the map scores something in them over this."""
    aim: Array | None = None
    """That the newest keyframe be offered instead, for a look at these N x 3 points."""
    views: tuple[StoredView, ...] = ()
    """That the detector look through these, which mapping offered at the last step."""
    gone: Array | None = None
    """That it is no longer at these N x 3 points, if any, and the home must be searched anew."""
    deny: Landmark | None = None
    """One of `landmarks`: a user says that the place beside the robot that matches it is not it."""
    inventory: bool = False
    """The rooms and things that the map holds."""
    question: str = ""
    """That the vision-language model answer this about the frame."""
    avoid: tuple[Landmark, ...] = ()
    """Some of `landmarks`: that the floor plan keep the robot off whatever matches these."""
    outline: Landmark | None = None
    """One more of `landmarks` to avoid, which is to be a lasting zone."""
    keep_outline: bool = False
    """That its zones, as the map now shows them, be made lasting."""
    allow: tuple[str, ...] = ()
    """That this floor's lasting zones of these names be lifted."""
    photo: bool = False
    """That perception hand back the frame's picture."""
    show: Landmark | None = None
    """One of `landmarks`: that its places come with photos, and with all its sightings."""
    around: Array | None = None
    """That the inventory be only of what lies near these N x 2 points."""
    give_up: bool = False
    """That a lost robot, which has looked all that it will, be placed now or not at all."""
    new_floor: bool = False
    """That one that cannot be placed begin another floor of the map."""
