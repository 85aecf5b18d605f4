"""The stages' dataclasses as `Packed` messages: JSON, with the arrays beside it.

Arrays keep their type and floats every bit, so a stage is given the same numbers as in process.
"""

import json
from array import array
from dataclasses import fields, is_dataclass
from functools import cache
from itertools import cycle
from types import UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load, save
from seqwalker_interfaces.msg import Packed

from seqwalker.errors import InputError, cause
from seqwalker.geometry import Array

Value = TypeVar("Value")

_field_types = cache(get_type_hints)


def pack(value: object) -> Packed:
    arrays: dict[str, Array] = {}
    text = json.dumps(_flattened(value, arrays))
    return Packed(json=text, arrays=array("B", save(arrays) if arrays else b""))


def unpack(kind: type[Value], packed: Packed) -> Value:
    if (value := unpack_optional(kind, packed)) is None:
        raise InputError(f"a message came without its {kind.__name__}")
    return value


def unpack_optional(kind: type[Value], packed: Packed) -> Value | None:
    try:
        arrays = load(packed.arrays.tobytes()) if packed.arrays else {}
        value: Value | None = _built(kind, json.loads(packed.json), arrays)
    except (SafetensorError, ValueError, TypeError, KeyError) as error:
        raise InputError(f"a message holds no {kind.__name__}: {cause(error)}") from error
    return value


def _flattened(value: object, arrays: dict[str, Array]) -> object:
    if isinstance(value, np.ndarray):
        name = str(len(arrays))
        arrays[name] = np.asarray(value, order="C")
        return name
    if is_dataclass(value):
        return {one.name: _flattened(getattr(value, one.name), arrays) for one in fields(value)}
    if isinstance(value, dict):  # As pairs, since a key may be a landmark.
        return [_flattened(pair, arrays) for pair in value.items()]
    if isinstance(value, tuple | list | frozenset):
        return [_flattened(part, arrays) for part in value]
    return value.item() if isinstance(value, np.generic) else value


def _built(kind: Any, flat: Any, arrays: dict[str, Array]) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if flat is None or origin is Literal:
        return flat
    if origin in (Union, UnionType):  # Always `X | None`.
        return _built(parts[0], flat, arrays)
    if kind == Array:
        return arrays[flat]
    if origin is dict:
        return {_built(parts[0], key, arrays): _built(parts[1], v, arrays) for key, v in flat}
    if origin in (tuple, list, frozenset):
        kinds = cycle(part for part in parts if part is not ...)
        return origin(_built(next(kinds), part, arrays) for part in flat)
    if isinstance(kind, type) and is_dataclass(kind):
        hints = _field_types(kind)
        return kind(**{name: _built(hints[name], flat[name], arrays) for name in hints})
    return kind(flat)
