"""Generate the train, validation and test splits. Only `train` and `val_seen` share houses."""

import math
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from random import Random
from typing import Literal

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker_training.episodes import Episode
from seqwalker_training.generation.landmark_routes import LandmarkEpisodeGenerator
from seqwalker_training.generation.routes import EpisodeGenerator
from seqwalker_training.generation.scene_objects import listed_items, named_items
from seqwalker_training.generation.scene_routes import SceneEpisodeGenerator

Split = Literal["train", "val_seen", "val", "test"]

FIRST_HOUSE = {"train": 1_000_000, "val_seen": 1_000_000, "val": 2_000_000, "test": 3_000_000}
EPISODES_A_HOUSE = {"train": 10, "val_seen": 5, "val": 5, "test": 5}
VARIED = (
    *(("house", EpisodeGenerator), ("open-plan", LandmarkEpisodeGenerator)),
    *(("cluttered", EpisodeGenerator), ("open-plan", LandmarkEpisodeGenerator)),
    *(("house", EpisodeGenerator), ("cluttered", LandmarkEpisodeGenerator)),
)
"""The kinds of house and of route that take turns in a varied split. Any other has the first."""
MAX_EPISODES = 1_000_000
MAX_TASKS = 4


def generate_episodes(
    split: Split,
    count: int,
    tasks: tuple[int, int],
    seed: int,
    workers: int = 1,
    *,
    varied: bool = False,
) -> Iterator[Episode]:
    """The split fixes the houses, and the seed the episodes in them, whatever the workers."""
    _require_sizes(count, tasks)
    in_house = partial(_in_house, split, count, tasks, seed, varied)
    return _generate(in_house, range(math.ceil(count / EPISODES_A_HOUSE[split])), workers)


def generate_in_scene(
    scene: str,
    object_file: Path | None,
    config: Config,
    split: Split,
    count: int,
    tasks: tuple[int, int],
    seed: int,
) -> Iterator[Episode]:
    """In a user's scene, where the split chooses only the wordings and the random draws."""
    _require_sizes(count, tasks)
    if config.scene.simulator != "mesh":
        raise InputError("episodes are generated in the mesh simulator: set scene.simulator=mesh")
    mesh, rng = load_scene(scene, config.scene), Random(f"{split} {seed}")
    items = listed_items(object_file, config) if object_file else named_items(mesh, config)
    simulator = MeshSimulator(mesh, config, colour=False)
    generator = SceneEpisodeGenerator(scene, simulator, items, rng, split)
    return (generator.episode(f"{split}-{seed}-{n}", rng.randint(*tasks)) for n in range(count))


def _require_sizes(count: int, tasks: tuple[int, int]) -> None:
    if not 1 <= tasks[0] <= tasks[1] <= MAX_TASKS:
        raise InputError(f"tasks must lie between 1 and {MAX_TASKS}, the smaller number first")
    if not 1 <= count <= MAX_EPISODES:
        raise InputError(f"count must lie between 1 and {MAX_EPISODES:,}")


def _generate(
    in_house: Callable[[int], list[Episode]], houses: range, workers: int
) -> Iterator[Episode]:
    if min(workers, len(houses)) == 1:
        yield from (episode for house in houses for episode in in_house(house))
        return
    with ProcessPoolExecutor(min(workers, len(houses)), get_context("spawn")) as pool:
        yield from (episode for episodes in pool.map(in_house, houses) for episode in episodes)


def _in_house(
    split: Split, count: int, tasks: tuple[int, int], seed: int, varied: bool, house: int
) -> list[Episode]:
    rng = Random(f"{split} {seed} {house}")
    kind, routes = VARIED[house % len(VARIED) * varied]
    generator = routes(FIRST_HOUSE[split] + house, rng, split, kind)
    numbers = range(count)[house * EPISODES_A_HOUSE[split] :][: EPISODES_A_HOUSE[split]]
    return [generator.episode(f"{split}-{seed}-{n}", rng.randint(*tasks)) for n in numbers]
