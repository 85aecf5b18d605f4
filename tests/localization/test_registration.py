import math
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from walks import Walk, boxes_scene, off

from kinect import read_dining_room
from scenes import ROOM
from seqwalker.geometry import ORIGIN, Pose
from seqwalker.localization.pose_filter import PoseFilter
from seqwalker.localization.pose_graph import PoseGraph
from seqwalker.localization.registration import Registration, register
from seqwalker.localization.surfels import Surfels
from seqwalker.localization.views import View
from seqwalker.mapping.depth_filter import despeckled
from seqwalker.sim.mesh import load_scene

CORRIDOR = {
    "floor": ((-30, -0.8, -0.1), (30, 0.8, 0)),
    "north": ((-30, 0.8, 0), (30, 0.9, 2.5)),
    "south": ((-30, -0.9, 0), (30, -0.8, 2.5)),
}


def view_from(walk, pose):
    walk.simulator.reset(pose)
    return View.of(walk.localizer.mapper.depth_view(walk.simulator.observe(), fine=True), list)


def test_a_view_is_brought_onto_an_earlier_one_through_every_sensor_fault(tmp_path):
    walk, rng = Walk(load_scene("house:0"), "faults.preset=realistic"), np.random.default_rng(0)
    first, errors = walk.simulator.pose, []
    for _ in range(12):
        earlier = view_from(walk, first := first.turned(0.5))
        view = view_from(walk, first.advanced(0.25).turned(0.2))
        guess = view.pose.compose(Pose(*rng.uniform(-1, 1, 3) * (0.08, 0.08, 0.03)))
        if (found := register(view.surfels, earlier.placed, guess, 0.15)).fixed == 3:
            errors.append(off(found.pose, view.pose))
    assert len(errors) >= 6 and (np.max(errors, axis=0) < (0.05, 0.8)).all()


@pytest.mark.parametrize("yaw_rad", [0, 0.5, math.pi / 2], ids=["along", "aslant", "wall"])
def test_a_bare_corridor_or_wall_does_not_pull_the_pose_along_it(tmp_path, yaw_rad):
    walk = Walk(boxes_scene(tmp_path, CORRIDOR), "faults.preset=realistic")
    earlier, view = (view_from(walk, Pose(x, -0.4, yaw_rad)) for x in (0, 0.1))
    found = register(view.surfels, earlier.placed, Pose(0.17, -0.35, yaw_rad), 0.15)
    assert found.fixed < 3
    assert found.pose.xy == pytest.approx((0.17, -0.4), abs=0.02)
    assert found.information[0, 0] < found.information[1, 1] / 100


def test_a_laser_fixes_what_the_camera_leaves_open(tmp_path):
    walk = Walk(boxes_scene(tmp_path, ROOM))
    mapped = Surfels.joined(view_from(walk, Pose(2, 1, n * 1.05)).placed for n in range(6))
    view, rng = view_from(walk, true := Pose(3, 0, 0)), np.random.default_rng(0)
    ranges_m, angles = walk.simulator.sensors.scan_m(true, ORIGIN, rng), np.radians(range(360))
    scan = np.column_stack([ranges_m * np.cos(angles), ranges_m * np.sin(angles), 360 * [0.2]])
    both = Surfels.joined([view.surfels, Surfels.of_scan(scan)])
    alone, helped = (register(one, mapped, Pose(3, 0.1, 0), 0.15) for one in (view.surfels, both))
    assert off(alone.pose, true)[0] > 0.08 and off(helped.pose, true)[0] < 0.02


def test_real_frames_are_brought_back_to_their_poses(data):
    frames = read_dining_room(data)[1:]
    views = [View.of(despeckled(frame), list) for frame in frames]
    rng, errors = np.random.default_rng(0), []
    for one, other in permutations(range(len(views)), 2):
        for _ in range(5 * (abs(one - other) == 1)):
            view, turn_rad = views[one], rng.uniform(0, math.tau)
            guess = view.pose.compose(replace(Pose(0, 0, turn_rad).advanced(0.15), yaw_rad=0))
            guess = guess.turned(rng.choice([-1, 1]) * math.radians(3))
            errors.append(
                off(register(view.surfels, views[other].placed, guess, 0.3).pose, view.pose)
            )
    print(f"median {np.median(errors, axis=0).round(3)}, most {np.max(errors, axis=0).round(3)}")
    assert (np.median(errors, axis=0) < (0.06, 1.0)).all()


def test_odometrys_errors_are_learned_where_there_are_walls_and_hold_where_there_are_none():
    true, tracked = ORIGIN, PoseFilter(ORIGIN)
    for step in range(240):
        ahead_m, turn_rad = (0, 0.26) if step % 8 < 2 else (0.25, 0)
        true = true.compose(Pose(ahead_m, 0, turn_rad))
        tracked.predict(Pose(1.02 * ahead_m, 0, 0.98 * turn_rad + math.radians(0.3) * ahead_m))
        if step < 200:
            tracked.correct(Registration(true, np.diag([1e4, 1e4, 1e5])))
    metres, degrees = off(tracked.pose, true)
    assert tracked.has_seen_drift and metres < 0.03 and degrees < 0.4


def test_a_loops_error_is_spread_over_its_keyframes():
    graph, true, drifted = PoseGraph(), [ORIGIN], [ORIGIN]
    for id_ in range(60):
        graph.add(id_, drifted[-1])
        true.append(true[-1].compose(Pose(0.5, 0, math.tau / 60)))
        drifted.append(drifted[-1].compose(Pose(0.5, 0, 1.02 * math.tau / 60)))
    pose, poses = graph.close(drifted[-1], true[-1], (0, ORIGIN))
    assert off(drifted[-1], true[-1])[0] > 0.5 and off(pose, true[-1])[0] < 0.01
    assert 0 not in poses and max(off(one, true[id_])[0] for id_, one in poses.items()) < 0.05
