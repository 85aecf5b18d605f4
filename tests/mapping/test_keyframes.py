"""Keyframes, sightings and forgetting, with made-up embeddings in a bare room."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scenes import room
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.mapping import keyframes
from seqwalker.mapping.keyframe_file import keyframe_arrays, keyframes_from
from seqwalker.mapping.map_file import FILE_NAME, load_map, save_map
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.names import forget_corrections, forget_place
from seqwalker.mapping.reposing import reposed
from seqwalker.mapping.scene_map import FREE, OCCUPIED, UNKNOWN
from seqwalker.mapping.sightings import SightingLog
from seqwalker.perception.features import Detections, FrameFeatures, ViewEmbeddings
from seqwalker.sensors.codec import from_jpeg, to_jpeg

CONFIG = load_config()
CHEST = {"chest": ((2, -0.5, 0), (2.6, 0.5, 1.2))}
EMBEDDINGS = ViewEmbeddings(np.ones(4, "f"), np.ones((14, 14, 4), "f"), np.ones((14, 14), bool))
HERE, ASIDE = Pose(0, 0, 0), Pose(0, 0.6, 0)


def look(mapper, simulator, pose):
    simulator.reset(pose)
    frame = simulator.observe()
    mapper.add(frame, FrameFeatures(None, EMBEDDINGS, jpeg=to_jpeg(frame.rgb)), fine=True)
    return frame


@pytest.fixture
def furnished(tmp_path):
    return room(tmp_path, **CHEST)[0]


@pytest.fixture
def emptied(tmp_path):
    return room(tmp_path)[0]


@pytest.fixture
def mapper(furnished):
    look(mapper := Mapper(CONFIG), furnished, HERE)
    return mapper


def sighted(mapper):
    """A log in which the detector has boxed the chest's front."""
    log, keyframe = SightingLog(mapper.map), next(iter(mapper.map.keyframes))
    box = np.append(*keyframe.shares_of(np.array([(2, 0.5, 1.2), (2, -0.5, 0)])))
    log.record(Detections(keyframe.id, box[None], np.array([5.0])))
    return log


def test_a_view_replaces_the_same_view_and_no_other(mapper, furnished):
    for pose in Pose(0, 0, 1), ASIDE, Pose(0.1, 0, 0.1):
        look(mapper, furnished, pose)
    assert [keyframe.id for keyframe in mapper.map.keyframes] == [1, 2, 3]


def test_keyframes_stay_within_their_bound_and_spread_out(mapper, furnished, monkeypatch):
    monkeypatch.setattr(keyframes, "MAX_BYTES", limit := 8 * mapper.map.keyframes.newest.size)
    look(mapper, furnished, lonely := Pose(-3.5, 2.5, 0))
    for x, y, yaw_rad in np.random.default_rng(0).uniform(-0.8, 0.8, (30, 3)):
        look(mapper, furnished, Pose(x, y, yaw_rad))
        assert sum(keyframe.size for keyframe in mapper.map.keyframes) <= limit
    assert lonely.xy in [keyframe.pose.xy for keyframe in mapper.map.keyframes]


def test_a_saved_map_keeps_its_views_and_corrections(mapper, furnished, tmp_path):
    frame = look(mapper, furnished, ASIDE)
    mapper.map.denials["bed"] = [(2.0, 0.0, 0.5)]
    save_map(mapper.home, tmp_path, CONFIG, "room", "map")
    loaded = load_map(tmp_path, CONFIG).here
    assert loaded.denials == mapper.map.denials and loaded.keyframes.next_id == 2
    kept, own = loaded.keyframes.newest, mapper.map.keyframes.newest
    assert (kept.time_s, kept.pose) == (frame.time_s, frame.pose)
    assert np.array_equal(kept.voxels, own.voxels) and kept.intrinsics == own.intrinsics
    assert abs(from_jpeg(kept.jpeg) - frame.rgb.astype(int)).mean() < 2
    assert np.median(abs(kept.view.depth_m - frame.depth_m)) < 0.002


def test_a_map_can_be_kept_without_colour(mapper, tmp_path):
    save_map(mapper.home, tmp_path, load_config(overrides=["map.keep_colour=false"]), "room", "map")
    assert b"JFIF" not in (tmp_path / FILE_NAME).read_bytes()
    loaded = load_map(tmp_path, CONFIG).here
    assert loaded.keyframes.newest.view.depth_m.any()
    assert not SightingLog(loaded).promising_views(np.ones(len(loaded.things.keys)), 0)


def test_keyframes_that_do_not_fit_their_map_are_refused(mapper):
    arrays = keyframe_arrays(mapper.map.keyframes, colour=True)
    for spoilt, voxels in (arrays | {"depths": arrays["depths"][1:]}, 10**6), (arrays, 1):
        with pytest.raises(ValueError, match="malformed"):
            keyframes_from(spoilt, voxels)
    with pytest.raises(InputError, match="cannot be decoded"):
        _ = replace(mapper.map.keyframes.newest, depth_png=b"junk").view


def test_a_copy_is_not_changed_by_later_frames(mapper, emptied):
    copy, weights = mapper.home.copy().here, mapper.map.things.weights.copy()
    cells = mapper.map.cells.copy()
    look(mapper, emptied, ASIDE)
    assert np.array_equal(copy.things.weights, weights) and np.array_equal(copy.cells, cells)
    assert len(copy.keyframes) == 1


def test_a_box_is_placed_on_the_thing_and_not_on_the_wall_behind(mapper):
    (sighting,) = sighted(mapper).sightings
    assert sighting.position[:2] == pytest.approx((2, 0), abs=0.1) and 0.9 < sighting.size_m < 1.4


def test_what_is_seen_to_be_gone_is_forgotten(mapper, furnished, emptied):
    log, things = sighted(mapper), mapper.map.things
    x, y, z = things.points.T
    front = np.flatnonzero((x < 2.1) & (abs(y) < 0.5) & (z > 0.4))
    look(mapper, furnished, ASIDE)
    assert len(log.sightings) == 1 and things.weights[front].min() > 1
    look(mapper, emptied, Pose(0, -0.6, 0))
    assert not log.sightings and things.weights[front].max() < 0.01
    assert not sighted(mapper).sightings  # Nor does the old view bring it back.


def test_each_place_is_offered_from_two_views_and_the_best_place_first(mapper, furnished):
    for pose in ASIDE, Pose(0, -0.6, 0), Pose(0.5, 0, 0), Pose(0, 0, 3):
        look(mapper, furnished, pose)
    points, log = mapper.map.things.points, SightingLog(mapper.map)
    scores = np.where(np.linalg.norm(points - (1.9, 0, 0.6), axis=1) < 0.25, 4.0, -5.0)
    offered = log.promising_views(scores, -1)
    assert len(offered) == 2 and 4 not in [view.keyframe for view in offered]
    for view in offered:
        log.record(Detections(view.keyframe, np.zeros((0, 4)), np.zeros(0)))
    assert not log.promising_views(scores, -1) and len(log.promising_views(scores, -np.inf)) == 3


@pytest.mark.parametrize("typed", ["refrigerator", "The fridge", "the kitchen fridge"])
def test_corrections_are_forgotten_by_the_things_name_and_a_place_of_that_name_stays(mapper, typed):
    mapper.map.denials |= {"refrigerator": [(2.0, 0.0, 0.5)], "bed": [(1.0, 0.0, 0.5)]}
    mapper.map.names |= {"fridge": (0.0, 0.0, 0.0), "refrigerator": (0.0, 1.0, 0.0)}
    forget_corrections(mapper.home, typed)
    assert list(mapper.map.denials) == ["bed"] and len(mapper.map.names) == 2
    with pytest.raises(InputError, match="no correction is about 'refrigerator'; the map has: bed"):
        forget_corrections(mapper.home, typed)


def test_forgetting_a_place_twice_takes_no_correction_back(mapper):
    mapper.map.denials["bed"], mapper.map.names["bed"] = [(1.0, 0.0, 0.5)], (0.0, 0.0, 0.0)
    forget_place(mapper.home, "bed")
    with pytest.raises(InputError, match="no place is called 'bed'"):
        forget_place(mapper.home, "bed")
    assert list(mapper.map.denials) == ["bed"]


def occupancy_at(scene, point):
    column, row = scene.cell_of(point)
    return scene.occupancy[row, column]


def test_what_hangs_on_a_keyframe_moves_with_it_and_the_rest_stays(mapper, furnished, tmp_path):
    look(mapper, furnished, west := Pose(-1, 0, math.pi))
    scene, new_pose = mapper.map, Pose(0.5, 6, math.pi / 2)
    scene.names, scene.headings = {"desk": (1.5, 0, 0), "cot": (-3, 0, 0)}, {"desk": 0.1}
    mapper.home.add_zone("mat", [(1, -0.2), (1.8, -0.2), (1.8, 0.2)])
    moved = reposed(scene, {0: new_pose}, CONFIG.lookup)
    assert np.allclose(moved.zones[0].corners, [(0.7, 7), (0.7, 7.8), (0.3, 7.8)])
    assert moved.names["desk"] == pytest.approx((0.5, 7.5, 0)) and moved.names[
        "cot"
    ] == pytest.approx((-3, 0, 0))
    assert moved.headings == pytest.approx({"desk": 0.1 + math.pi / 2})
    front, floor = (0.5, 8), (0.5, 7.5)
    assert [occupancy_at(moved, at) for at in (front, floor, (2, 0))] == [OCCUPIED, FREE, UNKNOWN]
    assert occupancy_at(moved, (-4, 0)) == OCCUPIED
    for points in moved.obstacles.points(), moved.things.points[:, :2]:
        assert np.linalg.norm(points - front, axis=1).min() < 0.2
        assert np.linalg.norm(points - (2, 0), axis=1).min() > 1
    first, second = moved.keyframes
    assert first.pose.xy == pytest.approx(new_pose.xy) and second.pose.xy == pytest.approx(west.xy)
    assert first.shows(moved.things.points[first.voxels]).mean() > 0.8
    save_map(replace(mapper.home, floors=[moved]), tmp_path, CONFIG, "room", "map")
    assert load_map(tmp_path, CONFIG).names == moved.names


def test_a_keyframe_is_taken_back_with_what_it_alone_showed_but_no_name(mapper, furnished):
    look(mapper, furnished, Pose(-1, 0, math.pi))
    mapper.map.names["desk"] = (1.5, 0, 0)
    left = reposed(mapper.map, {0: None}, CONFIG.lookup)
    assert [keyframe.id for keyframe in left.keyframes] == [1] and "desk" in left.names
    assert occupancy_at(left, (2, 0)) == UNKNOWN and occupancy_at(left, (-4, 0)) == OCCUPIED
    assert np.linalg.norm(left.things.points - (1.9, 0, 0.6), axis=1).min() > 1
    with pytest.raises(ValueError, match="no keyframe is left"):
        reposed(left, {1: None}, CONFIG.lookup)
