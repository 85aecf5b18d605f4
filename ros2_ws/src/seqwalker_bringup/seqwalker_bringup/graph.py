"""The graph, described once. The launch file and the runner both read it."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import get_args

from ament_index_python.packages import get_package_share_directory

from seqwalker.errors import InputError
from seqwalker.options import DEFAULT_SCENE, SENSOR_TOPICS, AgentName

NAMESPACE = "/seqwalker"
ARGUMENTS = {
    "simulator": ("", "mesh or habitat. By default, the config's."),
    "scene": (DEFAULT_SCENE, "house:SEED, or a GLB file."),
    "start": ("", "X,Y,YAW_DEG[,Z]. By default, in open space."),
    "agent": ("", "grounded or learned. By default, the config's."),
    "config": ("", "default, paper, r2r, or a YAML file. By default, the parameter file's."),
    "labels": ("", "predicted or simulator. By default, the config's."),
    "map": ("", "The map's folder: loaded if it exists, and where save_map saves by default."),
    "params_file": ("", "A parameter file to use in the place of config/seqwalker.yaml."),
    "autostart": ("true", "Whether the nodes configure and activate themselves."),
    "log_level": ("info", "debug, info, warn or error."),
}
"""Each launch argument's default and description."""


@dataclass(frozen=True)
class NodeSpec:
    package: str
    name: str
    """Of the executable and of the node."""
    params_file: Path
    parameters: dict[str, str | bool]
    """These override the file's."""
    remappings: dict[str, str]
    log_level: str
    namespace: str = NAMESPACE


def sim_graph(given: Mapping[str, str]) -> list[NodeSpec]:
    """The agent's three nodes, and a simulator for a robot."""
    if unknown := given.keys() - ARGUMENTS.keys():
        raise InputError(f"there is no argument {min(unknown)}; there are {', '.join(ARGUMENTS)}")
    value = {name: given.get(name, default) for name, (default, _) in ARGUMENTS.items()}
    if value["agent"] not in ("", *get_args(AgentName)):
        raise InputError(f"there is no agent {value['agent']!r}; use grounded or learned")
    shipped = Path(get_package_share_directory("seqwalker_bringup"), "config", "seqwalker.yaml")
    params_file = Path(value["params_file"] or shipped)
    if not params_file.is_file():
        raise InputError(f"params_file {params_file} is no file")
    shared = {
        "config": value["config"],
        "agent": value["agent"],
        "perception.labels": value["labels"],
        "scene.simulator": value["simulator"],
    }

    def node(package: str, name: str, **own: str) -> NodeSpec:
        texts = {**shared, **own}
        parameters: dict[str, str | bool] = {key: text for key, text in texts.items() if text}
        parameters["autostart"] = value["autostart"].lower() != "false"
        return NodeSpec(package, name, params_file, parameters, SENSOR_TOPICS, value["log_level"])

    scene = value["scene"]
    return [
        node("habitat_bridge", "bridge", scene=scene, start=value["start"]),
        node("seqwalker_perception", "perception"),
        node("seqwalker_mapping", "mapping", scene=scene, map_folder=value["map"]),
        node("seqwalker_planner", "planner"),
    ]
