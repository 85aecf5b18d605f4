"""Time calls against one another on a machine that is busy with other things."""

import time
from collections.abc import Callable, Mapping
from statistics import median


def side_by_side(calls: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The median CPU seconds of each call, after a round that warms up.

    The calls take turns, so that a slow spell of the machine's falls on all of them alike.
    """
    seconds: dict[str, list[float]] = {name: [] for name in calls}
    for _ in range(1 + rounds):
        for name, call in calls.items():
            began_s = time.process_time()
            call()
            seconds[name].append(time.process_time() - began_s)
    return {name: median(taken[1:]) for name, taken in seconds.items()}
