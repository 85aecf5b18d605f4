"""Decides which job runs when, and sees that each one is accounted for."""

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from seqwalker.actions import Outcome, Status, TaskResult, TaskStatus, never_begun
from seqwalker.config.missions import MissionsConfig
from seqwalker.errors import InputError
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Task, Verb
from seqwalker.planning.missions.battery import BatteryMonitor
from seqwalker.planning.missions.folder import MissionsFolder, StoredFile
from seqwalker.planning.missions.history import History
from seqwalker.planning.missions.job import Job, JobState, Routine, Source
from seqwalker.planning.missions.routines import SLACK_S, Routines

QUEUE_FILE = "queue.json"
MOST_QUEUED = 100
FAULTS = Status.EMERGENCY_STOP, Status.NODE_FAILED, Status.SENSOR_TIMEOUT
"""After one of these the queue is held, so that mending it sets nothing moving."""
LATCHED = "the emergency stop was latched"
PRE_EMPTED = Outcome(Status.CANCELLED, "a new instruction took its place")
CRASHED = Outcome(Status.NODE_FAILED, "the planner ended without warning")
GO_HOME = Instruction(["Go home."], (Task(Verb.DOCK, 0),))


class QueueFile(StoredFile):
    order: list[int]
    is_paused: bool


class Driver(Protocol):
    """What carries out the jobs of `Missions`, one at a time."""

    def start(self, job: Job) -> None:
        """Begin a job, or go on with one that was paused. Raises `InputError` if it cannot."""

    def pause(self, job: Job) -> None:
        """Halt the robot, and set its job aside."""

    def end(self, job: Job, outcome: Outcome) -> Outcome:
        """End any job, running or not. Returns the outcome, with results if the job had begun."""


class Missions:
    """One robot's jobs: the running one, the queue, the routines that add to it, and the history.

    A job that waits starts only in `tick`. One that is held waits for `resume` as well.
    """

    def __init__(
        self,
        folder: MissionsFolder,
        config: MissionsConfig,
        driver: Driver,
        clock: Callable[[], float] = time.time,
    ) -> None:
        self._folder, self._config, self._driver, self._clock = folder, config, driver, clock
        self.history, self.routines = History(folder, config.kept_jobs), Routines(folder)
        self.battery = BatteryMonitor(config)
        saved = folder.read(QUEUE_FILE, QueueFile) or QueueFile(order=[], is_paused=False)
        self.is_paused, self._saved = saved.is_paused, saved
        self._running: int | None = None
        self._is_latched = False
        self._on_since_s: float | None = None
        self._last_id = max((job.id for job in self.history.jobs.values()), default=0)
        left = {number: job for number, job in self.history.jobs.items() if not job.has_ended}
        self._order = [number for number in dict.fromkeys([*saved.order, *left]) if number in left]
        self.shut_down(CRASHED)

    @property
    def running(self) -> Job | None:
        return self.history.jobs[self._running] if self._running else None

    @property
    def queue(self) -> tuple[Job, ...]:
        """The jobs that wait, the next first."""
        return tuple(self.history.jobs[number] for number in self._order)

    @property
    def delay(self) -> str:
        """Why no queued job would start now, though none runs."""
        if self.is_paused:
            return 'it is paused until it is told to "resume"'
        if self.battery.is_low:
            return f"queued jobs wait for the battery to reach {self._config.charged_battery:.0%}"
        return ""

    def start(self, text: str, instruction: Instruction, max_steps: int = 0) -> Job:
        """Run a job now, in the place of the running one. A paused one can still be resumed."""
        if self.running:
            self._end(self.running, PRE_EMPTED)
        self.is_paused = False
        return self._run(self._new(text, instruction, max_steps=max_steps))

    def enqueue(self, text: str, instruction: Instruction, max_steps: int = 0) -> Job:
        if len(self._order) >= MOST_QUEUED:
            raise InputError(f"the queue is full, with {MOST_QUEUED} jobs")
        return self._wait(self._new(text, instruction, max_steps=max_steps), len(self._order))

    def note(self, results: Sequence[TaskResult]) -> None:
        """Keep the running job's results so far."""
        if job := self.running:
            self.history.put_photos(job.number, results)
            self._change(job, results=tuple(results))

    def finish(self, outcome: Outcome) -> None:
        """End the running job, if there is one."""
        if job := self.running:
            self._end(job, outcome)
            if outcome.status in FAULTS:
                self._hold(f"job {job.number} ended: {outcome.message}")

    def stop(self, message: str) -> bool:
        """End what has begun, and hold the queue. False if nothing had begun or was queued."""
        was_busy = any(job.state is JobState.QUEUED for job in self.queue)
        for job in (begun := self._begun()):
            self._end(job, Outcome(Status.CANCELLED, message))
        self._hold("the robot was stopped")
        return was_busy or bool(begun)

    def pause(self) -> None:
        """Set the running job aside, and start no other. Only one job is paused at a time."""
        if job := self.running:
            self._driver.pause(job)
            for earlier in self._begun()[1:]:
                self._end(earlier, Outcome(Status.CANCELLED, "another job was paused in its place"))
            self._running, self._order = None, [job.number, *self._order]
            self._change(self.queue[0], state=JobState.PAUSED)
        self.is_paused = True
        self._hold("the robot was paused")

    def resume(self) -> None:
        """Queue the paused and held jobs again."""
        held = [job for job in self.queue if job.state is not JobState.QUEUED]
        if self._is_latched:
            raise InputError("the emergency stop is latched")
        if not (held or self.is_paused):
            raise InputError("nothing is paused, so there is nothing to resume")
        self.is_paused = False
        for job in held:
            self._change(job, state=JobState.QUEUED, message="")
        self._save()

    def cancel(self, number: int) -> None:
        """End one job. The others go on."""
        if number != self._running and number not in self._order:
            raise InputError(f"job {number} is neither running nor in the queue")
        self._end(self.history.jobs[number], Outcome(Status.CANCELLED, "cancelled on request"))

    def move(self, number: int, position: int) -> None:
        """Give a job another place in the queue, where 1 is the next."""
        if number not in self._order:
            raise InputError(f"job {number} is not in the queue")
        if not 1 <= position <= len(self._order):
            raise InputError(f"the queue has places from 1 to {len(self._order)}, not {position}")
        self._order.remove(number)
        self._order.insert(position - 1, number)
        self._save()

    def add_routine(self, text: str, instruction: Instruction) -> Routine:
        self._on_since_s = self._on_since_s or self._clock()
        return self.routines.add(text, instruction, self._clock())

    def delete_routine(self, number: int) -> None:
        """Its jobs that have not begun go with it."""
        self.routines.delete(number)
        for job in self._unbegun(routine=number):
            self._end(job, Outcome(Status.CANCELLED, "its routine was deleted"))

    def hear_emergency_stop(self, *, latched: bool) -> None:
        self._take_due_routines()  # Each time is judged by the state that it came in.
        self._is_latched = latched
        if latched:
            self._hold(LATCHED)

    def hear_battery(self, charge: float, *, charging: bool, has_dock: bool) -> None:
        """A low battery sends the robot to its dock, unless it is paused or latched."""
        is_time, running = self.battery.hear(charge, charging=charging), self.running
        if charging or not self.battery.is_low:
            for job in self._unbegun(source=Source.BATTERY):
                self._end(job, Outcome(Status.SKIPPED, "the battery no longer needs it"))
        if not is_time or (running and running.source is Source.BATTERY):
            return
        why = f"the battery is down to {self.battery.charge:.0%}"
        for job in self._unbegun(source=Source.BATTERY):
            self._end(job, Outcome(Status.SKIPPED, f"it was still waiting, and {why}"))
        if running and has_dock:
            self._end(running, Outcome(Status.CANCELLED, why))
        job = self._wait(self._new(f"Go home: {why}.", GO_HOME, source=Source.BATTERY), 0)
        if not has_dock:
            self._end(job, Outcome(Status.SKIPPED, "no place is named as the dock"))

    def tick(self, *, is_ready: bool) -> None:
        """Call it often: it queues the routines that are due, and starts the next job."""
        self._on_since_s = self._on_since_s or self._clock()
        self._take_due_routines()
        late_s = self._config.late_s
        for job in self._unbegun(source=Source.ROUTINE):
            if self._clock() - job.due_s > late_s:
                why = job.message or self.delay or "the robot was busy, or not ready"
                self._end(
                    job, Outcome(Status.SKIPPED, f"it could not start in {late_s:g} s: {why}")
                )
        if is_ready and not (self.running or self.is_paused or self._is_latched):
            queued = (job for job in self.queue if job.state is JobState.QUEUED)
            if first := next(filter(self._has_charge_for, queued), None):
                self._run(first)

    def shut_down(self, outcome: Outcome) -> None:
        """What has begun ends with an outcome, and the queue is held."""
        for job in self._begun():
            self._end(job, outcome)
        self._hold("the planner was restarted")
        self._on_since_s = None

    def _has_charge_for(self, job: Job) -> bool:
        """To resume a job is the user's own word, as a new instruction is."""
        return not self.battery.is_low or job.source is Source.BATTERY or job.began_s is not None

    def _take_due_routines(self) -> None:
        if self._on_since_s is None:
            return
        now_s, running = self._clock(), self.running
        for routine, times_s in self.routines.due(now_s):
            missed_before_s = max(self._on_since_s - SLACK_S, now_s - self._config.late_s)
            missed = [due_s for due_s in times_s if due_s < missed_before_s]
            self._skip(routine, missed, "its time passed while the robot was off")
            if not (come := times_s[len(missed) :]):
                continue
            if self._is_latched:
                self._skip(routine, come, LATCHED)
            elif running and running.routine == routine.number:
                self._skip(routine, come, "its last job was still running")
            else:
                for job in self._unbegun(routine=routine.number):
                    self._end(job, Outcome(Status.SKIPPED, "its next time came before it began"))
                self._skip(routine, come[:-1], "its next time came before it began")
                self._wait(self._job_of(routine, come[-1]), len(self._order))

    def _skip(self, routine: Routine, times_s: list[float], why: str) -> None:
        """Times in a row that are skipped for one reason share a record, and so crowd out none."""
        if not times_s:
            return
        own = [job for job in self.history.jobs.values() if job.routine == routine.number]
        if own and own[-1].state is Status.SKIPPED and own[-1].message == why:
            self._change(own[-1], times=own[-1].times + len(times_s), ended_s=self._clock())
        else:
            job = replace(self._job_of(routine, times_s[0]), times=len(times_s))
            self._end(job, Outcome(Status.SKIPPED, why))

    def _job_of(self, routine: Routine, due_s: float) -> Job:
        job = self._new(routine.text, replace(routine.instruction, schedule=None))
        return replace(job, due_s=due_s, source=Source.ROUTINE, routine=routine.number)

    def _new(self, text: str, instruction: Instruction, **more: Any) -> Job:
        assert not instruction.schedule, "that makes a routine"
        number, self._last_id = self.history.last_number + 1, max(time.time_ns(), self._last_id + 1)
        return Job(number, self._last_id, text, instruction, self._clock(), **more)

    def _begun(self) -> list[Job]:
        """The running job first."""
        return [job for job in (self.running, *self.queue) if job and job.began_s is not None]

    def _unbegun(self, **fields: object) -> list[Job]:
        waiting = (job for job in self.queue if job.began_s is None)
        return [job for job in waiting if all(getattr(job, k) == v for k, v in fields.items())]

    def _wait(self, job: Job, index: int) -> Job:
        if self.is_paused or self._is_latched:
            why = LATCHED if self._is_latched else "the robot was paused"
            job = replace(job, state=JobState.HELD, message=why)
        self._order.insert(index, self.history.put(job).number)
        self._save()
        return job

    def _hold(self, why: str) -> None:
        for job in self.queue:
            if job.state is JobState.QUEUED:
                state = JobState.HELD if job.began_s is None else JobState.PAUSED
                self._change(job, state=state, message=why)
        self._save()

    def _run(self, job: Job) -> Job:
        job = self._change(job, state=JobState.RUNNING, began_s=job.began_s or self._clock())
        self._running, self._order = job.number, [one for one in self._order if one != job.number]
        self._save()
        try:
            self._driver.start(job)
        except InputError as error:
            self._end(replace(job, began_s=None), Outcome(Status.SKIPPED, str(error)))
        return self.history.jobs[job.number]

    def _end(self, job: Job, outcome: Outcome) -> None:
        """The wheels come first, since saving waits for the disk."""
        outcome = self._driver.end(job, replace(outcome, results=_results(job, outcome)))
        self._running = None if self._running == job.number else self._running
        self._order = [one for one in self._order if one != job.number]
        if any(one.jpeg for one in outcome.results):
            self.history.put_photos(job.number, outcome.results)
        ended = {"state": outcome.status, "message": outcome.message, "ended_s": self._clock()}
        self._change(job, results=outcome.results, **ended)
        self._save()

    def _change(self, job: Job, **changes: Any) -> Job:
        return self.history.put(replace(job, **changes))

    def _save(self) -> None:
        if (file := QueueFile(order=self._order, is_paused=self.is_paused)) != self._saved:
            with self._folder.reporting():
                self._folder.write(QUEUE_FILE, file)
                self._saved = file


def _results(job: Job, outcome: Outcome) -> tuple[TaskResult, ...]:
    """One for each task, from what was last noted. A driver that has the job knows more."""
    left = job.instruction.tasks[len(job.results) :]
    in_hand = left[: job.began_s is not None]
    unfinished = (TaskResult(str(one), TaskStatus.UNFINISHED, outcome.message) for one in in_hand)
    return (*job.results, *unfinished, *map(never_begun, left[len(in_hand) :]))
