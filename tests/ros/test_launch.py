import runpy
from pathlib import Path

import pytest
from ament_index_python.packages import get_package_share_directory

from seqwalker.errors import InputError
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import running


def test_the_launch_file_starts_the_graphs_nodes():
    launch = pytest.importorskip("launch", reason="the ROS wheels have no launch")
    pytest.importorskip("launch_ros", reason="the ROS wheels have no launch_ros")
    share = Path(get_package_share_directory("seqwalker_bringup"))
    module, context = runpy.run_path(share / "launch/sim.launch.py"), launch.LaunchContext()
    *arguments, nodes = module["generate_launch_description"]().entities
    for argument in arguments:
        argument.execute(context)
    packages = [node.node_package for node in nodes.execute(context)]
    assert packages == [spec.package for spec in sim_graph({})]


@pytest.mark.parametrize("wrong", [{"sceen": "house:1"}, {"agent": "x"}, {"params_file": "none"}])
def test_a_bad_argument_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        sim_graph(wrong)


def test_nothing_starts_without_the_loopback_profile(monkeypatch):
    monkeypatch.setenv("FASTRTPS_DEFAULT_PROFILES_FILE", "gone.xml")
    with pytest.raises(InputError, match="loopback"), running([]):
        pass
