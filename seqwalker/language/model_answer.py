"""What a language model is asked, and its answer's schema: steps that quote the instruction."""

import json
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

MOST_STEPS = 100
TOKENS_A_CHARACTER = 4
"""An answer may be this long, for each of the instruction's. A list of short words needs most."""

Act = Literal[
    "go to", "go to each", "or", "pass", "go through", "leave", "face", "fetch",
    "turn left", "turn right", "forward", "return", "dock", "explore", "wait", "name",
    "where", "presence", "count", "photo", "recap", "open", "keep off", "never enter", "allow",
    "when", "repeat", "stop", "aside", "cannot",
]  # fmt: skip


class Step(BaseModel):
    """Some of an instruction's words, and what they ask for."""

    model_config = ConfigDict(extra="forbid", str_strip_whitespace=True, str_max_length=1000)

    said: str
    do: Act
    place: str = ""
    english: str = ""
    near: str = ""
    amount: str = ""
    only_if: Literal["", "yes", "no"] = ""


class Answer(BaseModel):
    """An instruction as a language model has read it."""

    model_config = ConfigDict(extra="forbid")

    language: str
    steps: list[Step] = Field(min_length=1, max_length=MOST_STEPS)


BRIEF = """\
You read instructions for a robot that drives and looks, and cannot carry anything. Answer in JSON.
Give the instruction's language, and cut it into steps, in the order in which to do them.
said: the step's words, copied exactly. Every word of the instruction is in one step.
do: what they ask for.
- go to, go to each, or (another place that will do), pass, go through, leave, face
- fetch (any job with a thing), name (the spot where the robot stands)
- turn left, turn right, forward, wait: with an amount
- return (to the start), dock (go home, or charge), explore, stop
- questions: where, presence, count, photo, recap (what did you see), open (any other)
- keep off (any "do not go" or "avoid"), never enter (for good), allow (lifts that)
- when (a time), repeat (all the steps before it, so many times in all): with an amount
- aside (asks for nothing), cannot (anything else, such as another floor)
place: the thing or room, copied exactly, with no article.
english: if the instruction is not English, the place or the open question in English.
near: in English, what the place is in, on or by.
amount: in English, with its unit.
only_if: yes or no, if the step depends on the answer to the last question."""


def _example(text: str, language: str, *steps: Step) -> tuple[str, str]:
    answer = Answer(language=language, steps=[*steps]).model_dump(exclude_defaults=True)
    return text, json.dumps(answer, ensure_ascii=False)


EXAMPLES = (
    _example(
        "Hello! Head for the desk in the study, and stay off the rug.",
        "English",
        Step(said="Hello!", do="aside"),
        Step(said="Head for the desk in the study,", do="go to", place="desk", near="study"),
        Step(said="and stay off the rug.", do="keep off", place="rug"),
    ),
    _example(
        "À 18 h, avance de 2 mètres puis va au frigo.",
        "French",
        Step(said="À 18 h,", do="when", amount="at 18:00"),
        Step(said="avance de 2 mètres", do="forward", amount="2 metres"),
        Step(said="puis va au frigo.", do="go to", place="frigo", english="fridge"),
    ),
    _example(
        "No vayas al baño. ¿Dónde está mi bufanda?",
        "Spanish",
        Step(said="No vayas al baño.", do="keep off", place="baño", english="bathroom"),
        Step(said="¿Dónde está mi bufanda?", do="where", place="bufanda", english="scarf"),
    ),
    _example(
        "Go to the door. If it is open, bring me a cup.",
        "English",
        Step(said="Go to the door.", do="go to", place="door"),
        Step(said="If it is open,", do="open"),
        Step(said="bring me a cup.", do="fetch", place="cup", only_if="yes"),
    ),
)
