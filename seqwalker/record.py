"""The record of a run, saved as `run.json`: what the robot did with one instruction."""

import glob
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel
from pydantic_core import to_json

from seqwalker.actions import Action, Decision, Mode, Outcome, Status, TaskResult
from seqwalker.config import Config
from seqwalker.geometry import Pose
from seqwalker.provenance import Provenance, provenance
from seqwalker.storage import replacing

KEPT_STEPS = 10_000
"""Of a run that may never end, only the latest are kept: an hour or two of driving."""


class StepRecord(BaseModel):
    """One step of a run."""

    pose: tuple[float, float, float]
    """Where the step began: x, y and yaw in degrees."""
    z: float
    action: Action
    phrase: int | None
    mode: Mode
    collided: bool
    seconds: float
    """The agent's time, without the simulator's."""
    task: int | None = None
    """An index into the run's `tasks`."""
    cause: str = ""
    """Why a real base cut the motion short."""
    rest_s: float = 0.0
    """How long the robot then stood still, to wait."""

    @property
    def line(self) -> int | None:
        """What a display marks: the task, or for the learned agent the phrase."""
        return self.phrase if self.task is None else self.task

    @classmethod
    def of(cls, pose: Pose, decision: Decision, collided: bool, seconds: float) -> Self:
        return cls(
            pose=(round(pose.x, 4), round(pose.y, 4), round(math.degrees(pose.yaw_rad), 2)),
            z=pose.z,
            action=decision.motion.action,
            phrase=decision.phrase,
            mode=decision.mode,
            collided=collided,
            seconds=round(seconds, 4),
            task=decision.task,
            rest_s=decision.motion.rest_s,
        )


class RunRecord(BaseModel):
    """One instruction, how it was read, each step taken, and how it ended."""

    format: Literal[1] = 1
    instruction: str
    agent: str
    phrases: list[str]
    tasks: list[str]
    """As the grounded agent read them. The learned agent has none."""
    labels: Literal["predicted", "simulator"]
    status: Status
    message: str
    results: list[TaskResult] = []
    steps: list[StepRecord]
    provenance: Provenance = Provenance()

    @classmethod
    def of(
        cls,
        instruction: str,
        phrases: list[str],
        tasks: list[str],
        steps: list[StepRecord],
        outcome: Outcome,
        config: Config,
        agent: str = "",
    ) -> Self:
        """`agent` names a baseline or a user's agent, whose models the config does not tell."""
        return cls(
            instruction=instruction,
            agent=agent or config.agent,
            phrases=phrases,
            tasks=tasks,
            labels=config.perception.labels,
            status=outcome.status,
            message=outcome.message,
            results=list(outcome.results),
            steps=steps,
            provenance=provenance(config if agent in ("", config.agent) else None),
        )

    @property
    def summary(self) -> str:
        return f"{self.status.value}: {self.message} ({len(self.steps)} steps)"

    def write(self, path: Path, *, private: bool = False) -> None:
        """Photos go beside it, for their owner alone, in the place of an earlier run's."""
        content, earlier = self.model_dump(mode="json"), set(photos_of(path))
        for number, result in enumerate(self.results, 1):
            photo = path.with_suffix(f".task{number}.jpg")
            content["results"][number - 1]["photo"] = photo.name if result.jpeg else ""
            if result.jpeg:
                earlier.discard(photo)
                with replacing(photo, private=True) as scratch:
                    scratch.write_bytes(result.jpeg)
        with replacing(path, private=private) as scratch:
            scratch.write_bytes(to_json(content, indent=1))
        for photo in earlier:
            photo.unlink()


def photos_of(path: Path) -> Iterator[Path]:
    """Those beside a run's file."""
    return path.parent.glob(f"{glob.escape(path.stem)}.task[0-9]*.jpg")
