"""The simulated sensors' faults: each is there when it is set, and only where it is asked for."""

import math
from itertools import product

import numpy as np
import pytest

from scenes import room
from seqwalker.config import Config, load_config, stored
from seqwalker.config.faults import FaultsConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.mapping.projection import DepthView
from seqwalker.navigation.controller import Velocity
from seqwalker.sim.opening import open_simulator
from seqwalker.sim.wheeled import WheeledRobot

CAMERA = "camera.width=160", "camera.height=120", "camera.fov_deg=69", "camera.pitch_deg=30"
START = Pose(1, 0, 0)


def robot_with(folder, *faults, settings=(), **boxes):
    simulator, _ = room(folder, *CAMERA, *settings, *(f"faults.{one}" for one in faults), **boxes)
    simulator.reset(START)
    return WheeledRobot(simulator)


def points(robot, **options):
    view = DepthView.of(robot.sense(robot.simulator.pose, **options))
    return view.points[view.depth_m > 0]


def test_the_preset_sets_every_fault_but_drift_that_is_not_itself_set_and_binds_no_stored_file():
    config = load_config(overrides=["faults.stray_share=0", "faults.preset=realistic"], level=True)
    assert {name for name, value in config.faults if value == getattr(FaultsConfig(), name)} == {
        *("stray_share", "distance_error", "turn_error", "veer_deg_m")
    }
    for kind in (stored.MAP, stored.TRAINING, *stored.AGENT_EVALUATION.values()):
        assert stored.recorded(config, kind) == stored.recorded(Config(), kind)
    with pytest.raises(InputError, match="only the mesh simulator"):
        load_config(overrides=["faults.glass=true", "scene.simulator=habitat"])


def test_lockstep_has_faults_only_if_it_asks(tmp_path):
    exact = room(tmp_path, *CAMERA)[0].observe().depth_m
    scene, config = (
        str(tmp_path / "room.glb"),
        room(tmp_path, *CAMERA, "faults.preset=realistic")[1],
    )
    assert np.array_equal(open_simulator(scene, config).observe().depth_m, exact)
    assert open_simulator(scene, config, faults=True).observe().depth_m.max() > 60


@pytest.mark.parametrize("colour", [True, False])
def test_stated_distortion_and_another_depth_lens_move_no_wall_and_leave_no_gap(tmp_path, colour):
    faults = "distortion=[-0.3, 0.1, 0.002, 0, 0]", "depth_scale=[1.3, 0.8]"
    robot = robot_with(tmp_path, *faults, "depth_offset_m=[0.01, 0.06, 0.02]")
    assert (robot.sense(START, colour=colour).depth_m > 0).mean() > 0.99
    x, y, z = points(robot, colour=colour).T
    assert np.quantile(np.min([abs(x - 4), abs(abs(y) - 3), abs(z)], axis=0), 0.95) < 0.05


def test_a_wrong_mount_tilts_and_lifts_the_floor(tmp_path):
    x, _, z = points(robot_with(tmp_path, "pitch_error_deg=2", "height_error_m=0.05")).T
    slope, under_camera_m = np.polyfit(x[x < 3.5] - START.x, z[x < 3.5], 1)
    assert (math.degrees(slope), under_camera_m) == pytest.approx((2, -0.05), abs=0.04)


def test_strays_and_codes_come_at_their_rates(tmp_path):
    robot = robot_with(tmp_path, "stray_share=0.01", "range_codes=true")
    sent, true_mm = robot.raw_depth()[0], 1000 * robot.simulator.observe().depth_m
    assert ((sent > 1) & (sent < 0.9 * true_mm)).mean() == pytest.approx(0.009, abs=0.002)
    assert {0, 1, 65535} <= set(sent.flat)


@pytest.mark.parametrize("height_m", [0.5, 1.2])
def test_its_own_base_fills_its_share_of_the_image(tmp_path, height_m):
    mount = [f"camera.position_m=[0, 0, {height_m}]"]
    seen = points(robot_with(tmp_path, "own_base_share=0.03", settings=mount), colour=False)
    body = np.hypot(*(seen[:, :2] - START.xy).T) < 0.185
    assert body.mean() == pytest.approx(0.03, abs=0.005)


def test_glossy_patches_stay_put_and_show_from_another_view(tmp_path):
    robot = robot_with(tmp_path, "glossy_share=0.2")
    view = DepthView.of(robot.sense(START))
    blank = view.floor_crossings(view.nearest_m == 0, 2.8)
    assert 0.03 < view.blank.mean() < 0.3
    assert (view.blank == DepthView.of(robot.sense(START)).blank).mean() > 0.99
    shown = np.zeros(len(blank), bool)
    for x, y, turns in product((1.5, 2.5, 3.5), (-1.5, 0, 1.5), range(4)):
        robot.simulator.reset(pose := Pose(x, y, turns * math.pi / 2))
        other = DepthView.of(robot.sense(pose))
        pixels, depth_m = other.project(blank)
        shown |= (depth_m > 0) & (other.depth_m[pixels] > 0)
    assert shown.mean() > 0.8


def test_glass_is_unseen_by_depth_and_laser_but_solid(tmp_path):
    pane = {"GlassDoor": ((1.6, -3, 0), (1.62, 3, 2.5))}
    assert points(robot_with(tmp_path, **pane))[:, 0].max() < 1.7
    robot = robot_with(tmp_path, "glass=true", **pane)
    assert points(robot)[:, 0].max() > 3.9 and robot.scan_m(Pose(0, 0, 0))[0] > 2.9
    for _ in range(60):
        robot.command(Velocity(0.3, 0))
        robot.advance(0.05)
    assert robot.bumped and robot.simulator.pose.x < 1.45


def test_the_laser_measures_from_its_own_pose(tmp_path):
    ranges_m = robot_with(tmp_path).scan_m(Pose(0.1, -0.05, math.pi / 2))
    assert ranges_m[::90] == pytest.approx([3.05, 5.1, 2.95, 2.9], abs=0.02)


def test_odometry_arrives_late(tmp_path):
    robot, sent = robot_with(tmp_path, "odometry_delay_s=0.2"), []
    for _ in range(10):
        robot.command(Velocity(0.3, 0))
        robot.advance(0.05)
        sent.append(robot.odometry)
    assert robot.late_odometry == (pytest.approx(0.2), sent[-5])


def test_adaptive_sampling_is_as_if_every_ray_were_cast(tmp_path):
    leg = {"leg": ((3, 0, 0), (3.04, 0.04, 1))}
    robot = robot_with(tmp_path, settings=["camera.width=320", "camera.height=240"], **leg)
    sent_m, true_m = robot.raw_depth()[0] / 1000, robot.simulator.observe().depth_m
    wrong = (sent_m > 0) & (abs(sent_m - true_m) > 0.002 + 0.016 * true_m**2)
    assert wrong.sum() < 20
