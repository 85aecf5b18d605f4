"""Collect one shard's recordings, through the real mapper on coarse depth."""

from collections.abc import Sequence
from functools import partial
from random import Random

from seqwalker.config import Config
from seqwalker.sim.protocol import Simulator
from seqwalker_training.imitation.fleet import ROBOTS, Drive, Job, drive_all
from seqwalker_training.imitation.pupil import Enrol, local_pupil
from seqwalker_training.imitation.recording import Recording
from seqwalker_training.imitation.rollout import Rollout
from seqwalker_training.imitation.student import Student
from seqwalker_training.tour_file import Tour


def collect(
    tours: Sequence[Tour],
    student: Student,
    config: Config,
    expert_share: float,
    rng: Random,
    graph: Enrol | None = None,
) -> tuple[list[Recording], int]:
    """Also returns how many episodes the expert could not see to their end."""

    def begin(tour: Tour, seed: int, simulator: Simulator) -> Drive[tuple[list[Recording], int]]:
        pupil = graph(tour[0].scene, simulator) if graph else local_pupil(simulator, config)
        return Rollout(pupil, config, expert_share, Random(seed)).tour(tour)

    jobs = [Job(tour[0].scene, partial(begin, tour, rng.getrandbits(64))) for tour in tours]
    results = list(drive_all(jobs, student, config, robots=1 if graph else ROBOTS))
    recordings = [recording for of_tour, _ in results for recording in of_tour]
    return recordings, sum(given_up for _, given_up in results)
