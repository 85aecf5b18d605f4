"""The commands that drive a running robot: `send`, `stop`, `pause`, `resume` and `find`."""

from contextlib import AbstractContextManager
from datetime import datetime
from importlib.util import find_spec
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqwalker.cli.options import Instruction, read_text
from seqwalker.errors import InputError, plain_line, refusing
from seqwalker.storage import replacing, user_path

if TYPE_CHECKING:
    from seqwalker.record import StepRecord
    from seqwalker_client.client import Client

Namespace = Annotated[
    str, typer.Option(metavar="NAME", help="The robot's, as robot.launch.py was given it.")
]


def connected(namespace: str) -> AbstractContextManager["Client"]:
    if not find_spec("seqwalker_client"):
        raise InputError("this needs the ROS packages: make setup; source scripts/env.sh")
    from seqwalker_client.client import open_client

    return open_client(namespace)


def send(
    text: Instruction,
    namespace: Namespace = "",
    wait: Annotated[
        float, typer.Option(metavar="SECONDS", help="For the graph to be ready.")
    ] = 60.0,
    queue: Annotated[
        bool, typer.Option("--queue", help="Put it behind the other jobs, and do not follow it.")
    ] = False,
) -> None:
    """Give the running robot an instruction, and follow it. Ctrl-C cancels it."""
    from seqwalker.actions import Status
    from seqwalker.language.stop import Control, control_word, stops_first
    from seqwalker.visualization.terminal import console, following, show_results

    instruction, numbers = read_text(text), count()
    with connected(namespace) as client:
        if control_word(instruction) in (None, Control.RESUME) and not stops_first(instruction):
            client.wait_until_ready(wait)
        try:
            accepted = client.send(instruction, queue=queue)
            for declined in accepted.declined:
                console().print(declined)
            if accepted.routine or (queue and accepted.job):
                print(
                    *map(plain_line, accepted.tasks or accepted.phrases), accepted.message, sep="\n"
                )
                return
            with following(accepted.tasks or accepted.phrases) as report:

                def show(step: "StepRecord") -> None:
                    report(next(numbers), step.line, step.mode.value, step.action.value)
                    if step.cause:
                        console().print(f"stopped short: {step.cause}")

                outcome = client.wait(show)
        except KeyboardInterrupt:
            print("cancelled" if client.cancel() else "nothing was running")
            raise
    show_results(outcome.results)
    print(f"{outcome.status.value}: {outcome.message}")
    raise typer.Exit(outcome.status is not Status.SUCCEEDED)


def stop(namespace: Namespace = "") -> None:
    """Stop the running robot. Its job ends, and queued jobs are held until `resume`."""
    with connected(namespace) as client:
        print("stopped" if client.cancel() else "nothing was running", flush=True)
        if held := len(client.agenda().queue):
            print(f"{held} held: see `seqwalker queue`")


def pause(namespace: Namespace = "") -> None:
    """Halt the running robot, and keep its job. No job or routine starts until `resume`."""
    with connected(namespace) as client:
        client.pause()
    print("paused")


def resume(namespace: Namespace = "") -> None:
    """Go on with the paused job, and then with the held ones."""
    with connected(namespace) as client:
        client.resume()
        agenda = client.agenda()
    print("resumed")
    for job in filter(None, (agenda.running, *agenda.queue)):
        print(f"job {job.number}: {plain_line(job.text)}")


def find(text: str, namespace: str, out: Path) -> None:
    """`seqwalker find` with no `--map`: it asks the running robot."""
    from seqwalker.visualization.terminal import console

    out = user_path(out)
    with (
        connected(namespace) as client,
        refusing("with no --map, a robot must be running", TimeoutError),
    ):
        found = client.find(read_text(text))
    for earlier in (*out.glob("find.png"), *out.glob("find.place[0-9]*.jpg")):
        earlier.unlink()
    for number, one in enumerate(found, 1):
        parts = ["x={:.2f} y={:.2f} z={:.2f}".format(*one.position)]
        parts += ["named" if one.named else f"score={one.score:.1f}"]
        parts += [f'room="{one.room}"'] * bool(one.room)
        if one.seen_s is not None:
            parts.append(f"seen={datetime.fromtimestamp(one.seen_s):%Y-%m-%dT%H:%M:%S}")
        print(*parts)
        if one.jpeg:
            with replacing(out / f"find.place{number}.jpg", private=True) as scratch:
                scratch.write_bytes(one.jpeg)
    if not found:
        print(f"not_found: nothing in the map matches: {plain_line(text)}")
    elif any(one.jpeg for one in found):
        console().print(f"see each place's picture in {out}")
    raise typer.Exit(not found)
