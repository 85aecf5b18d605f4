"""Small things to train on: a room, R2R episodes in it, and language models that cost little."""

import os
import socket
import sys
from random import Random

import numpy as np
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch import nn

from scenes import ROOM, write_glb
from seqwalker.config import load_config
from seqwalker_training.imitation.rollout import collect
from seqwalker_training.imitation.student import Student
from seqwalker_training.imitation.train import train
from seqwalker_training.imitation.training_data import TrainingData
from vlnce import record, write

LOOPBACK = os.environ | {"GLOO_SOCKET_IFNAME": "lo"}
SOFA = {"Sofa": ((-0.5, 2.2, 0), (1.5, 3, 0.8))}
WALKS = [
    record(1, [-2, 0, 1], [-2, 0, 0], [-2, 0, -1], text="Walk ahead. Stop by the wall."),
    record(2, [-2, 0, -1], [-1, 0, -1], [0, 0, -1], text="Turn right. Wait at the sofa."),
    record(3, [2, 0, -1], [2, 0, 0], [2, 0, 1], text="Turn round and cross the room."),
    record(4, [2, 0, 1], [1, 0, 1], [0, 0, 1], text="Go left. Stop."),
]
TINY = [
    *("training.rounds=3", "training.teacher_rounds=1", "training.buffer_rounds=2"),
    *("training.episodes_per_round=2", "training.episodes_per_shard=1"),
    *("training.learn_frames=120", "training.batch_frames=20", "training.precision=float32"),
    *("training.pose_noise=0", "training.other_cameras=0"),
    *("policy.width=32", "map.crop_cells=32", "evaluation.steps_per_task=20"),
]


def learned(*overrides, name="default"):
    """The config as `seqwalker train` reads it."""
    return load_config(name, ["scene.simulator=mesh", *overrides, "agent=learned"], level=True)


def worded(*overrides):
    """The same for a policy that reads sentences, and so records the expert's actions."""
    return learned("policy.reads=sentences", *overrides)


def write_walks(folder, **boxes):
    """`WALKS` as R2R has them, with no phrases, and their scene. Returns the episode file."""
    scene = write_glb(folder / "room.glb", ROOM | SOFA | boxes)
    walks = [
        walk | {"scene_id": scene, "goals": [{**walk["goals"][0], "radius": 1}]} for walk in WALKS
    ]
    return write(folder / "train.json.gz", {"episodes": walks})


def write_qwen(folder):
    """The paper's language model, shrunk and with random weights."""
    from transformers import AutoTokenizer, Qwen2Config, Qwen2Model

    from seqwalker.models.pretrained import model_folder

    tokenizer = AutoTokenizer.from_pretrained(model_folder(learned().perception.language_model))
    small = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 2, "num_key_value_heads": 2}
    torch.manual_seed(0)
    Qwen2Model(Qwen2Config(vocab_size=len(tokenizer), **small, **heads)).save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


class MadeUpLanguage(nn.Module):
    def encode(self, texts):
        rngs = (np.random.default_rng(list(text.encode())) for text in texts)
        return [rng.normal(size=(5, 16)).astype(np.float16) for rng in rngs]

    def forward(self, texts):
        return list(map(torch.tensor, self.encode(texts)))


def train_on(episode_file, config, out, progress, **files):
    return train(TrainingData.read(episode_file, config, **files), config, out, progress, None)


def untrained(config):
    torch.manual_seed(0)
    return Student(config, MadeUpLanguage(), 16)


def recorded(tours, config, expert_share=1):
    recordings, _ = collect(tours, untrained(config), expert_share, Random(0))
    return recordings


def curve(out, name):
    events = EventAccumulator(str(out / "curves")).Reload().Scalars(name)
    return [(event.step, event.value) for event in events]


def torchrun(*options):
    with socket.create_server(("127.0.0.1", 0)) as free:
        meeting = "--master-addr=127.0.0.1", f"--master-port={free.getsockname()[1]}"
    return [sys.executable, "-m", "torch.distributed.run", *meeting, *options]
