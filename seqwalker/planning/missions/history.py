"""The record of every job, from when it is accepted until long after it has ended."""

import math
import shutil
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby

from seqwalker.actions import TaskResult
from seqwalker.errors import InputError
from seqwalker.geometry import Point
from seqwalker.planning.missions.folder import MissionsFolder, StoredFile
from seqwalker.planning.missions.job import Job
from seqwalker.storage import OWNERS_FOLDER

JOBS, JOB_FILE, PATH_FILE = "jobs", "job.json", "path.json"
MOST_POINTS = 500
"""A longer path is thinned."""


class JobFile(StoredFile):
    job: Job


class PathFile(StoredFile):
    points: list[Point]


class History:
    """Every job by its number, each in a folder with its photos and path. The latest are kept."""

    def __init__(self, folder: MissionsFolder, kept: int) -> None:
        self._folder, self._kept = folder, kept
        (jobs := folder.path / JOBS).mkdir(OWNERS_FOLDER, exist_ok=True)
        numbers = sorted(int(one.name) for one in jobs.iterdir() if one.name.isdecimal())
        files = {number: folder.read(_name(number, JOB_FILE), JobFile) for number in numbers}
        self.jobs = {number: file.job for number, file in files.items() if file}
        """Their results have no photos."""
        self.last_number = max(numbers, default=0)

    def ended(self) -> list[Job]:
        """The oldest first."""
        return [job for job in self.jobs.values() if job.has_ended]

    def put(self, job: Job) -> Job:
        """Keep a new job, or a change to one."""
        job = replace(job, results=tuple(replace(one, jpeg=b"") for one in job.results))
        self.jobs[job.number], self.last_number = job, max(job.number, self.last_number)
        with self._folder.reporting():
            self._folder.write(_name(job.number, JOB_FILE), JobFile(job=job))
        for old in (one for one in self.ended()[: -self._kept] if one is not job):
            del self.jobs[old.number]
            shutil.rmtree(self._folder.path / _name(old.number), ignore_errors=True)
        return job

    def put_photos(self, number: int, results: Sequence[TaskResult]) -> None:
        """Each takes the place of an earlier round's."""
        with self._folder.reporting():
            for index, result in enumerate(results):
                if result.jpeg == self._photo(number, index):
                    continue
                if result.jpeg:
                    self._folder.write(_photo_name(number, index), result.jpeg)
                else:
                    (self._folder.path / _photo_name(number, index)).unlink()

    def put_path(self, number: int, path: Sequence[Point]) -> None:
        points = [at for at, _ in groupby((round(x, 2), round(y, 2)) for x, y in path)]
        thinned = [*points[: -1 : math.ceil(len(points) / MOST_POINTS)], points[-1]]
        with self._folder.reporting():
            self._folder.write(_name(number, PATH_FILE), PathFile(points=thinned))

    def in_full(self, number: int) -> Job:
        """With its photos and its path."""
        if not (job := self.jobs.get(number)):
            raise InputError(f"the history has no job {number}")
        results = (replace(one, jpeg=self._photo(number, n)) for n, one in enumerate(job.results))
        path = self._folder.read(_name(number, PATH_FILE), PathFile)
        return replace(job, results=tuple(results), path=tuple(path.points if path else ()))

    def _photo(self, number: int, index: int) -> bytes:
        try:
            return (self._folder.path / _photo_name(number, index)).read_bytes()
        except OSError:
            return b""


def _name(number: int, file: str = "") -> str:
    return f"{JOBS}/{number:06d}/{file}"


def _photo_name(number: int, index: int) -> str:
    return _name(number, f"task{index + 1}.jpg")
