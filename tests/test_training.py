from random import Random

import numpy as np
import pytest
import torch
from rich.progress import Progress
from safetensors.torch import load_file

from seqwalker.actions import POLICY_ACTIONS, Action
from seqwalker.config import load_config
from seqwalker.errors import InputError
from seqwalker.planning.checkpoint import load_policy
from seqwalker.planning.policy import Policy
from seqwalker_training.episode_file import write_episodes
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.imitation import train as training
from seqwalker_training.imitation.collect import collect
from seqwalker_training.imitation.learn import Learner
from seqwalker_training.imitation.rollout import Lesson

TINY = ["training.rounds=3", "training.episodes_per_round=2", "training.learn_frames=400"]


def learned(name="default", overrides=()):
    """The config as `seqwalker train` reads it."""
    return load_config(name, [*overrides, "agent=learned"])


@pytest.fixture(scope="module")
def episodes():
    return list(generate_episodes("train", 3, (1, 1), seed=1))


def collected(episodes, config, expert_share):
    """An untrained policy's recordings, with made-up embeddings."""
    rng = np.random.default_rng(0)
    texts = {text for e in episodes for text in (e.instruction, *(leg.text for leg in e.legs))}
    tokens = {text: rng.normal(size=(5, 16)).astype(np.float16) for text in sorted(texts)}
    torch.manual_seed(0)
    policy = Policy(config, 16).eval()
    lesson = Lesson(config, tokens, {text: n for n, text in enumerate(tokens)}, expert_share)
    return collect(episodes, policy, lesson, Random(0)), Learner(policy.train(), config, tokens)


def test_teacher_forcing_records_each_phrase_to_its_end_on_a_map_that_starts_unknown(episodes):
    recordings, _ = collected(episodes[:1], learned(), expert_share=1)
    assert len(recordings) == len(episodes[0].legs)
    for recording in recordings:
        actions = [POLICY_ACTIONS[action] for action in recording.action]
        assert actions.index(Action.STOP) == len(actions) - 1
        assert recording.progress[-1] >= recording.progress[0]
    first_occupancy = recordings[0].crops[0, 0, 0]
    assert first_occupancy[:32].any() and not first_occupancy[34:].any()


def test_dagger_lets_the_learner_stray(episodes):
    forced, strayed = (collected(episodes, learned(), share)[0] for share in (1, 0))
    assert sum(map(len, strayed)) > 1.5 * sum(map(len, forced))


@pytest.mark.parametrize(("name", "updates"), [("default", 40), ("paper", 4)])
def test_updates_lower_the_loss(episodes, name, updates):
    recordings, learner = collected(episodes[:1], learned(name), expert_share=1)
    losses = [sum(learner.step(recordings, 0.5).values()) for _ in range(updates)]
    assert losses[-1] < (0.4 if name == "default" else 1) * losses[0]


@pytest.mark.slow
def test_an_interrupted_run_resumes_to_the_same_weights(tmp_path, episodes, monkeypatch):
    path, config = tmp_path / "train.json.gz", learned(overrides=TINY)
    write_episodes(episodes, path)
    whole = training.train(path, config, tmp_path / "whole", Progress())

    save_state = training.save_state

    def interrupt_round_two(learner, rounds_done, *rest):
        if rounds_done == 2:
            raise KeyboardInterrupt
        save_state(learner, rounds_done, *rest)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(training, "save_state", interrupt_round_two)
        training.train(path, config, tmp_path / "resumed", Progress())
    resumed = training.train(path, config, tmp_path / "resumed", Progress())
    torch.testing.assert_close(load_file(resumed), load_file(whole))
    assert load_policy(load_config(overrides=[f"planner.checkpoint={resumed}"])).token_width == 576

    other = learned(overrides=[*TINY, "training.seed=1"])
    with pytest.raises(InputError, match=r"training\.seed=0, not 1"):
        training.train(path, other, tmp_path / "resumed", Progress())
