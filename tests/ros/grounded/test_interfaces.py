"""The public services, action and topics."""

import ipaddress
import sys
import time
import zlib
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from action_msgs.msg import GoalStatus
from graph_calls import call, change_state, finished, latest, reset, send_goal
from lifecycle_msgs.msg import Transition
from lifecycle_msgs.srv import ChangeState
from nav_msgs import msg as nav
from rcl_interfaces.srv import GetParameters
from sensor_msgs.msg import PointCloud2
from seqwalker_interfaces import msg, srv
from seqwalker_interfaces.action import FollowInstruction

from seqwalker.actions import Status
from seqwalker.errors import InputError
from seqwalker.visualization.video import Video
from seqwalker_bringup.demo import follow_and_film
from seqwalker_ros import qos

LONG = "Turn around. " * 100
ELSEWHERE = "6.1,2.8,0"
Result = FollowInstruction.Result


def test_bad_instructions_are_rejected_and_disturb_nothing(client):
    client.send("Turn left. Turn right.")
    for text, cause in (("", "empty"), ("go " * 7000, "20,000"), ("Go. " * 201, "201 phrases")):
        answer = call(client, srv.SendInstruction, "send_instruction", instruction=text)
        assert not answer.accepted and cause in answer.message
    refused = finished(client, send_goal(client, "").get_result_async()).result
    assert refused.error_code == Result.REJECTED and "empty" in refused.error_msg
    assert client.wait().status is Status.SUCCEEDED


def test_the_action_gives_feedback_and_a_result(client):
    feedback = []
    goal = send_goal(client, "Turn left. Turn right.", lambda m: feedback.append(m.feedback.status))
    answer = finished(client, goal.get_result_async())
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_SUCCEEDED, Result.NONE)
    assert {step.action for step in answer.result.steps} >= {"turn_left", "turn_right", "stop"}
    assert {(s.state, s.tasks_done) for s in feedback} >= {("running", 0), ("running", 1)}


def test_cancelling_by_service_and_by_action(client):
    client.send(LONG)
    assert client.cancel()
    assert client.wait().status is Status.CANCELLED
    assert not client.cancel()
    goal = send_goal(client, LONG)
    goal.cancel_goal_async()
    answer = finished(client, goal.get_result_async())
    assert (answer.status, answer.result.error_code) == (
        GoalStatus.STATUS_CANCELED,
        Result.CANCELLED,
    )


def test_a_new_instruction_pre_empts_the_last(client):
    feedback = []
    goal = send_goal(client, LONG, feedback.append)
    assert client.spin_until(lambda: len(feedback) > 3, 60)
    client.send("Turn left.")
    assert "new instruction" in finished(client, goal.get_result_async()).result.error_msg
    assert client.wait().status is Status.SUCCEEDED


@pytest.mark.slow
def test_a_steps_messages_are_no_larger_for_200_phrases_than_for_5(client):
    kinds = {
        "step_request": msg.StepRequest,
        "perception_result": msg.PerceptionResult,
        "frame_features": msg.FrameFeatures,
    }
    kinds |= {"map_snapshot": msg.MapSnapshot, "status": msg.Status}
    heard = {topic: [] for topic in kinds}
    subscriptions = [
        client.node.create_subscription(kind, topic, heard[topic].append, qos.LIVE, raw=True)
        for topic, kind in kinds.items()
    ]
    client.spin_until(lambda: False, 0.5)
    largest = []
    for phrases in (5, 200):
        reset(client, "", ELSEWHERE)
        client.load_map()
        began_s = time.monotonic()
        client.send("Turn around. " * phrases, max_steps=10)
        client.wait()
        # One at the start, the first step and the end, and one a second.
        assert len(heard["status"]) <= 3 + (time.monotonic() - began_s) + 1
        largest.append([max(map(len, heard[topic])) for topic in kinds if topic != "status"])
        for messages in heard.values():
            messages.clear()
    for subscription in subscriptions:
        client.node.destroy_subscription(subscription)
    assert largest[1] == pytest.approx(largest[0], rel=0.01)


def test_the_views_and_the_film(client, tmp_path):
    with closing(Video(tmp_path / "run.mp4")) as video:
        record = follow_and_film(client, "Turn around.", video)
    assert video.pictures == len(record.steps)
    assert (tmp_path / "run.mp4").stat().st_size > 10_000
    assert len(latest(client, nav.Path, "path").poses) == len(record.steps)
    grid = latest(client, nav.OccupancyGrid, "map")
    cells = np.reshape(grid.data, (grid.info.height, grid.info.width))
    x, y = np.subtract(
        record.steps[0].pose[:2], (grid.info.origin.position.x, grid.info.origin.position.y)
    )
    assert set(cells.flat) == {-1, 0, 100} and cells[int(y / 0.1), int(x / 0.1)] == 0
    assert latest(client, PointCloud2, "semantic_map").width > 10


def test_the_map_outlives_an_instruction_and_saves_and_loads(client, tmp_path):
    def saved(name):
        assert call(client, srv.SaveMap, "save_map", folder=str(tmp_path / name)).success
        return zlib.crc32((tmp_path / name / "map.safetensors").read_bytes())

    before = saved("before")
    assert call(client, srv.ResetSimulator, "bridge/reset", start="7.9,11,0").success
    client.send("Turn left.")
    client.wait()
    assert saved("after") != before
    assert call(client, srv.LoadMap, "load_map", folder=str(tmp_path / "before")).success
    missing = call(client, srv.LoadMap, "load_map", folder=str(tmp_path / "none"))
    assert not missing.success and "cannot be read" in missing.message
    assert saved("again") == before


def test_the_bridge_serves_the_expert_and_refuses_a_bad_reset(client):
    assert (
        "inside a wall" in call(client, srv.ResetSimulator, "bridge/reset", start="0,0,0").message
    )
    assert not call(client, srv.ResetSimulator, "bridge/reset", scene="none.glb").success
    x, y, _ = map(float, ELSEWHERE.split(","))
    advice = call(client, srv.ExpertAction, "bridge/expert_action", goal_x=x, goal_y=y)
    assert advice.action != "stop" and 2 < advice.geodesic_m < 30


def test_a_deactivated_node_stops_the_robot_until_it_is_back(client):
    client.send(LONG)
    change_state(client, "perception", Transition.TRANSITION_DEACTIVATE)
    assert client.wait().status is Status.NODE_FAILED
    with pytest.raises(InputError, match="perception is not active"):
        client.send("Turn left.")
    change_state(client, "perception", Transition.TRANSITION_ACTIVATE)
    client.spin_until(lambda: False, 1)
    client.send("Turn left.")
    assert client.wait().status is Status.SUCCEEDED


def test_a_transition_that_is_not_open_ends_no_node(client):
    service = client.node.create_client(ChangeState, "mapping/change_state")
    assert service.wait_for_service(30)
    service.call_async(
        ChangeState.Request(transition=Transition(id=Transition.TRANSITION_CONFIGURE))
    )
    client.send("Turn left.")
    assert client.wait().status is Status.SUCCEEDED


def test_settings_are_parameters(client):
    names = ["robot.radius_m", "perception.selector", "agent"]
    radius, *texts = call(client, GetParameters, "planner/get_parameters", names=names).values
    assert radius.double_value == 0.2
    assert [text.string_value for text in texts] == ["ordered", "hybrid"]


def test_the_nodes_listen_on_loopback_alone(graph):
    rows = [line.split() for line in Path("/proc/net/udp").read_text().splitlines()[1:]]
    for process in graph[1].values():
        held = {link.readlink().name for link in Path(f"/proc/{process.pid}/fd").iterdir()}
        bound = [row[1].split(":")[0] for row in rows if f"socket:[{row[9]}]" in held]
        addresses = [ipaddress.ip_address(int(b, 16).to_bytes(4, sys.byteorder)) for b in bound]
        assert addresses and all(address.is_loopback for address in addresses)
