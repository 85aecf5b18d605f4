"""The launch arguments, and the nodes that they ask for, for the launch files and the runner.

`ros2 launch` imports this in the system's Python, so it must not import `seqwalker`. Settings in a
parameter file are checked by the nodes.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import yaml
from ament_index_python.packages import get_package_share_directory

Arguments = dict[str, tuple[str, str]]
"""Each launch argument's default and description."""
Parameters = dict[str, str | bool | float]

CONFIG = Path(get_package_share_directory("seqwalker_bringup"), "config")
TOPICS = {
    "color": "/camera/color/image_raw",
    "camera_info": "/camera/color/camera_info",
    "depth": "/camera/depth/image_raw",
    "true_labels": "/camera/labels/image_raw",
    "odom": "/odom",
    "cmd_vel": "/cmd_vel",
    "scan": "/scan",
    "battery": "/battery_state",
    "initialpose": "/initialpose",
}
ROBOT_TOPICS = ("color", "camera_info", "depth", "odom", "scan", "battery", "cmd_vel")
SHARED_ARGUMENTS: Arguments = {
    "agent": ("", "hybrid, grounded or learned. By default, the config's."),
    "config": ("", "default, paper, r2r, or a YAML file. By default, the parameter file's."),
    "map": ("", "The map's folder: loaded if it holds one, and saved to as the map changes."),
    "missions": ("", "The folder for routines and the history. By default, missions in the map's."),
    "save_under": ("", "Where save_map may write, besides the working and data folders: A:B."),
    "initial_pose": ("", "X,Y,YAW_DEG: where the robot stands in a saved map, if it is known."),
    "params_file": ("", "A parameter file to use in the place of config/seqwalker.yaml."),
    "autostart": ("true", "Whether the nodes configure and activate themselves."),
    "log_level": ("info", "debug, info, warn or error."),
    "console": ("true", "Whether to serve the web console."),
    "console_host": ("", "Its address: 127.0.0.1, or one such as 0.0.0.0, which needs a token."),
    "console_port": ("", "Its port: 8642, or the next free one. With 0, any."),
    "console_names": ("", "More host names by which it may be reached: A,B. They need a token."),
}
SIM_ARGUMENTS = SHARED_ARGUMENTS | {
    "simulator": ("", "mesh or habitat. By default, the config's."),
    "scene": ("house:0", "A generated house, such as house:7, or a GLB file."),
    "start": ("", "X,Y,YAW_DEG[,Z]. By default, in open space."),
    "labels": ("", "predicted or simulator. By default, the config's."),
    "mode": ("", "discrete takes actions in lockstep; velocity, implied by robot, takes cmd_vel."),
    "robot": ("", "A preset to rehearse: turtlebot4, stretch, realsense or any."),
    "faults": ("", "realistic gives the sensors all their faults. It implies mode:=velocity."),
}
ROBOT_ARGUMENTS = SHARED_ARGUMENTS | {
    "map": ("", "The map's folder. By default, one in the user's data folder."),
    "robot": ("any", "A preset: turtlebot4, stretch, realsense or any."),
    "namespace": ("", "The robot's. SeqWalker's nodes and the robot's topics are under it."),
    "navigator": ("", "continuous follows paths, nav2 leaves them to Nav2, and lockstep steps."),
    "use_sim_time": ("false", "Whether to take the time from /clock."),
    **{name: ("", f"The topic; the preset's, or {TOPICS[name]}.") for name in ROBOT_TOPICS},
    "depth_info": ("", "Depth's own camera info. By default, the one beside the depth topic."),
}
CHOICES = {
    "agent": ("hybrid", "learned", "grounded"),
    "autostart": ("true", "false"),
    "console": ("true", "false"),
    "faults": ("none", "realistic"),
    "labels": ("predicted", "simulator"),
    "log_level": ("debug", "info", "warn", "error", "fatal"),
    "mode": ("discrete", "velocity"),
    "navigator": ("continuous", "lockstep", "nav2"),
    "simulator": ("mesh", "habitat"),
    "use_sim_time": ("true", "false"),
}
"""The values that an argument takes, in upper or lower case, where they are few."""


@dataclass(frozen=True)
class NodeSpec:
    """All that is needed to start one node."""

    package: str
    name: str
    executable: str
    params_files: tuple[Path, ...]
    parameters: Parameters
    """These override the files', and a later file an earlier one."""
    remappings: dict[str, str]
    log_level: str
    namespace: str = "/seqwalker"
    is_optional: bool = False
    """If it cannot run, the launch goes on without it."""

    def with_state_in(self, folder: Path | str) -> Self:
        """Give the node a folder for what it needs after a restart. Each launch has a new one."""
        return replace(self, parameters=self.parameters | {"notes_folder": str(folder)})


def sim_graph(given: Mapping[str, str]) -> list[NodeSpec]:
    """The agent, the console and a simulated robot. Raises `ValueError` on a bad argument."""
    value = _with_defaults(given, SIM_ARGUMENTS)
    on_wheels = [name for name in ("robot", "faults", "initial_pose") if value[name]]
    if on_wheels and value["mode"] == "discrete":
        raise ValueError(f"{on_wheels[0]} needs mode:=velocity")
    shared: Parameters = {
        "perception.labels": value["labels"],
        "scene.simulator": value["simulator"],
        "faults.preset": value["faults"],
        # A camera whose pitch is not stated tilts down, but not on the robot that is rehearsed.
        "simulated": not value["robot"],
    }
    scene: Parameters = {"scene": value["scene"]}
    bridge = _node("habitat_bridge", "bridge", value, shared | scene | {"start": value["start"]})
    if not (on_wheels or value["mode"] == "velocity"):
        return [bridge, *_agent(value, shared | {"navigator": "lockstep"}, scene), *_console(value)]
    # The bridge publishes no TF, whatever the robot that it stands for does.
    shared |= {"use_sim_time": True, "frame": "odom", "pose_source": "odometry"}
    nodes = [
        replace(bridge, executable="velocity_bridge"),
        _node("seqwalker_base", "base", value, shared),
        *_agent(value, shared, scene | {"initial_pose": value["initial_pose"]}),
        *_console(value),
    ]
    return _with_preset(nodes, value) if value["robot"] else nodes


def robot_graph(given: Mapping[str, str]) -> list[NodeSpec]:
    """The base, the agent and the console, on a robot's own drivers. Raises `ValueError` too."""
    value = _with_defaults(given, ROBOT_ARGUMENTS)
    shared: Parameters = {"use_sim_time": value["use_sim_time"] == "true"}
    shared["navigator"] = value["navigator"]
    agent = _agent(value, shared, {"initial_pose": value["initial_pose"]}, keep_map=True)
    base = _node("seqwalker_base", "base", value, shared)
    return _with_preset([base, *agent, *_console(value)], value)


def _with_preset(nodes: list[NodeSpec], value: dict[str, str]) -> list[NodeSpec]:
    """The nodes with a robot's parameters and topics, in its namespace."""
    presets = {path.stem: path for path in (CONFIG / "robots").glob("*.yaml")}
    if not (preset := presets.get(robot := value["robot"])):
        raise ValueError(f"there is no robot {robot!r}; there are {', '.join(sorted(presets))}")
    prefix = f"/{value.get('namespace', '').strip('/')}".rstrip("/")
    topics = TOPICS | yaml.safe_load(preset.read_bytes())["topics"]["ros__parameters"]
    topics |= {name: name for name in ("/tf", "/tf_static", "/initialpose")}
    remappings = {name: prefix + topic for name, topic in topics.items()}
    remappings |= {name: value[name] for name in (*ROBOT_TOPICS, "depth_info") if value.get(name)}
    return [
        replace(
            node,
            namespace=prefix + node.namespace,
            remappings=remappings,
            params_files=(preset, *node.params_files),
        )
        for node in nodes
    ]


def _agent(
    value: dict[str, str], shared: Parameters, mapping: Parameters, **kept: bool
) -> list[NodeSpec]:
    """Mapping and the planner both keep their files by the map's folder, or by `keep_map`."""
    keeping: Parameters = {**shared, **kept, "map_folder": value["map"]}
    mapping = keeping | mapping | {"save_under": value["save_under"]}
    planner = keeping | {"missions_folder": value["missions"]}
    return [
        _node("seqwalker_perception", "perception", value, shared),
        _node("seqwalker_mapping", "mapping", value, mapping),
        _node("seqwalker_planner", "planner", value, planner),
    ]


def _console(value: dict[str, str]) -> list[NodeSpec]:
    """It keeps the wall's time, since to follow a simulated clock would only cost it work."""
    own: Parameters = {"host": value["console_host"], "names": value["console_names"]}
    if port := value["console_port"]:
        if not (port.isdecimal() and int(port) < 2**16):
            raise ValueError(f"console_port is a number from 0 to 65535, not {port!r}")
        own["port"] = int(port)
    node = _node("seqwalker_console", "console", value, own | {"use_sim_time": False})
    return [replace(node, is_optional=True)] * (value["console"] == "true")


def _node(package: str, name: str, value: dict[str, str], own: Parameters) -> NodeSpec:
    """An empty argument leaves a parameter to the file."""
    given = {"config": value["config"], "agent": value["agent"], **own}
    parameters = {key: one for key, one in given.items() if one != ""}
    parameters["autostart"] = value["autostart"] == "true"
    file = Path(value["params_file"] or CONFIG / "seqwalker.yaml")
    if not file.is_file():
        raise ValueError(f"params_file {file} is no file")
    return NodeSpec(package, name, name, (file,), parameters, TOPICS, value["log_level"])


def _with_defaults(given: Mapping[str, str], arguments: Arguments) -> dict[str, str]:
    if unknown := given.keys() - arguments.keys():
        raise ValueError(f"there is no argument {min(unknown)}; there are {', '.join(arguments)}")
    values = {name: given.get(name) or default for name, (default, _) in arguments.items()}
    for name in filter(values.get, CHOICES):
        values[name] = values[name].lower()
        if values[name] not in CHOICES[name]:
            raise ValueError(f"{name} is {' or '.join(CHOICES[name])}, not {given[name]!r}")
    return values
