import math
import struct
from random import Random

import numpy as np
import pytest

from scenes import ROOM, room, write_glb
from seqwalker.actions import Action, Motion
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.sim.mesh import MeshSimulator, label_of, load_scene

FORWARD = Motion(Action.FORWARD)
SOFA = ((2, 0.5, 0), (3, 2.5, 0.9))
PARTITION = ((-0.05, -3, 0), (0.05, 1.5, 2.5))


def test_colour_depth_and_labels_agree_with_the_floor_plan(tmp_path):
    simulator, config = room(tmp_path, SofaC_01=SOFA)
    simulator.reset(Pose(0, 0, 0))
    frame = simulator.observe()
    assert frame.depth_m[100, 100:180] == pytest.approx(4, abs=1e-3)
    sofa = frame.true_labels == config.map.labels.index("sofa") + 1
    assert sofa[:, :112].sum() > 2000
    assert not sofa[:, 112:].any(), "the sofa is on the robot's left"
    assert frame.depth_m[sofa].min() == pytest.approx(2, abs=1e-3)
    red, green, _ = frame.rgb[sofa].mean(axis=0)
    assert red > 2 * green


@pytest.mark.parametrize("mount", ["pitch_deg=30", "roll_deg=90", "yaw_deg=-70", "fov_deg=60"])
def test_any_mount_sees_the_same_room(tmp_path, mount):
    simulator, _ = room(tmp_path, f"camera.{mount}", "camera.position_m=[0.1, -0.05, 0.6]")
    simulator.reset(Pose(1, 1, 0.4))
    frame = simulator.observe()
    local = (frame.intrinsics.rays() * frame.depth_m[..., None])[frame.depth_m > 0]
    x, y, z = (local @ frame.camera_to_world[:3, :3].T + frame.camera_to_world[:3, 3]).T
    assert np.abs([z, np.abs(x) - 4, np.abs(y) - 3]).min(axis=0).max() < 1e-3


def test_a_positive_pitch_looks_down(tmp_path):
    simulator, _ = room(tmp_path, "camera.pitch_deg=30", "camera.width=33", "camera.height=33")
    simulator.reset(Pose(0, 0, 0))
    assert simulator.observe().depth_m[16, 16] == pytest.approx(1.25 / 0.5, abs=1e-3)


@pytest.mark.parametrize("radius_m", [0.1, 0.18, 0.4])
def test_the_robot_stops_a_radius_from_the_wall(tmp_path, radius_m):
    simulator, _ = room(tmp_path, f"robot.radius_m={radius_m}")
    simulator.reset(Pose(3, 0, 0))
    collided = [simulator.move(FORWARD) for _ in range(5)]
    assert not collided[0] and collided[-1]
    assert simulator.pose.x == pytest.approx(4 - radius_m, abs=0.06)


@pytest.mark.parametrize(("sliding", "low", "high"), [("false", 0.2, 0.4), ("true", 1.2, 1.5)])
def test_sliding_along_a_wall(tmp_path, sliding, low, high):
    simulator, _ = room(tmp_path, f"robot.sliding={sliding}")
    simulator.reset(Pose(3.5, 0, math.pi / 4))
    for _ in range(8):
        simulator.move(FORWARD)
    assert low < simulator.pose.y < high
    assert simulator.pose.x < 3.88


def test_a_rug_and_a_high_shelf_are_no_obstacles_but_a_table_top_is(tmp_path):
    heights = {"rug": (0, 0.03), "shelf": (1.6, 1.7), "top": (0.7, 0.75)}
    boxes = {
        name: ((x, -1, low), (x + 1, 1, high))
        for x, (name, (low, high)) in zip((-3, -1, 1), heights.items(), strict=True)
    }
    simulator, _ = room(tmp_path, **boxes)
    assert simulator.grid.fits(np.array([(-2.5, 0), (-0.5, 0), (1.5, 0)])).tolist() == [1, 1, 0]


def test_a_raised_floor_is_found_under_its_roof(tmp_path):
    simulator, _ = room(tmp_path, lift_m=3.0, roof=((-5, -4, 2.5), (5, 4, 2.6)))
    assert simulator.pose.z == pytest.approx(3.0)


def test_the_floor_can_be_named_where_a_garden_lies_lower(tmp_path):
    simulator, _ = room(tmp_path, "scene.floor_m=0", garden=((-15, -15, -1), (15, 15, -0.3)))
    assert simulator.pose.z == 0 and abs(simulator.pose.x) < 4


def test_geodesic_distance_goes_round_a_wall(tmp_path):
    simulator, _ = room(tmp_path, partition=PARTITION)
    assert simulator.geodesic_m((1, -2), (3, 1)) == pytest.approx(math.hypot(2, 3), rel=0.03)
    round_the_end = 2 * math.hypot(2, 3.7)
    assert simulator.geodesic_m((-2, -2), (2, -2)) == pytest.approx(round_the_end, rel=0.04)
    assert simulator.geodesic_m((1, 0), (40, 0)) == math.inf


def test_a_tour_touches_the_nearest_part_of_each_stop_in_turn(tmp_path):
    grid = room(tmp_path)[0].grid
    x, y = grid.free_points.T
    assert grid.tour_m((0, 0), [x > 3, x < -1]) == pytest.approx(7, abs=0.2)
    assert grid.tour_m((0, 0), [y > 2, (x > 3) & (y < 0)]) == pytest.approx(5, abs=0.25)


def test_turning_back_returns_to_the_pose(tmp_path):
    simulator, _ = room(tmp_path)
    before = simulator.pose
    simulator.move(FORWARD)
    simulator.move(Motion(Action.TURN_LEFT))
    assert not simulator.move(Motion(Action.TURN_BACK, before))
    assert simulator.pose.matrix() == pytest.approx(before.matrix())


def drive_expert(simulator, goal):
    shortest_m, travelled_m = simulator.geodesic_m(simulator.pose.xy, goal), 0.0
    for _ in range(250):
        if (action := simulator.expert_action(goal)) is Action.STOP:
            break
        assert not simulator.move(Motion(action))
        travelled_m += 0.25 * (action is Action.FORWARD)
    assert math.dist(simulator.pose.xy, goal) < 0.3
    assert travelled_m < 1.25 * shortest_m + 0.5


@pytest.mark.parametrize("seed", range(4))
def test_the_expert_arrives_without_a_collision(labelled, seed):
    simulator, rng = MeshSimulator(load_scene(f"house:{seed}"), labelled), Random(seed)
    points = [(rng.uniform(0, 16), rng.uniform(0, 16)) for _ in range(100)]
    goals = [p for p in points if simulator.grid.clearance_m(p) > 0.4][:4]
    assert len(goals) == 4
    for goal in goals:
        drive_expert(simulator, goal)


def test_the_expert_crosses_small_house(data, labelled):
    simulator = MeshSimulator(load_scene(str(data / "small_house/small_house.glb")), labelled)
    simulator.reset(Pose(-7.8, -0.2, 0))
    drive_expert(simulator, (7.9, -4.25))


@pytest.mark.parametrize("start", [(4.05, 0), (3.95, 0), (2.5, 1.5), (-2.5, 0), (1e9, 0)])
def test_a_start_that_is_not_on_free_floor_is_refused(tmp_path, start):
    simulator, _ = room(tmp_path, sofa=SOFA, cupboard=((-3, -0.5, 0), (-2, 0.5, 2)))
    with pytest.raises(InputError, match="inside a wall"):
        simulator.reset(Pose(*start, 0))


def test_unusable_scenes_are_refused_by_cause(tmp_path, labelled):
    (tmp_path / "broken.glb").write_bytes(b"glTF" + bytes(40))
    header = b'{"extensionsRequired": ["KHR_draco_mesh_compression"]}'
    (tmp_path / "draco.glb").write_bytes(
        struct.pack("<4s3I4s", b"glTF", 2, 0, len(header), b"JSON") + header
    )
    in_millimetres = {name: np.multiply(box, 1000) for name, box in ROOM.items()}
    causes = {
        str(tmp_path / "missing.glb"): "neither a file",
        str(tmp_path / "broken.glb"): "not a readable GLB",
        str(tmp_path / "draco.glb"): "without KHR_draco",
        "house:seven": "whole number",
        write_glb(tmp_path / "huge.glb", in_millimetres): "in metres",
        write_glb(tmp_path / "wall.glb", {"wall": ROOM["wall_east"]}): "no floor",
    }
    for scene, cause in causes.items():
        with pytest.raises(InputError, match=cause):
            MeshSimulator(load_scene(scene), labelled)


def test_part_names_give_labels_by_whole_words():
    labels = ("bed", "chair", "table", "coffee table", "bookshelf")
    names = ("CoffeeTable_01", "ChairD_01.0", "armchair", "bedroom_wall", "Tablet", "BookShelf/3")
    assert [label_of(name, labels) for name in names] == [4, 2, 0, 0, 0, 5]
