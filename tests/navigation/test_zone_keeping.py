"""Keep-out zones through the executor and each navigator, by depth alone and with no model."""

import math
from dataclasses import replace

import numpy as np
import pytest
from course import OBLONG, Course, partition

from seqwalker.actions import Action, Motion, Path, Status
from seqwalker.geometry import Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.navigation.continuous import ContinuousNavigator
from seqwalker.navigation.goals import Act
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.navigation.nav2 import Nav2Navigator
from seqwalker.perception.features import FrameFeatures
from seqwalker.perception.needs import Needs
from seqwalker.planning.executor import TaskExecutor
from seqwalker.planning.skills.explore import Explore
from seqwalker.planning.skills.go_to import GoTo, GoToPose
from seqwalker.planning.skills.move import MoveAhead
from seqwalker.planning.skills.skill import Skill

NAVIGATORS = {
    "lockstep": LockstepNavigator,
    "continuous": ContinuousNavigator,
    "nav2": Nav2Navigator,
}
MAT = [(-1, -1), (1, -1), (1, 1), (-1, 1)]


class Steps(Skill):
    """Takes steps that no plan has checked, and needs no floor plan, as the policy does."""

    verbs = ("steps",)

    def needs(self, task):
        return Needs()

    def run(self, task, context):
        for _ in range(24):
            yield Act(Motion(Action.FORWARD), look=False)


class ZonedCourse(Course):
    """Runs tasks, and keeps the robot's true pose at every tick of its base."""

    def __init__(self, folder, navigator="lockstep", *settings, boxes=None):
        super().__init__(folder, boxes or {}, *settings, wheels=navigator != "lockstep")
        skills = [one(self.config) for one in (GoTo, GoToPose, MoveAhead, Explore, Steps)]
        self.executor = TaskExecutor(skills, self.config, NAVIGATORS[navigator])
        self.home, self.each_step = self.mapper.home, lambda: None

    def do(self, task):
        self.executor.begin(Instruction(["text"], (task,)))
        self.trail, self.actions, tick = [self.pose], set(), self.rig.tick
        self.rig.tick = lambda: (tick(), self.trail.append(self.pose))[0]
        for _ in range(600):
            self.each_step()
            frame = self.rig.frame() if self.wheels else self.simulator.observe()
            snapshot = self.mapper.step(frame, FrameFeatures(None), self.executor.needs)
            plan = snapshot.plan and self._opened(snapshot.plan)
            decision = self.executor.step(replace(snapshot, plan=plan), None)
            self.actions.add(decision.motion.action)
            self.executor.hear(self._move(self._as_nav2_would(decision.motion), frame.pose))
            self.trail.append(self.pose)
            if decision.outcome:
                return decision.outcome
        raise AssertionError(f"it is still under way, at {self.pose}")

    def _as_nav2_would(self, motion):
        """With no keep-out filter, and so straight to its goal."""
        if motion.action is Action.NAVIGATE:
            end = motion.path.points[-1]
            line = np.linspace((*self.rig.base.pose.xy, end[2]), end, 20)
            return Motion(Action.FOLLOW, path=Path(line, motion.path.yaw_rad))
        return replace(motion, action=Action.FOLLOW) if motion.action is Action.SPIN else motion

    def touches(self):
        body = self.config.robot.body
        return [any(zone.is_touched(body, at) for zone in self.home.zones) for at in self.trail]


def to(x, y):
    return Task(Verb.REACH, 0, pose=Pose(x, y, 0))


def random_polygon(rng):
    """Star-shaped, so often concave and sharp, about the middle of the room."""
    count = rng.integers(3, 9)
    turns = (np.arange(count) + rng.uniform(0, 0.45, count)) / count + rng.uniform()
    corners = rng.uniform(0.3, 1.4, count) * np.exp(2j * np.pi * turns)
    return corners.view(float).reshape(-1, 2) + rng.uniform(-0.4, 0.4, 2)


def seeds(navigator, quick, count):
    return [
        pytest.param(navigator, seed, marks=[pytest.mark.slow] * (seed >= quick))
        for seed in range(count)
    ]


@pytest.mark.parametrize(
    ("navigator", "seed"),
    [*seeds("lockstep", 4, 20), *seeds("continuous", 1, 10), *seeds("nav2", 1, 6)],
)
def test_no_navigator_enters_a_random_zone(tmp_path, navigator, seed):
    rng = np.random.default_rng(seed)
    course = ZonedCourse(tmp_path, navigator, *[OBLONG] * (seed % 3 == 2))
    course.home.add_zone("random", random_polygon(rng))
    y = rng.uniform(-0.8, 0.8)
    outcome = course.put(-3, y, rng.uniform(-40, 40)).do(to(2.8, -y))
    assert outcome.status is Status.SUCCEEDED, outcome.message
    assert math.dist(course.pose.xy, (2.8, -y)) < 0.25 and not any(course.touches())
    assert (Action.NAVIGATE in course.actions) == (navigator == "nav2")


@pytest.mark.parametrize("navigator", NAVIGATORS)
def test_a_goal_inside_is_refused_by_name_and_the_robot_stays(tmp_path, navigator):
    course = ZonedCourse(tmp_path, navigator)
    course.home.add_zone("The Play Mat", MAT)
    outcome = course.put(-3, 0).do(to(0.5, 0))
    assert outcome.status is Status.BLOCKED and 'zone "play mat"' in outcome.message
    assert course.actions == {Action.STOP}


@pytest.mark.parametrize("navigator", ["lockstep", "continuous"])
@pytest.mark.parametrize("task", [Task(Verb.MOVE, 0, distance_m=5), Task("steps", 0)], ids=str)
def test_a_plain_move_and_unplanned_steps_stop_short_of_a_zone(tmp_path, navigator, task):
    course = ZonedCourse(tmp_path, navigator)
    course.home.add_zone("mat", MAT)
    outcome = course.put(-2.5, 0.3, 5).do(task)
    assert outcome.status is Status.BLOCKED and 'into the keep-out zone "mat"' in outcome.message
    assert course.pose.x > -1.75 and not any(course.touches())


def test_a_goal_beyond_a_zone_names_that_zone_alone(tmp_path):
    course = ZonedCourse(tmp_path, boxes=partition(1.0))
    course.home.add_zone("doorway", [(-0.3, -0.6), (0.4, -0.6), (0.4, 0.6), (-0.3, 0.6)])
    course.home.add_zone("corner", [(-4, -3), (-3, -3), (-4, -2)])
    outcome = course.put(-2, 0).do(to(2.5, 0))
    assert outcome.status is Status.BLOCKED and not any(course.touches())
    assert outcome.message.endswith('can be reached only through the keep-out zone "doorway"')


@pytest.mark.parametrize(
    "navigator", ["lockstep", "continuous", pytest.param("nav2", marks=pytest.mark.slow)]
)
def test_a_robot_inside_leaves_by_the_shortest_way_and_stays_out(tmp_path, navigator):
    course = ZonedCourse(tmp_path, navigator)
    course.home.add_zone("mat", MAT)
    outcome = course.put(-0.6, 0.1).do(to(2.5, 0))
    assert outcome.status is Status.SUCCEEDED and 'Left the keep-out zone "mat"' in outcome.message
    touches = course.touches()
    left = touches.index(False)
    assert course.trail[left].x < -1 and abs(course.trail[left].y) < 0.6
    assert not any(touches[left:])


def test_a_zone_that_is_made_round_a_moving_robot_is_left(tmp_path):
    course = ZonedCourse(tmp_path)

    def add_once():
        if course.pose.x > -2.1 and not course.home.zones:
            course.home.add_zone("strip", [(-3, -1.5), (1, -1.5), (1, 0.3), (-3, 0.3)])

    course.each_step = add_once
    outcome = course.put(-3, 0).do(Task(Verb.MOVE, 0, distance_m=5))
    assert outcome.status is Status.SUCCEEDED, outcome.message
    assert course.pose.x == pytest.approx(2, abs=0.2) and 0.48 < course.pose.y < 1


def test_a_route_that_begins_inside_ends_outside(tmp_path):
    course = ZonedCourse(tmp_path)
    course.home.add_zone("mat", MAT)
    outcome = course.put(0, 0.6).do(Task("steps", 0))
    assert outcome.status is Status.BLOCKED and "from inside" in outcome.message
    assert course.pose.y > 1 and not course.touches()[-1]


def test_a_zone_with_no_way_out_is_named(tmp_path):
    course = ZonedCourse(tmp_path)
    course.home.add_zone("all", [(-9, -9), (9, -9), (9, 9), (-9, 9)])
    outcome = course.put(0, 0).do(Task(Verb.MOVE, 0, distance_m=1))
    assert outcome.message == 'found no way out of the keep-out zone "all"'


def test_what_cannot_be_outlined_ends_the_task_before_it_moves(tmp_path):
    course = ZonedCourse(tmp_path)
    course.mapper.step = lambda *given, step=course.mapper.step: replace(
        step(*given), matches=(None,)
    )
    outcome = course.put(0, 0).do(replace(to(2, 0), avoid=(Landmark("doorway", "opening"),)))
    assert outcome.status is Status.NOT_FOUND and "which doorway to avoid" in outcome.message
    assert course.actions == {Action.STOP}
