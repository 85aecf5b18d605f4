"""Read the scene and the start as users type them, on the command line or in a launch file."""

import hashlib
import math
from pathlib import Path
from typing import Literal

from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.limits import SCENE_BYTES, require_file_size

DEFAULT_SCENE = "house:0"
HOME = "home"
"""What a map calls its scene when that is no simulation."""
SENSOR_TOPICS = {
    "color": "/camera/color/image_raw",
    "camera_info": "/camera/color/camera_info",
    "depth": "/camera/depth/image_raw",
    "true_labels": "/camera/labels/image_raw",
    "odom": "/odom",
}

AgentName = Literal["learned", "grounded"]
BaselineName = Literal["random", "forward", "expert"]


def parse_start(text: str) -> Pose | None:
    """`X,Y,YAW_DEG`, and `,Z` to choose a floor. An empty text leaves it all to the simulator."""
    if not text:
        return None
    try:
        numbers = [float(part) for part in text.split(",")]
    except ValueError:
        numbers = []
    if len(numbers) not in (3, 4) or not math.isfinite(sum(numbers)):
        raise InputError(f"the start {text!r} is not three numbers, X,Y,YAW_DEG, or those and Z")
    x, y, yaw_deg, *z = numbers
    return Pose(x, y, 0, *z).turned(math.radians(yaw_deg))


def namespace_prefix(namespace: str) -> str:
    """A robot's namespace as it leads a ROS name: `/rover`, or nothing."""
    return f"/{namespace.strip('/')}".rstrip("/")


def restarts(frame: str) -> bool:
    """Whether a frame is odometry's (REP 105), which begins anew wherever the robot boots."""
    return frame.endswith("odom")


def scene_name(scene: str, folder: Path = Path()) -> str:
    """What a saved map knows its scene by. A file goes by its content: many are `scene.glb`."""
    path = folder / Path(scene).expanduser()
    if not path.is_file():
        return scene
    require_file_size(path, SCENE_BYTES, "scene")
    with path.open("rb") as file:
        return f"glb:{hashlib.file_digest(file, 'sha256').hexdigest()[:16]}"
