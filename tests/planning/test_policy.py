import numpy as np
import pytest
import torch

from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.models.checkpoint import WEIGHTS
from seqwalker.planning.policy.checkpoint import load_policy, save_policy
from seqwalker.planning.policy.context import CUES
from seqwalker.planning.policy.network import Policy, Query
from seqwalker.planning.policy.waypoint import WaypointPolicy


def inputs(config, steps):
    rng = np.random.default_rng(0)
    shape = (steps, len(config.map.crop_strides), 64, 64)
    crops = np.stack([rng.integers(3, size=shape), rng.integers(13, size=shape)], 2).astype(
        np.uint8
    )
    texts = [rng.normal(size=(tokens, 32)).astype(np.float16) for tokens in (4, 9)]
    return crops, rng.normal(size=(steps, CUES)).astype(np.float32), texts


@pytest.mark.parametrize("name", ["default", "paper"])
def test_training_on_sequences_is_the_same_as_running_step_by_step(name):
    config = load_config(name)
    policy = Policy(config, 32).eval()
    crops, cues, texts = inputs(config, 5)
    text = [0, 0, 1, 1, 0]
    tensors = torch.tensor(crops), torch.tensor(cues), list(map(torch.tensor, texts))
    together = policy(*tensors, torch.tensor(text), [3, 2]).logits.softmax(dim=1).detach().numpy()
    state = None
    for n in range(5):
        state = None if n == 3 else state
        (probabilities,), (state,) = policy.step([Query(crops[n], cues[n], texts[text[n]], state)])
        assert probabilities == pytest.approx(together[n], abs=1e-5)


def test_the_papers_map_encoder_has_the_papers_shape():
    config = load_config("paper")
    encoder = Policy(config, 32).encoder
    assert encoder.first[0].weight.shape == (32, 1 + 13, 7, 7)
    features = encoder(torch.tensor(inputs(config, 2)[0]), torch.zeros(2, 12, 0))
    assert features.shape == (2, 128, 4, 4)


@pytest.mark.parametrize(("reads", "network"), [("sentences", Policy), ("tasks", WaypointPolicy)])
def test_a_checkpoint_round_trips_and_is_refused_under_other_settings(tmp_path, reads, network):
    path = tmp_path / "policy.safetensors"
    config = load_config(overrides=[f"policy.reads={reads}"])
    save_policy(policy := network(config, 32), config, path)
    config = load_config(overrides=[f"planner.checkpoint={path}"])
    assert config.policy.reads == reads
    torch.testing.assert_close(load_policy(config, network).state_dict(), policy.state_dict())
    for change in ("map.cell_m=0.2", "map.labels=[bed]", "robot.turn_deg=30", "policy.width=64"):
        with pytest.raises(InputError, match=change.partition("=")[0]):
            load_policy(load_config(overrides=[f"planner.checkpoint={path}", change]), network)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="cannot be read"):
        load_policy(config, network)


def test_the_shipped_checkpoint_is_small_and_does_not_pass_for_the_papers():
    assert [one.stat().st_size < 15e6 for one in WEIGHTS.glob("policy_*")] == [True, True]
    with pytest.raises(InputError, match=r"shipped checkpoint was made with perception\."):
        load_policy(load_config("paper"), Policy)
