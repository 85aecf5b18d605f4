"""Whatever goes wrong at full speed, the robot stops in half a second and the client is told."""

import signal
import subprocess
from functools import partial

import pytest
from graph_calls import call, change_state, reset
from graph_kills import reason
from lifecycle_msgs.msg import Transition
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from scenes import LOW_BOX, ROOM, STEP_DOWN, write_glb
from seqwalker.errors import InputError
from seqwalker_ros.throttle import AWAKE_S
from vlnce import COMMAND, seqwalker

from .bench import START, STILL

pytestmark = pytest.mark.slow

AHEAD = "Go forward 6 metres."


def set_off(bench):
    bench.client.send(AHEAD)
    bench.at_full_speed()


def ending(bench):
    outcome = bench.client.wait()
    return f"{outcome.status}: {outcome.message}"


@pytest.fixture(scope="class")
def running(start):
    with start() as bench:
        yield bench


class TestAGraphThatGoesOn:
    @pytest.fixture
    def bench(self, running):
        reset(running.client, running.scene, START)
        running.wait(0.5)  # For the last scene's images to pass.
        for name in ("DEACTIVATE", "CLEANUP", "CONFIGURE", "ACTIVATE"):  # The base forgets.
            change_state(running.client, "base", getattr(Transition, f"TRANSITION_{name}"))
        running.wait(1)
        running.client.wait_until_ready()
        call(running.client, Trigger, "clear_map")
        running.wait(0.5)
        yield running
        running.client.cancel()
        assert not running.bumps

    def test_the_doctor_finds_nothing_wrong(self, bench, tmp_path):
        done = seqwalker("doctor", "--ros", cwd=tmp_path)
        assert done.returncode == 0 and done.stdout.count("ok ") >= 11, done.stdout + done.stderr

    def test_cancel(self, bench):
        set_off(bench)
        assert bench.seconds_to_stop(bench.client.cancel) <= 0.5
        assert ending(bench) == "cancelled: cancelled on request"

    def test_ctrl_c_on_send(self, bench):
        with subprocess.Popen([COMMAND, "send", AHEAD], stdout=subprocess.PIPE, text=True) as send:
            bench.at_full_speed()
            assert bench.seconds_to_stop(lambda: send.send_signal(signal.SIGINT)) <= 0.5
            assert (send.communicate()[0], send.returncode) == ("cancelled\n", 130)

    def test_the_emergency_stop_latches_until_it_is_released(self, bench):
        set_off(bench)
        assert bench.seconds_to_stop(lambda: bench.button.publish(Bool(data=True))) <= 0.5
        assert ending(bench) == "emergency_stop: the emergency stop is latched"
        assert not call(bench.client, Trigger, "release_emergency_stop").success
        bench.button.publish(Bool(data=False))
        bench.wait(0.5)
        with pytest.raises(InputError, match="emergency stop"):
            bench.client.send(AHEAD)
        assert call(bench.client, Trigger, "release_emergency_stop").success

    @pytest.mark.parametrize(("sensor", "name"), [("depth", "depth"), ("odom", "odometry")])
    def test_a_frozen_sensor(self, bench, sensor, name):
        set_off(bench)
        assert bench.seconds_to_stop(lambda: bench.set_rate(sensor, 0.0)) <= 0.5
        assert ending(bench) == f"sensor_timeout: {name} stopped"
        bench.set_rate(sensor, 10.0 if sensor == "depth" else 20.0)

    def test_an_obstacle_that_appears(self, bench, tmp_path):
        set_off(bench)
        x = bench.poses[-1].x + 0.42
        scene = write_glb(
            tmp_path / "a.glb", ROOM | {"person": ((x, -0.3, 0), (x + 0.3, 0.3, 1.7))}
        )
        began_s, seen = bench.now_s, len(bench.commands)
        reset(bench.client, scene, "")
        bench.wait(1)
        assert min(at_s for at_s, one in bench.commands[seen:] if one == STILL) - began_s <= 0.5
        assert ending(bench) == "blocked: there is no room to go 6 m ahead"

    def test_an_idle_robot_misses_nothing(self, bench, tmp_path):
        bench.set_rate("depth", 0.0)
        bench.wait(AWAKE_S)
        with pytest.raises(InputError, match="depth stopped"):
            bench.client.send(AHEAD)
        bench.set_rate("depth", 10.0)
        bench.wait(AWAKE_S)
        x = bench.poses[-1].x + 0.45
        box = {"person": ((x, -0.3, 0), (x + 0.3, 0.3, 1.7))}
        reset(bench.client, write_glb(tmp_path / "a.glb", ROOM | box), "")
        assert "an obstacle ahead" in bench.push_forward(2)

    @pytest.mark.parametrize(("boxes", "cause"), [(LOW_BOX, "an obstacle"), (STEP_DOWN, "a drop")])
    def test_no_planner_can_drive_it_into_what_has_passed_under_the_cameras_view(
        self, bench, tmp_path, boxes, cause
    ):
        reset(bench.client, write_glb(tmp_path / "a.glb", ROOM | boxes), "-0.5,0,0")
        bench.wait(0.5)
        assert set(bench.push_forward(14)) == {"", f"{cause} ahead"}
        bench.client.send("Go forward 3 metres.")
        assert ending(bench) == "blocked: there is no room to go 3 m ahead"
        assert 1.3 < bench.poses[-1].x < 2 - 0.18

    def test_slow_inference_neither_holds_up_the_wheels_nor_delays_a_cancel(self, bench):
        perception, steps = bench.processes["perception"], []
        set_off(bench)
        bench.set_rate("color", 0.0)  # Perception waits. Frozen so long, it would count as dead.
        bench.wait(2.5)
        assert bench.commands[-1][1][0] == 0.3
        bench.set_rate("color", 5.0)
        bench.at_full_speed()
        perception.send_signal(signal.SIGSTOP)
        stopped_s = bench.seconds_to_stop(bench.client.cancel)
        perception.send_signal(signal.SIGCONT)
        assert stopped_s <= 0.5 and bench.client.wait(steps.append).status == "cancelled"

    def test_deactivation(self, bench):
        set_off(bench)
        change = partial(change_state, bench.client, "base")
        assert bench.seconds_to_stop(partial(change, Transition.TRANSITION_DEACTIVATE)) <= 0.5
        assert ending(bench) == "node_failed: base is not active: it was deactivated"
        change(Transition.TRANSITION_ACTIVATE)

    def test_a_word(self, bench):
        set_off(bench)
        assert bench.seconds_to_stop(lambda: bench.client.send("Stop!")) <= 0.5
        assert ending(bench) == "succeeded: stopped"

    @pytest.mark.parametrize("name", ["planner", "base"])
    def test_what_a_freeze_has_ended_stays_ended(self, bench, name):
        set_off(bench)
        bench.processes[name].send_signal(signal.SIGSTOP)
        try:
            assert ending(bench).startswith("node_failed")
        finally:
            bench.processes[name].send_signal(signal.SIGCONT)
        bench.commands.clear()
        bench.wait(4)
        assert {command for _, command in bench.commands} <= {STILL}

    def test_a_killed_planner(self, bench):
        set_off(bench)
        assert bench.seconds_to_stop(bench.processes["planner"].kill) <= 0.5
        assert ending(bench) == f"node_failed: {reason('planner')}"
        bench.client.cancel = lambda: None


def test_sigint_stops_the_robot_and_saves_the_map(start, tmp_path):
    with start(map=str(tmp_path / "home")) as bench:
        set_off(bench)
        base, mapping = bench.processes["base"], bench.processes["mapping"]
        assert bench.seconds_to_stop(lambda: base.send_signal(signal.SIGINT)) <= 0.5
        assert ending(bench) == "node_failed: base is not active: its process ended"
        assert not (tmp_path / "home/map.safetensors").exists()
        mapping.send_signal(signal.SIGINT)
        assert (base.wait(20), mapping.wait(20)) == (0, 0)
        assert (tmp_path / "home/map.safetensors").exists()
