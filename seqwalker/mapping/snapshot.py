"""Mapping's output: the parts of the map that the planner asked for, at one frame."""

import math
from dataclasses import dataclass, field
from enum import StrEnum

from seqwalker.geometry import Array, Pose
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.zones import Zone
from seqwalker.perception.needs import StoredView

BESIDE_M = 2.5


class Localization(StrEnum):
    """Whether the robot knows where it is in its map."""

    TRACKING = "tracking"
    SEARCHING = "searching"
    UNKNOWN_PLACE = "unknown_place"
    """It has looked round, and recognised nothing."""


@dataclass(frozen=True)
class Fix:
    """How well the robot knows its pose."""

    state: Localization = Localization.TRACKING
    confidence: float = 1.0
    """Of late, the share of the surfaces in view that are where the map has them. 0 if lost."""
    floor: str = ""
    """The name of the floor that it is on. A map's only floor needs none."""

    @property
    def is_lost(self) -> bool:
        return self.state is not Localization.TRACKING


@dataclass(frozen=True)
class LocalMap:
    """The egocentric crops of the map that the policy reads."""

    crops: Array
    """Crops x (occupancy, label) x cells x cells, uint8. The robot is in the middle, facing up."""
    blocked_ahead: bool
    """A forward step would touch a mapped obstacle."""


@dataclass(frozen=True)
class Sighting:
    """A box in a keyframe that may hold a landmark, placed in the map by that keyframe's depth."""

    keyframe: int
    box: Array
    """Left, top, right and bottom, as shares of the picture's width and height."""
    position: Array
    """x, y and z."""
    size_m: float
    """The box's longer side, at that distance. 0 for a box round the map's own voxels."""
    score: float
    """The crop's margin over the negative prompts, in logits."""


@dataclass(frozen=True)
class Place:
    """A candidate place for a landmark: map points that match it, and how well."""

    points: Array
    """N x 3. The first stands for the place."""
    score: float
    """Its margin over the negative prompts, in logits, with any sighting's evidence."""
    ranking_score: float
    """What places are ranked by: the score, with diminishing returns, less the misfit."""
    misfit: float = 0.0
    """Logits against it for the wrong colour, the wrong room or the wrong neighbours."""
    named: bool = False
    """A user gave this very spot the name."""
    yaw_rad: float | None = None
    """The way that the robot faced there."""
    room: str = ""
    """The kind of room that it seems to be in."""
    sighting: Sighting | None = None
    """The best, if the detector has looked at it."""
    seen_s: float | None = None
    """The time of the newest keyframe that shows it."""
    jpeg: bytes = field(default=b"", repr=False)
    """A picture with it boxed. These two come only where it is to be shown."""

    @property
    def xy(self) -> tuple[float, float]:
        return float(self.points[0, 0]), float(self.points[0, 1])

    def is_beside(self, pose: Pose) -> bool:
        """Whether it could be what a user means by "that", with the robot at a pose."""
        return not self.named and math.dist(self.xy, pose.xy) < BESIDE_M


@dataclass(frozen=True)
class Matches:
    """The map's answer for one landmark: candidate places, and a value map to search by."""

    places: tuple[Place, ...]
    """The best first."""
    value_map: Array
    """N x (x, y, value): from 0 to 1, how much the views of each area suggest the landmark."""
    elsewhere: str = ""
    """The name of another floor whose map has it, if this one's does not."""


@dataclass(frozen=True)
class MapSnapshot:
    """The robot's pose and the parts of the map that the planner asked for, at one frame."""

    pose: Pose
    """In the map."""
    odometry: Pose
    time_s: float = 0.0
    plan: FloorPlan | None = None
    matches: tuple[Matches, ...] = ()
    """One for each landmark that was asked about, in order."""
    local_map: LocalMap | None = None
    naming_problem: str = ""
    """Why a name, a correction or a zone could not be kept, if it could not."""
    views: tuple[StoredView, ...] = ()
    """The keyframes that the detector should look through next."""
    sightings: tuple[Sighting, ...] = ()
    """What it found in those of the last step."""
    rooms: tuple[str, ...] = ()
    things: tuple[str, ...] = ()
    """These two are the inventory, with a name for each room and each thing."""
    zones: tuple[Zone, ...] = ()
    """The keep-out zones of the robot's floor: the lasting ones, and those of `Needs.avoid`."""
    fix: Fix = Fix()
    """While the robot is lost, all the rest is of a scratch map of what it has seen since."""
