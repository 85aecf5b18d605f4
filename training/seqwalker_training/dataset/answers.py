"""Keep a model's answers on the disk, so that a stopped run never asks for one again."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pydantic import BaseModel, ValidationError

from seqwalker.geometry import Array


@dataclass(frozen=True)
class Question:
    prompt: str
    original: str
    """The text that the prompt asks to have rewritten."""
    views: tuple[Array, ...] = ()


@dataclass(frozen=True)
class Answer:
    text: str
    finished: bool = True
    """The model ended it, and not the limit on its length."""


Ask = Callable[[Question], Answer]


class Writer(Protocol):
    identity: str
    """Differs between any two writers whose answers could."""

    def answer(self, question: Question) -> Answer: ...


class _Line(BaseModel):
    key: str
    original: str
    """For whoever reads the file."""
    answer: Answer


class AnswerLog:
    """JSON lines beside the output, found by a hash of the writer and of all that it was shown."""

    def __init__(self, writer: Writer, out: Path) -> None:
        self._writer = writer
        self._path = out.with_name(f"{out.name}.answers.jsonl")
        self._answers: dict[str, Answer] = {}
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._path.touch()
        stored = self._path.read_bytes()
        for raw in stored.splitlines():
            with suppress(ValidationError):  # A kill tears a line, which is then asked again.
                line = _Line.model_validate_json(raw)
                self._answers[line.key] = line.answer
        if stored and not stored.endswith(b"\n"):
            self._end_line("")

    def ask(self, question: Question) -> Answer:
        key = self._key(question)
        if key not in self._answers:
            line = _Line(key=key, original=question.original, answer=self._writer.answer(question))
            self._end_line(line.model_dump_json())
            self._answers[key] = line.answer
        return self._answers[key]

    def _key(self, question: Question) -> str:
        views = [(rgb.shape, hashlib.sha256(rgb.tobytes()).hexdigest()) for rgb in question.views]
        shown = json.dumps([self._writer.identity, question.prompt, question.original, views])
        return hashlib.sha256(shown.encode()).hexdigest()

    def _end_line(self, text: str) -> None:
        with self._path.open("a", encoding="utf-8") as file:
            file.write(f"{text}\n")
