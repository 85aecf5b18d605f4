"""The `missions` settings."""

from typing import Annotated, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from seqwalker.config.settings import Common, Fraction, Settings


class MissionsConfig(Settings):
    """The queue, routines, history and battery."""

    dock_names: Annotated[tuple[str, ...], Field(min_length=1)] = (
        *("dock", "charger", "charging station", "charging dock", "docking station"),
        *("home", "base"),
    )
    """The dock is the first of these that a user has given to a place as its name."""
    low_battery: Common[Fraction] = 0.15
    """At this charge the robot gives up its job, and goes to the dock. With 0, it never does."""
    charged_battery: Fraction = 0.5
    """After a low battery, queued jobs and routines wait for this charge."""
    late_s: PositiveFloat = 1800.0
    """A routine that finds the robot busy, paused or not ready may start this much late."""
    kept_jobs: PositiveInt = 500
    """The history holds this many jobs, with their photos. Older ones are deleted."""

    @model_validator(mode="after")
    def _charged_is_above_low(self) -> Self:
        if self.charged_battery <= self.low_battery:
            raise ValueError("charged_battery must be above low_battery")
        return self
