"""The planner node."""

from seqwalker_interfaces import msg
from std_msgs.msg import Header
from std_srvs.srv import Trigger

from seqwalker.actions import Outcome, Status
from seqwalker.errors import InputError
from seqwalker.language.reader import read_tasks
from seqwalker.navigation.continuous import ContinuousNavigator
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.navigation.nav2 import Nav2Navigator
from seqwalker.navigation.navigator import NavigatorFactory
from seqwalker.planning.agents import load_skills
from seqwalker.planning.executor import TaskExecutor
from seqwalker_planner.first_look import FirstLook
from seqwalker_planner.instruction_server import InstructionServer
from seqwalker_planner.local_clock import LocalClock
from seqwalker_planner.mission_server import MissionServer
from seqwalker_planner.peers import Peers
from seqwalker_planner.preview import PreviewService
from seqwalker_planner.status_publisher import StatusPublisher
from seqwalker_planner.step_loop import StepLoop
from seqwalker_ros import qos
from seqwalker_ros.node import StageNode, spin

HEARTBEAT_S, IDLE_BATCH_S = 0.1, 0.5
NAVIGATORS: dict[str, NavigatorFactory] = {
    "continuous": ContinuousNavigator,
    "lockstep": LockstepNavigator,
    "nav2": Nav2Navigator,
}


class PlannerNode(StageNode):
    """Wraps `Missions` and `TaskExecutor`: takes instructions, runs them, and reports on them.

    Its services are there from the start, so that a caller can be told what is not ready.
    """

    def __init__(self) -> None:
        super().__init__("planner")
        clock, self._statuses = LocalClock(self), StatusPublisher(self)
        self._loop = StepLoop(self, clock, self._statuses, lambda: self._server.missions)
        self._peers: Peers = Peers(self, lambda: self._loop.has_robot)
        self._server: MissionServer = MissionServer(self, self._peers, clock)
        self._instructions = InstructionServer(
            self, self._peers, self._server, self._statuses, self._loop.run_of
        )
        PreviewService(self, self._peers)
        self._first_look = FirstLook()
        self._heartbeats = self.create_publisher(Header, "heartbeat", qos.LIVE)
        self.create_subscription(msg.Health, "health", self._on_health, qos.RECENT)
        self.create_timer(HEARTBEAT_S, self._tick, clock=self.wall_clock)
        self.create_service(Trigger, "~/forget_scene", self._on_forget)
        self.throttle.start(self, IDLE_BATCH_S)

    def load(self) -> None:
        if (name := self.setting("navigator", "continuous")) not in NAVIGATORS:
            raise InputError(f"navigator is {' or '.join(NAVIGATORS)}, not {name!r}")
        self._loop.executor = TaskExecutor(load_skills(self.config), self.config, NAVIGATORS[name])
        read_tasks(["Go to the sofa."])  # The parser loads its weights on first use.
        self._server.open(self._loop)

    def examine(self) -> dict[str, object]:
        agenda = self._server.agenda
        if agenda.problems:
            raise InputError(agenda.problems[0])
        return {"state": agenda.state, "reason": agenda.message, "waiting": len(agenda.queue)}

    def finish(self) -> None:
        self._instructions.reader.overrule("the planner was stopped")
        self._server.missions.shut_down(Outcome(Status.NODE_FAILED, "the planner was stopped"))

    def _on_forget(self, request: Trigger.Request, response: Trigger.Response) -> Trigger.Response:
        if self._loop.run or not self.active:
            return Trigger.Response(success=False, message="the planner is not idle")
        self._loop.executor.forget_scene()
        return Trigger.Response(success=True)

    def _on_health(self, health: msg.Health) -> None:
        self._peers.hear(health)
        if self._peers.is_latched:
            self._instructions.reader.overrule("the emergency stop was latched")
        if self.active:
            if health.state not in ("", msg.Status.STARTING):
                self._server.missions.finish(Outcome(Status(health.state), health.problem))
            self._server.missions.hear_emergency_stop(latched=self._peers.is_latched)

    def _tick(self) -> None:
        if self.active:
            self._heartbeats.publish(Header(stamp=self.get_clock().now().to_msg()))
            self._instructions.tick()
            state, problem = self._peers.readiness
            if problem:
                lead = "a node stopped; " if state == msg.Status.STARTING else ""
                self._server.missions.finish(Outcome(Status.NODE_FAILED, lead + problem))
            if self.config.localization.look_at_launch:
                missions, localization = self._server.missions, self._statuses.fix.state
                self._first_look.tick(missions, localization, is_ready=not problem)
        agenda = self._server.tick()
        if self._loop.run:
            self._statuses.show(self._loop.run)
        else:
            self._statuses.show_standing(agenda.state, agenda.message)


def main() -> None:
    spin(PlannerNode)
