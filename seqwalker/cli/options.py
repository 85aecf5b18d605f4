"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Instruction = Annotated[
    str, typer.Argument(metavar="TEXT", help="The instruction; - reads standard input.")
]
ConfigName = Annotated[
    str, typer.Option("--config", metavar="NAME|FILE", help="default, paper, or a YAML file.")
]
Overrides = Annotated[
    list[str] | None,
    typer.Option(
        "--set", metavar="KEY=VALUE", help="Change one setting, as in robot.radius_m=0.2."
    ),
]
Episodes = Annotated[Path, typer.Option(metavar="FILE", help="A file from `dataset generate`.")]
OutFolder = Annotated[Path, typer.Option(metavar="DIR", help="Where the results go.")]
AgentName = Annotated[Literal["learned"], typer.Option("--agent", help="Which agent drives.")]
