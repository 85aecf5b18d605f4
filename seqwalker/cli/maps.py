"""The commands on saved maps: `seqwalker find`, `map build`, `map import` and `map export`."""

from contextlib import closing
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from seqwalker.cli.options import (
    ConfigName,
    OutFolder,
    Overrides,
    check_output,
    file_option,
    read_text,
)
from seqwalker.cli.robot import Namespace
from seqwalker.cli.robot import find as find_live
from seqwalker.cli.zones import Height
from seqwalker.config import load_config
from seqwalker.config.parameters import RobotParameters, overrides_of
from seqwalker.errors import InputError
from seqwalker.sensors.topics import SENSOR_TOPICS
from seqwalker.storage import replacing, user_path
from seqwalker.visualization.terminal import console, progress_bars

if TYPE_CHECKING:
    from seqwalker.mapping.snapshot import Place

PICTURE_PIXELS = 800
Topic = Annotated[str | None, typer.Option(metavar="TOPIC", help="By default, the preset's.")]


def find(
    text: Annotated[str, typer.Argument(metavar="TEXT", help="A thing, room, purpose or name.")],
    map_folder: Annotated[
        Path | None,
        typer.Option("--map", metavar="DIR", help="A saved map; by default, the running robot's."),
    ] = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
    out: OutFolder = Path("runs/latest"),
    namespace: Namespace = "",
) -> None:
    """Print where a map has something, the best place first, with a picture of each."""
    if map_folder is None:
        return find_live(text, namespace, out)

    from seqwalker.mapping.lookup import Lookup, landmark_of
    from seqwalker.mapping.map_file import load_map
    from seqwalker.visualization.map_view import MapView

    config = load_config(config_name, overrides or ())
    home = load_map(user_path(map_folder), config)
    landmark = landmark_of(read_text(text), home.names)
    if not home.here.occupancy.any():
        raise InputError(f"map {map_folder} is empty: make one with seqwalker explore")
    picture = user_path(out) / "find.png"
    picture.parent.mkdir(parents=True, exist_ok=True)

    from seqwalker.perception.needs import Needs
    from seqwalker.perception.perception import Perception

    perception = Perception(config, Needs())
    lookup = Lookup(home, landmark, perception.prompt_encoder().encode((landmark,)), config)
    while views := lookup.views_to_check():
        lookup.record(perception.detect(landmark, views))
    found = lookup.matches()
    floor = found[0].floor if found else home.here
    view = MapView(floor, PICTURE_PIXELS, labelled=False)
    view.mark_places(str(landmark), [one.place for one in found if one.floor is floor])
    view.image.save(picture)
    for earlier in picture.parent.glob("find.place[0-9]*.jpg"):
        earlier.unlink()
    for number, place in enumerate(places := [one.place for one in found], 1):
        print(_line(place))
        if place.jpeg:
            with replacing(picture.with_suffix(f".place{number}.jpg"), private=True) as scratch:
                scratch.write_bytes(place.jpeg)
    if not found:
        print(f"not_found: nothing in the map matches: {landmark}")
    console().print(
        f"see {picture}" + ", and each place's picture beside it" * any(one.jpeg for one in places)
    )
    raise typer.Exit(not found)


def _line(place: "Place") -> str:
    x, y, z = place.points[0]
    parts = [
        f"x={x:.2f} y={y:.2f} z={z:.2f}",
        "named" if place.named else f"score={place.score:.1f}",
    ]
    parts += [f'room="{place.room}"'] * bool(place.room)
    if place.seen_s is not None:
        parts.append(f"seen={datetime.fromtimestamp(place.seen_s):%Y-%m-%dT%H:%M:%S}")
    return " ".join(parts)


def build(
    recording: Annotated[
        Path, typer.Argument(help="A rosbag2 folder, an .mcap or .db3 file, or a ROS 1 .bag.")
    ],
    map_folder: Annotated[
        Path, typer.Option("--map", metavar="DIR", help="A map that is there is added to.")
    ],
    robot: Annotated[
        str | None, typer.Option(metavar="NAME", help="A preset, as robot.launch.py takes it.")
    ] = None,
    params_file: Annotated[Path | None, file_option("The launch's parameter file.")] = None,
    color: Topic = None,
    depth: Topic = None,
    camera_info: Topic = None,
    depth_info: Annotated[
        str | None,
        typer.Option(metavar="TOPIC", help="By default, the one beside the depth topic."),
    ] = None,
    odom: Annotated[
        str | None,
        typer.Option(metavar="TOPIC", help="Take poses from this and the camera settings, not TF."),
    ] = None,
    frame: Annotated[
        str | None, typer.Option(metavar="NAME", help="Take poses from TF, in this frame.")
    ] = None,
    base_frame: Annotated[
        str | None, typer.Option(metavar="NAME", help="The robot's frame in TF, on the floor.")
    ] = None,
    config_name: Annotated[
        str | None,
        typer.Option("--config", metavar="NAME|FILE", help="By default, the parameter file's."),
    ] = None,
    overrides: Overrides = None,
) -> None:
    """Build a map from a recording of a robot's camera and pose."""
    from seqwalker.localization.localizer import Localizer, can_recognise
    from seqwalker.mapping.map_file import HOME, has_map, restarts
    from seqwalker.mapping.map_folder import MapFolder
    from seqwalker.mapping.mapper import Mapper
    from seqwalker.sensors.bag import Bag, Sources
    from seqwalker.sensors.frames import new_views

    given = RobotParameters({}, {"pose_source": "tf"})
    if robot or params_file:
        given = RobotParameters.read(robot or "any", params_file and user_path(params_file))
    topics, values = SENSOR_TOPICS | given.topics, given.values
    if (pose_source := values.get("pose_source", "odometry")) not in ("odometry", "tf"):
        raise InputError(f"pose_source is {pose_source!r}, not odometry or tf")
    sources = Sources(
        color or topics["color"],
        depth or topics["depth"],
        camera_info or topics["camera_info"],
        odom or (None if frame or pose_source == "tf" else topics["odom"]),
        frame or str(values.get("frame", "map")),
        base_frame or str(values.get("base_frame", "base_link")),
        depth_info or topics.get("depth_info"),
    )
    settings = [*overrides_of(values), *(overrides or ()), "agent=grounded"]
    config = load_config(config_name or str(values.get("config", "default")), settings, level=True)
    mapper, map_folder, views, lost = Mapper(config), user_path(map_folder), 0, 0
    with (
        Bag.open(user_path(recording), sources, config) as bag,
        closing(MapFolder(map_folder, config, HOME, bag.frame)) as kept,
    ):
        mapper.home, is_odometry = kept.load() or mapper.home, restarts(bag.frame)
        localizer = Localizer(config, mapper, follows=not is_odometry)
        if has_map(map_folder) and is_odometry and not can_recognise(mapper.home, config):
            raise InputError(f"its poses are in {bag.frame}, so it needs a new --map folder")
        if is_odometry:
            localizer.doubt()

        from seqwalker.perception.needs import Needs
        from seqwalker.perception.perception import Perception

        perception = Perception(config, Needs())
        with progress_bars() as progress:
            frames = progress.track(bag.frames(), bag.depth_images, description="Mapping")
            for view in new_views(filter(None, frames), config.robot):
                localizer.add(view, perception.step(view.rgb, None, Needs())[0], fine=True)
                views, lost = views + 1, lost + localizer.fix.is_lost
        if not views:
            raise InputError("no depth has colour and a pose near it in time: check the clocks")
        if lost == views:
            raise InputError(f"it shows no place that the map {map_folder} has: name a new folder")
        kept.save(mapper.home)
    if lost:
        print(f"left out {lost} views, in which the robot's place in the map was not known")
    mapped = f"mapped {views - lost} views of {bag.depth_images}"
    print(f"{mapped}, in the frame {bag.frame}; see {map_folder}")


def import_map(
    source: Annotated[Path, typer.Argument(metavar="FILE.yaml", help="A map of Nav2's.")],
    map_folder: Annotated[Path, typer.Option("--map", metavar="DIR", help="Where it goes.")],
    frame: Annotated[str, typer.Option(metavar="NAME", help="The frame that it is in.")] = "map",
    scene: Annotated[
        str | None,
        typer.Option(metavar="house:SEED|FILE.glb", help="The simulated scene that it is of."),
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Move a map that is there to its folder's earlier/.")
    ] = False,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Make a map from the walls and free space of one of Nav2's."""
    from seqwalker.mapping.map_file import HOME, has_map, home_name
    from seqwalker.mapping.map_folder import MapFolder
    from seqwalker.mapping.nav2_import import import_nav2
    from seqwalker.mapping.scene_map import FREE, HomeMap

    config, map_folder = load_config(config_name, overrides or ()), user_path(map_folder)
    if has_map(map_folder) and not overwrite:
        raise InputError(f"{map_folder} holds a map: name another folder, or give --overwrite")
    floor = import_nav2(user_path(source), config.map.cell_m)
    with closing(MapFolder(map_folder, config, home_name(scene or HOME, config), frame)) as kept:
        kept.save(HomeMap([floor]), displace=overwrite)
    free_m2 = (floor.occupancy == FREE).sum() * floor.cell_m**2
    print(f"imported {free_m2:.0f} square metres of floor, in the frame {frame}; see {map_folder}")


def export(
    map_folder: Annotated[Path, typer.Option("--map", metavar="DIR", help="A saved map.")],
    out: Annotated[Path, typer.Option(metavar="FILE.yaml", help="The PGM goes beside it.")],
    height: Height = None,
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Write one floor of a map for Nav2's map server, and its keep-out mask."""
    from seqwalker.mapping.map_file import load_map
    from seqwalker.mapping.nav2 import export_nav2, exported_paths

    check_output(out)
    paths = exported_paths(out)
    for written in (*paths, *(path.with_suffix(".pgm") for path in paths)):
        check_output(written, config_name, map_folder / "map.safetensors")
    home = load_map(user_path(map_folder), load_config(config_name, overrides or ()))
    export_nav2(floor := home.floor_at(height), user_path(out))
    print(f"the floor at z={floor.floor_m:.1f} is in {out}, and its keep-out mask in {paths[1]}")
