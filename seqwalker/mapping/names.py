"""What users teach a map: names for places, and corrections of what it took for a thing."""

import math

import numpy as np

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import SAME_FLOOR_M, Pose, Position
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.tasks import Landmark, Verb
from seqwalker.mapping.finder import PlaceFinder
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.lookup import landmark_of
from seqwalker.mapping.mapper import DENIAL_M
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.mapping.snapshot import Place
from seqwalker.mapping.zones import MAX_AWAY_M
from seqwalker.perception.features import PromptEmbeddings
from seqwalker.perception.prompts import placed


def name_place(home: HomeMap, name: str, pose: Pose) -> str:
    """Name a pose on the robot's floor. Returns the name, read as in an instruction that gives one.

    A name that is in use, on any floor, moves to the pose.
    """
    _require_near(pose.position)
    name = _as_given(name)
    if name in home.names:
        forget_place(home, name)
    home.here.names[name] = pose.x, pose.y, home.here.floor_m
    home.here.headings[name] = pose.yaw_rad
    return name


def deny_place(
    home: HomeMap, landmark: Landmark, at: Position, prompts: PromptEmbeddings, config: Config
) -> str:
    """Rule out a thing at a point where it was found. Returns the name of the correction."""
    _require_near(at)
    if landmark.text.casefold() in home.names:
        raise InputError(f"{landmark.text!r} is a name that was given: forget it, or move it")
    if landmark.kind == "room":
        raise InputError("only a thing can be marked as wrong: name the right room instead")
    under = (one for one in home.floors if one.floor_m < at[2] + SAME_FLOOR_M / 2)
    floor, points = max(under, key=lambda one: one.floor_m, default=home.here), np.array([at])
    if len(floor.areas.keys):
        finder = PlaceFinder(floor, FloorPlan.of(floor), prompts, config)
        points = finder.extent(Place(points, 0.0, 0.0), landmark)
    _, first = np.unique(points[:, :2] // DENIAL_M, axis=0, return_index=True)
    denied = floor.denials.setdefault(name := placed(landmark).text, [])
    denied += [(x, y, z) for x, y, z in points[first].tolist()]
    return name


def rename_place(home: HomeMap, name: str, new_name: str) -> None:
    """The new name is read as in an instruction that gives one, so that instructions can use it."""
    old, new = _known(home, name), _as_given(new_name)
    if new != old and new in home.names:
        raise InputError(f"another place is called {new!r}: forget or rename that one first")
    for floor in home.floors:
        if old in floor.names:
            floor.names[new] = floor.names.pop(old)
        if old in floor.headings:
            floor.headings[new] = floor.headings.pop(old)


def forget_place(home: HomeMap, name: str) -> None:
    name = _known(home, name)
    for floor in home.floors:
        floor.names.pop(name, None)
        floor.headings.pop(name, None)


def forget_corrections(home: HomeMap, text: str) -> None:
    """Take back all that users have said of where a thing is not. It is named as it was denied."""
    denied = sorted({thing for floor in home.floors for thing in floor.denials})
    thing = text if text in denied else placed(landmark_of(text, ())).text
    if thing not in denied:
        raise InputError(
            f"no correction is about {thing!r}; the map has: {', '.join(denied) or 'none'}"
        )
    for floor in home.floors:
        floor.denials.pop(thing, None)


def _require_near(at: Position) -> None:
    if not math.hypot(*at) <= MAX_AWAY_M:
        raise InputError(f"a position must be numbers within {MAX_AWAY_M:g} m of 0")


def _known(home: HomeMap, text: str) -> str:
    name = text.casefold() if text.casefold() in home.names else _as_given(text)
    if name not in home.names:
        raise InputError(
            f"no place is called {name!r}; the map has: {', '.join(home.names) or 'none'}"
        )
    return name


def _as_given(text: str) -> str:
    (whole,) = cut_phrases(text, "none")
    match read_tasks([f"Call this place {whole}"], ()).tasks:
        case [task] if task.verb is Verb.NAME and task.landmark:
            return task.landmark.text.casefold()
    raise InputError(f"{whole[:80]!r} is not one name")
