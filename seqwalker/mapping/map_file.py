"""Save and load a home's map: one safetensors file, which names its scene and its frame."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from operator import attrgetter
from pathlib import Path
from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field, FiniteFloat, NonNegativeInt
from safetensors.numpy import save_file

from seqwalker.config import Config
from seqwalker.config.stored import MAP, recorded, require_same
from seqwalker.errors import refusing
from seqwalker.geometry import Array
from seqwalker.limits import MAP_BYTES, SCENE_BYTES, require_file_size, require_size
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.mapping.keyframe_file import PARTS, keyframe_arrays, keyframes_from
from seqwalker.mapping.obstacles import ObstacleLayer
from seqwalker.mapping.scene_map import OCCUPIED, HomeMap, SceneMap
from seqwalker.mapping.zones import Zone
from seqwalker.provenance import file_sha256, provenance
from seqwalker.storage import DAMAGED, open_tensors, replacing, user_path

FORMAT = 2
FILE_NAME = "map.safetensors"
ARRAYS = ("cells", "votes", "witnesses", "nearness")
LAYERS = ("things", "areas")
LAYER_ARRAYS = ("keys", "weights", "points", "vectors")
OBSTACLE_ARRAYS = ("obstacles.cells", "obstacles.bumps")
HOME = "home"
"""What a map calls its scene when that is no simulation."""
_Position = tuple[FiniteFloat, FiniteFloat, FiniteFloat]


class _Zone(BaseModel):
    """A lasting keep-out zone in a map file's header."""

    name: str
    corners: Annotated[tuple[tuple[FiniteFloat, FiniteFloat], ...], Field(min_length=3)]


class _Floor(BaseModel):
    """One floor's entry in a map file's header."""

    first_cell: tuple[int, int]
    floor_m: FiniteFloat
    frames: NonNegativeInt
    names: dict[str, _Position]
    headings: dict[str, FiniteFloat] = {}
    denials: dict[str, Annotated[list[_Position], Field(min_length=1)]] = {}
    zones: tuple[_Zone, ...] = ()


class _Header(BaseModel):
    """The part of a map file's header that describes its floors."""

    floors: list[_Floor]
    current: NonNegativeInt


def has_map(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def save_map(home: HomeMap, folder: Path, config: Config, scene: str, frame: str) -> None:
    """Save a map atomically. One that could not be loaded again never replaces one that can."""
    with refusing(f"map {folder} cannot be saved", ValueError):
        own = _Header.model_validate(home, from_attributes=True)
    header = _identity(config, scene, frame) | own.model_dump()
    header["provenance"] = provenance(config).model_dump()
    # safetensors writes an array's memory as it lies, whatever its strides.
    layers = [f"{layer}.{part}" for layer in LAYERS for part in LAYER_ARRAYS]
    arrays = {
        f"{number}.{name}": np.ascontiguousarray(attrgetter(name)(floor))
        for number, floor in enumerate(home.floors)
        for name in (*ARRAYS, *layers, *OBSTACLE_ARRAYS)
    }
    for number, floor in enumerate(home.floors):
        parts = keyframe_arrays(floor.keyframes, colour=config.map.keep_colour)
        arrays |= {f"{number}.keyframes.{part}": array for part, array in parts.items()}
    header |= {"id": home.id}
    header["checksum"] = _checksum(header, arrays)
    with replacing(folder / FILE_NAME, private=True) as scratch:
        save_file(arrays, scratch, {"seqwalker": json.dumps(header)})
        require_size(scratch.stat().st_size, MAP_BYTES, f"map {folder} cannot be saved: it")


def load_map(
    folder: Path, config: Config, scene: str | None = None, frame: str | None = None
) -> HomeMap:
    """Load a map, unless it is of another scene or frame (None is any) or other settings."""
    with refusing(f"map {folder} cannot be read", *DAMAGED, ValueError):
        require_file_size(folder / FILE_NAME, MAP_BYTES, "map")
        with open_tensors(folder / FILE_NAME, "numpy") as (header, file):
            whose = scene or header["scene"], frame or header["frame"]
            is_first = header["format"] == 1
            stored = header | {"format": FORMAT} if is_first else header
            require_same(f"map {folder}", stored, _identity(config, *whose))
            own = _Header.model_validate(header)
            if own.current >= len(own.floors):
                raise ValueError(f"it has no floor {own.current}")
            arrays = {name: file.get_tensor(name) for name in file.offset_keys()}
        floors = [_floor(arrays, n, one, config.map.cell_m) for n, one in enumerate(own.floors)]
        for number, floor in enumerate(floors):
            floor.obstacles = _from_grid(floor) if is_first else _obstacles(arrays, number)
            if not is_first:
                parts = {part: arrays[f"{number}.keyframes.{part}"] for part in PARTS}
                floor.keyframes = keyframes_from(parts, len(floor.things.keys))
        stated = header.pop("checksum", None)
        if (stated or not is_first) and stated != _checksum(header, arrays):
            raise ValueError("it has been damaged since it was saved: its checksum is wrong")
        return HomeMap(floors, own.current, stored_id(folder))


def stored_id(folder: Path) -> str:
    """The `HomeMap.id` of a saved map. Format 1 has none, and goes by its content."""
    with _header(folder) as header:
        return str(header.get("id") or file_sha256(folder / FILE_NAME))


@contextmanager
def _header(folder: Path) -> Iterator[dict[str, Any]]:
    with (
        refusing(f"map {folder} cannot be read", *DAMAGED),
        open_tensors(folder / FILE_NAME, "numpy") as (header, _),
    ):
        yield header


def _checksum(header: Mapping[str, object], arrays: Mapping[str, Array]) -> str:
    layout = {name: (one.dtype.str, one.shape) for name, one in arrays.items()}
    crc = zlib.crc32(json.dumps([header, layout], sort_keys=True).encode())
    for name in sorted(arrays):
        crc = zlib.crc32(arrays[name].data, crc)
    return f"{crc:08x}"


def _floor(arrays: Mapping[str, Array], number: int, own: _Floor, cell_m: float) -> SceneMap:
    grids: dict[str, Any] = {name: arrays[f"{number}.{name}"] for name in ARRAYS}
    _require_alike(grids.values(), 2, f"the grids of floor {number}")
    layers: dict[str, Any] = {}
    for layer in LAYERS:
        parts = [arrays[f"{number}.{layer}.{part}"] for part in LAYER_ARRAYS]
        _require_alike(parts, 1, f"the {layer} of floor {number}")
        layers[layer] = FeatureLayer(*parts)
    layers["zones"] = tuple(Zone(one.name, one.corners, own.floor_m) for one in own.zones)
    return SceneMap(cell_m, **(dict(own) | grids | layers))


def _obstacles(arrays: Mapping[str, Array], number: int) -> ObstacleLayer:
    cells, bumps = (arrays[f"{number}.{name}"] for name in OBSTACLE_ARRAYS)
    shaped = (cells.shape[1:], bumps.shape[1:]) == ((6,), (3,))
    if not (shaped and np.isfinite(cells).all() and np.isfinite(bumps).all()):
        raise ValueError(f"the obstacles of floor {number} are malformed")
    return ObstacleLayer(cells, bumps)


def _from_grid(floor: SceneMap) -> ObstacleLayer:
    """Format 1 has only a point for each occupied cell. New views fill in the rest."""
    return ObstacleLayer.of(floor.witnesses[floor.occupancy == OCCUPIED])


def _require_alike(arrays: Iterable[Array], axes: int, what: str) -> None:
    if len({array.shape[:axes] for array in arrays}) > 1:
        raise ValueError(f"{what} differ in size")


def _identity(config: Config, scene: str, frame: str) -> dict[str, object]:
    return {"format": FORMAT, "scene": scene, "frame": frame} | recorded(config, MAP)


def restarts(frame: str) -> bool:
    """Whether a frame is odometry's (REP 105), which begins anew wherever the robot boots."""
    return frame.endswith("odom")


def home_name(scene: str, config: Config) -> str:
    """The `scene_name` that a scene's map is kept under."""
    return scene_name(config.scene.same_home_as or scene, config.scene.folder)


def stored_whose(folder: Path) -> tuple[str, str]:
    """The scene and the frame of a saved map."""
    with _header(folder) as header:
        return header["scene"], header["frame"]


def scene_name(scene: str, folder: Path = Path()) -> str:
    """What a saved map knows its scene by. A file goes by its content: many are `scene.glb`."""
    path = folder / user_path(scene)
    if not path.is_file():
        return scene
    require_file_size(path, SCENE_BYTES, "scene")
    return f"glb:{file_sha256(path)[:16]}"
