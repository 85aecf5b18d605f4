"""A scene map on disk: one safetensors file in the map's folder."""

import json
from dataclasses import fields
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.storage import replacing, require_same

FORMAT = 1
FILE_NAME = "map.safetensors"
ARRAYS = ("cells", "votes", "witnesses", "nearness")
LAYERS = ("things", "areas")
LAYER_ARRAYS = tuple(field.name for field in fields(FeatureLayer))


def has_map(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def save_map(scene_map: SceneMap, folder: Path, config: Config, scene: str, frame: str) -> None:
    own = {name: getattr(scene_map, name) for name in ("first_cell", "floor_m", "names")}
    header = {**_identity(config, scene, frame), **own}
    arrays = {name: getattr(scene_map, name) for name in ARRAYS}
    for layer in LAYERS:
        for name in LAYER_ARRAYS:
            arrays[f"{layer}.{name}"] = getattr(getattr(scene_map, layer), name)
    try:
        with replacing(folder / FILE_NAME) as scratch:
            save_file(arrays, scratch, {"seqwalker": json.dumps(header)})
    except (OSError, SafetensorError) as error:
        raise InputError(f"map {folder} cannot be saved: {cause(error)}") from error


def load_map(
    folder: Path, config: Config, scene: str | None = None, frame: str | None = None
) -> SceneMap:
    """Refuses, by name, a map of another scene or frame (None is any), or one made another way."""
    try:
        with safe_open(folder / FILE_NAME, "numpy") as file:
            header = json.loads((file.metadata() or {})["seqwalker"])
            arrays = {name: file.get_tensor(name) for name in ARRAYS}
            for layer in LAYERS:
                parts = (file.get_tensor(f"{layer}.{name}") for name in LAYER_ARRAYS)
                arrays[layer] = FeatureLayer(*parts)
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"map {folder} cannot be read: {cause(error)}") from error
    whose = scene or header.get("scene"), frame or header.get("frame")
    require_same(f"map {folder}", header, _identity(config, *whose))
    names = {name: tuple(point) for name, point in header["names"].items()}
    first_cell, floor_m = tuple(header["first_cell"]), header["floor_m"]
    return SceneMap(config.map.cell_m, first_cell, floor_m=floor_m, names=names, **arrays)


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
