"""What the grounded agent adds to the interfaces."""

import math

import pytest
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseArray, PoseStamped
from graph_calls import call, change_state, finished, followed, reset, send_goal
from lifecycle_msgs.msg import Transition
from nav_msgs.msg import OccupancyGrid, Path
from seqwalker_interfaces import msg, srv
from seqwalker_interfaces.action import FollowInstruction

from scenes import ROOM, facing_the_sofa, write_glb
from seqwalker.errors import InputError
from seqwalker.sensors.codec import from_jpeg
from seqwalker_ros import qos

START, SOFA = facing_the_sofa()
Result = FollowInstruction.Result


def test_the_answer_names_the_tasks_and_what_is_declined(client):
    read = client.send("Turn left, pick up the cup, then turn right.")
    assert (read.tasks[0], read.tasks[-1]) == ("turn: left 90 degrees", "turn: right 90 degrees")
    assert len(read.declined) == 1 and "pick up" in read.declined[0]
    with pytest.raises(InputError, match=r"nothing to do: .*stairs"):
        client.send("Go upstairs.")


def test_the_feedback_counts_the_tasks_done(client):
    feedback, statuses = [], []
    client.node.create_subscription(msg.Status, "status", statuses.append, qos.RECENT)
    instruction = "Turn left, turn right, and go upstairs."
    goal = send_goal(client, instruction, lambda m: feedback.append(m.feedback.status))
    result = finished(client, goal.get_result_async()).result
    assert result.error_code == Result.NONE
    assert [step.task for step in result.steps] == [0] * 6 + [1] * 7
    assert [one.status for one in result.results] == ["done", "done"]
    counts = [status.tasks_done for status in feedback]
    assert counts == sorted(counts) and {0, 1} <= set(counts)
    assert all((len(status.tasks), len(status.declined)) == (2, 1) for status in feedback)
    assert client.spin_until(lambda: statuses and statuses[-1].state == "succeeded", 30)
    assert statuses[-1].tasks_done == 2 and "stairs" in statuses[-1].message


def test_a_named_place_is_found_driven_to_and_saved(client, tmp_path):
    followed(client, "This is the charging corner. Turn left and go forward one metre.")
    (place,) = client.find("the charging corner")
    assert place.named and place.position[:2] == pytest.approx(START.xy)
    client.save_map(tmp_path)
    client.load_map()
    assert client.find("the charging corner") == []
    client.load_map(tmp_path)
    steps = followed(client, "Go to the charging corner.")
    away_m = [math.dist(step.pose[:2], START.xy) for step in steps]
    assert away_m[0] > 0.9 and away_m[-1] < 0.5


def test_find_knows_what_the_robot_has_seen_and_nothing_else(client):
    assert client.find("the sofa") == []
    followed(client, "Turn left 45 degrees, then turn right 90 degrees.")
    best = client.find("the sofa")[0]
    assert math.dist(best.position[:2], SOFA) < 1.2 and not best.named
    assert (
        best.room == "living room" and best.seen_s and from_jpeg(best.jpeg).shape == (224, 224, 3)
    )
    absent = call(client, srv.Find, "find", text="a treadmill")
    assert absent.searched and not absent.found and "treadmill" in absent.message


def test_a_result_has_a_photo_in_the_outcome_and_none_in_the_status(client):
    statuses = []
    client.node.create_subscription(msg.Status, "status", statuses.append, qos.RECENT)
    client.send("Go to the sofa.")
    (result,) = client.wait().results
    assert (result.status, result.room) == ("done", "living room") and result.confidence > 0.5
    assert math.dist(result.position[:2], SOFA) < 1.2 and from_jpeg(result.jpeg).any()
    assert client.spin_until(lambda: statuses and statuses[-1].state == "succeeded", 30)
    assert statuses[-1].results[0].room == "living room" and not statuses[-1].results[0].jpeg


def test_an_unsure_task_ends_the_action_with_its_code(client):
    goal = send_goal(client, "Go to the manager's sofa.")
    result = finished(client, goal.get_result_async()).result
    assert result.error_code == Result.UNSURE and "this is the manager's sofa" in result.error_msg


@pytest.mark.slow
def test_the_goal_the_path_the_costmap_and_the_candidates_are_shown(client):
    kinds = {"goal": PoseStamped, "plan": Path, "costmap": OccupancyGrid, "candidates": PoseArray}
    heard = {topic: [] for topic in kinds}
    for topic, kind in kinds.items():
        client.node.create_subscription(kind, topic, heard[topic].append, qos.LIVE)
    followed(client, "Turn around, go forward 1 m, go to the sofa, and come back.")
    assert client.spin_until(lambda: heard["plan"] and not heard["plan"][-1].poses, 30)
    assert {one.header.frame_id for messages in heard.values() for one in messages} == {"map"}
    ends = [path.poses[-1] for path in heard["plan"] if path.poses]
    assert ends and ends == heard["goal"]
    places = [(p.position.x, p.position.y) for one in heard["candidates"] for p in one.poses]
    assert min(math.dist(place, SOFA) for place in places) < 1.2
    grid = heard["costmap"][-1]
    corner, width = grid.info.origin.position, grid.info.width
    column, row = int((START.x - corner.x) / 0.1), int((START.y - corner.y) / 0.1)
    assert 0 <= grid.data[row * width + column] < 99 and {-1, 0, 99, 100} <= set(grid.data)


def test_find_answers_while_the_robot_moves(client):
    client.send("Turn around. " * 20)
    assert call(client, srv.Find, "find", text="the sofa").searched
    assert client.cancel()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("", "empty"), ("sofa " * 5000, "20,000"), ("turn left", "does not name one place")],
    ids=["empty", "long", "no place"],
)
def test_find_refuses_bad_text(client, text, cause):
    with pytest.raises(InputError, match=cause):
        client.find(text)


@pytest.mark.parametrize("node", ["perception", "mapping"])
def test_find_names_the_node_that_is_not_active(client, node):
    change_state(client, node, Transition.TRANSITION_DEACTIVATE)
    answer = call(client, srv.Find, "find", text="the sofa")
    change_state(client, node, Transition.TRANSITION_ACTIVATE)
    assert not answer.searched and answer.message == f"{node} is not active"
    client.spin_until(lambda: False, 1)
    client.wait_until_ready()


@pytest.mark.parametrize(
    ("instruction", "code", "cause"),
    [
        ("Go forward 5 metres.", Result.BLOCKED, "5 m"),
        ("Find the piano.", Result.NOT_FOUND, "piano"),
    ],
    ids=["blocked", "not found"],
)
def test_what_cannot_be_done_ends_the_action_with_its_code(
    client, tmp_path, instruction, code, cause
):
    halved = {name: [(x / 2, y / 2, z) for x, y, z in box] for name, box in ROOM.items()}
    reset(client, write_glb(tmp_path / "bare.glb", halved), "0,0,0")
    answer = finished(client, send_goal(client, instruction).get_result_async())
    assert (answer.status, answer.result.error_code) == (GoalStatus.STATUS_ABORTED, code)
    assert cause in answer.result.error_msg and answer.result.steps[-1].action == "stop"


def test_what_is_recognised_is_published_and_a_user_can_deny_it(client):
    labels, views = [], []
    heard = (
        client.node.create_subscription(msg.MapLabels, "map_labels", labels.append, qos.LATEST),
        client.node.create_subscription(
            msg.LabelledView, "labelled_view", views.append, qos.SENSOR
        ),
    )

    def sofas():
        things = labels[-1].things if labels else ()
        return [(one.position.x, one.position.y) for one in things if one.name == "sofa"]

    followed(client, "Turn left 30 degrees, then turn right 30 degrees.")
    assert client.spin_until(sofas, 30) and labels[-1].rooms
    found = client.find("the sofa")[0]
    assert min(math.dist(one, found.position[:2]) for one in sofas()) < 1
    followed(client, "Take a photo.")
    assert client.spin_until(lambda: "sofa" in {box.name for box in views[-1].boxes}, 10)

    client.deny("the sofa", found)
    assert client.spin_until(lambda: not sofas(), 30)
    assert {one.name for one in labels[-1].corrections} == {"sofa"}
    assert all(math.dist(one.position, found.position) > 1 for one in client.find("the sofa"))
    assert call(client, srv.ForgetCorrections, "forget_corrections", text="sofa").success
    assert client.spin_until(sofas, 30)
    for subscription in heard:
        client.node.destroy_subscription(subscription)
