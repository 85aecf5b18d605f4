"""Converts the stages' dataclasses to and from the typed messages that have the same fields.

Arrays keep their type and every bit, so a stage is given the same numbers as in one process.
An optional field is a sequence of at most one.
"""

from array import array
from collections.abc import Callable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import islice
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import numpy as np
from geometry_msgs.msg import Point as PointMsg
from seqwalker_interfaces import msg

from seqwalker.errors import InputError, cause
from seqwalker.geometry import Array, Point, Pose
from seqwalker.language.tasks import Landmark
from seqwalker_ros import convert

Value = TypeVar("Value")

SCALARS = {"double": float, "boolean": bool, "string": str}
_hints: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def to_msg(kind: Any, value: Any, **others: Any) -> Any:
    """A message of type `kind`. `others` are the fields that the dataclass lacks."""
    types, names = kind.get_fields_and_field_types(), (one.name for one in fields(value))
    return kind(**{name: _sent(types[name], getattr(value, name)) for name in names}, **others)


def from_msg(kind: type[Value], message: Any) -> Value:
    try:
        return kind(**{n: _received(hint, getattr(message, n)) for n, hint in _hints(kind).items()})
    except (ValueError, TypeError) as error:
        raise InputError(f"a {kind.__name__} message is malformed: {cause(error)}") from error


def tensor_to_msg(values: Array) -> msg.Tensor:
    return msg.Tensor(dtype=values.dtype.str, shape=values.shape, data=convert.packed(values))


def tensor_from_msg(tensor: msg.Tensor) -> Array:
    return np.frombuffer(tensor.data, tensor.dtype).reshape(tensor.shape)


def landmarks_to_msg(landmarks: Iterable[Landmark]) -> Iterator[msg.Landmark]:
    for one in landmarks:
        message = msg.Landmark(text=one.text, kind=one.kind, other=one.other, named=one.named)
        message.side, message.ordinal = one.side or "", one.ordinal or 0
        message.near_count, message.not_near_count = len(one.near), len(one.not_near)
        yield message
        yield from landmarks_to_msg(one.near + one.not_near)


def landmarks_from_msg(rest: Iterator[Any], count: int | None = None) -> tuple[Landmark, ...]:
    def landmark(one: Any) -> Landmark:
        near, not_near = (landmarks_from_msg(rest, n) for n in (one.near_count, one.not_near_count))
        side, ordinal = one.side or None, one.ordinal or None
        return Landmark(one.text, one.kind, side, near, not_near, ordinal, one.other, one.named)

    return tuple(map(landmark, islice(rest, count)))


def _sent(field_type: str, value: Any) -> Any:
    if isinstance(value, bytes):
        return array("B", value)
    if field_type.startswith("sequence<"):
        item = field_type.removeprefix("sequence<").rstrip(">").partition(",")[0]
        items = value if isinstance(value, tuple) else [] if value is None else [value]
        if item.endswith("/Landmark"):
            return list(landmarks_to_msg(items))
        return [_sent(item, one) for one in items]
    if isinstance(value, np.ndarray):
        return tensor_to_msg(value)
    if isinstance(value, Pose):
        return convert.pose_to_msg(value)
    if field_type == "geometry_msgs/Point":
        return PointMsg(x=float(value[0]), y=float(value[1]))
    if is_dataclass(value):
        return to_msg(getattr(msg, field_type.rpartition("/")[2]), value)
    return SCALARS.get(field_type, int)(value)


def _received(hint: Any, value: Any) -> Any:
    if hint == Array:
        return tensor_from_msg(value)
    if hint == tuple[Point, ...]:
        return tuple((one.x, one.y) for one in value)
    if hint == tuple[Landmark, ...]:
        return landmarks_from_msg(iter(value))
    if hint == Landmark | None:
        return next(iter(landmarks_from_msg(iter(value))), None)
    if get_origin(hint):  # A tuple of one type, or `X | None`.
        items = tuple(_received(get_args(hint)[0], one) for one in value)
        return items if get_origin(hint) is tuple else next(iter(items), None)
    if hint is Pose:
        return convert.pose_from_msg(value)
    return from_msg(hint, value) if is_dataclass(hint) else hint(value)  # type: ignore[arg-type]
