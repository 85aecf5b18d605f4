"""The commands on a saved map's named places: `seqwalker map names`, `rename` and `forget`."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqwalker.cli.options import ConfigName, Overrides, read_text
from seqwalker.config import Config, load_config
from seqwalker.errors import plain_line
from seqwalker.storage import user_path

if TYPE_CHECKING:
    from seqwalker.mapping.scene_map import HomeMap

Saved = Annotated[Path, typer.Option("--map", metavar="DIR", help="A saved map.")]
Name = Annotated[str, typer.Argument(metavar="NAME", help="As `map names` prints it.")]


def names(
    map_folder: Saved, config_name: ConfigName = "default", overrides: Overrides = None
) -> None:
    """Print the places that have been named, one a line, and then the corrections."""
    from seqwalker.mapping.map_file import load_map

    home = load_map(user_path(map_folder), load_config(config_name, overrides or ()))
    for name, (x, y, z) in sorted(home.names.items()):
        print(f"x={x:.2f} y={y:.2f} z={z:.2f}", plain_line(name))
    for floor in home.floors:
        for thing, ((x, y, z), *_) in sorted(floor.denials.items()):
            print(f"x={x:.2f} y={y:.2f} z={z:.2f} not here:", plain_line(thing))


def rename(
    name: Name,
    new_name: Annotated[str, typer.Argument(metavar="NEW_NAME")],
    map_folder: Saved,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Give a named place another name."""
    from seqwalker.mapping.names import rename_place

    with editing(user_path(map_folder), load_config(config_name, overrides or ())) as home:
        rename_place(home, read_text(name), read_text(new_name))


def forget(
    name: Name,
    map_folder: Saved,
    corrections: Annotated[
        bool, typer.Option("--corrections", help="Forget where the thing NAME was said not to be.")
    ] = False,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Take a place's name out of a map, or the corrections about a thing."""
    from seqwalker.mapping.names import forget_corrections, forget_place

    with editing(user_path(map_folder), load_config(config_name, overrides or ())) as home:
        (forget_corrections if corrections else forget_place)(home, read_text(name))


@contextmanager
def editing(folder: Path, config: Config) -> Iterator["HomeMap"]:
    """A saved map, which is saved again if the block ends well."""
    from seqwalker.mapping.map_file import load_map, stored_whose
    from seqwalker.mapping.map_folder import MapFolder

    with closing(MapFolder(folder, config, *stored_whose(folder))) as kept:
        yield (home := load_map(folder, config))
        kept.save(home)
