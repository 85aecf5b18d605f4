"""The planning stage: it runs an instruction's tasks in order, each by its skill."""

from collections.abc import Sequence
from dataclasses import replace

from seqwalker.actions import Action, Decision, Motion, MotionResult, Outcome
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.language.instruction import Instruction
from seqwalker.mapping.snapshot import MapSnapshot
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.navigation.navigator import NavigatorFactory
from seqwalker.perception.features import PhraseSelection, Reply
from seqwalker.perception.needs import Needs
from seqwalker.planning.cursor import Cursor
from seqwalker.planning.skills.skill import Skill, SkillContext

TASKS_AHEAD = 3
"""Landmarks are looked up for this many tasks, so that a new task need not wait for its own."""
PAUSED = MotionResult("it was paused")
"""With a cause, a step that fell short is not taken for a bump."""


class TaskExecutor:
    """Runs tasks in order: hands each to its skill, and the skill's goals to the navigator."""

    cursor: Cursor
    """Of the instruction in hand."""
    needs: Needs
    """What to ask of perception and mapping for the next `step`."""

    def __init__(
        self,
        skills: Sequence[Skill],
        config: Config,
        navigator: NavigatorFactory = LockstepNavigator,
    ) -> None:
        self.skills = {verb: skill for skill in skills for verb in skill.verbs}
        self._config, self._make_navigator = config, navigator

    @property
    def context(self) -> SkillContext:
        return self.cursor.context

    def forget_scene(self) -> None:
        for skill in self.skills.values():
            skill.forget_scene()

    def begin(self, instruction: Instruction) -> None:
        """Take an instruction, in the place of any in progress."""
        if unknown := [task for task in instruction.tasks if task.verb not in self.skills]:
            raise InputError(f"the {self._config.agent} agent has no skill for: {unknown[0]}")
        context = SkillContext(instruction.tasks, self._make_navigator(self._config), self._config)
        self.resume(Cursor(instruction, self.skills, context))

    def pause(self, rested_s: float = 0.0) -> Cursor:
        """Set the instruction aside, after this much of any rest. The caller halts the robot."""
        if self.cursor.has_begun:
            self.cursor.pursuit.interrupt(rested_s)
        return self.cursor

    def resume(self, cursor: Cursor) -> None:
        """Go on with an instruction that was set aside, whatever the robot has done since."""
        self.cursor, self._result = cursor, MotionResult()
        self.needs = self._next_needs()

    def hear(self, result: MotionResult) -> None:
        """Take a base's word on the latest motion. A simulator in lockstep has none."""
        self._result = result

    def step(
        self, snapshot: MapSnapshot, selection: PhraseSelection | None, reply: Reply | None = None
    ) -> Decision:
        """Decide on the answers to `needs`."""
        cursor, context, outcome = self.cursor, self.context, None
        context.navigator.sense(snapshot, PAUSED if cursor.pursuit.is_interrupted else self._result)
        self._result = MotionResult()
        context.matches = dict(zip(self.needs.landmarks, snapshot.matches, strict=True))
        context.selection, context.local_map = selection, snapshot.local_map
        context.snapshot, context.reply = snapshot, reply
        if self.needs.aim is not None:
            context.views |= {view.keyframe: view for view in snapshot.views}
            context.sightings += snapshot.sightings
        try:
            motion = next(cursor.motions)
        except StopIteration as end:
            motion, outcome = Motion(Action.STOP), self.abort(end.value)
            if notes := " ".join(dict.fromkeys(context.notes)):
                outcome = replace(outcome, message=f"{outcome.message}. {notes}")
        sought, self.needs = self.needs.detect, self._next_needs()
        # What mapping has offered goes to the detector, while the same thing is being looked for.
        if sought and sought == self.needs.detect:
            self.needs = replace(self.needs, views=snapshot.views)
        number = context.number if cursor.lists_tasks else None
        return Decision(motion, context.phrase, context.mode, outcome, number)

    def abort(self, outcome: Outcome) -> Outcome:
        """End the instruction here. Returns the outcome with a result for every task."""
        return self.cursor.close(outcome)

    def _next_needs(self) -> Needs:
        context = self.context
        ahead = [self.skills[one.verb].needs(one) for one in context.later[: TASKS_AHEAD - 1]]
        asked = dict.fromkeys(one for needs in (context.needs, *ahead) for one in needs.landmarks)
        avoid = context.tasks[context.number].avoid if context.tasks else ()
        look = context.navigator.wants_look and bool(context.tasks)
        landmarks, bump = tuple(asked | dict.fromkeys(avoid)), context.navigator.bump
        return replace(context.needs, look=look, landmarks=landmarks, bump=bump, avoid=avoid)
