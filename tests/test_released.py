"""What a release offered still works, and what it stored still opens.

The files in `released/` are never rewritten. A new format version gets a folder of its own.
"""

import gzip
import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from rich.progress import Progress
from safetensors.numpy import load_file

from public_names import IN_GRAPH, IN_ROS_PYTHON, RELEASED, names_in_ros_python, names_without_ros
from school import curve, learned, train_on
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.mapping.map_file import load_map
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.network import Policy, Query
from seqwalker.provenance import Provenance
from seqwalker.record import RunRecord
from seqwalker.storage import open_tensors
from seqwalker_training.episode_file import content_hash, read_episodes
from seqwalker_training.evaluation.plan import make_plan
from seqwalker_training.evaluation.run import evaluate

FORMAT_1 = Path(__file__).with_name("released") / "format-1"
TRAINING = [
    *("policy.width=16", "policy.channels=[8,8,8,8]", "map.crop_cells=16"),
    *("training.rounds=2", "training.teacher_rounds=1", "training.episodes_per_round=1"),
    *("training.learn_frames=90", "training.batch_frames=30", "training.precision=float32"),
    "perception.language_model=small-qwen",
]


def unpacked(name, folder):
    (folder / name).write_bytes(gzip.decompress((FORMAT_1 / f"{name}.gz").read_bytes()))
    return folder / name


def test_every_released_name_is_still_there():
    assert set(RELEASED) - IN_GRAPH - IN_ROS_PYTHON - set(names_without_ros()) == set()


def test_the_released_launch_arguments_and_client_are_still_there():
    pytest.importorskip("seqwalker_interfaces", reason="needs make setup and scripts/env.sh")
    assert IN_ROS_PYTHON - set(names_in_ros_python()) == set()


def test_a_map_opens_whole(tmp_path):
    stored = load_file(unpacked("map.safetensors", tmp_path))
    home = load_map(tmp_path, load_config("default", []), "house:0")
    assert home.names == {"dock": pytest.approx((12.55, 1.65, 0))}
    assert home.here.frames == 9
    with open_tensors(tmp_path / "map.safetensors", "numpy") as (header, _):
        made_by = Provenance(**header.get("provenance", {}))
    assert made_by == Provenance(version="0.1.0", models={})
    for name in ("cells", "votes", "witnesses", "nearness"):
        assert np.array_equal(getattr(home.here, name), stored[f"0.{name}"])
    for layer in ("things", "areas"):
        for name in ("keys", "weights", "points", "vectors"):
            loaded = getattr(getattr(home.here, layer), name)
            assert len(loaded) == 12 and np.array_equal(loaded, stored[f"0.{layer}.{name}"])


def test_a_checkpoint_gives_the_same_probabilities(tmp_path):
    small = "policy.width=16", "policy.channels=[8,8,8,8]", "map.crop_cells=16"
    path = unpacked("policy.safetensors", tmp_path)
    policy = load_policy(load_config("default", [*small, f"planner.checkpoint={path}"]), Policy)
    rng = np.random.RandomState(0)  # Its stream, unlike a Generator's, is fixed for good.
    crops = rng.randint(3, size=(2, 2, 16, 16)).astype(np.uint8)
    cues, tokens = rng.randn(9).astype(np.float32), rng.randn(5, 16).astype(np.float16)
    (probabilities,), _ = policy.step([Query(crops, cues, tokens, None)])
    assert probabilities == pytest.approx([0.31497, 0.0911, 0.31107, 0.28286], abs=1e-4)


def test_episodes_open_whole():
    path = FORMAT_1 / "episodes.json.gz"
    stored = json.loads(gzip.decompress(path.read_bytes()))["episodes"]
    assert content_hash(path).startswith("7a52be45") and len(stored) == 2
    for episode, record in zip(read_episodes(path), stored, strict=True):
        assert episode.instruction == record["instruction"]["instruction_text"]
        assert [leg.text for leg in episode.legs] == [one["text"] for one in record["phrases"]]
        assert [(x, z, -y) for x, y, z in episode.reference_path] == [
            tuple(point) for point in record["reference_path"]
        ]
        assert len(episode.goals) == 2


def test_a_run_opens_whole():
    text = (FORMAT_1 / "run.json").read_text()
    record = RunRecord.model_validate_json(text)
    assert record.model_dump(mode="json", exclude_unset=True) == json.loads(text)


def test_an_evaluation_is_taken_up_without_driving_again(tmp_path):
    def no_robot(*_):
        pytest.fail("a finished episode was driven again")

    out = shutil.copytree(FORMAT_1 / "evaluation", tmp_path / "evaluation")
    plan = make_plan(FORMAT_1 / "episodes.json.gz", load_config("default", []), driver="forward")
    metrics = evaluate(plan, out, Progress(disable=True), no_robot)
    assert (metrics["episodes"], metrics["tl"], metrics["ndtw"]) == (2, 4.1375, 0.2857)
    assert (metrics["steps_per_task"], metrics["precise_start"]) == (250, True)
    assert json.loads((out / "provenance.json").read_text()) == [{"version": "0.1.0", "models": {}}]


def test_a_training_run_resumes_to_the_weights_that_the_release_reached(tmp_path):
    """It stopped one update into its second round. Its texts are encoded, so no model loads."""
    out = shutil.copytree(FORMAT_1 / "training", tmp_path / "training")
    episodes, quiet = FORMAT_1 / "episodes.json.gz", Progress(disable=True)
    with pytest.raises(InputError, match=r"made with planner\.mask_actions=False, not True"):
        train_on(episodes, learned(*TRAINING), out, quiet)
    config = learned(*TRAINING, "planner.mask_actions=false", "lookup.sure=9")
    bias = load_file(train_on(episodes, config, out, quiet))["actions.bias"]
    assert bias == pytest.approx([-0.167791, -0.220476, -0.139085, 0.111235], abs=5e-5)
    assert [step for step, _ in curve(out, "loss/action")] == [1, 2, 3, 4, 5, 6]


def test_a_shard_that_cannot_be_collected_again_is_not_silently_left_out(tmp_path):
    out = shutil.copytree(FORMAT_1 / "training", tmp_path / "training")
    (out / "recordings/0000/00000.npz").unlink()
    config = learned(*TRAINING, "planner.mask_actions=false")
    with pytest.raises(InputError, match=r"0000/00000\.npz is missing.*Restore it"):
        train_on(FORMAT_1 / "episodes.json.gz", config, out, Progress(disable=True))
