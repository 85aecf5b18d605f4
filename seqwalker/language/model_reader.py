"""Reads an instruction with a language model, and holds its answer to the instruction's words.

The steps must quote all of the text, and each must quote its place, so that none is dropped or
added unseen. Quantities and times are read exactly, from words that the model only points out.
"""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from typing import TypeVar

from pydantic import ValidationError

from seqwalker.errors import InputError, refusing
from seqwalker.language import nouns, quantities
from seqwalker.language.model_answer import MOST_STEPS, Answer, Step
from seqwalker.language.reader import read_tasks
from seqwalker.language.tasks import Itinerary, Landmark, Question, Task, Verb
from seqwalker.language.times import parse_schedule

Value = TypeVar("Value")

MOST_M, MOST_WAIT_S = 100.0, 86400.0
_TO_A_PLACE = {
    **dict.fromkeys(("go to", "go to each", "fetch"), Verb.GO_TO),
    "pass": Verb.PASS,
    "go through": Verb.GO_THROUGH,
    "face": Verb.TURN,
    "name": Verb.NAME,
    "never enter": Verb.AVOID,
    "allow": Verb.ALLOW,
}
_PLAIN = {"leave": Verb.LEAVE, "return": Verb.RETURN, "dock": Verb.DOCK, "explore": Verb.EXPLORE}
_JOINING = r"\b(?:and|then|please)\b"
"""The only words that a model may leave out."""


def read_with_model(
    ask: Callable[[str], str], phrases: Sequence[str], names: Collection[str]
) -> Itinerary:
    """`ask` gives the model's answer to a text. Raises `InputError` if that cannot be trusted.

    An itinerary with no tasks, and nothing declined, is a request to stop.
    """
    text = ask(" ".join(phrases))
    with refusing("the language model's reading is not used", ValidationError, InputError):
        answer = Answer.model_validate_json(text)
        is_english = answer.language.casefold().startswith("en")
        steps = [*zip(answer.steps, _phrases_quoted(answer.steps, phrases), strict=True)]
        reading = _Reading(_words(" ".join(phrases)), names, is_english=is_english)
        itinerary = reading.of(steps)
        _require_constraints(itinerary, read_tasks(phrases, names))
    return itinerary


def _words(text: str) -> str:
    plain = unicodedata.normalize("NFKC", text).casefold()
    return " ".join(re.findall(r"\w+(?:['\u2019]\w+)?", plain)).replace("\u2019", "'")


def _phrases_quoted(steps: Sequence[Step], phrases: Sequence[str]) -> list[int]:
    """The phrase that each step begins in. Together they must quote each word once."""
    left, starts = "\n".join(map(_words, phrases)), {}
    for number, step in sorted(enumerate(steps), key=lambda one: -len(one[1].said)):
        said = _words(step.said)
        if not said or (at := left.replace("\n", " ").find(said)) < 0:
            raise InputError(f"it added a step that was not asked for: {step.do} {step.place!r}")
        starts[number], end = left.count("\n", 0, at), at + len(said)
        left = left[:at] + re.sub(r".", "-", left[at:end]) + left[end:]
    if unread := _words(re.sub(_JOINING, "", left)):
        raise InputError(f"it passed over the words {unread[:200]!r}")
    return [starts[number] for number in range(len(steps))]


def _require_constraints(read: Itinerary, embedded: Itinerary) -> None:
    """The model may not drop what the embedded parser finds to limit an instruction."""
    limits: dict[str, Callable[[Itinerary], object]] = {
        "prohibition": lambda one: any(t.avoid or t.verb is Verb.AVOID for t in one.tasks),
        "condition": lambda one: any(task.only_if is not None for task in one.tasks),
        "time": lambda one: one.schedule,
    }
    for name, has in limits.items():
        if read.tasks and has(embedded) and not has(read):
            raise InputError(f"it dropped a {name}")


class _Reading:
    """Turns a model's steps into an itinerary, checking each against the instruction."""

    def __init__(self, words: str, names: Collection[str], *, is_english: bool) -> None:
        self._words, self._is_english = words, is_english
        self._names = {_words(name): name for name in names}

    def of(self, steps: Sequence[tuple[Step, int]]) -> Itinerary:
        tasks, declined, avoid, schedule = list[Task](), list[str](), list[Landmark](), None
        for step, phrase in steps:
            match step.do:
                case "cannot":  # It may be a condition of the rest.
                    return Itinerary((), (f'I cannot do this: "{step.said}".',))
                case "keep off":
                    avoid.append(self._landmark(step))
                case "when" if not schedule:
                    schedule = self._amount(step, parse_schedule)
                case "or" if tasks and tasks[-1].verb is Verb.GO_TO:
                    others = *tasks[-1].otherwise, self._landmark(step)
                    tasks[-1] = replace(tasks[-1], otherwise=others)
                case "repeat":
                    tasks *= min(self._amount(step, quantities.count), MOST_STEPS + 1)
                case "stop" | "aside":
                    continue
                case _:
                    only_if = {"": None, "yes": True, "no": False}[step.only_if]
                    if step.only_if and not any(task.question for task in tasks):
                        raise InputError("a step depends on no question")
                    tasks += (replace(one, only_if=only_if) for one in self._tasks(step, phrase))
                    declined += [f'I cannot handle things: "{step.said}".'] * (step.do == "fetch")
        if len(tasks) > MOST_STEPS:
            raise InputError(f"it has over {MOST_STEPS} tasks")
        if not tasks and any(step.do == "stop" for step, _ in steps):
            return Itinerary(())
        if not tasks and not avoid:
            return Itinerary((), ("It asks for nothing.",))
        kept = [replace(task, avoid=tuple(avoid)) for task in tasks]
        lasting = [Task(Verb.AVOID, 0, landmark) for landmark in avoid]
        kept.sort(key=lambda task: task.verb is not Verb.AVOID)
        return Itinerary(tuple(kept or lasting), tuple(declined), schedule)

    def _tasks(self, step: Step, phrase: int) -> list[Task]:
        if step.do in _TO_A_PLACE:
            each = step.do == "go to each"
            return [Task(_TO_A_PLACE[step.do], phrase, self._landmark(step), each=each)]
        has_amount = step.amount or quantities.has_number(step.said)
        match step.do:
            case "turn left" | "turn right":
                size = self._amount(step, quantities.angle_deg, 360) if has_amount else 90
                return [Task(Verb.TURN, phrase, turn_deg=size if "left" in step.do else -size)]
            case "forward":
                size_m = self._amount(step, quantities.distance_m, MOST_M) if has_amount else None
                return [Task(Verb.MOVE, phrase, distance_m=size_m)]
            case "wait":
                seconds = self._amount(step, quantities.duration_s, MOST_WAIT_S)
                return [Task(Verb.WAIT, phrase, seconds=seconds)]
            case "recap" | "open":
                text = step.said if self._is_english else step.english or step.said
                return [Task(Verb.ASK, phrase, question=Question(step.do, text))]
            case "where" | "presence" | "count" | "photo":
                subject = self._landmark(step) if step.place or step.do != "photo" else None
                visits = (subject,) if step.do == "photo" else subject.near if subject else ()
                ask = Task(Verb.ASK, phrase, question=Question(step.do, step.said, subject))
                return [*(Task(Verb.GO_TO, phrase, one) for one in visits if one), ask]
            case "when" | "or":
                raise InputError(f"{step.said!r} fits nothing before it")
        return [Task(_PLAIN[step.do], phrase)]

    def _landmark(self, step: Step) -> Landmark:
        place, near = _words(step.place), _words(step.near)
        edge = " " * self._is_english  # Other languages run words together.
        for text in place, *filter(None, [near * self._is_english]):
            if not text or f"{edge}{text}{edge}" not in f" {self._words} ":
                raise InputError(f"it named a place that the instruction does not: {text!r}")
        is_as_said = self._is_english or place in self._names or step.do == "name"
        landmark = self._named(place if is_as_said else _words(step.english) or place)
        return replace(landmark, near=(self._named(near),) if near else ())

    def _named(self, text: str) -> Landmark:
        if text not in self._names:
            text = re.sub(r"^(?:the|an?|my|our) ", "", text)
        if text in self._names:
            return Landmark(self._names[text], named=True)
        if nouns.is_in(nouns.head(text), nouns.OPENINGS):
            return Landmark(text, "opening")
        is_room = nouns.is_in(nouns.head(text), nouns.ROOMS)
        return Landmark(nouns.formal(text), "room" if is_room else "thing")

    def _amount(self, step: Step, read: Callable[[str], Value | None], most: float = 0) -> Value:
        """In English it must be a quotation. Otherwise its digits must be those that were said."""
        if self._is_english:
            quotation = re.compile(rf"(?<![\w.,/-]){re.escape(step.amount)}(?!\w)", re.I)
            rest, found = quotation.subn("", step.said, 1)
            is_true = bool(found) and not quantities.has_number(rest)
        else:
            said, given = (_digits(text) for text in (step.said, step.amount))
            is_true = not said or said == given
        value = read(step.amount) if is_true else None
        if not value or (most and isinstance(value, float) and not 0 < value <= most):
            raise InputError(f"the amount in {step.said!r} cannot be read, or is out of range")
        return value


def _digits(text: str) -> list[str]:
    return re.findall(r"-?\d+(?:[./:]\d+)?", re.sub(r"[:.]00\b", "", text).replace(",", "."))
