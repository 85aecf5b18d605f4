"""Episode files: VLN-CE's layout and Habitat's frame (Y up, forward -Z), with added fields."""

import gzip
import hashlib
import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from seqwalker.errors import InputError, cause
from seqwalker.geometry import Point, Pose, wrap
from seqwalker.storage import replacing
from seqwalker_training.episodes import Episode, Leg

SUCCESS_M = 1.5
"""Half of R2R's 3 m, since generated houses are small."""

Position = tuple[float, float, float]
Quaternion = tuple[float, float, float, float]


class _Record(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)


class _Goal(_Record):
    position: Position
    radius: float = SUCCESS_M


class _Instruction(_Record):
    instruction_text: str


class _Info(_Record):
    geodesic_distance: float


class _Phrase(_Record):
    text: str
    end_position: Position
    end_rotation: Quaternion
    turn_only: bool


class _Episode(_Record):
    episode_id: str
    trajectory_id: str
    scene_id: str
    start_position: Position
    start_rotation: Quaternion
    info: _Info
    goals: list[_Goal]
    instruction: _Instruction
    reference_path: list[Position]
    sub_goals: Annotated[list[_Goal], Field(min_length=1)]
    phrases: Annotated[list[_Phrase], Field(min_length=1)]
    reference_phrases: list[int]

    @classmethod
    def of(cls, episode: Episode) -> Self:
        goals = [_Goal(position=_position(goal)) for goal in episode.goals]
        return cls(
            episode_id=episode.id,
            trajectory_id=episode.id,
            scene_id=episode.scene,
            start_position=_position(episode.start.xy),
            start_rotation=_rotation(episode.start),
            info=_Info(geodesic_distance=round(episode.shortest_m, 2)),
            goals=goals[-1:],
            instruction=_Instruction(instruction_text=episode.instruction),
            reference_path=[_position(point) for point in episode.reference_path],
            sub_goals=goals,
            phrases=[
                _Phrase(
                    text=leg.text,
                    end_position=_position(leg.end.xy),
                    end_rotation=_rotation(leg.end),
                    turn_only=leg.turn_only,
                )
                for leg in episode.legs
            ],
            reference_phrases=list(episode.reference_phrases),
        )

    def episode(self) -> Episode:
        return Episode(
            id=self.episode_id,
            scene=self.scene_id,
            start=_pose(self.start_position, self.start_rotation),
            legs=tuple(
                Leg(phrase.text, _pose(phrase.end_position, phrase.end_rotation), phrase.turn_only)
                for phrase in self.phrases
            ),
            goals=tuple(_point(goal.position) for goal in self.sub_goals),
            shortest_m=self.info.geodesic_distance,
            reference_path=tuple(map(_point, self.reference_path)),
            reference_phrases=tuple(self.reference_phrases),
        )


class _File(_Record):
    format: Literal[1]
    episodes: Annotated[list[_Episode], Field(min_length=1)]


def write_episodes(episodes: Sequence[Episode], path: Path) -> None:
    text = _File(format=1, episodes=[_Episode.of(e) for e in episodes]).model_dump_json()
    with replacing(path) as scratch:
        scratch.write_bytes(gzip.compress(text.encode(), mtime=0))


def read_episodes(path: Path) -> list[Episode]:
    try:
        return [record.episode() for record in _File.model_validate_json(_json(path)).episodes]
    except ValidationError as error:
        raise InputError(f"episode file {path}: {cause(error)}") from error


def content_hash(path: Path) -> str:
    """SHA-256 of the JSON inside, which unlike the compressed bytes is the same everywhere."""
    return hashlib.sha256(_json(path)).hexdigest()


def _json(path: Path) -> bytes:
    try:
        return gzip.decompress(path.read_bytes())
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(
            f"episode file {path} is not a readable .json.gz: {cause(error)}"
        ) from error


def _position(point: Point) -> Position:
    return round(point[0], 3), 0.0, round(-point[1], 3)


def _point(position: Position) -> Point:
    return position[0], -position[2]


def _rotation(pose: Pose) -> Quaternion:
    """Habitat's unturned agent faces -Z, which is the floor plan's +y."""
    half = wrap(pose.yaw_rad - math.pi / 2) / 2
    return 0.0, round(math.sin(half), 6), 0.0, round(math.cos(half), 6)


def _pose(position: Position, rotation: Quaternion) -> Pose:
    return Pose(*_point(position), math.pi / 2).turned(2 * math.atan2(rotation[1], rotation[3]))
