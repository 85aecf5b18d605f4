"""Each node of the lockstep graph is killed in mid-run. robot/test_restarts.py has the base's."""

import math
import subprocess

import pytest
from action_msgs.msg import GoalStatus
from graph_calls import as_start, finished, followed, reset, robot_pose, send_goal
from graph_kills import assert_told_of, killed, reason
from seqwalker_interfaces.action import FollowInstruction

from scenes import facing_the_sofa
from seqwalker.actions import Status
from seqwalker.errors import InputError
from seqwalker.planning.missions.missions import CRASHED
from vlnce import COMMAND

pytestmark = pytest.mark.slow

DOCK = facing_the_sofa()[0]
LONG = "Turn around. " * 200


@pytest.fixture(scope="module")
def graph(start_graph, light, tmp_path_factory):
    arguments = {"labels": "predicted", "map": str(tmp_path_factory.mktemp("map"))}
    with start_graph(arguments, light) as (client, processes):
        client.wait_until_ready()
        reset(client, "", as_start(DOCK))
        followed(client, "This is the dock.")
        yield client, processes


def set_off(client, send):
    """Away from the dock, and then round and round."""
    reset(client, "", as_start(DOCK))
    followed(client, "Turn left and go forward one metre.")
    away = robot_pose(client)
    sent = send(LONG)
    assert client.spin_until(lambda: robot_pose(client) != away, 60)
    return away, sent


def goes_back_to_the_dock(client, away):
    assert robot_pose(client).xy == away.xy
    assert math.dist(followed(client, "Go to the dock.")[-1].pose[:2], DOCK.xy) < 0.5


@pytest.mark.parametrize("name", ["perception", "mapping", "planner", "bridge"])
def test_the_client_is_told_and_the_next_instruction_works_on_the_saved_map(graph, name):
    client = graph[0]
    away, _ = set_off(client, client.send)
    with killed(*graph, name):
        assert_told_of(client, name)
        assert client.node.count_publishers(f"{name}/pulse"), "told only once discovery knew"
        with pytest.raises((InputError, TimeoutError), match=f"{name}|did not answer"):
            client.send("Turn left.")
        stopped = None if name == "bridge" else robot_pose(client)
    assert stopped in (None, robot_pose(client))
    goes_back_to_the_dock(client, away)


def test_an_action_is_aborted_and_find_is_answered(graph):
    client = graph[0]
    _, goal = set_off(client, lambda text: send_goal(client, text))
    with killed(*graph, "mapping"):
        with pytest.raises(TimeoutError, match="find did not answer"):
            client.find("the dock")
        answer = finished(client, goal.get_result_async())
    assert (answer.status, answer.result.error_msg) == (
        GoalStatus.STATUS_ABORTED,
        reason("mapping"),
    )
    assert answer.result.error_code == FollowInstruction.Result.NODE_FAILED
    assert client.find("the dock")[0].position[:2] == pytest.approx(DOCK.xy)


def test_find_gives_up_on_a_dead_perception(graph):
    with killed(*graph, "perception"), pytest.raises(InputError, match="perception did not answer"):
        graph[0].find("the dock")


def test_a_restarted_planner_disowns_what_the_last_one_took(graph):
    """Here the callers look only once the new planner is up."""
    client = graph[0]
    client.send(LONG)
    goal = send_goal(client, LONG)
    assert client.wait().status is Status.CANCELLED
    client.cancel()  # Or the goal would turn the robot as it sets off.
    away, _ = set_off(client, client.send)
    with killed(*graph, "planner"):
        pass
    told = client.wait()  # From the history, which outlasts the planner.
    assert (told.status, told.message) == (CRASHED.status, CRASHED.message)
    assert finished(client, goal.get_result_async()).status == GoalStatus.STATUS_UNKNOWN
    goes_back_to_the_dock(client, away)


def test_send_says_so_and_fails(graph):
    def send(text):
        return subprocess.Popen([COMMAND, "send", text], stdout=subprocess.PIPE, text=True)

    _, command = set_off(graph[0], send)
    with command, killed(*graph, "planner"):
        said = command.communicate(timeout=60)[0]
    assert (said, command.returncode) == (f"node_failed: {reason('planner')}\n", 1)
