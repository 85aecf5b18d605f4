"""The base class of each group of settings, and the kinds of value that groups share."""

from pathlib import Path
from typing import Annotated, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from seqwalker.storage import user_path

T = TypeVar("T")

COMMON = "common"
Common = Annotated[T, COMMON]
"""Marks one of the few settings that users set. The reference lists these first."""
Fraction = Annotated[float, Field(ge=0, le=1)]
NonNegative = Annotated[float, Field(ge=0)]
Channels = Annotated[int, Field(gt=0, multiple_of=4)]
FieldOfView = Annotated[float, Field(gt=10, lt=170)]
Pixels = Annotated[int, Field(ge=16, le=2048)]
Style = Literal["period", "comma", "conjunction", "none"]
AgentName = Literal["hybrid", "learned", "grounded"]
BaselineName = Literal["random", "still", "forward", "expert"]
UserPath = Annotated[Path, AfterValidator(user_path)]

RENAMED = {
    "grounded.comfort_m": "grounded.inflation_m",
    "grounded.steps_per_task": "grounded.task_limit_s",
    "grounded.study_m": "grounded.thorough_m",
    "grounded.waypoint_steps": "grounded.waypoint_s",
    "planner.guard_moves": "planner.mask_actions",
}
"""Today's name for each that a release had. Stored files are migrated; a user's file is refused."""


class Settings(BaseModel):
    """A frozen group of settings. Each field's docstring is its entry in docs/settings.md."""

    model_config = ConfigDict(
        extra="forbid", frozen=True, allow_inf_nan=False, use_attribute_docstrings=True
    )
