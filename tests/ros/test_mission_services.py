"""The queue, pauses, routines, history and battery through the graph, and from the command line."""

import math
import subprocess
import sys
import time
from dataclasses import fields, replace

import pytest
from geometry_msgs.msg import PoseStamped
from graph_calls import call, finished, followed, latest, robot_pose, send_goal
from rclpy.serialization import deserialize_message, serialize_message
from sensor_msgs.msg import BatteryState
from seqwalker_interfaces import msg, srv
from std_srvs.srv import Trigger

from scenes import ROOM, write_glb
from seqwalker.actions import Status, TaskResult, TaskStatus
from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Pose, wrap
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.planning.missions.job import Agenda, Job, Routine, Source
from seqwalker_ros import qos
from seqwalker_ros.convert import pose_from_msg
from seqwalker_ros.mission_messages import agenda_from_msg, agenda_to_msg

LONG = "Turn left 180 degrees. " * 40


@pytest.fixture(scope="module")
def arguments(tmp_path_factory):
    scene = write_glb(tmp_path_factory.mktemp("room") / "room.glb", ROOM)
    return {"scene": scene, "labels": "predicted", "start": "0,0,0"}


@pytest.fixture(scope="module")
def graph(start_graph, light, arguments):
    with start_graph(arguments, light) as (client, _):
        client.wait_until_ready()
        followed(client, "This is the dock.")
        yield client


@pytest.fixture
def client(graph):
    yield graph
    graph.cancel()
    for job in graph.agenda().queue:
        graph.cancel_job(job.number)


def seqwalker(*words):
    done = subprocess.run(
        [sys.executable, "-m", "seqwalker", *words], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


def stays_still(client, seconds=1):
    client.spin_until(lambda: False, 0.5)
    pose = robot_pose(client)
    return not client.spin_until(lambda: robot_pose(client) != pose, seconds)


def test_an_agenda_arrives_as_it_left():
    bed = Landmark("bed", near=(Landmark("window"),))
    full = Task(
        *(Verb.GO_TO, 1, bed, bed, 90.0, 2.0, ("a",), ORIGIN, (1.0, 2.0), bed, 5.0),
        *(Question("count", "how many", bed), False, (bed, bed), (bed,), True),
    )
    assert all(getattr(full, one.name) != one.default for one in fields(Task))
    schedule = Schedule((60.0,), 1.0, 1, (0, 6), 3600.0)
    read = Instruction(["Go."], (full, Task("own", 0)), ("No.",), schedule, endless=True)
    results = (TaskResult("go", TaskStatus.DONE, jpeg=b"\xff"),)
    job = Job(
        1, 2**62, "Go.", read, 1.5, Source.ROUTINE, 2, 3, Status.UNSURE, "?", 2.5, 3.5, 4, results
    )
    job = replace(job, path=((0.0, 1.0), (0.25, 1.0)))
    agenda = Agenda("idle", "", job, (job,), (Routine(2, "Go.", read, 0.5, 9.5),), 0.25, ("bad",))
    arrived = deserialize_message(serialize_message(agenda_to_msg(agenda)), msg.Agenda)
    assert repr(agenda_from_msg(arrived)) == repr(agenda)


def test_queued_jobs_run_in_their_order_after_the_running_one(client):
    long = client.send(LONG).job
    a, b, c = (client.send(f"Turn right {n} degrees.", queue=True).job for n in (15, 30, 45))
    client.move_job(b, 1)
    client.cancel_job(a)
    assert [job.number for job in client.agenda().queue] == [b, c]
    client.cancel_job(long)
    steps = []
    assert client.wait(steps.append).status is Status.SUCCEEDED and len(steps) == 4
    ended = client.history(4)
    assert [job.state for job in ended] == ["cancelled"] * 2 + ["succeeded"] * 2
    assert ended[2].instruction.tasks == (Task(Verb.TURN, 0, turn_deg=-30),)


def test_a_stop_holds_the_queue_and_a_pause_keeps_the_job(client):
    client.send(LONG)
    client.send("Turn left 180 degrees, then turn left 90 degrees.", queue=True)
    assert client.cancel() and stays_still(client)
    began, steps = robot_pose(client), []

    def pause_once(step):
        steps.append(step)
        if len(steps) == 3:
            client.pause()
            assert stays_still(client) and client.agenda().queue[0].state == "paused"
            client.resume()

    client.resume()
    assert client.wait(pause_once).status is Status.SUCCEEDED
    assert wrap(robot_pose(client).yaw_rad - began.yaw_rad) == pytest.approx(-math.pi / 2)


def test_words_pause_and_resume_a_goal(client):
    with pytest.raises(InputError, match="nothing is paused"):
        client.send("Resume.")
    answer = send_goal(client, LONG).get_result_async()
    assert not stays_still(client, 30)
    assert "paused" in client.send("Hold on!").message
    assert stays_still(client) and client.agenda().state == "paused" and not answer.done()
    client.send("OK, carry on")
    assert not stays_still(client, 30)
    client.send("Stop")
    assert finished(client, answer).result.error_msg == "told to stop"


def test_a_wait_takes_its_time_and_one_step(client):
    began_s, steps = time.monotonic(), followed(client, "Wait 3 seconds.")
    assert time.monotonic() - began_s >= 3 and [step.rest_s for step in steps] == [3, 0]


def test_a_time_makes_a_routine_and_nothing_goes_now(client):
    accepted = client.send("In 5 seconds, turn left.")
    assert client.wait().status is Status.SCHEDULED and accepted.instruction.schedule.after_s == 5
    assert client.spin_until(lambda: client.history(1)[0].routine == accepted.routine, 60)
    (job,) = client.history(1)
    assert job.state is Status.SUCCEEDED and job.began_s >= job.due_s
    assert not client.agenda().routines


def test_a_low_battery_sends_it_to_the_dock(client):
    followed(client, "Go forward 1 metre.")
    battery = client.node.create_publisher(BatteryState, "/battery_state", qos.LIVE)
    assert client.spin_until(battery.get_subscription_count, 30)
    client.send(LONG)
    for unknown in BatteryState(), BatteryState(percentage=math.nan, present=True):
        battery.publish(unknown)
    assert not stays_still(client, 30) and client.agenda().battery is None
    battery.publish(BatteryState(percentage=math.nan, charge=0.2, capacity=2.0))
    assert client.wait().message == "the battery is down to 10%"
    assert client.spin_until(lambda: client.history(1)[0].source is Source.BATTERY, 60)
    assert client.history(1)[0].state is Status.SUCCEEDED
    assert robot_pose(client).xy == pytest.approx((0, 0), abs=0.25)
    battery.publish(BatteryState(percentage=0.9))
    assert client.spin_until(lambda: client.agenda().battery == 0.9, 30)


def test_a_text_is_read_and_nothing_is_done_about_it(client):
    running = client.send(LONG).job
    read = client.read("At 6 pm turn left, and pick up the cup.")
    assert (read.task_lines, len(read.declined)) == (["turn: left 90 degrees", "go to: cup"], 1)
    assert (
        call(client, srv.ReadInstruction, "read_instruction", instruction="Halt!").control == "stop"
    )
    with pytest.raises(InputError, match="empty"):
        client.read("")
    agenda = client.agenda()
    assert agenda.running.number == running and not agenda.routines and read.schedule


def test_a_pose_is_named_and_driven_to_and_the_history_keeps_the_way(client):
    start, corner = robot_pose(client), Pose(1.0, 1.0, math.pi / 2)
    with pytest.raises(InputError, match="within 10000 m"):
        client.name_place("the moon", Pose(4e8, 0, 0))
    client.name_place("The Reading Corner", corner)
    labels = latest(client, msg.MapLabels, "map_labels")
    assert ({one.name for one in labels.places}, labels.dock) == (
        {"dock", "reading corner"},
        "dock",
    )
    followed(client, "Go to the reading corner.")
    path = client.job(client.history(1)[0].number).path
    assert path[0] == pytest.approx(start.xy, abs=0.01) and math.dist(path[-1], corner.xy) < 0.3
    assert client.spin_until(
        lambda: pose_from_msg(latest(client, PoseStamped, "pose").pose) == robot_pose(client), 10
    )


def test_the_emergency_stop_latches_in_lockstep_too(client):
    client.send(LONG)
    assert call(client, Trigger, "latch_emergency_stop").success
    assert client.wait().status is Status.EMERGENCY_STOP and stays_still(client)
    with pytest.raises(InputError, match="latched"):
        client.send("Turn left.")
    assert call(client, Trigger, "release_emergency_stop").success
    assert client.spin_until(lambda: client.agenda().state == "idle", 10)
    followed(client, "Turn left 15 degrees.")


@pytest.mark.slow
def test_the_command_line_needs_no_ros2(client, tmp_path):
    first = client.send(LONG * 3).job
    assert seqwalker("pause") == "paused\n"
    assert f"job {first + 1} is held" in seqwalker("send", "--queue", "Turn right.")
    assert "every day at 18:00" in seqwalker(
        "routines", "add", "Go to the dock", "--when", "every day at 6 pm"
    )
    status = seqwalker("status")
    assert status.startswith("paused") and "task " in status and "Go to the dock" in status
    assert "Turn right" in seqwalker("queue", "move", str(first + 1), "1").splitlines()[0]
    seqwalker("queue", "cancel", str(first + 1))
    seqwalker("routines", "delete", str(client.agenda().routines[0].number))
    assert seqwalker("routines") == "there are no routines\n"
    assert f"job {first}" in seqwalker("resume")
    assert seqwalker("stop") == "stopped\n" and stays_still(client)
    assert seqwalker("history", "--last", "2").count("cancelled on request") == 2
    assert "skipped; never begun" in seqwalker("history", str(first + 1))
    assert "named" in seqwalker("find", "the dock", "--out", str(tmp_path))
