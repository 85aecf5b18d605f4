"""Turns any ROS message into what JSON can hold, field for field."""

import math
from array import array
from base64 import b64encode
from typing import Any

from geometry_msgs.msg import Point, Pose
from seqwalker_interfaces import msg

from seqwalker.language.schedule import Schedule
from seqwalker.planning.missions.job import local_time
from seqwalker_ros import convert
from seqwalker_ros.typed import from_msg

DIGITS = 3
"""Of a position in metres. Then a robot at rest has a pose that does not change."""


def plain(value: Any) -> Any:
    """Bytes become base64, a field of at most one item that item or null, and a task its text."""
    match value:
        case Pose():
            pose = convert.pose_from_msg(value)
            x, y, z = plain(value.position)
            return {"x": x, "y": y, "z": z, "yaw_deg": plain(round(math.degrees(pose.yaw_rad), 1))}
        case Point():
            return [plain(round(one, DIGITS)) for one in (value.x, value.y, value.z)]
        case msg.Task():
            return value.text
        case msg.Schedule():
            return _fields(value) | {"text": str(from_msg(Schedule, value))}
        case msg.Routine():
            return _fields(value) | {"next": local_time(value.next_s)}
        case array(typecode="B"):
            return b64encode(value).decode()
        case float():
            return value if math.isfinite(value) else None
        case str() | int():
            return value
    if hasattr(value, "get_fields_and_field_types"):
        return _fields(value)
    return [plain(one) for one in value]


def _fields(message: Any) -> dict[str, Any]:
    fields = {}
    for name, kind in message.get_fields_and_field_types().items():
        value = plain(getattr(message, name))
        fields[name] = next(iter(value), None) if kind.endswith(", 1>") else value
    return fields
