"""The `seqwalker` command. Exit status: 0 done, 1 the robot could not do it, 2 bad input."""

import sys
from io import TextIOWrapper
from typing import Annotated

import typer

from seqwalker import __version__
from seqwalker.cli import (
    dataset,
    doctor,
    evaluate,
    follow,
    maps,
    missions,
    names,
    research,
    robot,
    zones,
)
from seqwalker.errors import InputError, one_line_errors

app = typer.Typer(
    help="Follow long, multi-task instructions with an RGB-D camera.",
    add_completion=False,
    pretty_exceptions_enable=False,
)
datasets = typer.Typer(help="Make episodes and tours, and describe them.")
map_commands = typer.Typer(
    help="Build a map from a recording, edit its names, import or export it."
)

# An instruction may open with a bullet, which is no option.
for takes_text in follow.run, follow.phrases, robot.send:
    app.command(context_settings={"ignore_unknown_options": True})(takes_text)
for live in robot.stop, robot.pause, robot.resume, missions.status, missions.history:
    app.command()(live)
app.add_typer(missions.queue_commands, name="queue")
app.add_typer(missions.routine_commands, name="routines")
app.command()(follow.explore)
app.command()(maps.find)
app.command()(research.train)
app.command("eval")(evaluate.evaluate)
app.command()(research.ablate)
app.command()(evaluate.score)
app.command()(evaluate.report)
app.command()(doctor.doctor)
app.add_typer(map_commands, name="map")
map_commands.command()(maps.build)
map_commands.command("import")(maps.import_map)
for on_a_map in maps.export, names.names, names.rename, names.forget, zones.zones, zones.allow:
    map_commands.command()(on_a_map)
map_commands.command(context_settings={"ignore_unknown_options": True})(zones.avoid)
app.add_typer(datasets, name="dataset")
for command in dataset.generate, dataset.stitch, dataset.enrich, dataset.tours, dataset.stats:
    datasets.command()(command)


@app.callback(invoke_without_command=True)
def options(
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    if version:
        print(f"seqwalker {__version__}")
        raise typer.Exit


def main() -> None:
    if isinstance(sys.stdout, TextIOWrapper):  # A terminal may lack a letter of the user's text.
        sys.stdout.reconfigure(errors="backslashreplace")
    with one_line_errors():
        try:
            sys.exit(app(sys.argv[1:] or ["--help"], standalone_mode=False))
        except typer.TyperException as error:
            raise InputError(error.format_message()) from error
