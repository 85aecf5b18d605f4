"""SeqWalker driving a simulated robot."""

from launch import LaunchContext, LaunchDescription
from launch.actions import DeclareLaunchArgument, OpaqueFunction
from launch_ros.actions import LifecycleNode
from launch_ros.parameter_descriptions import ParameterValue

from seqwalker_bringup.graph import ARGUMENTS, sim_graph


def nodes(context: LaunchContext) -> list[LifecycleNode]:
    return [
        LifecycleNode(
            package=spec.package,
            executable=spec.name,
            name=spec.name,
            namespace=spec.namespace,
            parameters=[
                str(spec.params_file),
                {key: ParameterValue(v, value_type=type(v)) for key, v in spec.parameters.items()},
            ],
            remappings=list(spec.remappings.items()),
            ros_arguments=["--log-level", spec.log_level],
            output="screen",
        )
        for spec in sim_graph({name: context.launch_configurations[name] for name in ARGUMENTS})
    ]


def generate_launch_description() -> LaunchDescription:
    arguments = [
        DeclareLaunchArgument(name, default_value=default, description=description)
        for name, (default, description) in ARGUMENTS.items()
    ]
    return LaunchDescription([*arguments, OpaqueFunction(function=nodes)])
