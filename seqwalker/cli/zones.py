"""The commands on a saved map's keep-out zones: `seqwalker map zones`, `avoid` and `allow`."""

from pathlib import Path
from typing import Annotated

import typer

from seqwalker.cli.names import Saved, editing
from seqwalker.cli.options import ConfigName, Overrides, check_output, read_text
from seqwalker.config import load_config
from seqwalker.errors import InputError, plain_line
from seqwalker.geometry import Point
from seqwalker.storage import replacing, user_path

PICTURE_PIXELS = 900
Name = Annotated[str, typer.Argument(metavar="NAME", help="The zone's name.")]
Height = Annotated[
    float | None, typer.Option(metavar="Z", help="The floor's; by default, the robot's last.")
]


def zones(
    map_folder: Saved,
    picture: Annotated[
        Path | None, typer.Option(metavar="FILE.png", help="Draw a floor, with its coordinates.")
    ] = None,
    height: Height = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Print the keep-out zones, one a line, with their corners."""
    from seqwalker.mapping.map_file import load_map
    from seqwalker.visualization.map_view import MapView

    check_output(picture, config_name)
    if picture and picture.suffix != ".png":
        raise InputError(f"{picture} must end in .png")
    home = load_map(user_path(map_folder), load_config(config_name, overrides or ()))
    for zone in sorted(home.zones, key=lambda zone: zone.name):
        corners = " ".join(f"{x:.2f},{y:.2f}" for x, y in zone.corners)
        print(f"{plain_line(zone.name)}: z={zone.floor_m:.2f} corners {corners}")
    if picture:
        if not (floor := home.floor_at(height)).occupancy.any():
            raise InputError(f"map {map_folder} is empty: make one with seqwalker explore")
        view = MapView(floor, PICTURE_PIXELS, labelled=False)
        view.draw_grid()
        view.write_names(())
        with replacing(user_path(picture), private=True) as scratch:
            view.image.save(scratch)


def avoid(
    name: Name,
    corners: Annotated[
        list[str],
        typer.Argument(metavar="X,Y...", help="In metres, in order. Two are a rectangle's."),
    ],
    map_folder: Saved,
    height: Height = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Add a keep-out zone to a map, as a polygon."""
    points = [*map(_corner, corners)]
    if len(points) == 2:
        (x0, y0), (x1, y1) = points
        points = [(x0, y0), (x1, y0), (x1, y1), (x0, y1)]
    with editing(user_path(map_folder), load_config(config_name, overrides or ())) as home:
        zone = home.add_zone(read_text(name), points, height)
    print(f"{zone.name}: {zone.size_and_place}")


def allow(
    name: Name, map_folder: Saved, config_name: ConfigName = "default", overrides: Overrides = None
) -> None:
    """Take a keep-out zone out of a map."""
    with editing(user_path(map_folder), load_config(config_name, overrides or ())) as home:
        home.remove_zone(read_text(name))


def _corner(text: str) -> Point:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise InputError(f"the corner {text[:80]!r} is not two numbers, X,Y") from None
    return x, y
