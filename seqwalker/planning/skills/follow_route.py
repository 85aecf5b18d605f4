"""The skills that follow a route's tasks with the waypoint policy, and verify where it leads."""

import math
from contextlib import suppress
from dataclasses import replace

from seqwalker.actions import Status
from seqwalker.config import Config
from seqwalker.language.sub_instructions import SubInstruction, first_sub_instruction, is_route
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.snapshot import Place
from seqwalker.navigation.goals import Goals, Turn
from seqwalker.perception.needs import Needs
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.planning.skills.go_to import GoTo, finish_visit, go_up_to, settle_for
from seqwalker.planning.skills.move import MoveAhead, TurnOnTheSpot, go_onward
from seqwalker.planning.skills.policy_driver import drive
from seqwalker.planning.skills.route_evidence import (
    gap_m,
    has_lookup,
    places_of,
    room_by,
    with_needs_of,
)
from seqwalker.planning.skills.route_verification import aimed_at, check, go_back, try_other_ways
from seqwalker.planning.skills.skill import Finding, Skill, SkillContext, TaskError

PASSED_M = 2.5
"""A thing was passed if the robot came this near to it."""
JOINED_M = 0.5
"""Two stretches are of one way if the robot has moved less than this between them."""


class FollowRoute(Skill):
    """The skill that has the policy drive each sub-instruction, and searches for no landmark.

    The policy drives at a sub-instruction's first task, and its last task is verified. A task that
    is in none, such as a turn by a stated angle, goes to the skill that does it by the map.
    """

    verbs = (*GoTo.verbs, *MoveAhead.verbs, *TurnOnTheSpot.verbs)

    def __init__(self, config: Config) -> None:
        super().__init__(config)
        self.policy = load_policy(config, WaypointPolicy)
        skills = GoTo(config), MoveAhead(config), TurnOnTheSpot(config)
        self._by_map: dict[str, Skill] = {verb: skill for skill in skills for verb in skill.verbs}

    def needs(self, task: Task) -> Needs:
        needs = self._by_map[task.verb].needs(task)
        return needs if has_lookup(self.config) else replace(needs, landmarks=())

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        if context.number == 0 or context.number > context.driven_to:
            step = first_sub_instruction(context.tasks[context.number :])
            if not (step and self.is_for_policy(step, context)):
                yield from self.by_map(task, context)
                return
            yield from self._drive(step, context)
        step = context.stretches[-1].step
        context.needs = with_needs_of(step, context)
        if context.number == context.driven_to:
            yield from self._end(task, context)
        if task.verb is Verb.PASS and task.landmark in step.passed and not context.finding.place:
            self._require_passed(task.landmark, context)

    def is_for_policy(self, step: SubInstruction, context: SkillContext) -> bool:
        return True

    def by_map(self, task: Task, context: SkillContext) -> Goals[None]:
        context.driven_to = -1
        if has_lookup(self.config) or not task.landmark:
            return self._by_map[task.verb].run(task, context)
        if task.verb is Verb.GO_THROUGH:
            return go_onward(context)
        raise TaskError(Status.NOT_FOUND, f"the simulator's labels cannot show: {task.landmark}")

    def recover(self, task: Task, context: SkillContext, guess: Place | None) -> Goals[None]:
        """The landmark is not where the policy stopped, where there was at best a `guess`."""
        if not (yield from self.find_another_way(task, context, doorways_only=False)):
            yield from self.settle(task, context, guess)

    def find_another_way(
        self, task: Task, context: SkillContext, *, doorways_only: bool
    ) -> Goals[bool]:
        finding = yield from try_other_ways(context, self.policy, doorways_only=doorways_only)
        if finding:
            yield from self._accept(task, context, finding)
        return bool(finding)

    def settle(self, task: Task, context: SkillContext, guess: Place | None) -> Goals[None]:
        """With no better place, the route goes on from where its directions first led."""
        stretch = context.stretches[-1]
        context.needs = with_needs_of(stretch.step, context)
        if not (stretch.step.destination or stretch.is_finished):
            raise TaskError(Status.BLOCKED, f"found no way to do this: {task}")
        yield from go_back(context, stretch.end)
        if guess and task.landmark:
            yield from settle_for(context, task.landmark, guess)
        elif stretch.step.destination and not context.later:
            raise TaskError(Status.NOT_FOUND, f"could not find: {task.landmark}")
        else:
            remark = f"Followed the directions, but could not confirm this: {task}."
            context.finding = Finding(remark=remark, is_sure=False)
        context.stretches.clear()

    def _drive(self, step: SubInstruction, context: SkillContext) -> Goals[None]:
        if not _is_led(context):
            context.stretches.clear()
        context.stretches.append((yield from drive(context, self.policy, step)))
        context.driven_to = context.number + len(step.tasks) - 1

    def _end(self, task: Task, context: SkillContext) -> Goals[None]:
        stretch = context.stretches[-1]
        step, guess = stretch.step, aimed_at(context, stretch)
        is_on_the_way = task.verb is Verb.PASS or any(one.landmark for one in context.later)
        if stretch.is_finished and is_on_the_way and not step.destination:
            self._note_room(step, context)
        elif not self.config.verification.landmarks:
            if not stretch.is_finished:
                raise TaskError(Status.BLOCKED, f"found no way to do this: {task}")
            with suppress(TaskError):
                yield from (
                    go_up_to(context, task.landmark, guess) if guess and task.landmark else ()
                )
        elif finding := (yield from check(context, stretch)):
            yield from self._accept(task, context, finding)
        else:
            yield from self.recover(task, context, guess)

    def _accept(self, task: Task, context: SkillContext, finding: Finding) -> Goals[None]:
        context.finding = finding
        if task.landmark and finding.place:
            context.stretches.clear()
            yield from finish_visit(context, task, task.landmark)

    def _require_passed(self, thing: Landmark, context: SkillContext) -> None:
        path, least = context.stretches[-1].path, self.config.lookup.enough
        for place in places_of(context, thing):
            if place.score >= least and gap_m(place, path) < PASSED_M:
                context.finding = Finding(place)
                return
        raise TaskError(Status.NOT_FOUND, f"saw no {thing.text} on the way")

    def _note_room(self, step: SubInstruction, context: SkillContext) -> None:
        """From its doorway a room is seldom known. The landmark that comes later will tell."""
        if step.room and has_lookup(self.config):
            place = room_by(context, step)
            remark = "" if place else f"Took the room beyond the doorway for the {step.room.text}."
            context.finding = Finding(place, remark=remark)


class FollowRouteOrSearch(FollowRoute):
    """`FollowRoute` for turn-by-turn directions only, with a search where verification fails."""

    def is_for_policy(self, step: SubInstruction, context: SkillContext) -> bool:
        is_last = context.number + len(step.tasks) == len(context.tasks)
        if step.tasks[0].avoid or (is_last and step.tasks[-1].verb is Verb.PASS):
            return False
        if step.changes_room:
            is_errand = step.tasks[-1].verb is Verb.GO_TO and not step.doorway
            return is_route(context.tasks) and not is_errand
        before = context.tasks[max(0, context.number - 1) : context.number]
        return _is_led(context) or is_route((*before, *step.tasks))

    def recover(self, task: Task, context: SkillContext, guess: Place | None) -> Goals[None]:
        """A look-alike at the right place is a better start for more directions than a far find."""
        stretch = context.stretches[-1]
        if (yield from self.find_another_way(task, context, doorways_only=True)):
            return
        if guess and guess.score >= 0 and is_route(context.later):
            yield from self.settle(task, context, guess)
            return
        if not stretch.step.destination:
            yield from go_back(context, stretch.start)
            yield Turn(math.radians(sum(one.turn_deg for one in stretch.step.tasks)))
        context.needs = self.needs(task)
        try:
            yield from self.by_map(task, context)
        except TaskError as error:
            if not guess or error.outcome.status is not Status.NOT_FOUND:
                raise
            yield from self.settle(task, context, guess)


def _is_led(context: SkillContext) -> bool:
    """Whether the robot stands where the policy has brought it, with no landmark verified since."""
    stretches, here = context.stretches, context.navigator.pose.xy
    return bool(context.number and stretches and math.dist(stretches[-1].end.xy, here) < JOINED_M)
