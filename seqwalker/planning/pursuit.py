"""Has the navigator meet a skill's goals, and takes up the one in hand again after a pause."""

import math
from contextlib import suppress
from dataclasses import replace

from seqwalker.actions import Action, Status
from seqwalker.geometry import SAME_FLOOR_M, Pose, wrap
from seqwalker.language.tasks import Task
from seqwalker.navigation.goals import Act, Advance, Goal, Goals, LookAt, Reach, Turn
from seqwalker.navigation.navigator import Motions
from seqwalker.perception.needs import Needs
from seqwalker.planning.relocation import find_itself
from seqwalker.planning.skills.go_to import arrive
from seqwalker.planning.skills.skill import SkillContext, TaskError
from seqwalker.planning.skills.wait import rest

MOVED_M = 0.6
"""Farther than a base rolls on after the last frame before a pause."""


class Pursuit:
    """Turns one instruction's goals into motions.

    A skill never learns of a pause, nor of being lost: only what is left of its goal is done
    afterwards.
    """

    def __init__(self, context: SkillContext) -> None:
        self._context, self._navigator = context, context.navigator
        self._rested_s: float | None = None
        """Set from a pause until the step after it."""
        self._needs = Needs()
        self._keeps_place = False
        """Whether the robot must find itself again if it gets lost."""

    @property
    def is_interrupted(self) -> bool:
        return self._rested_s is not None

    def interrupt(self, rested_s: float) -> None:
        """The latest motion was cut short, after this much of any rest.

        The next frame may be from anywhere, so the skill's needs, such as a name, are put aside.
        """
        if self._rested_s is None:
            self._rested_s, self._needs = rested_s, self._context.needs
            self._context.needs = Needs(floor_plan=True, landmarks=self._needs.landmarks)
            self._navigator.wants_look = True

    def find_place(self, tasks: tuple[Task, ...]) -> Motions[None]:
        """Before the first task: a lost robot finds itself, unless no task needs that."""
        context, needs = self._context, self._context.needs
        must_look = context.is_lost and any(task.needs_pose for task in tasks)
        self._keeps_place = must_look or not context.is_lost
        if must_look:
            yield from self._find_itself(tasks[0])
            context.needs = needs
            yield from self.meet(rest(0))

    def follow(self, goals: Goals[None]) -> Motions[None]:
        """Meet each of a skill's goals, and tell the skill whether it was met."""
        with suppress(StopIteration):
            goal = next(goals)
            while True:
                goal = goals.send((yield from self.meet(goal)))

    def meet(self, goal: Goal) -> Motions[bool]:
        navigator = self._navigator
        began = left_at = navigator.pose
        turned_rad, motions, was_lost = 0.0, navigator.pursue(goal), self._context.is_lost
        while self._rested_s is None:
            try:
                motion = next(motions)
            except StopIteration as end:
                return bool(end.value)
            turned_rad += wrap(navigator.pose.yaw_rad - left_at.yaw_rad)
            left_at = navigator.pose
            yield motion
            navigator.elapsed_s += motion.rest_s if self._rested_s is None else self._rested_s
            if self._keeps_place and self._context.is_lost:
                self.interrupt(motion.rest_s)
        rested_s, needs, self._rested_s = self._rested_s, self._needs, None
        if was_lost != self._context.is_lost and not self._keeps_place:
            self._context.needs = needs
            return False  # The goal was set in a scratch map, and the robot has since been placed.
        if self._keeps_place and self._context.is_lost:
            yield from self._find_itself()
            self._context.needs = Needs(floor_plan=True, landmarks=needs.landmarks)
        if abs(navigator.pose.z - left_at.z) > SAME_FLOOR_M:
            raise TaskError(Status.LOST, "I was carried to another floor")
        if not isinstance(goal, Reach) and math.dist(navigator.pose.xy, left_at.xy) > MOVED_M:
            yield from self.follow(self._go_back(left_at))
        if _keeps_heading(goal):
            yield from self.meet(Turn(wrap(began.yaw_rad - navigator.pose.yaw_rad)))
        self._context.needs = needs
        yield from self.meet(rest(0))
        match goal:
            case Advance(distance_m):
                goal = Advance(distance_m - began.to_local(navigator.pose.xy)[0])
            case Turn(angle_rad):
                turned_rad += wrap(navigator.pose.yaw_rad - left_at.yaw_rad)
                goal = replace(goal, angle_rad=angle_rad - turned_rad)
            case Act(motion) if motion.rest_s > rested_s:
                goal = rest(motion.rest_s - rested_s)
            case Act():
                return True
        return (yield from self.meet(goal))

    def _find_itself(self, first: Task | None = None) -> Motions[None]:
        keeps_place, self._keeps_place = self._keeps_place, False
        yield from self.follow(find_itself(self._context, first))
        self._keeps_place = keeps_place

    def _go_back(self, pose: Pose) -> Goals[None]:
        yield from arrive(self._context, pose.xy, None, "where it was paused")
        if math.dist(self._navigator.pose.xy, pose.xy) > MOVED_M:
            raise TaskError(Status.BLOCKED, "found no way back to where it was paused")


def _keeps_heading(goal: Goal) -> bool:
    if isinstance(goal, Act):
        return goal.motion.action not in (Action.TURN_LEFT, Action.TURN_RIGHT, Action.TURN_BACK)
    return not isinstance(goal, Reach | Turn | LookAt)
