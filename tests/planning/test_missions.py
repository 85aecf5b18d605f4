"""The queue, routines, history and battery, with a clock and a driver that the test controls."""

import json
import math
import tempfile
from collections import Counter
from dataclasses import replace
from datetime import datetime
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from seqwalker.actions import Outcome, Status, TaskResult, TaskStatus
from seqwalker.config.missions import MissionsConfig
from seqwalker.errors import InputError, SaveError
from seqwalker.geometry import Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.planning.missions.battery import BatteryMonitor
from seqwalker.planning.missions.folder import MissionsFolder
from seqwalker.planning.missions.job import Source
from seqwalker.planning.missions.missions import MOST_QUEUED, Missions

HOUR_S, NOON_S = 3600, datetime(2030, 6, 3, 12).timestamp()
SOFA = Landmark("sofa", near=(Landmark("lounge", "room"),))
ERRAND = Instruction(
    ["Go to the sofa, and see if the TV is on."],
    (Task(Verb.GO_TO, 0, SOFA), Task(Verb.ASK, 0, question=Question("open", "is the TV on"))),
)
HOURLY = replace(ERRAND, schedule=Schedule(after_s=HOUR_S, every_s=HOUR_S))
DONE = Outcome(Status.SUCCEEDED, "did it")
PHOTO = TaskResult("go to: sofa", TaskStatus.DONE, pose=Pose(1, 2, 0), jpeg=b"\xff\xd8 a photo")


class Robot:
    """The missions' driver and clock. It notes each start, and never runs two jobs."""

    def __init__(self, path, **settings):
        self.path, self.config, self.now_s = path, MissionsConfig(**settings), NOON_S
        self.started, self.folder = [], None
        self.restart()

    def restart(self, off_s=0):
        """As after a crash: nothing is told beforehand."""
        if self.folder:
            self.folder.close()
        self.now_s, self.folder, self.moving = self.now_s + off_s, MissionsFolder(self.path), None
        self.missions = Missions(self.folder, self.config, self, lambda: self.now_s)

    def start(self, job):
        assert not self.moving
        self.moving = job.number
        self.started.append(job.text)

    def pause(self, job):
        self.moving = None

    def end(self, job, outcome):
        self.moving = None if self.moving == job.number else self.moving
        return outcome

    def tick(self, after_s=0, *, is_ready=True):
        self.now_s += after_s
        self.missions.tick(is_ready=is_ready)

    def work(self):
        """Until it has nothing to start. Returns what it started."""
        before = len(self.started)
        self.tick()
        while self.moving:
            self.missions.finish(DONE)
            self.tick()
        return self.started[before:]

    def busy(self, *queued):
        self.missions.start("now", ERRAND)
        return [self.missions.enqueue(text, ERRAND).number for text in queued]

    def battery(self, charge, *, charging=False, has_dock=True):
        self.missions.hear_battery(charge, charging=charging, has_dock=has_dock)

    @property
    def states(self):
        return [(job.text, job.state) for job in self.missions.history.jobs.values()]


@pytest.fixture
def robot(tmp_path):
    robot = Robot(tmp_path / "home" / "missions")
    robot.tick()
    yield robot
    robot.folder.close()


def test_queued_jobs_wait_their_turn_and_can_be_moved_or_cancelled(robot):
    _, b, c = robot.busy("a", "b", "c")
    robot.missions.move(c, 1)
    robot.missions.cancel(b)
    robot.missions.start("urgent", ERRAND)
    assert robot.work() == ["c", "a"]
    assert dict(robot.states) == {"now": "cancelled", "b": "cancelled"} | dict.fromkeys(
        ("a", "c", "urgent"), "succeeded"
    )
    for refused in lambda: robot.missions.cancel(b), lambda: robot.missions.move(c, 1):
        with pytest.raises(InputError, match="in the queue"):
            refused()


def test_the_queue_has_a_limit(robot):
    robot.busy(*["a"] * MOST_QUEUED)
    with pytest.raises(InputError, match="full"):
        robot.missions.enqueue("one more", ERRAND)


@pytest.mark.parametrize(
    "upset",
    [
        lambda robot: robot.missions.stop("told to stop"),
        lambda robot: robot.missions.finish(Outcome(Status.SENSOR_TIMEOUT, "depth stopped")),
        lambda robot: robot.restart(),
    ],
    ids=["a stop", "a fault", "a crash"],
)
def test_the_queue_is_held_until_it_is_resumed_after(robot, upset):
    robot.busy("a", "b")
    upset(robot)
    assert robot.work() == []
    robot.missions.enqueue("later", ERRAND)
    assert robot.work() == ["later"]
    robot.missions.resume()
    assert robot.work() == ["a", "b"]
    with pytest.raises(InputError, match="nothing to resume"):
        robot.missions.resume()


def test_a_pause_keeps_the_job_and_starts_nothing(robot):
    robot.missions.add_routine("patrol", HOURLY)
    robot.busy("a")
    robot.missions.pause()
    robot.missions.enqueue("b", ERRAND)
    robot.tick(HOUR_S)
    assert robot.work() == []
    robot.missions.resume()
    assert robot.work() == ["now", "a", "b", "patrol"]


def test_a_paused_job_outlasts_another_instruction_but_not_a_stop(robot):
    robot.busy()
    robot.missions.pause()
    robot.missions.start("come here", ERRAND)
    assert robot.work() == [] and robot.states[0] == ("now", "paused")
    assert robot.missions.stop("told to stop") and robot.states[0] == ("now", "cancelled")


def test_a_pause_outlasts_a_restart(robot):
    robot.missions.add_routine("patrol", HOURLY)
    robot.missions.pause()
    robot.restart()
    robot.tick()
    robot.tick(HOUR_S)
    robot.tick(robot.config.late_s + 1)
    (job,) = robot.missions.history.ended()
    assert not robot.started and job.state is Status.SKIPPED and "paused" in job.message


def test_nothing_starts_while_the_emergency_stop_is_latched_or_because_it_was_released(robot):
    robot.missions.add_routine("patrol", HOURLY)
    robot.missions.enqueue("a", ERRAND)
    robot.missions.hear_emergency_stop(latched=True)
    robot.battery(0.1)
    robot.tick(HOUR_S)
    with pytest.raises(InputError, match="emergency stop"):
        robot.missions.resume()
    robot.now_s += HOUR_S
    robot.missions.hear_emergency_stop(latched=False)
    robot.battery(0.1)
    assert robot.work() == []
    (skipped,) = robot.missions.history.ended()
    assert (skipped.times, skipped.message) == (2, "the emergency stop was latched")
    robot.battery(0.9)
    robot.tick(HOUR_S)
    assert robot.started == ["patrol"]


def test_a_routine_keeps_its_tasks_over_a_restart_and_missed_times_are_recorded(robot):
    robot.missions.add_routine("patrol", HOURLY)
    robot.missions.add_routine("door", replace(ERRAND, schedule=Schedule(at_s=(15 * HOUR_S,))))
    robot.restart(off_s=3 * HOUR_S + 5)
    assert robot.work() == []
    missed = [(job.text, job.state, job.times) for job in robot.missions.history.ended()]
    assert missed == [("patrol", "skipped", 3), ("door", "skipped", 1)]
    assert [one.text for one in robot.missions.routines.all] == ["patrol"]
    robot.tick(HOUR_S)
    job = robot.missions.running
    assert (job.instruction, job.due_s) == (ERRAND, NOON_S + 4 * HOUR_S)
    assert job.instruction.tasks[0].verb is Verb.GO_TO
    robot.missions.delete_routine(1)
    robot.restart()
    assert not robot.missions.routines.all


def test_every_hour_begins_now_and_never_overlaps_itself(robot):
    robot.missions.add_routine("patrol", replace(ERRAND, schedule=Schedule(every_s=HOUR_S)))
    robot.tick()
    robot.tick(HOUR_S)
    assert robot.states == [("patrol", "running"), ("patrol", "skipped")]


def test_a_clock_that_leaps_years_ahead_gives_one_record(robot):
    robot.missions.add_routine("patrol", replace(ERRAND, schedule=Schedule(every_s=10)))
    robot.tick(3e8)
    assert robot.states == [("patrol", "skipped")]
    assert robot.missions.routines.all[0].next_s == robot.now_s + 10


@pytest.mark.parametrize(
    "bad", [ERRAND, replace(HOURLY, tasks=()), replace(ERRAND, schedule=Schedule(every_s=1e-9))]
)
def test_a_routine_that_cannot_be_kept_is_refused(robot, bad):
    with pytest.raises(InputError, match="a routine"):
        robot.missions.add_routine("text", bad)


def test_a_crash_leaves_the_results_and_photos_so_far_for_their_owner_alone(robot):
    robot.busy()
    robot.missions.note([PHOTO])
    robot.restart()
    job = robot.missions.history.in_full(1)
    assert job.state is Status.NODE_FAILED and job.results[0] == PHOTO
    assert job.results[1].status is TaskStatus.UNFINISHED
    home = robot.path.parent
    assert not any(one.stat().st_mode & 0o077 for one in (home, *home.rglob("*")))


def test_the_history_is_bounded_and_drops_no_waiting_job(tmp_path):
    robot = Robot(tmp_path, kept_jobs=3)
    robot.busy("held")
    robot.missions.stop("told to stop")
    for _ in range(10):
        robot.busy()
        robot.missions.note([PHOTO])
        robot.work()
    robot.restart()
    assert list(robot.missions.history.jobs) == [2, 10, 11, 12]
    assert len(list(tmp_path.rglob("*.jpg"))) == 3


@pytest.mark.parametrize("name", ["routines.json", "queue.json", "jobs/000002/job.json"])
def test_a_damaged_file_is_reported_and_kept(robot, name):
    robot.missions.add_routine("patrol", HOURLY)
    robot.busy("a", "b")
    path = robot.path / name
    path.write_bytes(half := path.read_bytes()[:-9])
    for _ in range(2):
        robot.restart()
        (problem,) = robot.folder.problems.values()
        assert name in problem and robot.missions.queue[-1].text == "b"
    assert robot.missions.add_routine("again", HOURLY) and robot.busy("c") == [5]
    assert path.with_name(f"{path.name}.damaged1").read_bytes() == half


def test_a_newer_format_and_a_folder_in_use_are_refused(robot):
    with pytest.raises(InputError, match="in use"):
        MissionsFolder(robot.path)
    (robot.path / "routines.json").write_text(newer := json.dumps({"format": 2}))
    with pytest.raises(InputError, match="newer SeqWalker"):
        robot.restart()
    assert (robot.path / "routines.json").read_text() == newer


def test_a_disk_that_fails_refuses_routines_and_still_lets_the_robot_stop(robot):
    robot.busy()
    (robot.path / "routines.json").mkdir()
    (robot.path / "jobs/000001/job.json").unlink()
    (robot.path / "jobs/000001/job.json").mkdir()
    with pytest.raises(SaveError):
        robot.missions.add_routine("patrol", HOURLY)
    assert robot.missions.stop("told to stop") and not robot.moving
    assert robot.folder.problems and not robot.missions.routines.all


def test_a_low_battery_sends_it_home_and_the_queue_waits_for_the_charge(robot):
    robot.busy("a")
    robot.battery(0.16)
    assert robot.moving
    robot.battery(0.15)
    assert robot.work() == ["Go home: the battery is down to 15%."]
    assert robot.missions.history.jobs[3].instruction.tasks[0].verb is Verb.DOCK
    robot.battery(0.4, charging=True)
    assert robot.work() == []
    robot.battery(0.5, charging=True)
    assert robot.work() == ["a"] and robot.states[0] == ("now", "cancelled")


def test_with_no_dock_the_job_goes_on_and_the_history_says_why(robot):
    robot.busy()
    robot.battery(0.1, has_dock=False)
    (job,) = robot.missions.history.ended()
    assert robot.moving and (job.source, job.state) == (Source.BATTERY, Status.SKIPPED)


@pytest.mark.parametrize(
    ("charges", "alarms"),
    [
        ([0.2, 0.14, 0.16, 0.14, 0.12, 0.08, 0.07], [0.14, 0.08]),
        ([0.1, 0.6, 0.15], [0.1, 0.15]),
        ([80, 16, 14, 1], [14, 1]),
        ([1.0, 1.1, math.nan, -1, math.inf], []),
    ],
    ids=["it wavers", "it is charged between", "in per cent", "full or not known"],
)
def test_when_a_battery_counts_as_low(charges, alarms):
    battery = BatteryMonitor(MissionsConfig())
    assert [one for one in charges if battery.hear(one, charging=False)] == alarms
    assert not BatteryMonitor(MissionsConfig()).hear(0.05, charging=True)
    assert not BatteryMonitor(MissionsConfig(low_battery=0)).hear(0, charging=False)


EVENTS = {
    "start": lambda robot: robot.busy(),
    "queue": lambda robot: robot.missions.enqueue("queued", ERRAND),
    "finish": lambda robot: robot.missions.finish(DONE),
    "stop": lambda robot: robot.missions.stop("told to stop"),
    "pause": lambda robot: robot.missions.pause(),
    "resume": lambda robot: robot.missions.resume(),
    "latch": lambda robot: robot.missions.hear_emergency_stop(latched=True),
    "release": lambda robot: robot.missions.hear_emergency_stop(latched=False),
    "drain": lambda robot: robot.battery(0.1),
    "charge": lambda robot: robot.battery(0.9),
    "wait": lambda robot: robot.tick(0.7 * HOUR_S),
    "crash": lambda robot: robot.restart(off_s=1.5 * HOUR_S),
}


@settings(max_examples=40)
@given(st.lists(st.sampled_from(sorted(EVENTS)), min_size=10, max_size=25))
def test_whatever_happens_every_job_and_every_time_is_accounted_for(events):
    with tempfile.TemporaryDirectory() as folder:
        robot = Robot(Path(folder))
        robot.missions.add_routine("patrol", HOURLY)
        for event in events:
            try:
                EVENTS[event](robot)
            except InputError:
                assert event == "resume"
            started = len(robot.started)
            robot.tick()
            assert event not in ("stop", "pause", "latch", "release") or not robot.started[started:]
        robot.restart()
        robot.folder.close()
    jobs, counts = robot.missions.history.jobs.values(), Counter()
    for job in jobs:
        counts[job.source] += job.times
        assert len(job.results) == len(job.instruction.tasks) or job in robot.missions.queue
    assert counts[Source.USER] == events.count("start") + events.count("queue")
    assert counts[Source.ROUTINE] == (robot.now_s - NOON_S) // HOUR_S
