"""SeqWalker driving a real robot."""

from launch import LaunchDescription

from seqwalker_bringup.graph import ROBOT_ARGUMENTS, robot_graph
from seqwalker_bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(ROBOT_ARGUMENTS, robot_graph)
