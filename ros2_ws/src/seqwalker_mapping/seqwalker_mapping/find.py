"""The `find` service: the map is searched here, with perception's help for text and pictures."""

from array import array
from collections.abc import Callable

from geometry_msgs.msg import Point
from rclpy.task import Future
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import Find

from seqwalker.errors import InputError
from seqwalker.mapping.lookup import Lookup, Match, landmark_of
from seqwalker.mapping.scene_map import HomeMap
from seqwalker_mapping.perception_client import PerceptionClient
from seqwalker_ros.node import StageNode


class FindService:
    """Serves `find`: where in the map a text matches."""

    def __init__(
        self, node: StageNode, perception: PerceptionClient, home: Callable[[], HomeMap]
    ) -> None:
        self._node, self._perception, self._home = node, perception, home
        node.create_service(Find, "find", self._on_find, callback_group=perception.group)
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
            prompts = await self._perception.embed(landmark)
            lookup = Lookup(home := self._home(), landmark, prompts, self._node.config)
            while views := lookup.views_to_check():
                lookup.record(await self._perception.detect(landmark, views))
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
