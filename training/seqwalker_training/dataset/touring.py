"""Order episodes into tours, with little way to go from one's goal to the next one's start."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from seqwalker_training.episodes import Episode
from seqwalker_training.tour_file import Tour


def make_tours(episodes: Iterable[Episode], max_episodes: int) -> Iterator[Tour]:
    """Each episode is in one tour. No tour has a path twice, or the agent could just recall it."""
    told: Counter[tuple[str, str]] = Counter()
    groups: defaultdict[tuple[str, int], list[Episode]] = defaultdict(list)
    for episode in episodes:
        path = episode.scene, episode.trajectory_id
        groups[episode.scene, told[path]].append(episode)
        told[path] += 1
    for group in groups.values():
        ordered, count = _nearest_first(group), math.ceil(len(group) / max_episodes)
        # Even cuts leave no stub of a tour.
        for n in range(count):
            yield ordered[n * len(group) // count : (n + 1) * len(group) // count]


def _nearest_first(episodes: Sequence[Episode]) -> list[Episode]:
    ordered, waiting = [episodes[0]], list(episodes[1:])
    while waiting:
        away_m = [math.dist(ordered[-1].goals[-1], one.start.position) for one in waiting]
        ordered.append(waiting.pop(away_m.index(min(away_m))))
    return ordered
