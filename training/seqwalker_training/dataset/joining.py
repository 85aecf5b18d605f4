"""Word a chain's instructions as one."""

import math
import re
from collections.abc import Callable, Sequence

Join = Callable[[Sequence[str]], Sequence[str]]
"""Takes a chain's passages, its instructions and the turns between them, and words each to follow
the one before. They stay apart, so that the joins keep their exact place in the text."""

SAID_TURN_RAD = math.radians(45)
"""After a smaller turn, the next instruction's left, right and ahead still hold."""
AROUND_RAD = math.pi - SAID_TURN_RAD


def join_plainly(passages: Sequence[str]) -> list[str]:
    """Keep every word, and see only that each passage ends its sentence."""
    texts = (" ".join(passage.split()) for passage in passages)
    return [text if re.search(r"[.!?][\"'”’)]*$", text) else f"{text}." for text in texts]


def say_turn(left_rad: float) -> str | None:
    """What brings the robot from its heading on arrival to the one that an instruction assumes."""
    if abs(left_rad) <= SAID_TURN_RAD:
        return None
    way = "around" if abs(left_rad) > AROUND_RAD else "left" if left_rad > 0 else "right"
    return f"Then turn {way}."
