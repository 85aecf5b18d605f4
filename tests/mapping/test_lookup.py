"""Asking a map where things are, with the real model."""

import math
from dataclasses import replace

import numpy as np
import pytest

from kinect import points_of, read_dining_room
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.mapping.lookup import Lookup, find_places, landmark_of
from seqwalker.mapping.map_file import load_map, save_map
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.perception.needs import Needs
from seqwalker.perception.perception import Perception
from seqwalker.sensors.codec import from_jpeg
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config()
PICTURED = {
    "the dining table": (0, np.s_[220:380, 280:630]),
    "the armchair": (4, np.s_[115:270, 335:475]),
    "the dresser": (4, np.s_[145:225, 185:250]),
}
"""Model-labelled: a frame, and the pixels that show the thing in it."""


@pytest.fixture(scope="module")
def perception():
    return Perception(CONFIG, Needs())


def mapped(perception, frames):
    mapper = Mapper(CONFIG)
    for frame in frames:
        mapper.add(frame, perception.step(frame.rgb, None, Needs())[0], fine=True)
    return mapper.map


def find(perception, scene_map, text):
    landmark = landmark_of(text, scene_map.names)
    return find_places(scene_map, landmark, perception.prompt_encoder().encode((landmark,)), CONFIG)


def test_things_in_real_frames_are_found_where_they_are(perception, data):
    dining_room = read_dining_room(data)
    scene_map = mapped(perception, dining_room)
    for text, (number, pixels) in PICTURED.items():
        best = find(perception, scene_map, text)[0]
        surface = points_of(dining_room[number], pixels)
        off_m = np.quantile(np.linalg.norm(surface[:, :2] - best.xy, axis=1), 0.01)
        print(f"{text}: {off_m:.2f} m off, score {best.score:.1f}")
        assert off_m < 0.3, text
    for absent in ("the toilet", "the bicycle", "the washing machine"):
        assert not find(perception, scene_map, absent), absent


@pytest.fixture(scope="module")
def house(perception):
    """house:0, mapped from two views of each of a few things."""
    plan, simulator = generate_house(0), MeshSimulator(load_scene("house:0"), CONFIG)
    frames = []
    for item in plan.items:
        for swing in (-0.4, 0.4) if item.kind in ("sofa", "bed", "stove", "refrigerator") else ():
            pose = Pose(*item.rect.centre, item.facing * math.pi / 2 + swing).advanced(2.0)
            if simulator.grid.area_around_m2(pose.xy) > 1:
                simulator.reset(pose.turned(math.pi))
                frames.append(simulator.observe())
    return plan, mapped(perception, frames)


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("the couch", "sofa"),
        ("where I sleep", "bed"),
        ("where the food stays cold", "refrigerator"),
        ("the stove in the kitchen", "stove"),
    ],
)
def test_a_thing_is_found_by_any_name_or_by_its_use(perception, house, text, kind):
    plan, scene_map = house
    xy = find(perception, scene_map, text)[0].xy
    # After only two views, the best point may be on the wall beside a large thing.
    assert min(math.dist(i.rect.nearest(xy), xy) for i in plan.items if i.kind == kind) < 0.8


@pytest.mark.parametrize("kind", ["kitchen", "bedroom"])
def test_a_room_is_found(perception, house, kind):
    plan, scene_map = house
    xy = find(perception, scene_map, f"the {kind}")[0].xy
    assert min(math.dist(r.rect.nearest(xy), xy) for r in plan.rooms if r.kind == kind) < 0.3


def test_one_sofa_is_one_place(perception, house):
    plan, scene_map = house
    sofa = next(item.rect for item in plan.items if item.kind == "sofa").grown(0.3)
    assert sum(sofa.contains(place.xy) for place in find(perception, scene_map, "sofa")) == 1


def test_the_wrong_colour_or_room_counts_against_a_thing(perception, house):
    plan, scene_map = house
    colour = next(item.colour for item in plan.items if item.kind == "sofa")
    assert colour != "purple"
    right, *wrong = (
        find(perception, scene_map, text)[0].misfit
        for text in (f"the {colour} sofa", "the purple sofa", "the sofa in the bathroom")
    )
    assert min(wrong) > right + 1


def test_a_thing_is_found_from_another_floor(perception, house):
    home, landmark = HomeMap([house[1]]), landmark_of("sofa", ())
    home.stand_at(3.0)
    prompts = perception.prompt_encoder().encode((landmark,))
    best = Lookup(home, landmark, prompts, CONFIG).matches()[0]
    assert best.floor is house[1] and best.floor is not home.here
    assert best.place.xy == find(perception, house[1], "sofa")[0].xy
    assert best.place.room == "living room" and from_jpeg(best.place.jpeg).shape == (224, 224, 3)
    assert best.place.seen_s in [keyframe.time_s for keyframe in best.floor.keyframes]


def test_a_saved_map_gives_the_same_answers_and_keeps_its_names(perception, house, tmp_path):
    scene_map = replace(house[1], names={"charging corner": (1.0, 2.0, 0.0)})
    save_map(HomeMap([scene_map]), tmp_path, CONFIG, "house:0", "map")
    loaded = load_map(tmp_path, CONFIG).here
    before, after = (find(perception, one, "sofa") for one in (scene_map, loaded))
    assert [(p.xy, p.score) for p in before] == [(p.xy, p.score) for p in after]
    (named,) = find(perception, loaded, "The Charging Corner")
    assert named.named and named.xy == (1.0, 2.0)
