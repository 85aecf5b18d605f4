"""What the `agent` setting chooses: a parser and some skills. Nothing else depends on it."""

import re
from collections.abc import Collection
from dataclasses import replace
from functools import partial
from pkgutil import resolve_name
from typing import NamedTuple

from seqwalker.config import Config
from seqwalker.errors import InputError, cause
from seqwalker.language.instruction import (
    STOP,
    Instruction,
    InstructionParser,
    parse_errand,
    parse_route,
)
from seqwalker.language.model_answer import BRIEF, EXAMPLES, TOKENS_A_CHARACTER, Answer
from seqwalker.language.model_reader import read_with_model
from seqwalker.language.reader import cut_phrases
from seqwalker.language.stop import Control, control_word, is_stop, says_stop
from seqwalker.models.chat_server import ChatServer
from seqwalker.perception.needs import Needs, RouteProgress
from seqwalker.planning.skills.skill import Skill


class SkillSet(NamedTuple):
    """One kind of agent: how it reads instructions, its skills, and what they usually need."""

    parser: InstructionParser
    skills: tuple[str, ...]
    """In `seqwalker.planning.skills`. They go by name, so that only the policy's loads torch."""
    usual_needs: Needs


_ANY = "go_to:GoToPose", "dock:GoHome", "floors:Locate", "floors:BeOnFloor"
_MOVING = (*_ANY, "go_to:GoBack", "wait:WaitHere")
_KNOWING = "explore:Explore", "explore:NamePlace", "explore:Deny", "ask:Ask", "keep_out:KeepOut"
_BY_MAP = "go_to:GoTo", "move:MoveAhead", "move:TurnOnTheSpot"
_BOTH = Needs(floor_plan=True, route=RouteProgress(()))
AGENTS = {
    "hybrid": SkillSet(
        parse_errand, (*_MOVING, *_KNOWING, "follow_route:FollowRouteOrSearch"), _BOTH
    ),
    "grounded": SkillSet(parse_errand, (*_MOVING, *_KNOWING, *_BY_MAP), Needs(floor_plan=True)),
    "learned": SkillSet(parse_errand, (*_MOVING, "follow_route:FollowRoute"), _BOTH),
}
AS_WORDED = SkillSet(
    parse_route, (*_ANY, "follow_sentences:FollowSentences"), Needs(route=RouteProgress(()))
)
"""The learned agent's, with a policy that reads sentences."""


def parse_instruction(text: str, config: Config, names: Collection[str] = ()) -> Instruction:
    """`names` are users' names for places. A word to stop waits for no model."""
    if control_word(text) is Control.RESUME:
        raise InputError("nothing is paused, so there is nothing to resume")
    if is_stop(text):
        return STOP
    own = map(_skill_class, config.planner.skills)
    patterns = {skill.verbs[0]: skill.pattern for skill in own if skill.pattern}
    try:
        phrases = cut_phrases(text, config.perception.phrase_style)
        return _parser(config)(phrases, names, patterns)
    except InputError as error:
        if not says_stop(text):
            raise
        return replace(STOP, declined=(str(error),))  # A refusal would leave the robot driving.


def load_skills(config: Config) -> list[Skill]:
    """The agent's own skills, and then the user's."""
    built_in = [f"seqwalker.planning.skills.{name}" for name in _skill_set(config).skills]
    return [_skill_class(name)(config) for name in (*built_in, *config.planner.skills)]


def usual_needs(config: Config) -> Needs:
    """What to load models for, and to map for while something else moves the robot."""
    return _skill_set(config).usual_needs


def _skill_set(config: Config) -> SkillSet:
    is_worded = config.agent == "learned" and config.policy.reads == "sentences"
    return AS_WORDED if is_worded else AGENTS[config.agent]


def _parser(config: Config) -> InstructionParser:
    parser, own = _skill_set(config).parser, config.language
    if not own.url or parser is not parse_errand:
        return parser
    server = ChatServer(own.url, own.model, own.key_variable, own.timeout_s)

    def ask(text: str) -> str:
        schema, most = Answer.model_json_schema(), 200 + TOKENS_A_CHARACTER * len(text)
        return server.complete(
            text, system=BRIEF, examples=EXAMPLES, schema=schema, max_tokens=most
        )

    return partial(parse_errand, read=partial(read_with_model, ask))


def _skill_class(name: str) -> type[Skill]:
    try:
        found = resolve_name(name)
        if not (isinstance(found, type) and issubclass(found, Skill) and found.verbs):
            raise ValueError("it is not a subclass of Skill with verbs")
        re.compile(found.pattern)
    except (ImportError, AttributeError, ValueError, re.error) as error:
        raise InputError(f"planner.skills: cannot use {name}: {cause(error)}") from error
    return found
