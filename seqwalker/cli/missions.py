"""The commands on a running robot's missions: `status`, `queue`, `routines` and `history`."""

from pathlib import Path
from typing import Annotated

import typer

from seqwalker.cli.options import Instruction as Text
from seqwalker.cli.options import read_text
from seqwalker.cli.robot import Namespace, connected
from seqwalker.errors import InputError, plain_line
from seqwalker.language.instruction import Instruction
from seqwalker.language.times import parse_schedule
from seqwalker.planning.missions.job import Job, Routine, local_time
from seqwalker.storage import replacing, user_path

SHOWN_CHARACTERS = 100
JobNumber = Annotated[int, typer.Argument(metavar="JOB", help="Its number.")]

queue_commands = typer.Typer(help="List the jobs that wait, cancel one, or move one.")
routine_commands = typer.Typer(help="List the saved routines, add one, or delete one.")


def status(namespace: Namespace = "") -> None:
    """Print what the running robot is doing, and what it will do."""
    with connected(namespace) as client:
        agenda = client.agenda()
    print(plain_line(": ".join(filter(None, [agenda.state, agenda.message]))))
    if agenda.battery is not None:
        print(f"battery: {agenda.battery:.0%}")
    for job in filter(None, (agenda.running, *agenda.queue)):
        print(_job_line(job))
        tasks, done = job.instruction.task_lines, len(job.results)
        if job.began_s is not None and done < len(tasks):
            print(f"  task {done + 1} of {len(tasks)}: {plain_line(tasks[done])}")
    for routine in agenda.routines:
        print(_routine_line(routine))
    for problem in agenda.problems:
        print("problem:", plain_line(problem))


def history(
    number: Annotated[
        int | None, typer.Argument(metavar="[JOB]", help="Print this job's tasks and results.")
    ] = None,
    last: Annotated[int, typer.Option(min=1, metavar="N", help="How many jobs to list.")] = 20,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where to write that job's photos.")
    ] = None,
    namespace: Namespace = "",
) -> None:
    """Print the running robot's latest jobs, or what became of each task of one."""
    if out and number is None:
        raise InputError("--out takes one job's photos: give its number")
    with connected(namespace) as client:
        jobs = client.history(last) if number is None else [client.job(number)]
    print(*map(_job_line, jobs) if jobs else ["no job has ended yet"], sep="\n")
    for index, result in enumerate(jobs[0].results if number else (), 1):
        parts = [f"{index}. {result.task}: {result.status}", result.reason, result.answer]
        if result.jpeg and out:
            parts.append(f"see {(photo := user_path(out) / f'job{number}.task{index}.jpg')}")
            with replacing(photo, private=True) as scratch:
                scratch.write_bytes(result.jpeg)
        elif result.jpeg:
            parts.append("it has a photo, which --out writes")
        print(" ", plain_line("; ".join(filter(None, parts))))


@queue_commands.callback(invoke_without_command=True)
def list_queue(context: typer.Context, namespace: Namespace = "") -> None:
    if context.invoked_subcommand:
        return _hand_on(context, namespace)
    with connected(namespace) as client:
        queue = client.agenda().queue
    return print(*map(_job_line, queue) if queue else ["the queue is empty"], sep="\n")


@queue_commands.command()
def cancel(number: JobNumber, namespace: Namespace = "") -> None:
    """End one job, whether it waits or runs. The others go on."""
    with connected(namespace) as client:
        client.cancel_job(number)
    print(f"job {number} is cancelled")


@queue_commands.command()
def move(
    number: JobNumber,
    position: Annotated[int, typer.Argument(metavar="POSITION", help="1 is the next.")],
    namespace: Namespace = "",
) -> None:
    """Give a waiting job another place in the queue."""
    with connected(namespace) as client:
        client.move_job(number, position)
        print(*map(_job_line, client.agenda().queue), sep="\n")


@routine_commands.callback(invoke_without_command=True)
def list_routines(context: typer.Context, namespace: Namespace = "") -> None:
    if context.invoked_subcommand:
        return _hand_on(context, namespace)
    with connected(namespace) as client:
        routines = client.agenda().routines
    return print(*map(_with_tasks, routines) if routines else ["there are no routines"], sep="\n")


@routine_commands.command(context_settings={"ignore_unknown_options": True})
def add(
    text: Text,
    when: Annotated[
        str, typer.Option(metavar="TIME", help='As in "every day at 6 pm", if TEXT does not say.')
    ] = "",
    namespace: Namespace = "",
) -> None:
    """Save an instruction, to be carried out on a schedule."""
    schedule = parse_schedule(when) if when else None
    if when and not schedule:
        raise InputError(f'cannot tell when {when!r} is: say it as in "every weekday at 7:30 am"')
    with connected(namespace) as client:
        print(_with_tasks(client.add_routine(read_text(text), schedule)))


@routine_commands.command()
def delete(
    number: Annotated[int, typer.Argument(metavar="ROUTINE", help="Its number.")],
    namespace: Namespace = "",
) -> None:
    """Delete a routine. A job of it that is running goes on."""
    with connected(namespace) as client:
        client.delete_routine(number)
    print(f"routine {number} is deleted")


def plan_lines(read: Instruction) -> list[str]:
    """All that an instruction was read as: when, its tasks, any repeat, and what is declined."""
    when = [f"when: {read.schedule}"] if read.schedule else []
    again = ["and again, until stopped"] * read.endless
    return [*when, *(read.task_lines or read.phrases), *again, *read.declined]


def _hand_on(context: typer.Context, namespace: str) -> None:
    """So that a namespace before the subcommand does not leave it talking to another robot."""
    context.default_map = {str(context.invoked_subcommand): {"namespace": namespace}}


def _job_line(job: Job) -> str:
    source = f" (routine {job.routine})" * bool(job.routine)
    state = job.state + f" {job.times} times" * (job.times > 1)
    why = f": {job.message}" * bool(job.message)
    return plain_line(
        f'job {job.number}{source}, {local_time(job.due_s)}, "{_short(job.text)}": {state}{why}'
    )


def _routine_line(routine: Routine) -> str:
    when = f"{routine.instruction.schedule}, next on {local_time(routine.next_s)}"
    return f"routine {routine.number}, {when}: {_short(routine.text)}"


def _with_tasks(routine: Routine) -> str:
    return "\n  ".join(
        [_routine_line(routine), *map(plain_line, plan_lines(routine.instruction)[1:])]
    )


def _short(text: str) -> str:
    line = plain_line(text)
    return line if len(line) <= SHOWN_CHARACTERS else f"{line[: SHOWN_CHARACTERS - 3]}..."
