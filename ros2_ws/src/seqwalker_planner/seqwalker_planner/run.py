"""The planner node's record of a job's progress, from which it reports status."""

from collections import deque
from dataclasses import replace

from rclpy.task import Future
from seqwalker_interfaces import msg

from seqwalker.actions import Outcome, Status, TaskResult
from seqwalker.planning.cursor import Cursor
from seqwalker.planning.missions.job import Job
from seqwalker.record import KEPT_STEPS
from seqwalker_ros.typed import to_msg


class Run:
    """One job's steps, its cursor once it has begun, and its outcome once it has ended."""

    def __init__(self, job: Job, outcome: Outcome | None = None) -> None:
        self.job, self.outcome, self.ended = job, outcome, Future()
        self.cursor: Cursor | None = None
        self.steps = deque[msg.Step](maxlen=KEPT_STEPS)
        self.step_count = 0

    @property
    def results(self) -> tuple[TaskResult, ...]:
        if self.outcome:
            return self.outcome.results
        return tuple(self.cursor.results if self.cursor else ())

    @property
    def rounds(self) -> int:
        return self.cursor.rounds if self.cursor else 0

    @property
    def progress(self) -> tuple[object, ...]:
        """It changes when the status does, but for its count of steps."""
        last = self.steps[-1] if self.steps else msg.Step()
        return self.job.id, self.outcome, self.rounds, last.phrase, last.task, last.mode

    def status(self, *, photos: bool = False) -> msg.Status:
        results = self.results if photos else [replace(one, jpeg=b"") for one in self.results]
        instruction = self.job.instruction
        status = msg.Status(
            state=msg.Status.RUNNING,
            instruction_id=self.job.id,
            phrases=instruction.phrases,
            tasks=instruction.task_lines,
            declined=instruction.declined,
            steps=self.step_count,
            results=[to_msg(msg.TaskResult, result) for result in results],
            job=self.job.number,
            rounds=self.rounds,
        )
        if self.steps:
            last = self.steps[-1]
            status.phrase, status.mode = last.phrase, last.mode
            status.tasks_done = last.task if status.tasks else max(0, last.phrase)
        if self.outcome:
            status.state, status.message = self.outcome.status.value, self.outcome.message
            if self.outcome.status in (Status.SUCCEEDED, Status.UNSURE):
                status.tasks_done = len(status.tasks or status.phrases)
        return status
