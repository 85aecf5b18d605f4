"""The `find` service: the map is searched here, with perception's help for text and pictures."""

import time
from array import array
from collections.abc import Callable

from geometry_msgs.msg import Point
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import Find, Perceive

from seqwalker.errors import InputError
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.lookup import Lookup, Match, landmark_of
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.perception.features import Detections, PromptEmbeddings
from seqwalker.perception.needs import StoredView
from seqwalker_ros.heartbeat import HeartbeatMonitor
from seqwalker_ros.node import StageNode
from seqwalker_ros.typed import from_msg, landmarks_to_msg, to_msg

EMBED_TIMEOUT_S = 60.0
"""A first lookup may have to embed all the negative prompts as well."""


class FindService:
    """Serves `find`: where in the map a text matches."""

    def __init__(self, node: StageNode, home: Callable[[], HomeMap]) -> None:
        self._node, self._home, self._perception = node, home, HeartbeatMonitor(node, "perception")
        # In the node's default group, a waiting call would hold up the steps and its own answer.
        group = ReentrantCallbackGroup()
        self._client = node.create_client(Perceive, "perception/perceive", callback_group=group)
        node.create_service(Find, "find", self._on_find, callback_group=group)
        self._last_turn: Future | None = None

    async def _on_find(self, request: Find.Request, _: Find.Response) -> Find.Response:
        """One lookup at a time. Side by side, each would end as late as the last."""
        before, self._last_turn = self._last_turn, (turn := Future(executor=self._node.executor))
        try:
            if before:
                await before
            return await self._look_up(request.text)
        finally:
            turn.set_result(None)

    async def _look_up(self, text: str) -> Find.Response:
        try:
            landmark = landmark_of(text, self._home().names)
            prompts = from_msg(PromptEmbeddings, (await self._perceive(landmark, ())).prompts)
            lookup = Lookup(home := self._home(), landmark, prompts, self._node.config)
            while views := lookup.views_to_check():
                answer = await self._perceive(landmark, views)
                lookup.record(from_msg(Detections, one) for one in answer.detections)
        except InputError as error:
            return Find.Response(message=str(error))
        if places := lookup.matches():
            message = f"found {len(places)} place{'s' * (len(places) > 1)} for: {landmark}"
        elif len(home.here.areas.keys):
            message = f"nothing in the map matches: {landmark}"
        else:
            message = "the map holds no embeddings to search"
        return Find.Response(
            searched=True, found=bool(places), message=message, places=[*map(_to_msg, places)]
        )

    async def _perceive(
        self, landmark: Landmark, views: tuple[StoredView, ...]
    ) -> Perceive.Response:
        if not self._node.active:
            raise InputError("mapping is not active")
        if not self._client.service_is_ready():
            raise InputError("perception is not ready")
        request = Perceive.Request(landmarks=[*landmarks_to_msg([landmark])])
        request.views = [to_msg(msg.StoredView, one) for one in views]
        call, began_s = self._client.call_async(request), time.monotonic()

        def watch() -> None:
            waited_s = time.monotonic() - began_s
            if not call.done() and (waited_s > EMBED_TIMEOUT_S or self._perception.is_lost()):
                call.set_result(Perceive.Response(problem="perception did not answer"))

        timer = self._node.create_timer(0.5, watch, clock=self._node.wall_clock)
        answer = await call
        self._node.destroy_timer(timer)
        if answer.problem:
            raise InputError(answer.problem)
        return answer


def _to_msg(match: Match) -> msg.Place:
    place = match.place
    x, y, z = map(float, place.points[0])
    return msg.Place(
        position=Point(x=x, y=y, z=z),
        score=place.score,
        misfit=place.misfit,
        named=place.named,
        room=place.room,
        seen_s=[] if place.seen_s is None else [place.seen_s],
        jpeg=array("B", place.jpeg),
    )
