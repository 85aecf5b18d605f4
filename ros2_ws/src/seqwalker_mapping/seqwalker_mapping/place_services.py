"""The services by which users teach the map: names, the dock, and corrections."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from seqwalker_interfaces import srv

from seqwalker.errors import InputError
from seqwalker.mapping.lookup import landmark_of
from seqwalker.mapping.names import (
    deny_place,
    forget_corrections,
    forget_place,
    name_place,
    rename_place,
)
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.sensors.transforms import numbers
from seqwalker_mapping.perception_client import PerceptionClient
from seqwalker_ros import convert
from seqwalker_ros.node import StageNode


class PlaceServices:
    """Serves each change to the names and the corrections, and has the map saved after it."""

    def __init__(
        self,
        node: StageNode,
        perception: PerceptionClient,
        home: Callable[[], HomeMap],
        keep_change: Callable[[], None],
    ) -> None:
        self._node, self._perception = node, perception
        self._home, self._keep_change = home, keep_change
        for kind, name, act in (
            (srv.NamePlace, "name_place", self._name),
            (srv.RenamePlace, "rename_place", self._rename),
            (srv.ForgetPlace, "forget_place", self._forget),
            (srv.DenyPlace, "deny_place", self._deny),
            (srv.ForgetCorrections, "forget_corrections", self._forget_corrections),
        ):
            serve = partial(self._serve, act)
            node.create_service(kind, name, serve, callback_group=perception.group)

    async def _serve(
        self, act: Callable[[Any], Awaitable[str | None]], request: Any, response: Any
    ) -> Any:
        try:
            name = await act(request)
            self._keep_change()
            response.success, response.message = True, name or ""
        except InputError as error:
            response.message = str(error)
        return response

    async def _name(self, request: srv.NamePlace.Request) -> str:
        numbers(request.pose.position, request.pose.orientation)
        name = self._node.config.missions.dock_names[0] if request.dock else request.name
        return name_place(self._home(), name, convert.pose_from_msg(request.pose))

    async def _rename(self, request: srv.RenamePlace.Request) -> None:
        rename_place(self._home(), request.name, request.new_name)

    async def _forget(self, request: srv.ForgetPlace.Request) -> None:
        forget_place(self._home(), request.name)

    async def _deny(self, request: srv.DenyPlace.Request) -> str:
        landmark, at = landmark_of(request.text, self._home().names), request.position
        prompts = await self._perception.embed(landmark)
        return deny_place(self._home(), landmark, (at.x, at.y, at.z), prompts, self._node.config)

    async def _forget_corrections(self, request: srv.ForgetCorrections.Request) -> None:
        forget_corrections(self._home(), request.text)
