"""One instruction's progress."""

from dataclasses import dataclass, field

from rclpy.task import Future
from seqwalker_interfaces import msg

from seqwalker.actions import Outcome, Status


@dataclass
class Job:
    id: int
    phrases: list[str]
    steps: list[msg.Step] = field(default_factory=list)
    outcome: Outcome | None = None
    ended: Future = field(default_factory=Future)

    def status(self) -> msg.Status:
        status = msg.Status(
            state=msg.Status.RUNNING,
            instruction_id=self.id,
            phrases=self.phrases,
            steps=len(self.steps),
        )
        if self.steps:
            status.phrase, status.mode = self.steps[-1].phrase, self.steps[-1].mode
            status.tasks_done = max(0, status.phrase)
        if self.outcome:
            status.state, status.message = self.outcome.status.value, self.outcome.message
            if self.outcome.status is Status.SUCCEEDED:
                status.tasks_done = len(self.phrases)
        return status
