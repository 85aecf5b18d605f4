"""The rounds of DAgger: all processes collect, then all learn, then all validate.

The number of processes plays no part in a round's episodes, expert share or number of updates.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random

import torch
from rich.progress import Progress

from seqwalker.config import Config
from seqwalker.config.training import TrainingConfig
from seqwalker.errors import InputError
from seqwalker_training.imitation.augmentation import mirrored
from seqwalker_training.imitation.learn import Learner, schedule
from seqwalker_training.imitation.replay_buffer import (
    Recording,
    RecordingRef,
    batches,
    list_shard,
    write_shard,
)
from seqwalker_training.imitation.resume import ResumePoint
from seqwalker_training.imitation.rollout import collect
from seqwalker_training.imitation.rollout_env import EnvFactory
from seqwalker_training.imitation.training_data import TrainingData
from seqwalker_training.imitation.training_log import LATEST, TrainingLog
from seqwalker_training.imitation.validation import validate
from seqwalker_training.processes import ProcessGroup
from seqwalker_training.tours import Tour

RECORDINGS = "recordings"
RANKING = ("ordered_sr", "cpsub_t", "spl")
"""What makes a checkpoint the best. Each figure breaks the ties of those before it."""
VISIT_EPISODES = 10
"""A scene is slow to open, so it gives this many episodes in a row. More would narrow a round."""


@dataclass(frozen=True)
class DaggerRounds:
    """The training loop's body: each round collects rollouts, learns from them and validates."""

    data: TrainingData
    config: Config
    out: Path
    learner: Learner
    processes: ProcessGroup
    progress: Progress
    log: TrainingLog | None
    """Only the main process has one."""
    graph: EnvFactory | None
    """With none, collection stays in this process."""

    def finish(self, point: ResumePoint) -> ResumePoint:
        """Do what is left of a round. Returns the start of the next."""
        recipe, number = self.config.training, point.round
        self._require_shards(point)
        figures = {"collected": self._collect(number), "loss": self._learn(point)}
        best, improved = point.best, False
        if episodes := self.data.validation:
            scores = validate(episodes, self.learner.student, self.processes, self.progress)
            figures["validation"] = scores
            standing = [scores.get(name, 0.0) for name in RANKING]
            improved = best is None or standing >= best
            best = standing if improved else best
        following = ResumePoint(number + 1, 0, best)
        if self.log:
            for group in figures.keys() - {"loss"}:
                self.log.plot(group, figures[group], following.round * round_updates(recipe))
            expired = self._folder(following.round - recipe.buffer_rounds)
            self.log.end_round(following, expired, best=improved)
            self.progress.console.log(f"round {following.round}: {_in_words(figures)}")
        return following

    def _require_shards(self, point: ResumePoint) -> None:
        """A shard can be collected again only while the weights are those that collected it."""
        recipe = self.config.training
        oldest = max(0, point.round + 1 - recipe.buffer_rounds)
        for number in range(oldest, point.round + (point.update > 0)):
            for index in range(len(round_shards(self.data.tours, recipe, number))):
                if not (path := self._shard(number, index)).exists():
                    raise InputError(
                        f"{path} is missing, and the weights that collected it have since changed. "
                        "Restore it, or train in another --out, where training.start_from may "
                        f"name this run's {LATEST}"
                    )

    def _collect(self, number: int) -> dict[str, float]:
        """Write the round's shards. Those that a stopped run left are whole, and are kept."""
        recipe, student, given_up = self.config.training, self.learner.student, 0
        shards = round_shards(self.data.tours, recipe, number)
        own, share = self.processes.share(range(len(shards))), expert_share(recipe, number)
        bar = self.progress.add_task("Collecting", total=len(own))
        with self.processes.together():
            for index in own:
                if not (path := self._shard(number, index)).exists():
                    rng = Random(f"collect {recipe.seed} {number} {index}")
                    recordings, lost = collect(shards[index], student, share, rng, self.graph)
                    write_shard(recordings, path)
                    given_up += lost
                self.progress.advance(bar)
        self.progress.remove_task(bar)
        frames = sum(one.frames for one in self._stored(number))
        return {"frames": frames, "episodes_given_up": sum(self.processes.gather(given_up))}

    def _learn(self, point: ResumePoint) -> dict[str, float]:
        """Returns the mean losses."""
        recipe, number, totals = self.config.training, point.round, Counter[str]()
        kept = range(max(0, number + 1 - recipe.buffer_rounds), number + 1)
        if not (stored := [one for earlier in kept for one in self._stored(earlier)]):
            raise InputError("there is nothing to learn from: no path leads along any episode")
        updates, rng = round_updates(recipe), Random(f"learn {recipe.seed} {number}")
        drawn = enumerate(batches(stored, recipe.batch_frames, self.processes, rng))
        bar = self.progress.add_task("Learning", total=updates, completed=point.update)
        for update, batch in islice(drawn, point.update, updates):
            done = number * updates + update
            torch.manual_seed(Random(f"{recipe.seed} {done} {self.processes.rank}").getrandbits(32))
            share_done = done / (recipe.rounds * updates)
            losses = self.learner.step([self._load(one, done) for one in batch], share_done)
            totals.update(losses)
            self.progress.advance(bar)
            if self.log:
                rate = recipe.learning_rate * schedule(share_done)
                self.log.plot("loss", losses, done + 1)
                self.log.plot("rate", {"policy": rate}, done + 1)
                if update + 1 < updates:
                    self.log.save_if_due(point._replace(update=update + 1))
        self.progress.remove_task(bar)
        return {name: total / (updates - point.update) for name, total in totals.items()}

    def _load(self, stored: RecordingRef, update: int) -> Recording:
        """The waypoint policy sees each recording in a mirror half of the time."""
        is_mirrored = self.config.policy.reads == "tasks" and (update + stored.number) % 2
        return mirrored(stored.load()) if is_mirrored else stored.load()

    def _stored(self, number: int) -> list[RecordingRef]:
        shards = sorted(self._folder(number).glob("[0-9]*.npz"))
        return [one for shard in shards for one in list_shard(shard)]

    def _shard(self, number: int, index: int) -> Path:
        return self._folder(number) / f"{index:05}.npz"

    def _folder(self, number: int) -> Path:
        return self.out / RECORDINGS / f"{number:04}"


def _in_words(figures: dict[str, dict[str, float]]) -> str:
    return "; ".join(
        f"{group} " + ", ".join(f"{name} {round(value, 3)}" for name, value in values.items())
        for group, values in figures.items()
    )


def expert_share(recipe: TrainingConfig, number: int) -> float:
    """DAgger's beta: the probability that the expert acts, at each step of a round."""
    return recipe.expert_decay ** max(0, number + 1 - recipe.teacher_rounds)


def round_updates(recipe: TrainingConfig) -> int:
    return math.ceil(recipe.learn_frames / recipe.batch_frames)


def round_shards(tours: Sequence[Tour], recipe: TrainingConfig, number: int) -> list[list[Tour]]:
    """A round's tours, in shards. A tour is never cut, so either may run over its size."""
    rounds = _in_groups(_epochs(tours, Random(f"order {recipe.seed}")), recipe.episodes_per_round)
    return list(_in_groups(next(islice(rounds, number, None)), recipe.episodes_per_shard))


def _epochs(tours: Sequence[Tour], rng: Random) -> Iterator[Tour]:
    """Every tour once, then every tour again in another order, without end."""
    scenes: defaultdict[str, list[Tour]] = defaultdict(list)
    for tour in tours:
        scenes[tour[0].scene].append(tour)
    while True:
        shuffled = (rng.sample(in_scene, len(in_scene)) for in_scene in scenes.values())
        visits = [visit for in_scene in shuffled for visit in _in_groups(in_scene, VISIT_EPISODES)]
        for visit in rng.sample(visits, len(visits)):
            yield from visit


def _in_groups(tours: Iterable[Tour], episodes: int) -> Iterator[list[Tour]]:
    group, size = [], 0
    for tour in tours:
        group.append(tour)
        size += len(tour)
        if size >= episodes:
            yield group
            group, size = [], 0
    if group:
        yield group
