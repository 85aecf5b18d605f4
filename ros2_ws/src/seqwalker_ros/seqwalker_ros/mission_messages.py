"""Converts instructions, jobs, routines and the agenda to and from their typed messages."""

from dataclasses import fields
from typing import Any

from geometry_msgs.msg import Point
from seqwalker_interfaces import msg

from seqwalker.actions import Status, TaskResult
from seqwalker.language.instruction import Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.tasks import Landmark, Question, Task
from seqwalker.planning.missions.job import Agenda, Job, JobState, Routine, Source, with_verbs
from seqwalker_ros import convert
from seqwalker_ros.typed import from_msg, landmarks_from_msg, to_msg

STATES: dict[str, JobState | Status] = {
    one.value: one for kind in (JobState, Status) for one in kind
}


def instruction_to_msg(instruction: Instruction) -> msg.Instruction:
    return msg.Instruction(
        phrases=instruction.phrases,
        tasks=[to_msg(msg.Task, task, text=str(task)) for task in instruction.tasks],
        declined=instruction.declined,
        schedule=[to_msg(msg.Schedule, instruction.schedule)] if instruction.schedule else [],
        endless=instruction.endless,
    )


def instruction_from_msg(read: msg.Instruction) -> Instruction:
    schedule = next((from_msg(Schedule, one) for one in read.schedule), None)
    parts = list(read.phrases), tuple(map(_task, read.tasks)), tuple(read.declined)
    return with_verbs(Instruction(*parts, schedule, read.endless))


def job_to_msg(job: Job) -> msg.Job:
    return msg.Job(
        **_copied(
            Job,
            job,
            instruction=instruction_to_msg(job.instruction),
            source=job.source.value,
            state=job.state.value,
            began_s=_listed(job.began_s),
            ended_s=_listed(job.ended_s),
            results=[to_msg(msg.TaskResult, one) for one in job.results],
            path=[Point(x=float(x), y=float(y)) for x, y in job.path],
        )
    )


def job_from_msg(job: msg.Job) -> Job:
    return Job(
        **_copied(
            Job,
            job,
            instruction=instruction_from_msg(job.instruction),
            source=Source(job.source),
            state=STATES[job.state],
            began_s=_only(job.began_s),
            ended_s=_only(job.ended_s),
            results=tuple(from_msg(TaskResult, one) for one in job.results),
            path=tuple((one.x, one.y) for one in job.path),
        )
    )


def routine_to_msg(routine: Routine) -> msg.Routine:
    instruction = instruction_to_msg(routine.instruction)
    return msg.Routine(**_copied(Routine, routine, instruction=instruction))


def routine_from_msg(routine: msg.Routine) -> Routine:
    instruction = instruction_from_msg(routine.instruction)
    return Routine(**_copied(Routine, routine, instruction=instruction))


def agenda_to_msg(agenda: Agenda) -> msg.Agenda:
    return msg.Agenda(
        state=agenda.state,
        message=agenda.message,
        running=[job_to_msg(agenda.running)] if agenda.running else [],
        queue=[*map(job_to_msg, agenda.queue)],
        routines=[*map(routine_to_msg, agenda.routines)],
        battery=_listed(agenda.battery),
        problems=agenda.problems,
    )


def agenda_from_msg(agenda: msg.Agenda) -> Agenda:
    return Agenda(
        agenda.state,
        agenda.message,
        _only(map(job_from_msg, agenda.running)),
        tuple(map(job_from_msg, agenda.queue)),
        tuple(map(routine_from_msg, agenda.routines)),
        _only(agenda.battery),
        tuple(agenda.problems),
    )


def _task(task: msg.Task) -> Task:
    questions = (Question(one.kind, one.text, _landmark(one.subject)) for one in task.question)
    return Task(
        **_copied(
            Task,
            task,
            landmark=_landmark(task.landmark),
            between=_landmark(task.between),
            distance_m=_only(task.distance_m),
            words=tuple(task.words),
            pose=_only(map(convert.pose_from_msg, task.pose)),
            point=tuple(task.point) or None,
            sought=_landmark(task.sought),
            question=_only(questions),
            only_if=_only(task.only_if),
            avoid=landmarks_from_msg(iter(task.avoid)),
            otherwise=landmarks_from_msg(iter(task.otherwise)),
        )
    )


def _copied(kind: Any, source: object, /, **converted: object) -> dict[str, Any]:
    """The fields of a dataclass: those that are not `converted` as the source has them."""
    return {one.name: getattr(source, one.name) for one in fields(kind)} | converted


def _landmark(messages: Any) -> Landmark | None:
    return next(iter(landmarks_from_msg(iter(messages))), None)


def _only(sequence: Any) -> Any:
    return next(iter(sequence), None)


def _listed(value: float | None) -> list[float]:
    return [] if value is None else [float(value)]
