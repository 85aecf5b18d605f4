"""Score one run against its episode, and sum up many."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from scipy.stats import binomtest

from seqwalker.actions import Action, Status
from seqwalker.geometry import Point
from seqwalker.record import RunRecord
from seqwalker.sim.protocol import Simulator
from seqwalker_training.episode_file import SUCCESS_M
from seqwalker_training.episodes import Episode

STEPS_A_TASK = 250


@dataclass(frozen=True)
class Score:
    tl: float
    """Trajectory length, in metres."""
    ne: float | None
    """Navigation error: from the last position to the last goal; None if no path leads."""
    os: bool
    """Oracle success: some position was near the last goal."""
    sr: bool
    """The agent chose to stop near the last goal, within its steps."""
    ordered_sr: bool
    """And it had come near each goal before, in order."""
    spl: float
    goals: int
    goals_reached: int
    """In order, before the first miss."""
    steps: int
    collisions: int
    turn_backs: int


def score(episode: Episode, run: RunRecord, simulator: Simulator) -> Score:
    path: list[Point] = [step.pose[:2] for step in run.steps]
    reached = 0
    for point in path:
        if reached < len(episode.goals):
            reached += simulator.geodesic_m(point, episode.goals[reached]) <= SUCCESS_M
    errors_m = [simulator.geodesic_m(point, episode.goals[-1]) for point in path]
    stopped = run.status is Status.SUCCEEDED and len(path) <= STEPS_A_TASK * len(episode.goals)
    success = stopped and errors_m[-1] <= SUCCESS_M
    length_m = sum(math.dist(*pair) for pair in pairwise(path))
    return Score(
        tl=length_m,
        ne=errors_m[-1] if math.isfinite(errors_m[-1]) else None,
        os=min(errors_m) <= SUCCESS_M,
        sr=success,
        ordered_sr=success and reached == len(episode.goals),
        spl=success * (episode.shortest_m / length_m if length_m > episode.shortest_m else 1.0),
        goals=len(episode.goals),
        goals_reached=reached,
        steps=len(path),
        collisions=sum(step.collided for step in run.steps),
        turn_backs=sum(step.action is Action.TURN_BACK for step in run.steps),
    )


def summarise(scores: Sequence[Score]) -> dict[str, float]:
    """Means an episode, with Wilson's 95% interval for the two success rates."""
    means = ("tl", "os", "sr", "ordered_sr", "spl", "steps", "collisions", "turn_backs")
    summary = {name: fmean(getattr(one, name) for one in scores) for name in means}
    if errors_m := [one.ne for one in scores if one.ne is not None]:
        summary["ne"] = fmean(errors_m)
    summary["unreachable"] = len(scores) - len(errors_m)
    summary["cpsub_t"] = sum(one.goals_reached for one in scores) / sum(one.goals for one in scores)
    for name in ("sr", "ordered_sr"):
        successes = sum(getattr(one, name) for one in scores)
        interval = binomtest(successes, len(scores)).proportion_ci(method="wilson")
        summary |= {f"{name}_low": float(interval.low), f"{name}_high": float(interval.high)}
    return {"episodes": len(scores), **{name: round(value, 4) for name, value in summary.items()}}
