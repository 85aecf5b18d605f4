"""Options that several commands share."""

import sys
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

import typer

from seqwalker.errors import InputError
from seqwalker.perception.phrases import MAX_CHARACTERS

Instruction = Annotated[
    str, typer.Argument(metavar="TEXT", help="The instruction; - reads standard input.")
]
ConfigName = Annotated[
    str, typer.Option("--config", metavar="NAME|FILE", help="default, paper, r2r, or a YAML file.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change one setting, as in robot.radius_m=0.2."
    ),
]
Episodes = Annotated[
    Path, typer.Option(metavar="FILE", help="An episode file, in VLN-CE's layout.")
]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")]
Scene = Annotated[str, typer.Option(metavar="house:SEED|FILE.glb")]
Start = Annotated[str, typer.Option(metavar="X,Y,YAW_DEG[,Z]", help="By default, in open space.")]
WithVideo = Annotated[bool, typer.Option(help="Write run.mp4 beside run.json.")]


def _available(via: str) -> str:
    if via == "ros" and not find_spec("seqwalker_bringup"):
        raise InputError("--via ros needs the ROS packages: make setup; source scripts/env.sh")
    return via


Via = Annotated[
    Literal["process", "ros"],
    typer.Option(callback=_available, help="In this process, or through the ROS graph."),
]


def read_text(text: str) -> str:
    try:
        return sys.stdin.read(MAX_CHARACTERS + 1) if text == "-" else text
    except UnicodeDecodeError as error:
        raise InputError(f"standard input is not {error.encoding} text") from error
