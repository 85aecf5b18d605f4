"""What training does to make the simulator more like a robot: its labels, pose and camera."""

import math
from random import Random

import numpy as np
import pytest

from school import recorded, worded, write_walks
from seqwalker.sim.opening import open_simulator
from seqwalker_training.imitation.augmentation import LabelNoise, PoseNoise, draw_camera
from seqwalker_training.imitation.rollout_workers import coarse
from seqwalker_training.imitation.training_data import TrainingData

NOISES = "label_noise", "pose_noise", "other_cameras"


def only(*noises):
    return worded(*(f"training.{name}={int(name in noises)}" for name in NOISES))


@pytest.fixture(scope="module")
def tours(tmp_path_factory):
    return TrainingData.read(write_walks(tmp_path_factory.mktemp("walks")), only()).tours[1:2]


@pytest.mark.parametrize("noise", NOISES)
def test_noise_changes_the_map_and_not_what_the_expert_teaches(tours, noise):
    (*_, clean), (*_, noisy) = (recorded(tours, config) for config in (only(), only(noise)))
    assert np.array_equal(noisy.action, clean.action)
    assert np.array_equal(noisy.target, clean.target)
    assert 0 < (noisy.crops != clean.crops).mean() < 0.2


def test_noisy_labels_find_about_half_of_a_thing_and_less_of_a_doorway():
    true = np.zeros((42, 42), np.uint8)
    true[9:33, 3:15], true[9:33, 27:39] = 1, 2
    names = "doorway", "sofa", "bed"
    seen = np.array([LabelNoise(names, np.random.default_rng(seed))(true) for seed in range(300)])
    patches = true[1::3, 1::3]
    doorway, sofa = ((seen[:, patches == label] == label).mean() for label in (1, 2))
    assert 0.2 < doorway < 0.4 and 0.5 < sofa < 0.7
    assert 0 < (seen[:, patches == 0] > 0).mean() < 0.05


def test_a_noisy_pose_drifts_by_centimetres_and_carries_the_camera_with_it(tours):
    true = open_simulator(tours[0][0].scene, coarse(only()), colour=False).observe()
    misplace = PoseNoise(np.random.default_rng(0))
    *_, frame = (misplace(true) for _ in range(200))
    assert 0.005 < math.dist(frame.pose.xy, true.pose.xy) < 0.25
    mounts = [np.linalg.inv(one.pose.matrix()) @ one.camera_to_world for one in (frame, true)]
    assert mounts[0] == pytest.approx(mounts[1])


def test_cameras_fill_their_ranges_and_the_rest_are_the_configs_own():
    config, rng = worded("training.other_cameras=0.5"), Random(0)
    others = [one for _ in range(600) if (one := draw_camera(config, rng)) != config.camera]
    heights_m, fovs_deg = zip(*((one.position_m[2], one.fov_deg) for one in others), strict=True)
    assert 250 < len(others) < 350
    assert (min(heights_m), max(heights_m)) == pytest.approx((0.3, 1.4), abs=0.03)
    assert (min(fovs_deg), max(fovs_deg)) == pytest.approx((60, 90), abs=1)
