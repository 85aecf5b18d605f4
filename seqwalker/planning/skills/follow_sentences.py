"""The skill that follows a route with the trained policy: the paper's step III."""

import math
from dataclasses import replace
from random import Random
from typing import NamedTuple

from seqwalker.actions import Action, Mode, Motion
from seqwalker.config import Config
from seqwalker.geometry import Pose
from seqwalker.language.tasks import Task, Verb
from seqwalker.navigation.goals import Act, Goals
from seqwalker.perception.needs import Needs, RouteProgress
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.choice import choose_move, wants_stop
from seqwalker.planning.policy.context import PolicyContext
from seqwalker.planning.policy.network import Policy, Query
from seqwalker.planning.policy.watchdog import ProgressWatchdog
from seqwalker.planning.skills.skill import Skill, SkillContext, TaskError
from seqwalker.planning.verification import Verifier


class _Undo(NamedTuple):
    """The last action, with the pose and the policy's memory from before it."""

    action: Action
    pose: Pose
    memory: PolicyContext


class FollowSentences(Skill):
    """The skill that follows a worded route with the trained policy, one phrase at a time."""

    verbs = (Verb.FOLLOW,)

    def __init__(self, config: Config) -> None:
        self.config, self.time_limit_s = config, math.inf  # Its watchdog sets the limit.
        self._policy, self._verifier = load_policy(config, Policy), Verifier(config.verification)

    def forget_scene(self) -> None:
        self._verifier = Verifier(self.config.verification)

    def needs(self, task: Task) -> Needs:
        return Needs(route=RouteProgress(task.words))

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        """Where verification fails, the robot turns back and takes its second-best action."""
        config, verifier, route = self.config, self._verifier, RouteProgress(task.words)
        watchdog = ProgressWatchdog(config.planner, len(route.phrases))
        rng = Random(config.planner.seed)
        memory: PolicyContext | None = None
        last: _Undo | None = None
        undone: Action | None = None
        verifier.begin()
        while True:
            selection, local_map = context.selection, context.local_map
            pose = context.navigator.pose
            assert selection and local_map
            context.phrase, context.mode = selection.phrase, Mode.EXPLORE
            if stalled := watchdog.check(pose, selection.phrase):
                raise TaskError(stalled.status, stalled.message)
            verifier.count_action()
            if verifier.should_turn_back(selection, last.pose.xy if last else None) and last:
                context.mode, motion = Mode.VERIFY, Motion(Action.TURN_BACK, last.pose)
                memory, undone, last = last.memory, last.action, None
                route = replace(route, done_probability=0.0)
            else:
                context.mode = Mode.VERIFY if undone else Mode.EXPLORE
                before = memory or PolicyContext(selection.phrase, pose)
                memory = before.reading(selection.phrase, pose, config)
                blocked = memory.blocked(pose, local_map, config)
                cues = memory.cues(pose, blocked)
                query = Query(local_map.crops, cues, selection.tokens, memory.state)
                (chances,), (state,) = self._policy.step([query])
                on_last = selection.phrase in (None, len(route.phrases) - 1)
                if on_last and wants_stop(chances, config.planner):
                    return
                move = choose_move(
                    chances, config.planner, rng, memory.last_action, blocked, undone
                )
                motion, last, undone = Motion(move), _Undo(move, pose, before), None
                memory = memory.after(move, pose, state)
                route = RouteProgress(route.phrases, route.step + 1, float(chances[0]))
            context.needs = Needs(route=route)
            yield Act(motion, look=route.step % config.perception.label_every_steps == 0)
