"""Waits, conditions, rounds, the dock, and pauses, on an open floor. No model is needed."""

import math
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from test_executor import CONFIG, DONE, HALL, LEFT, METRE, SKIPPED, statuses

from seqwalker.actions import Action, Outcome, Status
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Pose, wrap
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Landmark, Question, Task, Verb
from seqwalker.mapping.snapshot import MapSnapshot, Matches, Place
from seqwalker.navigation.goals import Look
from seqwalker.planning.agents import load_skills
from seqwalker.planning.executor import TaskExecutor
from seqwalker.planning.skills.skill import Finding, Skill

RETURN, HOME = Task(Verb.RETURN, 0), Task(Verb.DOCK, 0)
VERDICTS = {"yes": True, "no": False, "maybe": None}


class Oracle(Skill):
    """Its questions are their own answers."""

    verbs = (Verb.ASK,)

    def run(self, task, context):
        yield Look()
        context.finding = Finding(verdict=VERDICTS[task.question.text])


def ask(answer, kind="open"):
    return Task(Verb.ASK, 0, question=Question(kind, answer))


def wait(seconds):
    return Task(Verb.WAIT, 0, seconds=seconds)


class Robot:
    """It does as its executor tells it, and maps nothing but names and look-alikes."""

    def __init__(self, *tasks, config=CONFIG, **more):
        self.executor = TaskExecutor([*load_skills(config), Oracle(config)], config)
        self.pose, self.names, self.motions = ORIGIN, {}, []
        self.begin(*tasks, **more)

    def begin(self, *tasks, **more):
        self.executor.begin(Instruction(["text"], tasks, **more))

    def step(self):
        needs = self.executor.needs
        if needs.name:
            self.names[needs.name] = self.pose
        matches = tuple(map(self._matches, needs.landmarks))
        decision = self.executor.step(MapSnapshot(self.pose, self.pose, 0.0, HALL, matches), None)
        self.motions.append(motion := decision.motion)
        turns = {Action.TURN_LEFT: 1, Action.TURN_RIGHT: -1}.get(motion.action, 0)
        self.pose = motion.return_to or self.pose.turned(turns * CONFIG.robot.turn_rad)
        self.pose = self.pose.advanced(CONFIG.robot.forward_m * (motion.action is Action.FORWARD))
        return decision.outcome

    def run(self, steps=500):
        return next(filter(None, (self.step() for _ in range(steps))), None)

    def _matches(self, landmark):
        at = self.names.get(landmark.text)
        named = at and Place(np.array([at.position]), 99, 99, named=True, yaw_rad=at.yaw_rad)
        return Matches((named or Place(np.array([[2.0, 2.0, 0.0]]), 9, 9),), np.zeros((0, 3)))


def test_a_wait_of_any_length_is_one_step_and_meets_no_time_limit():
    config = load_config(overrides=["grounded.task_limit_s=7"])
    robot = Robot(wait(86400), METRE, config=config)
    assert statuses(robot.run()) == [DONE, DONE]
    assert [(one.action, one.rest_s) for one in robot.motions[:2]] == [
        (Action.STOP, 86400),
        (Action.FORWARD, 0),
    ]


@pytest.mark.parametrize(
    ("answer", "status", "moved", "turned"),
    [
        ("yes", Status.SUCCEEDED, DONE, SKIPPED),
        ("no", Status.SUCCEEDED, SKIPPED, DONE),
        ("maybe", Status.UNSURE, SKIPPED, SKIPPED),
    ],
)
def test_a_condition_goes_by_the_latest_answer(answer, status, moved, turned):
    branches = replace(METRE, only_if=True), replace(LEFT, only_if=False)
    robot = Robot(ask("yes"), ask(answer), ask("maybe", "photo"), *branches, wait(1))
    outcome = robot.run()
    assert (outcome.status, statuses(outcome)[3:]) == (status, [moved, turned, DONE])
    assert robot.pose.x == pytest.approx(1 if moved is DONE else 0)
    assert robot.pose.yaw_rad == pytest.approx(math.pi / 2 * (turned is DONE))
    reason = next(one.reason for one in outcome.results if one.status is SKIPPED)
    assert reason in outcome.message and answer.replace("maybe", "could not tell") in reason


@pytest.mark.parametrize("before", [(), (ask("yes"), replace(ask("yes"), only_if=False))])
def test_a_condition_whose_question_was_never_asked_is_not_taken_as_true(before):
    robot = Robot(*before, replace(METRE, only_if=True))
    assert robot.run().status is Status.UNSURE and robot.pose.xy == (0, 0)


@pytest.mark.parametrize("tasks", [(METRE, RETURN), (RETURN,)], ids=["a patrol", "nothing to do"])
def test_an_endless_instruction_goes_round_and_gathers_nothing(tasks):
    robot = Robot(*tasks, endless=True)
    assert robot.run(150) is None
    cursor = robot.executor.cursor
    assert cursor.rounds >= 3 and len(cursor.results) <= len(tasks)
    assert len(robot.executor.abort(Outcome(Status.CANCELLED, "")).results) == len(tasks)


def test_home_is_the_named_dock_and_never_a_look_alike():
    robot = Robot(HOME)
    outcome = robot.run()
    assert outcome.status is Status.NOT_FOUND and '"this is the dock"' in outcome.message
    assert robot.pose.xy == (0, 0)
    robot.names = {"home": Pose(-3, 0, 0), "charger": Pose(1, -2, math.pi / 2)}
    robot.begin(LEFT, HOME)
    assert robot.run().status is Status.SUCCEEDED
    assert (*robot.pose.xy, robot.pose.yaw_rad) == pytest.approx((1, -2, math.pi / 2), abs=0.2)


def test_a_schedule_is_waited_for_and_told_of():
    robot = Robot(METRE, schedule=Schedule(after_s=600))
    assert "skipped ahead" in robot.run().message
    assert robot.motions[0].rest_s == pytest.approx(600)


def test_a_task_that_no_skill_takes_is_refused():
    with pytest.raises(InputError, match="no skill for: juggle"):
        Robot(Task("juggle", 0))


@settings(max_examples=25)
@given(st.lists(st.integers(0, 9), min_size=1, max_size=6))
def test_pauses_change_nothing_of_where_it_ends(gaps):
    robot = Robot(METRE, Task(Verb.TURN, 0, turn_deg=270), replace(METRE, distance_m=2), LEFT)
    outcome = None
    for steps in gaps:
        if not (outcome := outcome or robot.run(steps)):
            robot.executor.resume(robot.executor.pause())
    assert statuses(outcome or robot.run()) == [DONE] * 4
    assert (*robot.pose.xy, wrap(robot.pose.yaw_rad)) == pytest.approx((1, -2, 0), abs=1e-6)
    turns = [one.action for one in robot.motions if "turn" in one.action]
    assert turns == [Action.TURN_LEFT] * 24


@pytest.mark.parametrize("steps", [2, 7, 12])
def test_it_goes_on_from_where_it_was_paused_though_it_was_sent_elsewhere(steps):
    robot = Robot(METRE, LEFT, replace(METRE, distance_m=2), RETURN)
    robot.run(steps)
    cursor = robot.executor.pause()
    robot.begin(Task(Verb.TURN, 0, turn_deg=-120), replace(METRE, distance_m=1.5))
    robot.run()
    robot.executor.resume(cursor)
    outcome = robot.run()
    assert statuses(outcome) == [DONE] * 4
    assert outcome.results[2].pose.xy == pytest.approx((1, 2), abs=0.25)
    assert robot.pose.xy == pytest.approx((0, 0), abs=0.25)


def test_a_turn_that_opens_an_instruction_is_not_overdone():
    robot = Robot(LEFT)
    robot.run(3)
    robot.executor.resume(robot.executor.pause())
    assert robot.run().results[0].pose.yaw_rad == pytest.approx(math.pi / 2)


def test_only_what_is_left_of_a_wait_is_waited():
    robot = Robot(wait(300))
    for rested_s in 100, 150:
        while not robot.step() and not robot.motions[-1].rest_s:
            pass
        robot.executor.resume(robot.executor.pause(rested_s))
    assert robot.run().status is Status.SUCCEEDED
    assert [one.rest_s for one in robot.motions if one.rest_s] == [300, 200, 50]


def test_a_name_is_not_given_to_where_the_robot_was_taken_during_a_pause():
    robot = Robot(METRE, Task(Verb.NAME, 0, Landmark("desk")))
    robot.run(5)
    cursor, robot.pose = robot.executor.pause(), Pose(-2, 1, 0)
    robot.executor.resume(cursor)
    robot.step()
    assert not robot.names
    assert robot.run().status is Status.SUCCEEDED
    assert robot.names["desk"].xy == pytest.approx((1, 0), abs=0.25)
