"""A scene map on disk: one safetensors file in the map's folder."""

import json
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.numpy import save_file

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.storage import replacing, require_same

FORMAT = 1
FILE_NAME = "map.safetensors"
ARRAYS = ("cells", "votes", "witnesses")


def has_map(folder: Path) -> bool:
    return (folder / FILE_NAME).exists()


def save_map(scene_map: SceneMap, folder: Path, config: Config, scene: str, frame: str) -> None:
    header = {**_identity(config, scene, frame), "first_cell": scene_map.first_cell}
    arrays = {name: getattr(scene_map, name) for name in ARRAYS}
    try:
        with replacing(folder / FILE_NAME) as scratch:
            save_file(arrays, scratch, {"seqwalker": json.dumps(header)})
    except (OSError, SafetensorError) as error:
        raise InputError(f"map {folder} cannot be saved: {cause(error)}") from error


def load_map(folder: Path, config: Config, scene: str, frame: str) -> SceneMap:
    """Refuses, by name, a map of another scene or frame, or one labelled in another way."""
    try:
        with safe_open(folder / FILE_NAME, "numpy") as file:
            header = json.loads((file.metadata() or {})["seqwalker"])
            arrays = {name: file.get_tensor(name) for name in ARRAYS}
    except (OSError, SafetensorError, KeyError, ValueError) as error:
        raise InputError(f"map {folder} cannot be read: {cause(error)}") from error
    require_same(f"map {folder}", header, _identity(config, scene, frame))
    return SceneMap(config.map.cell_m, tuple(header["first_cell"]), **arrays)


def _identity(config: Config, scene: str, frame: str) -> dict[str, object]:
    return {
        "format": FORMAT,
        "scene": scene,
        "frame": frame,
        "perception.image_text_model": config.perception.image_text_model,
        "perception.labels": config.perception.labels,
        "map.cell_m": config.map.cell_m,
        "map.labels": list(config.map.labels),
    }
