"""A home's map on disk: one safetensors file in the map's folder."""

import json
from dataclasses import fields
from operator import attrgetter
from pathlib import Path
from typing import Any

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.mapping.home_map import HomeMap
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.storage import replacing, require_same

FORMAT = 1
FILE_NAME = "map.safetensors"
HEADER = ("first_cell", "floor_m", "frames", "names")
ARRAYS = ("cells", "votes", "witnesses", "nearness")
LAYERS = ("things", "areas")
LAYER_ARRAYS = tuple(field.name for field in fields(FeatureLayer))


def has_map(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def save_map(home: HomeMap, folder: Path, config: Config, scene: str, frame: str) -> None:
    floors = [{name: getattr(floor, name) for name in HEADER} for floor in home.floors]
    header = {**_identity(config, scene, frame), "floors": floors, "current": home.current}
    arrays = {
        f"{number}.{name}": attrgetter(name)(floor)
        for number, floor in enumerate(home.floors)
        for name in (*ARRAYS, *(f"{layer}.{part}" for layer in LAYERS for part in LAYER_ARRAYS))
    }
    try:
        with replacing(folder / FILE_NAME) as scratch:
            save_file(arrays, scratch, {"seqwalker": json.dumps(header)})
    except (OSError, SafetensorError) as error:
        raise InputError(f"map {folder} cannot be saved: {cause(error)}") from error


def load_map(
    folder: Path, config: Config, scene: str | None = None, frame: str | None = None
) -> HomeMap:
    """Refuses, by name, a map of another scene or frame (None is any), or one made another way."""
    try:
        with safe_open(folder / FILE_NAME, "numpy") as file:
            header = json.loads((file.metadata() or {})["seqwalker"])
            whose = scene or header.get("scene"), frame or header.get("frame")
            require_same(f"map {folder}", header, _identity(config, *whose))
            floors = [_floor(file, header, number) for number in range(len(header["floors"]))]
            return HomeMap(floors, header["current"])
    except (OSError, SafetensorError, KeyError, json.JSONDecodeError) as error:
        raise InputError(f"map {folder} cannot be read: {cause(error)}") from error


def _floor(file: Any, header: dict[str, Any], number: int) -> SceneMap:
    parts = {name: file.get_tensor(f"{number}.{name}") for name in ARRAYS}
    for layer in LAYERS:
        arrays = (file.get_tensor(f"{number}.{layer}.{part}") for part in LAYER_ARRAYS)
        parts[layer] = FeatureLayer(*arrays)
    own = header["floors"][number]
    return SceneMap(
        header["map.cell_m"],
        tuple(own["first_cell"]),
        floor_m=own["floor_m"],
        frames=own["frames"],
        names={name: tuple(point) for name, point in own["names"].items()},
        **parts,
    )


def _identity(config: Config, scene: str, frame: str) -> dict[str, object]:
    return {
        "format": FORMAT,
        "scene": scene,
        "frame": frame,
        "perception.image_text_model": config.perception.image_text_model,
        "perception.labels": config.perception.labels,
        "map.cell_m": config.map.cell_m,
        "map.labels": list(config.map.labels),
        "lookup.voxel_m": list(config.lookup.voxel_m),
        "lookup.area_m": config.lookup.area_m,
    }
