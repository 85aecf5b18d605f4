"""SeqWalker driving a simulated robot."""

from launch import LaunchDescription

from seqwalker_bringup.graph import SIM_ARGUMENTS, sim_graph
from seqwalker_bringup.launching import describe


def generate_launch_description() -> LaunchDescription:
    return describe(SIM_ARGUMENTS, sim_graph)
