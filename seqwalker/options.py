"""Read the scene and the start as users type them, on the command line or in a launch file."""

import hashlib
import math
from pathlib import Path
from typing import Literal

from seqwalker.errors import InputError
from seqwalker.geometry import Pose

DEFAULT_SCENE = "house:0"

AgentName = Literal["learned", "grounded"]


def parse_start(text: str) -> Pose | None:
    """`X,Y,YAW_DEG`. An empty text leaves the choice to the simulator."""
    if not text:
        return None
    try:
        x, y, yaw_deg = map(float, text.split(","))
    except ValueError:
        x = y = yaw_deg = math.nan
    if not math.isfinite(x + y + yaw_deg):
        raise InputError(f"the start {text!r} is not three numbers, X,Y,YAW_DEG")
    return Pose(x, y, 0).turned(math.radians(yaw_deg))


def scene_name(scene: str) -> str:
    """What a saved map knows its scene by. A file goes by its content: many are `scene.glb`."""
    path = Path(scene).expanduser()
    return f"glb:{hashlib.sha256(path.read_bytes()).hexdigest()[:16]}" if path.is_file() else scene
