"""Live progress on standard error, and tables on standard output."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Column, Table
from rich.text import Text

from seqwalker.actions import TaskResult
from seqwalker.errors import plain_line

Report = Callable[[int, int | None, str, str], None]
"""Takes the step's number, its phrase, its mode and its action."""


def show_results(results: Iterable[TaskResult]) -> None:
    """A line for each task that led to a place, or has an answer."""
    for one in results:
        if one.answer:
            console().print(plain_line(f"{one.task}: {one.answer}"))
        elif one.confidence is not None:
            where = f" in the {one.room}" * bool(one.room)
            console().print(f"{one.task}: {one.status}{where}, confidence {one.confidence:.2f}")


def console() -> Console:
    """It reads no markup, so that users' text stays text."""
    return Console(stderr=True, markup=False, highlight=False, emoji=False, log_path=False)


def print_table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """Names in the first column, and figures in the rest."""
    first, *rest = map(plain_line, heads)
    figures = (Column(head, justify="right", overflow="fold") for head in rest)
    table = Table(first, *figures, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in rows:
        table.add_row(*map(plain_line, row))
    Console(markup=False, highlight=False, emoji=False).print(table)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    progress = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console())
    progress.start()
    try:
        yield progress
    finally:
        # With no bar to show, `Progress.stop` would still print an empty line.
        progress.live.transient = not progress.tasks
        (progress if progress.tasks else progress.live).stop()


@contextmanager
def following(phrases: Sequence[str]) -> Iterator[Report]:
    """Print each phrase as the robot takes it up, above a line that follows every step."""
    out = console()
    shown: list[int] = []
    with out.status("starting") as status:

        def report(step: int, phrase: int | None, mode: str, action: str) -> None:
            if phrase is not None and phrase not in shown[-1:]:
                shown.append(phrase)
                out.print(f"[{phrase + 1}/{len(phrases)}] {phrases[phrase]}")
            status.update(Text(f"step {step + 1}: {action.replace('_', ' ')} ({mode})"))

        yield report
