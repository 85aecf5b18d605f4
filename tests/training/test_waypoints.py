"""What the waypoint policy is taught: varied episodes, aligned and marked crops, and its loss."""

import math
from random import Random

import numpy as np
import pytest
import torch

from school import learned, recorded, untrained, write_walks
from seqwalker.geometry import Pose
from seqwalker.mapping.scene_map import OCCUPIED, SceneMap
from seqwalker.planning.policy.heatmap import Heatmap, aligned, cell_centres, viewpoint
from seqwalker.planning.policy.marks import Mark
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.imitation.augmentation import mirrored
from seqwalker_training.imitation.learn import Learner
from seqwalker_training.imitation.reading import sub_instruction
from seqwalker_training.imitation.training_data import TrainingData
from seqwalker_training.processes import ProcessGroup

CONFIG = learned(*(f"training.{name}=0" for name in ("label_noise", "pose_noise", "other_cameras")))


@pytest.fixture(scope="module")
def recordings(tmp_path_factory):
    tours = TrainingData.read(write_walks(tmp_path_factory.mktemp("walks")), CONFIG).tours
    return recorded(tours[1:2], CONFIG)


@pytest.mark.parametrize("seed", range(5))
def test_an_aligned_crop_shows_a_thing_where_the_heatmap_has_it(seed):
    rng, scene = Random(seed), SceneMap(0.1)
    start, pose = (Pose(rng.uniform(-1, 1), rng.uniform(-1, 1), rng.uniform(-3, 3)) for _ in "ab")
    window = scene.window(thing := (1.5, -1.0), 0.2)
    scene.occupancy[window] = OCCUPIED
    crops, cues = aligned(np.stack([scene.crop(pose, 64, n) for n in (1, 2)]), pose, start)
    seen = crops[1, 0].reshape(32, 2, 32, 2).mean(axis=(1, 3))
    belief = Heatmap(seen / seen.sum(), viewpoint(pose, start), CONFIG.map)
    assert math.dist(belief.best(), thing) < 0.3
    assert start.place(cues[None])[0] == pytest.approx(pose.xy, abs=1e-5)


def test_the_marked_destination_lies_toward_the_target_in_a_mirror_too(recordings):
    centres = cell_centres(CONFIG.map).repeat(2, axis=0).repeat(2, axis=1)
    offsets_m = {}
    for view in np.asarray, mirrored:
        frames = [view(one) if view is mirrored else one for one in recordings]
        offsets_m[view] = [
            centres[crops[1, 1] == Mark.DESTINATION].mean(axis=0) - target
            for one in frames
            for crops, target in zip(one.crops, one.target, strict=True)
            if (crops[1, 1] == Mark.DESTINATION).any()
        ]
    assert len(offsets_m[mirrored]) > 1 and np.linalg.norm(offsets_m[mirrored], axis=1).max() < 2.5
    assert np.allclose(offsets_m[mirrored], np.multiply(offsets_m[np.asarray], (1, -1)), atol=1e-4)
    assert "turn left" in {text for one in recordings for text in mirrored(one).text}


def test_updates_draw_the_heatmap_to_the_target(recordings):
    torch.manual_seed(0)
    learner = Learner(untrained(CONFIG), CONFIG, ProcessGroup())
    losses = [learner.step(recordings, 0.5)["waypoint"] for _ in range(30)]
    assert losses[0] > 6 and losses[-1] < 3.5


def test_a_varied_split_has_other_houses_and_legs_that_end_in_passing():
    episodes = list(generate_episodes("val", 10, (2, 2), seed=0, varied=True))
    assert [one.scene for one in episodes[::5]] == ["house:2000000", "open-plan:2000001"]
    texts = [sub_instruction(leg.text).text for one in episodes[5:] for leg in one.legs]
    assert any(text.endswith("go to the landmark") for text in texts)
    assert any("pass the landmark" in text for text in texts)
