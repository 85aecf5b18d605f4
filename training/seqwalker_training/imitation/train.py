"""Train a policy in rounds. A second process collects the next round while this one learns."""

import math
import os
from collections import Counter
from collections.abc import Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from random import Random

import torch
from rich.progress import Progress

from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.planning.checkpoint import save_policy
from seqwalker.planning.policy import Policy
from seqwalker_training.drivable import require_drivable, require_teachable
from seqwalker_training.episode_file import content_hash, read_episodes
from seqwalker_training.episodes import Episode
from seqwalker_training.imitation.collect import collect
from seqwalker_training.imitation.learn import Learner, batches
from seqwalker_training.imitation.recording import Recording, load_recordings, save_recordings
from seqwalker_training.imitation.resume import load_state, save_state
from seqwalker_training.imitation.rollout import Lesson
from seqwalker_training.imitation.text_bank import encode_texts

TEACHER_FORCED_ROUNDS = 2
"""Collection runs a round ahead, so the first two have no trained policy to let drive."""


def train(episode_file: Path, config: Config, out: Path, progress: Progress) -> Path:
    """Train into `out`, or go on with the run that is there. Returns the checkpoint's path."""
    episodes, plan = read_episodes(episode_file), config.training
    require_drivable(episodes, episode_file, config, progress)
    require_teachable(episodes, episode_file)
    texts = {text for episode in episodes for text in _texts(episode, config)}
    tokens = dict(sorted(encode_texts(texts, config, out / "texts", progress).items()))
    text_index = {text: n for n, text in enumerate(tokens)}
    torch.manual_seed(plan.seed)
    torch.set_num_threads(max(1, (os.cpu_count() or 1) - 1))  # One core is the collector's.
    policy = Policy(config, next(iter(tokens.values())).shape[1]).to(config.device)
    learner = Learner(policy, config, tokens)
    run = {"format": 1, "episodes": content_hash(episode_file), **config.flat()}
    first = load_state(learner, run, out / "state.safetensors")
    save_state(learner, first, run, out / "state.safetensors")  # It vouches for the recordings.
    checkpoint = out / "policy.safetensors"

    def shard(number: int) -> Path:
        return out / "recordings" / f"{number:04}.npz"

    def order(number: int) -> Future[None]:
        start = number * plan.episodes_per_round
        chosen = [
            episodes[n % len(episodes)] for n in range(start, start + plan.episodes_per_round)
        ]
        read = {text: tokens[text] for episode in chosen for text in _texts(episode, config)}
        share = plan.expert_decay ** max(0, number + 1 - TEACHER_FORCED_ROUNDS)
        weights = {key: value.cpu().numpy().copy() for key, value in policy.state_dict().items()}
        lesson = Lesson(config, read, text_index, share)
        return pool.submit(_collect_round, chosen, weights, lesson, number, shard(number))

    kept = {n: load_recordings(shard(n)) for n in range(max(0, first - plan.buffer_rounds), first)}
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        pending = order(first) if first < plan.rounds else None
        for number in progress.track(range(first, plan.rounds), description="Training"):
            assert pending is not None
            pending.result()
            pending = order(number + 1) if number + 1 < plan.rounds else None
            kept[number] = load_recordings(shard(number))
            kept.pop(number - plan.buffer_rounds, None)
            losses = _learn_round(
                learner, [r for part in kept.values() for r in part], config, number
            )
            save_policy(policy, config, checkpoint)
            save_state(learner, number + 1, run, out / "state.safetensors")
            frames = sum(map(len, kept[number]))
            progress.console.log(f"round {number + 1}: {frames} new frames; losses: {losses}")
    return checkpoint


def _texts(episode: Episode, config: Config) -> list[str]:
    whole = [episode.instruction] if config.training.whole_share else []
    return [*whole, *(leg.text for leg in episode.legs)]


def _collect_round(
    episodes: Sequence[Episode], weights: dict[str, Array], lesson: Lesson, number: int, path: Path
) -> None:
    if path.exists():
        return
    torch.set_num_threads(1)
    policy = Policy(lesson.config, next(iter(lesson.tokens.values())).shape[1]).eval()
    policy.load_state_dict({key: torch.from_numpy(value) for key, value in weights.items()})
    rng = Random(f"collect {lesson.config.training.seed} {number}")
    save_recordings(collect(episodes, policy, lesson, rng), path)


def _learn_round(learner: Learner, recordings: list[Recording], config: Config, number: int) -> str:
    plan, rng = config.training, Random(f"learn {config.training.seed} {number}")
    torch.manual_seed(rng.getrandbits(32))
    updates = math.ceil(plan.learn_frames / plan.batch_frames)
    totals: Counter[str] = Counter()
    for update, batch in zip(
        range(updates), batches(recordings, plan.batch_frames, rng), strict=False
    ):
        totals.update(learner.step(batch, (number + update / updates) / plan.rounds))
    return ", ".join(f"{name} {total / updates:.3f}" for name, total in totals.items())
