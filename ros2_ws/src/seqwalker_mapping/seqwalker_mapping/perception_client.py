"""The mapping node's calls on perception, which has the models."""

import time
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import Perceive

from seqwalker.errors import InputError
from seqwalker.language.tasks import Landmark
from seqwalker.perception.features import Detections, PromptEmbeddings
from seqwalker.perception.needs import StoredView
from seqwalker_ros.heartbeat import HeartbeatMonitor
from seqwalker_ros.node import StageNode
from seqwalker_ros.typed import from_msg, landmarks_to_msg, to_msg

TIMEOUT_S = 60.0
"""A first lookup may have to embed all the negative prompts as well."""
DISCOVERY_S = 10.0
"""A node that has just started may take this long to find perception's service."""


class PerceptionClient:
    """Asks perception to embed prompts and to look through keyframes. Calls raise `InputError`."""

    def __init__(self, node: StageNode) -> None:
        self._node, self._heartbeat = node, HeartbeatMonitor(node, "perception")
        self.group = ReentrantCallbackGroup()
        """For a callback that waits here. In the default one, it would hold up the steps."""
        self._client = node.create_client(
            Perceive, "perception/perceive", callback_group=self.group
        )
        self._found_by_s = time.monotonic() + DISCOVERY_S

    async def embed(self, *landmarks: Landmark) -> PromptEmbeddings:
        """Their prompts, and the negative ones."""
        return from_msg(PromptEmbeddings, (await self._perceive(landmarks, ())).prompts)

    async def detect(self, landmark: Landmark, views: tuple[StoredView, ...]) -> list[Detections]:
        answer = await self._perceive((landmark,), views)
        return [from_msg(Detections, one) for one in answer.detections]

    async def _perceive(
        self, landmarks: tuple[Landmark, ...], views: tuple[StoredView, ...]
    ) -> Perceive.Response:
        if not self._node.active:
            raise InputError("mapping is not active")
        is_ready = self._client.service_is_ready
        if not is_ready():
            waiting = Future(executor=self._node.executor)
            await self._until(waiting, lambda: is_ready() or time.monotonic() > self._found_by_s)
        if not is_ready():
            raise InputError("perception is not ready")
        request = Perceive.Request(landmarks=[*landmarks_to_msg(landmarks)])
        request.views = [to_msg(msg.StoredView, one) for one in views]
        call, due_s = self._client.call_async(request), time.monotonic() + TIMEOUT_S
        answer = await self._until(
            call, lambda: time.monotonic() > due_s or self._heartbeat.is_lost()
        )
        if problem := answer.problem if answer else "perception did not answer":
            raise InputError(problem)
        return answer

    async def _until(self, future: Future, gives_up: Callable[[], bool]) -> Any:
        """The future's result, or None once it is given up."""

        def watch() -> None:
            if not future.done() and gives_up():
                future.set_result(None)

        timer = self._node.create_timer(0.5, watch, self.group, self._node.wall_clock)
        result = await future
        self._node.destroy_timer(timer)
        return result
