"""The ways to tell the robot what to do: by service, action or goal pose, and to stop or pause."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from geometry_msgs.msg import PoseStamped
from rclpy.action import ActionServer, CancelResponse
from rclpy.action.server import ServerGoalHandle
from rclpy.callback_groups import ReentrantCallbackGroup
from seqwalker_interfaces.action import FollowInstruction
from seqwalker_interfaces.srv import AddRoutine, SendInstruction
from std_srvs.srv import Trigger

from seqwalker.actions import Outcome, Status
from seqwalker.errors import InputError
from seqwalker.language.instruction import STOP, Instruction
from seqwalker.language.schedule import Schedule
from seqwalker.language.stop import Control, control_word, stops_first
from seqwalker.language.tasks import Task, Verb
from seqwalker.planning.cursor import STOPPED
from seqwalker.planning.missions.job import Job, Routine, local_time
from seqwalker.sensors.transforms import numbers
from seqwalker_planner.mission_server import MissionServer
from seqwalker_planner.peers import Peers
from seqwalker_planner.reader import BackgroundReader
from seqwalker_planner.run import Run
from seqwalker_planner.status_publisher import StatusPublisher
from seqwalker_ros import convert, qos
from seqwalker_ros.mission_messages import instruction_to_msg, routine_to_msg
from seqwalker_ros.node import StageNode
from seqwalker_ros.pose_source import map_frame
from seqwalker_ros.typed import from_msg

RESULT_KEPT_S = 60
"""An action's result holds every step. By default each would be kept for a quarter of an hour."""


class InstructionServer:
    """Turns each request into a job, a routine or a control of the missions.

    Control words are obeyed before any parser, and overrule whatever is still being read.
    """

    def __init__(
        self,
        node: StageNode,
        peers: Peers,
        server: MissionServer,
        statuses: StatusPublisher,
        run_of: Callable[[Job], Run],
    ) -> None:
        self._node, self._peers, self._server = node, peers, server
        self._statuses, self._run_of, self.reader = statuses, run_of, BackgroundReader(node)
        # In the node's default group, a call that waits for the parser would hold up the rest.
        group = ReentrantCallbackGroup()
        node.create_service(
            SendInstruction, "send_instruction", self._on_send, callback_group=group
        )
        node.create_service(AddRoutine, "add_routine", self._on_add_routine, callback_group=group)
        node.create_service(Trigger, "cancel", self._on_cancel)
        for word in Control.PAUSE, Control.RESUME:
            node.create_service(Trigger, word.value, partial(self._on_control, word))
        node.create_subscription(PoseStamped, "goal_pose", self._on_goal_pose, qos.LIVE)
        self._action = ActionServer(
            node,
            FollowInstruction,
            "follow_instruction",
            self._follow,
            cancel_callback=lambda goal: CancelResponse.ACCEPT,
            goal_service_qos_profile=qos.REQUESTS,
            result_service_qos_profile=qos.REQUESTS,
            cancel_service_qos_profile=qos.REQUESTS,
            result_timeout=RESULT_KEPT_S,
        )

    def tick(self) -> None:
        """End the jobs whose goals have been cancelled."""
        for number, goal in list(self._statuses.goals.items()):
            if goal.is_cancel_requested:
                with suppress(InputError):  # It has just ended.
                    self._server.missions.cancel(number)

    async def _take(
        self,
        text: str,
        max_steps: int,
        *,
        queue: bool,
        is_wanted: Callable[[], bool] = lambda: True,
    ) -> Run:
        """Raises `InputError` if the text is rejected."""
        self._node.throttle.wake()
        if word := control_word(text):
            return self._answered(text, Instruction([f"{word.title()}."]), self._obey(word))
        if stops_first(text):
            self._obey(Control.STOP)
        self._peers.require_ready()
        read = await self.reader.read(text, self._peers.names or ())
        if not read.tasks:
            if queue and not stops_first(text):
                raise InputError(f"there is nothing to queue. {' '.join(read.declined)}")
            return self._answered(text, replace(STOP, declined=read.declined), self._stop())
        if not is_wanted():
            raise InputError("it was cancelled while it was being read")
        missions = self._server.missions
        if read.schedule:
            routine = missions.add_routine(text, read)
            return self._answered(text, read, self._saved(routine), routine.number)
        self._peers.require_ready()
        job = (missions.enqueue if queue else missions.start)(text, read, max_steps)
        if job.has_ended:
            raise InputError(job.message)
        return self._run_of(job)

    def _obey(self, word: Control) -> Outcome:
        if word is Control.STOP:
            return self._stop()
        if word is Control.RESUME:
            self._peers.require_ready()
            self._server.missions.resume()
            return Outcome(Status.SUCCEEDED, "resumed")
        self.reader.overrule("the robot was told to pause")
        self._server.missions.pause()
        return Outcome(Status.SUCCEEDED, 'paused until it is told to "resume"')

    def _stop(self) -> Outcome:
        self._halt("told to stop")
        return STOPPED

    def _halt(self, message: str) -> bool:
        """Never refused: a planner that is not active has no job."""
        self.reader.overrule("the robot was told to stop")
        return self._node.active and self._server.missions.stop(message)

    def _saved(self, routine: Routine) -> Outcome:
        when = f"{routine.instruction.schedule}, first on {local_time(routine.next_s)}"
        caveat = "" if self._server.lasts else ". It ends with this launch, which has no map folder"
        return Outcome(Status.SCHEDULED, f"saved as routine {routine.number}: {when}{caveat}")

    def _answered(self, text: str, read: Instruction, outcome: Outcome, routine: int = 0) -> Run:
        """For a text that is no job. Its caller can still wait for an outcome."""
        run = Run(Job(0, time.time_ns(), text, read, time.time(), routine=routine), outcome)
        self._statuses.show(run)
        return run

    async def _on_send(self, asked: SendInstruction.Request, _: object) -> SendInstruction.Response:
        try:
            run = await self._take(asked.instruction, asked.max_steps, queue=asked.queue)
        except InputError as error:
            return SendInstruction.Response(accepted=False, message=str(error))
        job, read = run.job, run.job.instruction
        return SendInstruction.Response(
            accepted=True,
            message=run.outcome.message if run.outcome else self._server.prospect(job),
            instruction_id=job.id,
            phrases=read.phrases,
            tasks=read.task_lines,
            declined=read.declined,
            read=instruction_to_msg(read),
            job=job.number,
            routine=job.routine,
        )

    async def _follow(self, goal: ServerGoalHandle) -> FollowInstruction.Result:
        """A goal that is refused outright can carry no reason, so a bad one is aborted."""
        result, asked = FollowInstruction.Result, goal.request
        try:
            run = await self._take(
                asked.instruction,
                0,
                queue=asked.queue,
                is_wanted=lambda: not goal.is_cancel_requested,
            )
        except InputError as error:
            code = result.CANCELLED if goal.is_cancel_requested else result.REJECTED
            return _give_up(goal, result(), code, str(error))
        if not run.outcome:
            self._statuses.goals[run.job.number] = goal
            await run.ended
            del self._statuses.goals[run.job.number]
        assert run.outcome
        results = run.status(photos=True).results
        ended = result(steps=list(run.steps), results=results, routine=run.job.routine)
        if (status := run.outcome.status) in (Status.SUCCEEDED, Status.SCHEDULED):
            goal.succeed()
            return ended
        code = getattr(result, status.name, result.REJECTED)
        return _give_up(goal, ended, code, run.outcome.message)

    async def _on_add_routine(self, asked: AddRoutine.Request, _: object) -> AddRoutine.Response:
        self._node.throttle.wake()
        try:
            given = next((from_msg(Schedule, one) for one in asked.schedule), None)
            missions, names = self._server.missions, self._peers.names
            if names is None:
                raise InputError("waiting for the place names")
            read = await self.reader.read(asked.instruction, names)
            if given and read.schedule not in (None, given):
                raise InputError(f"the text says {read.schedule}, and the schedule {given}")
            read = replace(read, schedule=given or read.schedule)
            routine = missions.add_routine(asked.instruction, read)
        except InputError as error:
            return AddRoutine.Response(message=str(error))
        message = self._saved(routine).message
        return AddRoutine.Response(success=True, message=message, routine=routine_to_msg(routine))

    def _on_goal_pose(self, goal: PoseStamped) -> None:
        """A topic cannot answer, so a refusal is only logged."""
        frame = map_frame(self._node)
        try:
            if goal.header.frame_id not in ("", frame):
                raise InputError(f"it is in {goal.header.frame_id!r}, and the map in {frame}")
            numbers(goal.pose.position, goal.pose.orientation)
            task = Task(Verb.REACH, 0, pose=convert.pose_from_msg(goal.pose))
            self._peers.require_ready()
            self.reader.overrule("a goal pose came")
            self._server.missions.start(str(task), Instruction([str(task)], (task,)))
        except InputError as error:
            self._node.get_logger().error(f"the goal pose is rejected: {error}")

    def _on_cancel(self, request: Trigger.Request, _: object) -> Trigger.Response:
        was_busy = self._halt("cancelled on request")
        return Trigger.Response(success=was_busy, message="" if was_busy else "nothing is running")

    def _on_control(self, word: Control, request: Trigger.Request, _: object) -> Trigger.Response:
        try:
            return Trigger.Response(success=True, message=self._obey(word).message)
        except InputError as error:
            return Trigger.Response(message=str(error))


def _give_up(
    goal: ServerGoalHandle, result: FollowInstruction.Result, code: int, message: str
) -> FollowInstruction.Result:
    (goal.canceled if goal.is_cancel_requested else goal.abort)()
    result.error_code, result.error_msg = code, message
    return result
