"""The JSON bodies that the HTTP interface takes."""

import math
from typing import Annotated

from geometry_msgs.msg import Pose as PoseMsg
from pydantic import AfterValidator, BaseModel, ConfigDict, Field

from seqwalker.geometry import Pose
from seqwalker.language.schedule import Schedule
from seqwalker.mapping.zones import MAX_AWAY_M
from seqwalker_ros import convert


def _whole(text: str) -> str:
    if "\0" in text:
        raise ValueError("ROS would cut it short at its NUL character")
    return text


Text = Annotated[str, AfterValidator(_whole)]
Metres = Annotated[float, Field(ge=-MAX_AWAY_M, le=MAX_AWAY_M)]
Number = Annotated[int, Field(ge=1, lt=2**32)]


class Body(BaseModel):
    """A misspelt key is refused, since the robot would otherwise do something else."""

    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


class Reading(Body):
    instruction: Text


class Order(Reading):
    queue: bool = False


class Routine(Reading):
    schedule: Schedule | None = None


class Move(Body):
    position: Number


class Search(Body):
    text: Text


class Correction(Search):
    position: tuple[Metres, Metres, Metres]


class Spot(Body):
    x: Metres
    y: Metres
    yaw_deg: float = 0.0

    @property
    def pose(self) -> PoseMsg:
        return convert.pose_to_msg(Pose(self.x, self.y, math.radians(self.yaw_deg)))


class Named(Body):
    name: Text


class Place(Named, Spot):
    pass


class Renaming(Named):
    new_name: Text


class Zone(Named):
    corners: list[tuple[Metres, Metres]]
