"""The task executor and the navigator, with small skills on an open floor. No model is needed."""

from dataclasses import replace

import numpy as np
import pytest

from seqwalker.actions import Action, Outcome, Status, TaskStatus
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.scene_map import FREE
from seqwalker.mapping.snapshot import MapSnapshot, Matches
from seqwalker.navigation.costmap import NOWHERE
from seqwalker.navigation.goals import Advance, Reach, Turn
from seqwalker.planning.agents import load_skills, parse_instruction
from seqwalker.planning.executor import TaskExecutor
from seqwalker.planning.skills.skill import Skill, TaskError

CONFIG, SHAPE = load_config(overrides=["agent=grounded"]), (100, 100)
HALL = FloorPlan(
    (-5, -5), 0.1, np.full(SHAPE, FREE), np.zeros(SHAPE, bool), np.ones(SHAPE), NOWHERE
)
NOTHING = Matches((), np.zeros((0, 3)))
LEFT, METRE = Task(Verb.TURN, 0, turn_deg=90), Task(Verb.MOVE, 0, distance_m=1)
PAST_A_PIANO, TO_A_PIANO = (Task(verb, 0, Landmark("piano")) for verb in (Verb.PASS, Verb.GO_TO))
DONE, SKIPPED = TaskStatus.DONE, TaskStatus.SKIPPED


class Fail(Skill):
    verbs = ("fail",)

    def run(self, task, context):
        yield Advance(0.5)
        raise TaskError(Status.BLOCKED, "it would not go")


class Spin(Skill):
    verbs, pattern = ("spin",), "spin"

    def run(self, task, context):
        while True:
            yield Turn(1)


class Cross(Skill):
    verbs = ("cross",)

    def run(self, task, context):
        yield Reach(lambda: HALL.mask((3, 2)))


def begun(*tasks, config=CONFIG):
    own = [skill(config) for skill in (Fail, Spin, Cross)]
    executor = TaskExecutor([*load_skills(config), *own], config)
    executor.begin(Instruction(["text"], tasks))
    return executor


def steps(executor, correction=lambda step: ORIGIN, slip=1.0):
    """Each decision of a robot that does as it is told."""
    odometry, turns = ORIGIN, {Action.TURN_LEFT: 1, Action.TURN_RIGHT: -1}
    for step in range(1000):
        pose, matches = correction(step).compose(odometry), len(executor.needs.landmarks)
        decision = executor.step(MapSnapshot(pose, odometry, 0.0, HALL, (NOTHING,) * matches), None)
        yield decision
        if decision.outcome:
            return
        action = decision.motion.action
        odometry = odometry.turned(turns.get(action, 0) * CONFIG.robot.turn_rad)
        odometry = odometry.advanced(slip * CONFIG.robot.forward_m * (action is Action.FORWARD))


def outcome_of(*tasks, config=CONFIG):
    return list(steps(begun(*tasks, config=config)))[-1].outcome


def statuses(outcome):
    return [result.status for result in outcome.results]


def test_each_task_ends_with_what_became_of_it_and_where():
    outcome = outcome_of(METRE, LEFT, TO_A_PIANO, METRE)
    assert statuses(outcome) == [DONE, DONE, TaskStatus.NOT_FOUND, SKIPPED]
    moved, turned, missing, never = outcome.results
    assert (moved.task, moved.pose.xy) == ("move: 1 m", pytest.approx((1, 0)))
    assert turned.pose.yaw_rad == pytest.approx(np.pi / 2)
    assert (outcome.status, missing.reason) == (Status.NOT_FOUND, "could not find: piano")
    assert never.pose is None


def test_a_waypoint_may_be_left_out_but_a_users_task_may_not():
    home = Task(Verb.RETURN, 0)
    outcome = outcome_of(PAST_A_PIANO, home)
    assert (outcome.status, statuses(outcome)) == (Status.SUCCEEDED, [SKIPPED, DONE])
    assert "piano" in outcome.results[0].reason and "Left out" in outcome.message
    assert statuses(outcome_of(Task("fail", 0), home)) == [TaskStatus.BLOCKED, SKIPPED]


@pytest.mark.parametrize("between", [Task(Verb.EXPLORE, 0), Task("cross", 0), LEFT, METRE])
def test_a_destination_is_no_waypoint_whatever_follows_it(between):
    assert outcome_of(TO_A_PIANO, between, Task(Verb.RETURN, 0)).status is Status.NOT_FOUND


def test_an_instruction_that_is_cut_short_says_how_far_it_got():
    executor, cancelled = begun(METRE, LEFT, METRE), Outcome(Status.CANCELLED, "on request")
    next(decision for decision in steps(executor) if decision.task == 1)
    assert statuses(executor.abort(cancelled)) == [DONE, TaskStatus.UNFINISHED, SKIPPED]
    assert statuses(begun(METRE).abort(cancelled)) == [SKIPPED]


def test_each_task_has_its_own_time_limit():
    config = load_config(overrides=["grounded.task_limit_s=7"])
    outcome = outcome_of(LEFT, LEFT, Task("spin", 0), config=config)
    assert (outcome.status, outcome.message) == (Status.STEP_LIMIT, "not done in 7 s: spin")
    assert statuses(outcome) == [DONE, DONE, TaskStatus.UNFINISHED]


def test_landmarks_are_asked_about_ahead_of_their_task_and_a_name_is_not():
    executor = begun(METRE, Task(Verb.NAME, 0, Landmark("dock")), TO_A_PIANO)
    assert (executor.needs.landmarks, executor.needs.name) == ((Landmark("piano"),), "")
    names = {decision.task: executor.needs.name for decision in steps(executor)}
    assert names == {0: "", 1: "dock", 2: ""}


def test_the_planned_path_leads_from_the_robot_to_the_goal():
    executor = begun(Task("cross", 0))
    run, navigator = steps(executor), executor.context.navigator
    next(run)
    path = navigator.planned_path()
    assert path[[0, -1]] == pytest.approx(np.array([(0, 0), (3, 2)]))
    assert np.linalg.norm(np.diff(path, axis=0), axis=1).max() < 0.15
    assert list(run)[-1].outcome.status is Status.SUCCEEDED and not len(navigator.planned_path())


def test_a_step_that_falls_short_is_a_bump_and_a_correction_is_not():
    def bumps(**robot):
        executor = begun(replace(METRE, distance_m=2))
        return [executor.needs.bump for _ in steps(executor, **robot) if executor.needs.bump]

    assert bumps(slip=0.2) == [Pose(0.05, 0, 0)]
    assert not bumps(correction=lambda step: Pose(-0.15 * (step > 2), 0, 0))


@pytest.mark.parametrize("name", ["nowhere:Spin", "test_executor:Missing", "os:system", "a b"])
def test_a_skill_that_cannot_be_used_is_refused_by_name(name):
    config = load_config(overrides=[f"planner.skills=['{name}']"])
    with pytest.raises(InputError, match=f"planner.skills: cannot use {name}"):
        load_skills(config)


def test_a_skills_words_are_never_passed_on_to_the_policy_as_a_route():
    worded = "agent=learned", "policy.reads=sentences"
    config = load_config(overrides=["planner.skills=[test_executor:Spin]", *worded])
    with pytest.raises(InputError, match=r"planner\.skills: .*'spin'"):
        parse_instruction("Spin.", config)
