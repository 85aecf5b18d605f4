"""Opens the robot's missions, and serves their queue, routines and history."""

import math
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from sensor_msgs.msg import BatteryState
from seqwalker_interfaces import msg, srv

from seqwalker.errors import InputError
from seqwalker.planning.missions.folder import MissionsFolder
from seqwalker.planning.missions.job import Agenda, Job, JobState
from seqwalker.planning.missions.missions import Driver, Missions
from seqwalker.storage import data_folder, user_path
from seqwalker_planner.local_clock import LocalClock
from seqwalker_planner.peers import Peers
from seqwalker_ros import qos
from seqwalker_ros.mission_messages import agenda_to_msg, job_to_msg
from seqwalker_ros.node import StageNode

FOLDER = "missions"
ON_CHARGER = BatteryState.POWER_SUPPLY_STATUS_CHARGING, BatteryState.POWER_SUPPLY_STATUS_FULL


class MissionServer:
    """Wraps `Missions`: gives it the time and the battery, and publishes its agenda."""

    def __init__(self, node: StageNode, peers: Peers, clock: LocalClock) -> None:
        self._node, self._peers, self._clock, self._opened = node, peers, clock, ExitStack()
        self.lasts = False
        """Whether the missions' folder outlasts the launch."""
        self._shown = Agenda("")
        self._agendas = node.create_publisher(msg.Agenda, "agenda", qos.LATEST)
        node.create_subscription(BatteryState, "battery", node.while_active(self._hear), qos.SENSOR)
        node.create_service(srv.GetAgenda, "get_agenda", self._on_get_agenda)
        for kind, name, act in (
            (srv.GetHistory, "get_history", self._get_history),
            (srv.CancelJob, "cancel_job", lambda asked, _: self.missions.cancel(asked.number)),
            (srv.MoveJob, "move_job", self._move_job),
            (srv.DeleteRoutine, "delete_routine", self._delete_routine),
        ):
            node.create_service(kind, name, partial(_serve, act))

    def open(self, driver: Driver) -> None:
        """Take up what the folder holds. Raises `InputError`."""
        self._opened.close()  # A second configuring finds the first one's folder still locked.
        self._folder = self._opened.enter_context(closing(MissionsFolder(self._path())))
        self._missions = Missions(
            self._folder, self._node.config.missions, driver, self._clock.now_s
        )
        if self.lasts:
            self._node.get_logger().info(
                f"routines and the history are kept in {self._folder.path}"
            )

    @property
    def missions(self) -> Missions:
        """Raises `InputError` unless the node is active."""
        if not self._node.active:
            raise InputError("the planner is not active")
        return self._missions

    @property
    def agenda(self) -> Agenda:
        state, message = self._peers.readiness
        if not self._node.active:
            return Agenda(state, message)
        missions = self._missions
        if missions.running:
            state = msg.Status.RUNNING
        elif state == msg.Status.IDLE:
            state, message = msg.Status.PAUSED if missions.is_paused else state, missions.delay
        charge, problems = missions.battery.charge, tuple(self._folder.problems.values())
        listed = missions.running, missions.queue, missions.routines.all
        return Agenda(state, message, *listed, charge and round(charge, 2), problems)

    def prospect(self, job: Job) -> str:
        """What will become of a job that has just been accepted, unless it has started."""
        if job.state is JobState.RUNNING:
            return ""
        ahead = [one for one in self.missions.queue[:-1] if one.state is job.state]
        count = len(ahead) + bool(self.missions.running)
        place = f"job {job.number} is {job.state}, behind {count} other{'s' * (count != 1)}"
        return "; ".join(filter(None, [place, self.missions.delay]))

    def tick(self) -> Agenda:
        """Start what is due, and publish the agenda if it has changed."""
        if self._node.active and self._clock.is_set:
            self._missions.hear_emergency_stop(latched=self._peers.is_latched)
            self._missions.tick(is_ready=self._peers.readiness[0] == msg.Status.IDLE)
        if (agenda := self.agenda) != self._shown:
            for problem in set(agenda.problems) - set(self._shown.problems):
                self._node.get_logger().error(problem)
            self._shown = agenda
            self._agendas.publish(agenda_to_msg(agenda))
        return agenda

    def _path(self) -> Path:
        """Beside the map whose places it names. A simulation with no map keeps it for a launch."""
        node, self.lasts = self._node, True
        if named := node.setting("missions_folder", ""):
            return user_path(named)
        if beside := node.setting("map_folder", ""):
            return user_path(beside) / FOLDER
        if node.setting("keep_map", False):
            robot: str = node.get_namespace().removesuffix("/seqwalker").strip("/")
            return data_folder() / FOLDER / robot / f"domain_{node.context.get_domain_id()}"
        self.lasts, scratch = False, node.setting("notes_folder", "")
        return Path(scratch or self._opened.enter_context(TemporaryDirectory()), FOLDER)

    def _hear(self, battery: BatteryState) -> None:
        """Many drivers never set `present`, so only with no charge either is there no battery."""
        charge, names = battery.percentage, self._peers.names
        if math.isnan(charge) and battery.capacity > 0:
            charge = battery.charge / battery.capacity
        if names is not None and (battery.present or charge):
            has_dock = any(one.casefold() in names for one in self._node.config.missions.dock_names)
            charging = battery.power_supply_status in ON_CHARGER
            self._missions.hear_battery(charge, charging=charging, has_dock=has_dock)

    def _on_get_agenda(self, asked: srv.GetAgenda.Request, _: object) -> srv.GetAgenda.Response:
        return srv.GetAgenda.Response(agenda=agenda_to_msg(self.agenda))

    def _get_history(self, asked: srv.GetHistory.Request, answer: srv.GetHistory.Response) -> None:
        history = self.missions.history
        latest = history.ended()[::-1][: asked.count][::-1]
        jobs = [history.in_full(asked.number)] if asked.number else latest
        answer.jobs = [*map(job_to_msg, jobs)]

    def _move_job(self, asked: srv.MoveJob.Request, _: object) -> None:
        self.missions.move(asked.number, asked.position)

    def _delete_routine(self, asked: srv.DeleteRoutine.Request, _: object) -> None:
        self.missions.delete_routine(asked.number)


def _serve(act: Callable[[Any, Any], None], request: Any, response: Any) -> Any:
    try:
        act(request, response)
        response.success = True
    except InputError as error:
        response.message = str(error)
    return response
