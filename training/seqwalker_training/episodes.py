"""An episode: where the robot starts, what it is told, and what would satisfy that."""

from dataclasses import dataclass

from seqwalker.geometry import Point, Pose


@dataclass(frozen=True)
class Leg:
    """One phrase, and the stretch of the route that it describes."""

    text: str
    end: Pose
    turn_only: bool = False
    """The leg is done on facing as `end` does, not on reaching it."""


@dataclass(frozen=True)
class Episode:
    id: str
    scene: str
    start: Pose
    legs: tuple[Leg, ...]
    goals: tuple[Point, ...]
    """One for each task, in order."""
    shortest_m: float
    """Through every goal."""
    reference_path: tuple[Point, ...]
    """Where each of the expert's steps began."""
    reference_phrases: tuple[int, ...]
    """The true phrase at each of those steps."""

    @property
    def instruction(self) -> str:
        return " ".join(leg.text for leg in self.legs)
