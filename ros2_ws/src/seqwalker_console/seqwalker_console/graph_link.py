"""The console's link to the graph: its services, and the polling that takes in its messages."""

import asyncio
import time
from contextlib import suppress
from typing import Any

from geometry_msgs.msg import PoseStamped, PoseWithCovarianceStamped
from rclpy.executors import SingleThreadedExecutor, TimeoutException
from rclpy.node import Node
from seqwalker_interfaces import srv
from std_srvs.srv import Trigger

from seqwalker.errors import InputError
from seqwalker_client import client
from seqwalker_ros import qos
from seqwalker_ros.heartbeat import HUNG_S, HeartbeatMonitor

SERVICES: dict[str, Any] = {
    **dict.fromkeys(("cancel", "pause", "resume"), Trigger),
    **dict.fromkeys(("latch_emergency_stop", "release_emergency_stop"), Trigger),
    "send_instruction": srv.SendInstruction,
    "read_instruction": srv.ReadInstruction,
    "get_history": srv.GetHistory,
    "cancel_job": srv.CancelJob,
    "move_job": srv.MoveJob,
    "add_routine": srv.AddRoutine,
    "delete_routine": srv.DeleteRoutine,
    "find": srv.Find,
    "name_place": srv.NamePlace,
    "rename_place": srv.RenamePlace,
    "forget_place": srv.ForgetPlace,
    "deny_place": srv.DenyPlace,
    "forget_corrections": srv.ForgetCorrections,
    "add_zone": srv.AddZone,
    "remove_zone": srv.RemoveZone,
}
TOPICS = {"goal_pose": PoseStamped, "initialpose": PoseWithCovarianceStamped}
TIMEOUTS_S = {
    **dict.fromkeys(("send_instruction", "read_instruction", "add_routine"), client.READ_S),
    **dict.fromkeys(("latch_emergency_stop", "release_emergency_stop"), 3.0),
}
ANSWER_POLL_S = 0.03
MOST_CALLBACKS = 256
"""In one poll, so that no flood of messages can keep a stop waiting."""


class GraphLink:
    """Calls services from asyncio's thread, and runs the node's callbacks there when polled.

    The console costs the same however fast a camera publishes: between polls, the middleware keeps
    only the newest frame.
    """

    def __init__(self, node: Node) -> None:
        self._executor = SingleThreadedExecutor()
        self._executor.add_node(node)
        self._clients = {name: node.create_client(kind, name) for name, kind in SERVICES.items()}
        self._publishers = {
            name: node.create_publisher(kind, name, qos.LIVE) for name, kind in TOPICS.items()
        }
        self.planner = HeartbeatMonitor(node, "planner")
        self._mapping = HeartbeatMonitor(node, "mapping")

    def poll(self) -> None:
        """Run the callbacks of whatever has come. It never waits."""
        with suppress(TimeoutException):
            for _ in range(MOST_CALLBACKS):
                task, *_ = self._executor.wait_for_ready_callbacks(timeout_sec=0)
                task()
                task.result()

    async def ask(self, name: str, /, **fields: object) -> Any:
        """A service's answer. Raises `TimeoutError` if its node is missing, dies or hangs."""
        service = self._clients[name]
        if not service.service_is_ready():
            raise TimeoutError(f"no node offers {name}: it may be starting, or have stopped")
        peer = self.planner if name in client.SERVICES["planner"] else None
        peer = self._mapping if name in client.SERVICES["mapping"] else peer
        limit_s = TIMEOUTS_S.get(name, client.MAP_S if peer is self._mapping else HUNG_S)
        answer, since_s = service.call_async(service.srv_type.Request(**fields)), time.monotonic()
        try:
            while not answer.done():
                if time.monotonic() - since_s > limit_s or (peer and peer.is_lost(since_s)):
                    raise TimeoutError(f"{name} did not answer")
                await asyncio.sleep(ANSWER_POLL_S)
                self.poll()
        finally:
            service.remove_pending_request(answer)
        return answer.result()

    async def order(self, name: str, /, **fields: object) -> Any:
        """As `ask`, but a refusal raises `InputError` with its reason."""
        if not (answer := await self.ask(name, **fields)).success:
            raise InputError(answer.message)
        return answer

    def publish(self, name: str, message: Any) -> None:
        """Raises `TimeoutError` if no node would hear it."""
        if not (publisher := self._publishers[name]).get_subscription_count():
            raise TimeoutError(f"no node listens on {publisher.topic_name}")
        publisher.publish(message)
