"""A day in robot.launch.py's graph, with the time between jobs skipped. `-s` prints its history."""

import math
from contextlib import closing

import numpy as np
import pytest
from graph_calls import call, followed
from seqwalker_interfaces.srv import SkipTime
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from seqwalker.actions import Status, TaskStatus
from seqwalker.config.robot import RobotConfig
from seqwalker.errors import InputError
from seqwalker.language.schedule import Schedule
from seqwalker.planning.missions.job import Source
from seqwalker_client.client import Client

from .bench import Bench, on_a_robot

pytestmark = pytest.mark.slow

HOUR_S, LEAD_S, JOB_S = 3600, 2, 600
PATROL, ERRANDS = "Go to the gate, then go to the dock.", ("Go to the gate.", "Go to the dock.")
GATE = 2.0, 0.0
"""The dock is where the robot starts: the origin of the scene, and of the map."""
LOW, HIGH = (0.85, -0.3), (1.15, 0.1)
"""The zone's corners. It lies across the straight way between the two."""
MISSED = 4, 5, 7
"""The hours at which the robot is off, or latched."""
ROBOT = {"real_time_factor": 1.0, "scene.floor_m": 0.0, "camera.pitch_deg": 25.0, "color_hz": 2.5}
ROBOT |= {
    "base.hold_after_s": 1.0,
    "base.fault_after_s": 4.0,
    "base.speed_m_s": 0.4,
    "base.turn_rad_s": 1.5,
}
"""It is brisk, and bears with a busy computer."""


class Day(Bench):
    """A bench that tells the time in hours, from when the patrol was saved."""

    def begin(self):
        self.routine = self.client.add_routine(PATROL, Schedule(after_s=HOUR_S, every_s=HOUR_S))
        self.began_s = self.now_s

    def skip_to(self, hour):
        seconds = self.began_s + hour * HOUR_S - LEAD_S - self.now_s
        assert call(self.client, SkipTime, "bridge/skip_time", seconds=seconds).success
        self.until(lambda: self.now_s > self.began_s + hour * HOUR_S + 1, JOB_S)

    def settle(self):
        """Until no job runs or is queued."""
        while (agenda := self.client.agenda()).running or any(
            job.state == "queued" for job in agenda.queue
        ):
            self.wait(2)

    def under_way(self):
        self.until(lambda: math.hypot(*self.poses[-1].xy) > 0.4, JOB_S)

    def stays_still(self):
        self.wait(2)
        pose = self.poses[-1]
        self.wait(3)
        return self.poses[-1] == pose

    def errands(self):
        self.queued += [self.client.send(text, queue=True).job for text in ERRANDS]

    def pause(self):
        self.under_way()
        self.client.pause()
        assert self.stays_still()
        self.skip_to(math.floor((self.now_s - self.began_s) / HOUR_S) + 0.25)
        assert self.stays_still()
        self.client.wait_until_ready()
        self.client.resume()

    def crash(self):
        """The planner and the map's node are killed in mid-patrol, and are off for two hours."""
        self.errands()
        self.under_way()
        for name in (off := ("planner", "mapping")):
            self.processes[name].kill()
            self.processes[name].wait()
        self.wait(6)
        self.skip_to(5.5)
        for name in off:
            self.processes.start(name)
        self.client.wait_until_ready()
        assert self.stays_still()
        self.client.resume()

    def emergency(self):
        """It is latched in mid-patrol, and released after the next patrol's time."""
        self.errands()
        self.under_way()
        self.button.publish(Bool(data=True))
        self.wait(1)
        self.skip_to(7)
        with pytest.raises(InputError, match="emergency stop"):
            self.client.resume()
        self.button.publish(Bool(data=False))
        self.wait(1)
        assert call(self.client, Trigger, "release_emergency_stop").success
        assert self.stays_still()
        self.client.resume()


def test_every_job_of_a_day_is_accounted_for_and_the_zone_is_never_entered(
    start_graph, empty_room, light, tmp_path, monkeypatch
):
    monkeypatch.delenv("ROS_PYTHON_CHECK_FIELDS")  # As on a robot, and cheaper.
    arguments = {"mode": "velocity", "labels": "predicted", "scene": empty_room, "start": "0,0,0"}
    with (
        start_graph(arguments, light | ROBOT, on_a_robot("any"), tmp_path) as (_, processes),
        closing(Client("/rover/seqwalker")) as client,
    ):
        client.wait_until_ready()
        day = Day(client, processes, "/rover/cmd_vel")
        day.queued = []
        setting_up = "This is the dock.", "Go forward 2 metres.", "This is the gate.", ERRANDS[1]
        for text in setting_up:
            followed(client, text)
        client.add_zone("rug", [LOW, (HIGH[0], LOW[1]), HIGH, (LOW[0], HIGH[1])])
        day.poses.clear()
        day.begin()
        events = {1: day.errands, 2: day.pause, 3: day.crash, 6: day.emergency}
        for hour in sorted({*range(1, 25)} - set(MISSED)):
            day.skip_to(hour)
            events.get(hour, lambda: None)()
            day.settle()
            print(f"hour {hour}: {client.history(1)[0].state}", flush=True)
        jobs, agenda = client.history(100), client.agenda()

    for job in jobs:
        print(job.number, job.source, job.text, job.state, job.times, job.message)
    assert not (agenda.running or agenda.queue or agenda.problems)
    assert [job.number for job in jobs] == list(range(1, len(jobs) + 1))
    assert all(len(job.results) == len(job.instruction.tasks) for job in jobs)
    asked = [job for job in jobs[len(setting_up) :] if job.source is Source.USER]
    assert [(job.number, job.state) for job in asked] == [(n, Status.SUCCEEDED) for n in day.queued]
    patrols = [job for job in jobs if job.routine]
    hours = [
        (round((job.due_s - day.routine.made_s) / HOUR_S) + later, job.state)
        for job in patrols
        for later in range(job.times)
    ]
    upsets = {3: Status.NODE_FAILED, 6: Status.EMERGENCY_STOP}
    upsets |= dict.fromkeys(MISSED, Status.SKIPPED)
    assert hours == [(hour, upsets.get(hour, Status.SUCCEEDED)) for hour in range(1, 25)]
    assert all(one.status is TaskStatus.DONE for job in asked for one in job.results)

    path = np.array([pose.xy for pose in day.poses])
    at_gate = np.linalg.norm(path - GATE, axis=1) < 0.5
    assert (at_gate[1:] & ~at_gate[:-1]).sum() >= 19 + 3
    gap_m = np.linalg.norm(path - path.clip(LOW, HIGH), axis=1).min() - RobotConfig().radius_m
    print(f"the robot's edge came within {gap_m:.2f} m of the zone")
    assert gap_m > 0 and not day.bumps
