"""These tests start the real nodes, each in its own process, on loopback."""

import os
from contextlib import closing, contextmanager

import pytest

pytest.importorskip("seqwalker_interfaces", reason="needs make setup and scripts/env.sh")

OPENINGS = "SEQWALKER_NETWORK", "RMW_IMPLEMENTATION", "ROS_DISCOVERY_SERVER"


@pytest.fixture(scope="session", autouse=True)
def isolated():
    """Fast DDS on loopback, whatever the shell chose, in a domain that no other graph is in."""
    from seqwalker_ros import network

    for name in (*OPENINGS, *network.PROFILE_VARIABLES):
        os.environ.pop(name, None)
    network.confine_traffic()
    domain = os.environ.get("SEQWALKER_TEST_DOMAIN") or str(1 + os.getpid() % 100)
    os.environ["ROS_DOMAIN_ID"] = domain


@pytest.fixture(scope="session")
def start_graph(isolated, tmp_path_factory):
    """A context manager: from launch arguments and parameters, to a client and the processes."""
    import rclpy
    import yaml

    from seqwalker_bringup.graph import sim_graph
    from seqwalker_bringup.runner import running
    from seqwalker_client.client import Client

    @contextmanager
    def start(arguments, parameters=None, change=lambda graph: graph, ros_home=None):
        path = tmp_path_factory.mktemp("graph") / "parameters.yaml"
        # With the simulator's labels, tests of the graph have the paper's policy keep it moving.
        reading = {} if "labels" in arguments else {"policy.reads": "sentences"}
        values = {"config": "default", **reading, **(parameters or {})}
        path.write_text(yaml.safe_dump({"/**": {"ros__parameters": values}}))
        os.environ["ROS_HOME"] = str(ros_home or path.parent)  # It holds the emergency stop.
        os.environ["XDG_DATA_HOME"] = os.environ["ROS_HOME"]
        usual = {"labels": "simulator", "save_under": str(tmp_path_factory.getbasetemp())}
        graph = sim_graph(usual | {"params_file": str(path), "console": "false", **arguments})
        with running(change(graph)) as processes, closing(Client()) as client:
            yield client, processes

    rclpy.init()
    yield start
    rclpy.try_shutdown()


@pytest.fixture(scope="session")
def light(tmp_path_factory):
    """Parameters for tests of the graph itself, which need not see well: steps cost little."""
    from stand_ins import save_stand_ins

    models = save_stand_ins(tmp_path_factory.mktemp("stand_ins"))
    return models | {"camera.width": 48, "camera.height": 48}
