"""A graph as `ros2 launch` takes it."""

from collections.abc import Callable, Mapping

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import LifecycleNode
from launch_ros.parameter_descriptions import ParameterValue

from seqwalker_bringup.graph import Arguments, NodeSpec


def describe(
    arguments: Arguments, graph: Callable[[Mapping[str, str]], list[NodeSpec]]
) -> LaunchDescription:
    def nodes(context: LaunchContext) -> list[LifecycleNode]:
        given = {name: context.launch_configurations[name] for name in arguments}
        return list(map(_node, graph(given)))

    declared = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in arguments.items()
    ]
    return LaunchDescription([*declared, OpaqueFunction(function=nodes)])


def _node(spec: NodeSpec) -> LifecycleNode:
    own = {key: ParameterValue(one, value_type=type(one)) for key, one in spec.parameters.items()}
    return LifecycleNode(
        package=spec.package,
        executable=spec.executable,
        name=spec.name,
        namespace=spec.namespace,
        parameters=[*map(str, spec.params_files), own],
        remappings=list(spec.remappings.items()),
        ros_arguments=["--log-level", spec.log_level],
        output="screen",
    )
