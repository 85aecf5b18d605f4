"""The `scene` settings."""

from pathlib import Path
from typing import Literal

from pydantic import PositiveFloat

from seqwalker.config.settings import Common, Settings, UserPath

DEFAULT_SCENE = "house:0"
GENERATED = "house:", "cluttered:", "open-plan:"
"""How the names of generated scenes begin."""


class SceneConfig(Settings):
    """The simulator, and where it finds its scenes."""

    simulator: Common[Literal["mesh", "habitat"]] = "mesh"
    """`mesh` is the built-in simulator, and `habitat` is habitat-sim."""
    folder: Common[UserPath] = Path()
    """The folder that scene files are named relative to, as R2R's `mp3d/ID/ID.glb` are."""
    same_home_as: str | None = None
    """The scene whose map this one takes, to rehearse a home in which things have been moved."""
    up: Literal["y", "z"] | None = None
    """A GLB's vertical axis, in the mesh simulator. If unset, Y; one that seems Z up is refused."""
    metres_per_unit: PositiveFloat | None = None
    """Its unit, such as 0.3048 for feet. If unset, 1; one that seems to have another is refused."""
    floor_m: Common[float | None] = None
    """The height of the mesh simulator's floor. If unset, the lowest large level that faces up."""
