"""Find the paths that can be walked one after another."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import cycle, islice

from scipy.spatial import KDTree

from seqwalker.errors import InputError
from seqwalker_training.episodes import Episode

MEET_M = 0.5
"""Two paths join when the first one's goal is this near the second one's start, in 3-D."""
MAX_CHAINS = 50_000
"""Chains multiply with their length. This many take a few gigabytes to stitch and write."""


def find_chains(episodes: Iterable[Episode], max_paths: int) -> list[list[Episode]]:
    """Every sequence of 2 to `max_paths` different paths that meet, once each, shortest first.

    A path with several instructions gives each of them in turn to the chains that it is in.
    """
    paths: defaultdict[tuple[str, str], list[Episode]] = defaultdict(list)
    for episode in episodes:
        paths[episode.scene, episode.trajectory_id].append(episode)
    onward = _onward([tellings[0] for tellings in paths.values()])
    chains: list[tuple[int, ...]] = []
    longest: list[tuple[int, ...]] = [(n,) for n in range(len(paths))]
    while longest and len(longest[0]) < max_paths:
        longer = ((*chain, n) for chain in longest for n in onward[chain[-1]] if n not in chain)
        longest = list(islice(longer, MAX_CHAINS + 1))
        chains += longest
        if len(chains) > MAX_CHAINS:
            raise InputError(f"chains of up to {len(longest[0])} paths number over {MAX_CHAINS:,}")
    turns = [cycle(tellings) for tellings in paths.values()]
    return [[next(turns[n]) for n in chain] for chain in chains]


def _onward(paths: Sequence[Episode]) -> list[list[int]]:
    """For each path, those that start where it ends."""
    starts = KDTree([path.start.position for path in paths])
    nearby = starts.query_ball_point([path.goals[-1] for path in paths], MEET_M, return_sorted=True)
    return [
        [n for n in near if paths[n].scene == path.scene]
        for path, near in zip(paths, nearby, strict=True)
    ]
