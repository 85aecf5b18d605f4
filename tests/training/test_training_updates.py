"""Learning: the loss falls, in either precision, through the language model, in many processes."""

import copy
import os
import subprocess
import sys
from pathlib import Path
from random import Random

import numpy as np
import pytest
import torch
from rich.progress import Progress
from safetensors.torch import load_file, save_file
from torch import nn

from school import LOOPBACK, learned, recorded, torchrun, untrained, worded, write_qwen, write_walks
from seqwalker.errors import InputError
from seqwalker.models.loading import load_encoder
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.network import Policy
from seqwalker_training.imitation.learn import Learner
from seqwalker_training.imitation.replay_buffer import batches, list_shard, write_shard
from seqwalker_training.imitation.student import InitialWeights
from seqwalker_training.imitation.sync_batch_norm import SyncBatchNorm
from seqwalker_training.imitation.train import make_student
from seqwalker_training.imitation.training_data import TrainingData
from seqwalker_training.processes import ProcessGroup, process_group

ALONE = ProcessGroup()
FLOAT32 = "training.precision=float32"


@pytest.fixture(scope="module")
def tours(tmp_path_factory):
    return TrainingData.read(write_walks(tmp_path_factory.mktemp("walks")), learned()).tours


@pytest.fixture(scope="module")
def recordings(tours):
    return recorded(tours[:1], learned())


@pytest.fixture(scope="module")
def qwen(tmp_path_factory):
    return f"perception.language_model={write_qwen(tmp_path_factory.mktemp('qwen'))}"


def test_updates_lower_the_loss(recordings):
    config = learned(FLOAT32)
    learner = Learner(untrained(config), config, ALONE)
    losses = [sum(learner.step(recordings, 0.5).values()) for _ in range(25)]
    assert losses[-1] < 0.4 * losses[0]


def test_mixed_precision_gives_nearly_the_same_gradients(recordings):
    gradients = []
    for precision in ("float32", "bfloat16"):
        config = learned(f"training.precision={precision}")
        student = untrained(config)
        Learner(student, config, ALONE).backward(recordings)
        gradients.append(torch.cat([one.grad.flatten() for one in student.parameters()]))
    assert torch.cosine_similarity(*gradients, dim=0) > 0.98 and not torch.equal(*gradients)


def test_a_diverging_run_is_stopped_before_its_weights_are_spoiled(tours):
    config = worded(FLOAT32, "training.progress_weight=1.0e+300")
    recordings = recorded(tours[:1], config)
    student = untrained(config)
    with pytest.raises(InputError, match="diverged"):
        Learner(student, config, ALONE).step(recordings, 0.5)
    assert all(one.isfinite().all() for one in student.parameters())


@pytest.mark.parametrize("way", ["full", pytest.param("lora", marks=pytest.mark.slow)])
def test_the_papers_architectures_learn_together_and_the_agent_gets_both(
    tmp_path, tours, qwen, way
):
    settings = qwen, FLOAT32, f"training.language_model={way}"
    config = learned(*settings, "training.language_learning_rate=1.0e-3", name="paper")
    texts = [leg.text for leg in tours[0][0].legs]
    student = make_student(texts, config, tmp_path, ALONE, Progress())
    (before,) = student.language.encode(texts[:1])
    learner, batch = Learner(student, config, ALONE), recorded(tours[:1], config)
    losses = [sum(learner.step(batch, 0.5).values()) for _ in range(3)]
    assert losses[-1] < losses[0]

    student.save_checkpoint(path := tmp_path / "policy.safetensors")
    agents = learned(qwen, f"planner.checkpoint={path}", name="paper")
    (after,), (loaded,) = (
        one.encode(texts[:1]) for one in (student.language, load_encoder(agents))
    )
    assert np.array_equal(loaded, after) and np.abs(after - before).max() > 0.01
    torch.testing.assert_close(
        load_policy(agents, Policy).state_dict(), student.policy.state_dict()
    )
    carried = [name for name in load_file(path) if name.startswith("language_model.")]
    assert {"lora_" in name for name in carried} == {way == "lora"}

    onward = f"training.start_from={path}"
    heir = make_student(texts, config, tmp_path, ALONE, Progress())
    InitialWeights.read(learned(*settings, onward, name="paper")).load_into(heir)
    torch.testing.assert_close(heir.learned(), student.learned())
    with pytest.raises(InputError, match=f"set training.language_model={way}"):
        InitialWeights.read(learned(qwen, onward, "training.language_model=frozen", name="paper"))


def test_cached_tokens_are_the_language_models_own(tmp_path, qwen):
    config, texts = worded(qwen, FLOAT32), ["Stop.", "Walk past the sofa."]
    bank = make_student(texts, config, tmp_path, ALONE, Progress()).language
    np.testing.assert_equal(bank.encode(texts), load_encoder(config).encode(texts))


@pytest.mark.slow
def test_tokens_cached_in_bfloat16_are_near_those_that_the_agent_reads(tmp_path):
    config, texts = learned("training.precision=bfloat16"), ["Walk past the sofa and turn left."]
    bank = make_student(texts, config, tmp_path, ALONE, Progress()).language
    cached, read = (torch.tensor(one.encode(texts)[0]) for one in (bank, load_encoder(config)))
    assert torch.cosine_similarity(cached.float(), read.float()).min() > 0.995


@pytest.mark.parametrize(
    ("plain", "shape"),
    [(nn.BatchNorm1d(3, affine=False, momentum=0.02), (7, 3)), (nn.BatchNorm2d(3), (2, 3, 4, 4))],
)
def test_pooled_batch_norm_is_batch_norm(plain, shape):
    torch.manual_seed(0)
    x, weights, results = 5 + torch.randn(shape, requires_grad=True), torch.randn(shape), []
    for norm in (plain, SyncBatchNorm(copy.deepcopy(plain))):
        y = norm(x)
        gradients = torch.autograd.grad((y * weights).sum(), [x, *norm.parameters()])
        results.append([y, gradients, norm.state_dict(), norm.eval()(x)])
    torch.testing.assert_close(*results)


def save_gradients(folder, processes):
    """Of one batch under each config, with batch norm's statistics and the losses."""
    for name in ("default", "paper"):
        config = learned(FLOAT32, name=name)
        student = untrained(config)
        for layer in student.modules():  # Dropout draws by the shape of a process's part.
            layer.p = 0 if isinstance(layer, nn.Dropout) else None
        batch = next(batches(list_shard(folder / f"{name}.npz"), 30, processes, Random(0)))
        losses = Learner(student, config, processes).backward([one.load() for one in batch])
        named = student.named_parameters()
        found = {key: one.grad for key, one in named if one.grad is not None and one.numel()}
        found |= dict(student.named_buffers()) | {"losses": torch.tensor(list(losses.values()))}
        found["frames"] = torch.tensor(sum(one.frames for one in batch))
        path = folder / f"{name}-{processes.rank}-of-{processes.count}"
        save_file({key: one.contiguous() for key, one in found.items()}, path)


@pytest.mark.slow
def test_two_processes_give_the_same_gradients_as_one(tmp_path, tours):
    for name in ("default", "paper"):
        write_shard(recorded(tours, learned(name=name)), tmp_path / f"{name}.npz")
    save_gradients(tmp_path, ALONE)
    paths = filter(None, [str(Path(__file__).parents[1]), LOOPBACK.get("PYTHONPATH")])
    env = LOOPBACK | {"PYTHONPATH": os.pathsep.join(paths)}  # The workers import `school`.
    subprocess.run([*torchrun("--nproc-per-node=2"), __file__, tmp_path], env=env, check=True)
    for name in ("default", "paper"):
        one, *two = (load_file(tmp_path / f"{name}-{n}") for n in ("0-of-1", "0-of-2", "1-of-2"))
        assert one.pop("frames") == sum(half.pop("frames") for half in two)
        for half in two:
            assert half.keys() == one.keys()
            for key, tensor in one.items():
                assert (half[key] - tensor).abs().max() <= 0.005 * tensor.abs().max() + 1e-6, key


if __name__ == "__main__":
    with process_group("cpu") as everyone:
        save_gradients(Path(sys.argv[1]), everyone)
