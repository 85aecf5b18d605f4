import math
from dataclasses import replace

import numpy as np
import pytest
from walks import DRIFT, Walk, boxes_scene, off

from scenes import FURNITURE, OTHER_FURNITURE, ROOM
from seqwalker.actions import Action
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.scene_map import OCCUPIED
from seqwalker.mapping.snapshot import Localization

START, ELSEWHERE = Pose(-1, -0.5, 0), Pose(2.2, 1.9, 2.0)
RING = {
    "floor": ((-5, -4, -0.1), (5, 4, 0)),
    "core": ((-3.4, -2.4, 0), (3.4, 2.4, 2.5)),
    "east": ((5, -4, 0), (5.1, 4, 2.5)),
    "west": ((-5.1, -4, 0), (-5, 4, 2.5)),
    "north": ((-5, 4, 0), (5, 4.1, 2.5)),
    "south": ((-5, -4.1, 0), (5, -4, 2.5)),
    "Sofa": ((-2, -4, 0), (-1.2, -3.7, 1.2)),
}
RING_START = Pose(-4.2, -3.2, 0)
NEXT_DOOR = {
    "floor": ((0, -4, -0.1), (5, 4, 0)),
    "west": ((-0.1, -4, 0), (0, 4, 2.5)),
    "east": ((5, -4, 0), (5.1, 4, 2.5)),
    "north": ((0, 4, 0), (5, 4.1, 2.5)),
    "south": ((0, -4.1, 0), (5, -4, 2.5)),
    "partition": ((0.9, -1, 0), (1, 4, 2.5)),
}
"""A passage and a room, side by side, whose north-west corners are alike."""


@pytest.fixture(scope="module")
def furnished(tmp_path_factory):
    return boxes_scene(tmp_path_factory.mktemp("room"), ROOM | FURNITURE)


@pytest.fixture(scope="module")
def mapped(furnished):
    walk = Walk(furnished, start=START)
    for pose in START, Pose(2.5, -0.5, 0), Pose(0, 2, 0), Pose(-2.5, 0.5, 0):
        walk.simulator.reset(pose)
        walk.look_round()
    assert walk.localizer.offset == ORIGIN
    return walk.localizer.mapper.home


def walls(floor):
    return floor.witnesses[floor.occupancy == OCCUPIED].round(4).tolist()


def switched_on(scene, home, at, *settings):
    walk = Walk(scene, *settings, start=at, home=home.copy())
    walk.simulator.odometry = ORIGIN
    walk.localizer.doubt()
    return walk


def round_the_ring(walk):
    walk.sense(name="dock")
    walk.localizer.mapper.home.add_zone("rug", [(-3, -3.9), (-2.5, -3.9), (-2.5, -3.5)])
    walk.do(Action.FORWARD, 4)
    for corner in (4.2, -3.2), (4.2, 3.2):
        walk.go_to(*corner)
    walk.sense(name="far corner")
    far_corner = walk.simulator.pose
    for corner in (-4.2, 3.2), (-4.2, -3):
        walk.go_to(*corner)
    return far_corner


def test_exact_poses_are_left_exactly_as_they_are(furnished):
    walk = Walk(furnished, "faults.preset=realistic", start=START)
    walk.look_round()
    walk.go_to(2.5, 2)
    assert walk.localizer.pose == walk.simulator.odometry and walk.localizer.fix.confidence > 0.9


@pytest.mark.parametrize("sign", [1, -1])
def test_drift_is_taken_out_of_the_pose_and_the_map(furnished, sign):
    drift = [one.replace("=", f"={'-' * (sign < 0)}") for one in DRIFT]
    walk = Walk(furnished, "faults.preset=realistic", *drift, start=START)
    for goal in (2.5, -0.5), (-2, 1):
        walk.look_round()
        walk.go_to(*goal)
    assert off(walk.simulator.odometry, walk.simulator.pose)[1] > 10 and walk.is_placed
    assert (np.quantile(abs(np.array(walls(walk.map))[:, :2]), 0.97, axis=0) < (4.2, 3.2)).all()


def test_coming_round_again_moves_the_keyframes_and_all_that_hangs_on_them(tmp_path):
    """The wheels slip along the ring's bare north side, where nothing can show it."""
    walk = Walk(boxes_scene(tmp_path, RING), start=RING_START)

    def slipping(frame):
        true = walk.simulator.pose
        if true.y > 2.4 and 2 < true.x < 4:
            walk.simulator.odometry = walk.simulator.odometry.advanced(0.05)
        return frame

    walk.change = slipping
    round_the_ring(walk)
    walk.do(Action.TURN_LEFT, 9)
    assert off(walk.simulator.odometry, walk.simulator.pose)[0] > 0.3 and walk.is_placed
    assert walk.map.names["dock"][:2] == pytest.approx(RING_START.xy, abs=0.02)
    west_side = [one.pose.x for one in walk.map.keyframes if one.pose.x < -3.5 and one.pose.y < -1]
    assert min(west_side) > -4.45


def test_a_like_corner_next_door_closes_no_loop(tmp_path):
    walk = Walk(boxes_scene(tmp_path, NEXT_DOOR), start=Pose(1.8, 2.8, 0))
    walk.look_round()
    for goal in 4 * [(4.2, -3.2), (0.7, -3.2)]:
        walk.go_to(*goal)
    walk.go_to(0.5, 2.8)
    walk.do(Action.TURN_LEFT, 24)
    assert walk.localizer.pose == walk.simulator.odometry and walk.is_placed


def test_a_localisers_loop_closure_moves_what_was_mapped(tmp_path):
    walk = Walk(
        boxes_scene(tmp_path, RING), "faults.veer_deg_m=0.2", start=RING_START, follows=True
    )
    far_corner = round_the_ring(walk)
    before_m = math.dist(walk.map.names["far corner"][:2], far_corner.xy)
    assert walk.localizer.pose == walk.simulator.odometry and before_m > 0.25
    walk.change = lambda frame: frame.at(walk.simulator.pose)
    walk.do(Action.TURN_LEFT)
    assert walk.is_placed and walk.localizer.offset == ORIGIN
    assert math.dist(walk.map.names["far corner"][:2], far_corner.xy) < before_m / 3
    assert walk.map.names["dock"][:2] == pytest.approx(RING_START.xy, abs=0.02)
    assert walk.map.zones[0].corners[0] == pytest.approx((-3, -3.9), abs=0.05)


def test_slam_that_begins_afresh_under_way_leaves_the_map_as_it_was(furnished, mapped):
    walk = Walk(furnished, start=ELSEWHERE, home=mapped.copy(), follows=True)
    walk.sense()
    walk.change = lambda frame: frame.at(ELSEWHERE.relative(frame.pose))
    walk.do(Action.TURN_LEFT, 6)
    assert walk.is_placed


@pytest.mark.parametrize("follows", [False, True], ids=["stated", "localiser"])
def test_a_wrong_origin_is_found_out_and_leaves_no_trace(furnished, mapped, follows):
    walk = Walk(furnished, start=ELSEWHERE, home=mapped.copy(), follows=follows)
    walk.simulator.odometry, states = Pose(0, 0, 0.3), set()
    walk.change = lambda frame: states.add(walk.localizer.fix.state) or frame
    walk.look_round()
    walk.look_round()
    assert Localization.SEARCHING in states and walk.is_placed
    assert all(off(one.pose, Pose(0, 0, 0))[0] > 0.5 for one in walk.map.keyframes)


@pytest.mark.parametrize("seed", range(3))
def test_switched_on_anywhere_it_finds_itself_and_writes_nothing_before(
    tmp_path, furnished, mapped, seed
):
    rng = np.random.default_rng(seed)
    moved = FURNITURE | {"Sofa": ((-1.5, -3, 0), (0.5, -2.1, 0.8))}
    scene = boxes_scene(tmp_path, ROOM | moved) if seed % 2 else furnished
    walk = switched_on(scene, mapped, Pose(*rng.uniform((-2.5, -1.5, -3), (0, 1.5, 3))), *DRIFT)
    assert walk.sense(name="desk").fix.state is Localization.SEARCHING
    walk.do(Action.TURN_LEFT, 6)
    assert walls(walk.map) == walls(mapped.here) and not walk.map.names
    assert walk.map.keyframes.next_id == mapped.here.keyframes.next_id
    walk.do(Action.TURN_LEFT, 18)
    assert walk.is_placed


def test_another_home_with_the_same_walls_is_not_known_but_may_be_a_new_floor(tmp_path, mapped):
    upstairs = boxes_scene(tmp_path, ROOM | OTHER_FURNITURE)
    walk = switched_on(upstairs, mapped, START)
    walk.look_round()
    assert walk.sense(give_up=True).fix.state is Localization.UNKNOWN_PLACE
    assert walk.sense(give_up=True, new_floor=True).fix.floor == "floor 2"
    assert walk.sense(name="upstairs").fix.floor == "upstairs"
    walk.look_round()
    home, there = walk.localizer.mapper.home, walk.localizer.pose
    assert walls(home.floors[0]) == walls(mapped.here)
    again = switched_on(upstairs, replace(home, current=0), walk.simulator.pose.advanced(0.5))
    again.look_round()
    assert again.localizer.fix.floor == "upstairs"
    assert off(again.localizer.pose, there.advanced(0.5))[0] < 0.1


def test_what_it_saw_in_the_wrong_map_places_it_in_the_right_one(tmp_path, furnished, mapped):
    other = Walk(boxes_scene(tmp_path, ROOM | OTHER_FURNITURE), start=START)
    other.look_round()
    walk = switched_on(furnished, other.localizer.mapper.home, ELSEWHERE)
    walk.look_round()
    assert walk.sense(give_up=True).fix.is_lost
    walk.localizer.search_in(Mapper(walk.config, mapped.copy()))
    walk.sense(give_up=True)
    assert walk.is_placed


def test_a_room_that_looks_the_same_from_two_sides_does_not_fool_it(tmp_path):
    scene = boxes_scene(tmp_path, ROOM)
    mapping = Walk(scene)
    for x in -2, 2:
        mapping.simulator.reset(Pose(x, 0, 0))
        mapping.look_round()
    colourless = mapping.localizer.mapper.home
    keyframes = colourless.here.keyframes
    keyframes.by_id = {one.id: replace(one, jpeg=b"") for one in keyframes}
    walk = switched_on(scene, colourless, Pose(1, 1, 1))
    walk.look_round()
    assert walk.sense(give_up=True, new_floor=True).fix.state is Localization.SEARCHING


@pytest.mark.parametrize("how", ["carried", "turned", "reset"])
def test_it_notices_at_once_and_finds_itself_again(furnished, mapped, how):
    walk = Walk(furnished, *DRIFT, start=START, home=mapped.copy())
    walk.look_round()
    before = walls(walk.map)
    if how == "reset":
        walk.simulator.odometry = Pose(2, -1, 2)
    else:
        walk.carry(ELSEWHERE if how == "carried" else walk.simulator.pose.turned(1))
    assert walk.sense().fix.is_lost and walls(walk.map) == before
    walk.look_round()
    assert walk.is_placed


def test_a_stated_pose_that_is_a_little_out_is_corrected_with_what_was_named(furnished, mapped):
    walk = Walk(furnished, start=START, home=mapped.copy())
    walk.localizer.place(Pose(0.25, -0.15, 0.1))
    walk.sense(name="dock")
    walk.look_round()
    assert walk.is_placed and math.dist(walk.map.names["dock"][:2], START.xy) < 0.1


def test_a_second_stated_pose_takes_back_what_the_first_wrote(furnished, mapped):
    walk = Walk(furnished, start=START, home=mapped.copy())
    walk.localizer.place(Pose(0.3, 0, 0))
    walk.sense()
    walk.localizer.place(ORIGIN)
    assert walls(walk.map) == walls(mapped.here)


def test_carried_along_a_wall_it_notices_as_it_turns_and_leaves_no_view_behind(furnished, mapped):
    walk = Walk(furnished, start=Pose(2.48, -0.77, 1.68), home=mapped.copy())
    walk.do(Action.TURN_LEFT)
    walk.do(Action.TURN_RIGHT)
    first = walk.map.keyframes.next_id
    walk.carry(Pose(-2.13, -0.73, 1.57))
    walk.do(Action.TURN_LEFT, 40)
    assert walk.is_placed
    assert sum(one.pose.x > 0 for one in walk.map.keyframes if one.id >= first) <= 1


def test_blank_depth_confirms_no_localisers_pose(furnished, mapped):
    walk = Walk(furnished, start=START, home=mapped.copy(), follows=True)
    walk.localizer.doubt(expecting=True)
    walk.change = lambda frame: replace(frame, depth_m=0 * frame.depth_m).at(Pose(18, 0, 0))
    assert walk.sense(give_up=True).fix.is_lost


def test_someone_who_stands_in_front_of_it_for_a_while_costs_it_no_look_round(furnished, mapped):
    walk = Walk(furnished, start=START, home=mapped.copy())
    walk.sense()
    walk.change = lambda frame: replace(frame, depth_m=frame.depth_m.clip(max=0.9))
    walk.sense()
    walk.change = lambda frame: frame
    walk.sense()
    assert walk.is_placed and walk.localizer.offset == ORIGIN
