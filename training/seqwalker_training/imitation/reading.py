"""What the policy is given of a sentence in training: the sentence itself, or its tasks."""

import re
from functools import cache

from seqwalker.config import Config
from seqwalker.language.reader import read_tasks
from seqwalker.language.sub_instructions import SubInstruction
from seqwalker.language.tasks import Task, Verb

OTHER_SIDE = {"left": "right", "right": "left"}


@cache
def sub_instruction(sentence: str) -> SubInstruction:
    """All of its tasks as one, since a leg is the least that an episode aligns with its path."""
    return SubInstruction(read_tasks([sentence]).tasks or (Task(Verb.MOVE, 0),))


def policy_texts(sentence: str, config: Config) -> set[str]:
    """All that the policy may read for a sentence."""
    if config.policy.reads == "sentences":
        return {sentence}
    return {text := sub_instruction(sentence).text, mirrored_text(text)}


def mirrored_text(text: str) -> str:
    return re.sub("left|right", lambda side: OTHER_SIDE[side[0]], text)
