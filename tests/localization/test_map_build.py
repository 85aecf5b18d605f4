"""`map build` corrects a recording's odometry."""

import numpy as np
import pytest
from walks import DRIFT, SMALL, Walk, boxes_scene, off

import drivers
from drivers import COLOR, DEPTH, INFO, ODOM, write_bag
from scenes import FURNITURE, ROOM
from seqwalker.actions import Action, Motion
from seqwalker.geometry import Pose
from seqwalker.mapping.map_file import load_map
from stand_ins import save_stand_ins
from vlnce import seqwalker


def record(path, walk, origin):
    """Two turns on the spot, by an odometry that began at `origin`."""
    simulator, events = walk.simulator, []
    simulator.odometry = origin.relative(simulator.pose)
    for time_s in np.arange(1, 25.0):
        for _ in range(2):
            simulator.move(Motion(Action.TURN_LEFT))
        frame = simulator.observe()
        events += [
            (INFO, drivers.camera_info(frame.intrinsics)),
            (ODOM, drivers.odometry(frame.pose, time_s)),
            (COLOR, drivers.image(frame.rgb, "rgb8", time_s)),
            (DEPTH, drivers.millimetres(frame.depth_m.clip(max=20), time_s)),
        ]
    return write_bag(path, events)


@pytest.mark.slow
def test_a_drifting_recording_gives_a_true_map_and_another_is_added_in_its_place(tmp_path):
    model = save_stand_ins(tmp_path)["perception.image_text_model"]
    settings = f"perception.image_text_model={model}", "camera.pitch_deg=10", *SMALL
    walk, start = (
        Walk(boxes_scene(tmp_path, ROOM | FURNITURE), *settings, *DRIFT),
        Pose(-1, -0.5, 0),
    )
    options = ["--map", tmp_path / "map", "--odom", ODOM, "--color", COLOR, "--depth", DEPTH]
    options += ["--camera-info", INFO, *(word for one in settings for word in ("--set", one))]
    for number, pose in enumerate([start, Pose(2, 1.5, 2)]):
        walk.simulator.reset(pose)
        bag = record(tmp_path / f"bag{number}", walk, pose)
        built = seqwalker("map", "build", bag, *options, cwd=tmp_path)
        assert built.returncode == 0, built.stderr
        assert off(pose.compose(walk.simulator.odometry), pose)[1] > 14
        newest = load_map(tmp_path / "map", walk.config).here.keyframes.newest
        metres, degrees = off(newest.pose, start.relative(pose))
        assert metres < 0.1 and degrees < 2
