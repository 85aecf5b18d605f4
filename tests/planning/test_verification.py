"""The grounded agent claims only what it has seen. Driven with the real models, in one room."""

import json
import math
from dataclasses import replace

import numpy as np
import pytest

from scenes import facing_the_sofa
from seqwalker.actions import Status, TaskStatus
from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.mapping.photo import COLOUR
from seqwalker.record import RunRecord, photos_of
from seqwalker.sensors.codec import from_jpeg
from seqwalker.sim.drive import drive
from seqwalker.sim.house.build import build_scene
from seqwalker.sim.house.plan import House, Item, Rect, Room
from seqwalker.sim.mesh import MeshSimulator, load_scene

CONFIG = load_config()
VGA = load_config(overrides=["camera.width=640", "camera.height=480"])
SOFA = Item("sofa", "red", 0, Rect(5, 1.5, 5.9, 3.5), 2)
MOVED_SOFA = Item("sofa", "red", 0, Rect(0.1, 1.5, 1, 3.5), 0)
BOOKSHELF = Item("bookshelf", "wooden", 0, Rect(5.1, 1.5, 5.5, 3.5), 2)
CHEST = Item("chest of drawers", "wooden", 0, Rect(5.4, 2, 5.9, 3), 2)
BOTTLE = Item("bottle", "green", 0, Rect(5.5, 2.2, 5.58, 2.28), 2, 0.95)
START = Pose(2.6, 2.5, 0)


@pytest.fixture(scope="module")
def loaded():
    return make_agent(CONFIG)


@pytest.fixture
def agent(loaded):
    loaded.forget_scene()
    return loaded


def room(*items, config=CONFIG):
    house = House(0, (Room("living room", Rect(0, 0, 6, 5)),), (), items)
    simulator = MeshSimulator(build_scene(house), config)
    simulator.reset(START)
    return simulator


def away_m(item, point):
    return math.dist(point[:2], item.rect.nearest(point[:2]))


def test_a_result_says_where_and_how_sure_and_has_a_boxed_photo(agent, tmp_path):
    record = drive(agent, room(SOFA), "Go to the sofa, then turn left.")
    reached, turned = record.results
    assert record.status is Status.SUCCEEDED and reached.room == "living room"
    assert away_m(SOFA, reached.position) < 0.3 and reached.confidence > 0.7
    assert turned.confidence is None and not turned.jpeg

    (tmp_path / "run.task9.jpg").write_bytes(b"of an earlier run")
    record.write(path := tmp_path / "run.json")
    (photo,) = photos_of(path)
    assert [one["photo"] for one in json.loads(path.read_bytes())["results"]] == [photo.name, ""]
    assert (np.linalg.norm(from_jpeg(photo.read_bytes()) - COLOUR, axis=2) < 90).sum() > 100
    assert photo.stat().st_mode & 0o777 == 0o600
    assert RunRecord.model_validate_json(path.read_bytes()).results[0] == replace(reached, jpeg=b"")


@pytest.mark.slow
def test_a_thing_that_has_moved_is_looked_for_again(agent):
    assert drive(agent, room(SOFA), "Go to the sofa.").status is Status.SUCCEEDED
    record = drive(agent, simulator := room(MOVED_SOFA), "Go to the sofa.")
    assert record.status is Status.SUCCEEDED and away_m(MOVED_SOFA, simulator.pose.xy) < 1.5


@pytest.mark.slow
@pytest.mark.parametrize("instead", [(), (BOOKSHELF,)], ids=["nothing", "a bookshelf"])
def test_a_thing_that_has_gone_is_not_claimed_where_it_stood(agent, instead):
    assert drive(agent, room(SOFA), "Go to the sofa.").status is Status.SUCCEEDED
    assert drive(agent, room(*instead), "Go to the sofa.").status is Status.NOT_FOUND


def test_whose_thing_it_is_cannot_be_seen_until_it_is_named(agent):
    record = drive(agent, simulator := room(SOFA), "Go to the manager's sofa, then turn around.")
    assert record.status is Status.UNSURE and "this is the manager's sofa" in record.message
    assert [one.status for one in record.results] == [TaskStatus.UNSURE, TaskStatus.DONE]
    drive(agent, simulator, "This is the manager's sofa.")
    assert drive(agent, simulator, "Go to the manager's sofa.").status is Status.SUCCEEDED


@pytest.mark.slow
def test_a_users_correction_outweighs_any_view(agent):
    drive(agent, simulator := room(SOFA, MOVED_SOFA), "Go to the sofa.")
    assert away_m(SOFA, simulator.pose.xy) < 1.5
    assert "nothing has changed" in drive(agent, simulator, "That is not the bed.").message
    record = drive(agent, simulator, "That is not the sofa. Go to the sofa.")
    assert record.status is Status.SUCCEEDED and away_m(MOVED_SOFA, simulator.pose.xy) < 1.5


@pytest.mark.slow
def test_exploring_lists_the_rooms_and_things(agent):
    message = drive(agent, room(SOFA), "Explore.").message
    assert "Rooms: living room." in message and "sofa" in message.partition("Things:")[2]


@pytest.mark.slow
def test_a_small_thing_is_found_and_its_absence_is_told():
    agent, question = make_agent(VGA), "Look for my bottle on the chest of drawers."
    (result,) = drive(agent, room(CHEST, BOTTLE, config=VGA), "Find the bottle.").results
    assert result.status is TaskStatus.DONE and away_m(BOTTLE, result.position) < 0.15
    for items, answer in ((CHEST, BOTTLE), "Saw the bottle"), ((CHEST,), "Saw no bottle"):
        record = drive(agent, room(*items, config=VGA), question)
        assert record.status is Status.SUCCEEDED and answer in record.message


@pytest.mark.slow
def test_a_small_thing_that_came_after_the_home_was_mapped_is_searched_for():
    agent = make_agent(VGA)
    drive(agent, room(CHEST, config=VGA), "Explore.")
    (result,) = drive(agent, room(CHEST, BOTTLE, config=VGA), "Find the bottle.").results
    assert result.status is TaskStatus.DONE and away_m(BOTTLE, result.position) < 0.15


def test_a_room_and_a_named_place_have_a_photo(agent):
    text = "Call this spot the nook. Go to the living room, then go to the nook."
    _, *visits = drive(agent, room(SOFA), text).results
    assert [from_jpeg(one.jpeg).shape for one in visits] == 2 * [(224, 224, 3)]


@pytest.mark.slow
def test_no_photo_is_taken_where_colour_is_not_to_be_kept():
    agent = make_agent(load_config(overrides=["map.keep_colour=false"]))
    (result,) = drive(agent, room(SOFA), "Go to the sofa.").results
    assert result.status is TaskStatus.DONE and not result.jpeg


@pytest.mark.slow
@pytest.mark.parametrize(("turn_rad", "lead"), [(math.pi, ""), (1.5, "Turn around. ")])
def test_it_looks_about_before_it_leaves_the_room(agent, turn_rad, lead):
    (pose, sofa), simulator = facing_the_sofa(), MeshSimulator(load_scene("house:0"), CONFIG)
    simulator.reset(pose.turned(turn_rad))
    record = drive(agent, simulator, f"{lead}Go to the sofa.")
    assert record.status is Status.SUCCEEDED
    assert all(math.dist(step.pose[:2], sofa) < 2.5 for step in record.steps)
