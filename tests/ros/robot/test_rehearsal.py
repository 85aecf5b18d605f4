"""A user's own robot in the simulator, with its sensors' faults, through the real graph."""

import math
import re
from contextlib import contextmanager

import pytest
from graph_calls import call
from rcl_interfaces.srv import GetParameters

from scenes import ROOM, write_glb
from seqwalker.config import load_config
from seqwalker.mapping.map_file import load_map
from seqwalker.sensors.odometry import lag_problem
from seqwalker_bringup.graph import robot_graph, sim_graph
from seqwalker_client.doctor import examine

from .bench import SMALL, START, Bench


@pytest.fixture
def rehearsal(start_graph, light, tmp_path):
    @contextmanager
    def started(arguments, parameters, boxes=ROOM, **bench):
        scene = write_glb(tmp_path / "room.glb", boxes)
        arguments = {"labels": "predicted", "scene": scene, "start": START, **arguments}
        slowly = light | SMALL | {"real_time_factor": 0.3} | parameters
        with start_graph(arguments, slowly) as (client, processes):
            yield Bench(client, processes, **bench)

    return started


def test_a_rehearsal_has_the_presets_topics_and_goes_by_odometry():
    given = {"robot": "stretch", "faults": "realistic", "initial_pose": "1,2,30"}
    *graph, console = sim_graph(given)
    bridge, base, _, mapping, _ = graph
    assert bridge.executable == "velocity_bridge" and console.remappings == base.remappings
    assert bridge.remappings == base.remappings == robot_graph({"robot": "stretch"})[0].remappings
    assert {node.parameters["faults.preset"] for node in graph} == {"realistic"}
    assert not any(node.parameters["simulated"] for node in graph)
    wanted = {"pose_source": "odometry", "frame": "odom", "initial_pose": "1,2,30"}
    assert wanted.items() <= mapping.parameters.items()
    with pytest.raises(ValueError, match="faults needs mode:=velocity"):
        sim_graph({"faults": "realistic", "mode": "discrete"})


@pytest.mark.slow
def test_a_turtlebot_with_every_fault_drives_maps_and_stops_for_its_laser(
    rehearsal, light, tmp_path
):
    """Its laser is turned to the left. A rail at that height is ahead, over the robot's top."""
    boxes = ROOM | {"rail": ((-2.4, -3, 0.9), (-2.3, 3, 1.0))}
    arguments = {"robot": "turtlebot4", "faults": "realistic"}
    own = {"laser_pose": "-0.04,0,90,0.95"}
    with rehearsal(arguments, own, boxes, stamped=True) as bench:
        client = bench.client
        client.wait_until_ready(240)
        assert [one for one in examine(client) if one.problem] == []
        pitch = call(client, GetParameters, "bridge/get_parameters", names=["camera.pitch_deg"])
        assert pitch.values[0].double_value == 0
        assert bench.push_forward(2) == ["", "an obstacle ahead, in the laser scan"]
        client.send("Turn left, then go forward half a metre.")
        assert client.wait().status == "succeeded"
        bench.wait(1)
        assert bench.poses[-1].y == pytest.approx(0.5, abs=0.1) and not bench.bumps
        client.save_map(tmp_path / "home")
    config = load_config(overrides=[f"{key}={value}" for key, value in light.items()])
    floor = load_map(tmp_path / "home", config).here
    x, y = floor.obstacles.points().T
    assert ((abs(x) < 0.5) & (abs(y - 3) < 0.1)).sum() > 20  # The north wall.


@pytest.mark.slow
def test_late_odometry_holds_the_base_and_doctor_measures_it(rehearsal):
    with rehearsal({"mode": "velocity"}, {"faults.odometry_delay_s": 0.8}) as bench:
        client = bench.client
        bench.until(lambda: client.node.count_publishers("perception_result"), 240)
        bench.wait(2)
        found = {one.subject: one.problem for one in examine(client)}
    assert found["the clocks of depth and odometry"].startswith("odometry is 0.8 s behind depth")
    assert "s behind depth" in found["/seqwalker/base"]


@pytest.mark.slow
def test_it_drives_on_late_odometry_with_the_settings_that_doctor_gives(rehearsal):
    remedy = {k: float(v) for k, v in re.findall(r"(base\.\w+) to (\d+\.\d+)", lag_problem(0.6))}
    parameters = remedy | {"faults.odometry_delay_s": 0.6, "real_time_factor": 0.6}
    with rehearsal({"mode": "velocity"}, parameters) as bench:
        bench.client.wait_until_ready(240)
        bench.client.send("Go forward half a metre, then turn left 30 degrees.")
        assert bench.client.wait().status == "succeeded"
        bench.wait(1)
    end = bench.poses[-1]
    assert end.xy == pytest.approx((-2.5, 0), abs=0.1)
    assert math.degrees(end.yaw_rad) == pytest.approx(30, abs=15)
