"""Turns a graph into a launch description. This runs in the system's Python, as `graph` does."""

import atexit
from collections.abc import Callable, Mapping
from tempfile import TemporaryDirectory

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import Node
from launch_ros.parameter_descriptions import ParameterValue

from seqwalker_bringup.graph import Arguments, NodeSpec
from seqwalker_bringup.respawn import GRACE_S, MAX_SHORT, PAUSE_S, RespawnPolicy


def describe(
    arguments: Arguments, graph: Callable[[Mapping[str, str]], list[NodeSpec]]
) -> LaunchDescription:
    def nodes(context: LaunchContext) -> list[Node]:
        given = {name: context.launch_configurations[name] for name in arguments}
        state = TemporaryDirectory(prefix="seqwalker_")
        atexit.register(state.cleanup)
        return [_node(spec.with_state_in(state.name)) for spec in graph(given)]

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _node(spec: NodeSpec) -> Node:
    """A `LifecycleNode` action would add a node of launch's own, which is open to the network."""
    own = {key: ParameterValue(one, value_type=type(one)) for key, one in spec.parameters.items()}
    respawn = RespawnPolicy(spec.name)
    # respawn_max_retries counts every restart in weeks of running, so it is only for a node that
    # the robot can do without. An exception in on_exit ends the launch with status 1, where a
    # Shutdown action would report success.
    giving_up = (
        {"respawn_max_retries": MAX_SHORT}
        if spec.is_optional
        else {"on_exit": lambda event, _: respawn.note_exit(event.returncode)}
    )
    return Node(
        package=spec.package,
        executable=spec.executable,
        name=spec.name,
        namespace=spec.namespace,
        parameters=[*map(str, spec.params_files), own],
        remappings=list(spec.remappings.items()),
        ros_arguments=["--log-level", spec.log_level],
        output="screen",
        sigterm_timeout=str(GRACE_S),
        respawn=True,
        respawn_delay=PAUSE_S,
        **giving_up,
    )
