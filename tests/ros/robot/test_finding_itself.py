"""A robot with odometry alone is switched on, and carried about, in its saved map."""

import math
from contextlib import contextmanager
from dataclasses import replace

import pytest
from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped, TransformStamped
from graph_calls import call, followed
from seqwalker_interfaces import msg, srv

from scenes import FURNITURE, OTHER_FURNITURE, ROOM, write_glb
from seqwalker.actions import Status
from seqwalker.geometry import Pose
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns
from seqwalker_ros.throttle import AWAKE_S

from .bench import SMALL, Bench

pytestmark = pytest.mark.slow

DOCK = Pose(-1, -0.5, 0)
FAULTS = {"faults.distance_error": 0.02, "faults.turn_error": 0.02, "faults.veer_deg_m": 0.3}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("home")


@pytest.fixture(scope="module")
def launch(start_graph, light, folder):
    """With no `map:=`, as a robot's launch, so that it keeps its map in the data folder."""
    model = {key: light[key] for key in ["perception.image_text_model"]}
    parameters = SMALL | FAULTS | model | {"real_time_factor": 1.0, "use_scan": True}

    def keeping(graph):
        own = {"keep_map": True, "scene": "home"}
        return [
            replace(n, parameters=n.parameters | own) if n.name == "mapping" else n for n in graph
        ]

    @contextmanager
    def launched(start, furniture=FURNITURE):
        arguments = {"mode": "velocity", "labels": "predicted", "agent": "grounded", "start": start}
        arguments["scene"] = write_glb(folder / "room.glb", ROOM | furniture)
        with start_graph(arguments, parameters, keeping, ros_home=folder) as (client, processes):
            bench = Bench(client, processes)
            bench.statuses, bench.believed = [], []
            client.node.create_subscription(msg.Status, "status", bench.statuses.append, qos.RECENT)
            client.node.create_subscription(PoseStamped, "pose", bench.believed.append, qos.LATEST)
            client.wait_until_ready()
            yield bench

    with launched("-1,-0.5,0") as bench:
        followed(bench.client, "This is the dock. Turn around. Turn around. Go forward 3 metres.")
        followed(bench.client, "Turn around. Turn around.")
    return launched


def says(bench, state):
    bench.until(lambda: bench.statuses and bench.statuses[-1].localization == state, 90)


def error_m(bench):
    bench.wait(1)
    believed = DOCK.compose(convert.pose_from_msg(bench.believed[-1].pose))
    return math.dist(believed.xy, bench.poses[-1].xy)


def test_it_finds_itself_at_launch_when_carried_and_by_a_stated_pose(launch):
    with launch("2.2,1.9,115") as bench:
        says(bench, "searching")
        assert not bench.believed
        says(bench, "tracking")
        assert error_m(bench) < 0.1 and bench.statuses[-1].pose_confidence > 0.8

        # It may have ended its look at a bare wall, which it could not tell from another.
        assert call(bench.client, srv.ResetSimulator, "bridge/reset", start="-2.5,1,340").success
        says(bench, "searching")
        followed(bench.client, "Go home.")
        assert math.dist(bench.poses[-1].xy, DOCK.xy) < 0.15

        stated = bench.client.node.create_publisher(PoseWithCovarianceStamped, "/initialpose", 1)
        assert call(bench.client, srv.ResetSimulator, "bridge/reset", start="2,-1,90").success
        says(bench, "searching")
        pose = PoseWithCovarianceStamped()
        pose.pose.pose = convert.pose_to_msg(DOCK.relative(Pose(2.08, -1, math.pi / 2)))
        stated.publish(pose)
        says(bench, "tracking")
        assert error_m(bench) < 0.15 and not bench.bumps


def test_in_another_home_it_keeps_another_map_and_knows_that_one_next_time(launch, folder):
    first = (folder / "seqwalker/maps/home/map.safetensors").read_bytes()
    for _ in range(2):  # The new map is of one look round, so only that part can be known again.
        with launch("1,1,0", OTHER_FURNITURE) as bench:
            says(bench, "unknown_place")
            bench.client.send("This is the desk. Turn around. Turn around.")
            assert bench.client.wait().status is Status.SUCCEEDED
            assert call(bench.client, srv.SaveMap, "save_map").message.endswith("/home-2")
    assert (folder / "seqwalker/maps/home/map.safetensors").read_bytes() == first


def test_the_correction_is_on_tf_until_another_node_publishes_one(launch):
    kind = pytest.importorskip("tf2_msgs.msg", reason="the ROS wheels have no TF").TFMessage
    with launch("2.2,1.9,115") as bench:
        node, heard = bench.client.node, []
        node.create_subscription(kind, "/tf", lambda one: heard.extend(one.transforms), 100)
        says(bench, "tracking")
        bench.until(lambda: heard and bench.believed)
        sent = heard[-1]
        assert (sent.header.frame_id, sent.child_frame_id) == ("map", "odom")
        assert bench.believed[-1].header.frame_id == "map"
        shift = sent.transform.translation
        assert (shift.x, shift.y) == pytest.approx(DOCK.to_local((2.2, 1.9)), abs=0.15)

        bench.wait(AWAKE_S)
        for _ in range(30):  # An idle node sends seldom, and each must last until the next.
            bench.wait(0.1)
            assert stamp_ns(heard[-1]) / 1e9 > bench.now_s

        other, theirs = (
            node.create_publisher(kind, "/tf", 100),
            TransformStamped(child_frame_id="odom"),
        )
        theirs.header.frame_id = "slam"
        for _ in range(8):
            other.publish(kind(transforms=[theirs]))
            bench.wait(0.25)
        assert {one.header.frame_id for one in heard[-4:]} == {"slam"}
