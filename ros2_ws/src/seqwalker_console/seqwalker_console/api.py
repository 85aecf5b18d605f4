"""The HTTP interface under `/api`: each route is one or two of the graph's public services."""

import asyncio
import math
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar

from aiohttp import web
from geometry_msgs.msg import Point, PoseStamped, PoseWithCovarianceStamped
from pydantic import ValidationError
from seqwalker_interfaces import msg

from seqwalker.errors import InputError, refusing
from seqwalker_console import bodies
from seqwalker_console.graph_link import GraphLink
from seqwalker_console.json_messages import plain
from seqwalker_console.live_state import LiveState
from seqwalker_ros.typed import to_msg

Kind = TypeVar("Kind", bound=bodies.Body)

NUMBER = r"{number:[1-9]\d{0,8}}"
LISTED_JOBS = 100
FIRST_MESSAGE_S = 5.0
"""For a topic that nobody was watching to be discovered, and to send."""
RECOGNISING_S = 2.5
"""Mapping works out the rooms and things only once it has a subscriber."""
CLICK_M, CLICK_RAD = 0.5, math.radians(15)
"""How far off a pose that a person has pointed at may be: the standard deviations, as in RViz."""


class Api:
    """The handlers. Each returns what is sent as JSON, or raises `InputError` or `TimeoutError`."""

    def __init__(self, link: GraphLink, live: LiveState) -> None:
        self._link, self._live = link, live

    def routes(self) -> list[web.RouteDef]:
        order = self._order
        handlers: dict[str, Callable[[web.Request], Awaitable[Any]]] = {
            "GET status": partial(self._part, "status"),
            "GET agenda": partial(self._part, "agenda"),
            "GET health": partial(self._part, "health"),
            "GET map": self._map,
            "POST doctor": lambda _: self._live.health.examine(),
            "POST instructions": self._send,
            "POST readings": partial(order, "read_instruction", bodies.Reading),
            "POST stop": self._stop,
            "POST pause": partial(self._trigger, "pause"),
            "POST resume": partial(self._trigger, "resume"),
            "POST emergency-stop": self._latch,
            "DELETE emergency-stop": partial(self._trigger, "release_emergency_stop"),
            "GET jobs": self._jobs,
            f"GET jobs/{NUMBER}": self._job,
            f"PATCH jobs/{NUMBER}": partial(order, "move_job", bodies.Move),
            f"DELETE jobs/{NUMBER}": partial(self._trigger, "cancel_job"),
            "POST routines": self._add_routine,
            f"PUT routines/{NUMBER}": self._replace_routine,
            f"DELETE routines/{NUMBER}": partial(self._trigger, "delete_routine"),
            "POST find": self._find,
            "POST corrections": self._deny,
            "DELETE corrections": partial(order, "forget_corrections", bodies.Search),
            "POST goal": self._go,
            "POST pose": self._set_pose,
            "POST dock": self._set_dock,
            "POST places": self._name,
            "PATCH places": partial(order, "rename_place", bodies.Renaming),
            "DELETE places": partial(order, "forget_place", bodies.Named),
            "POST zones": self._add_zone,
            "DELETE zones": partial(order, "remove_zone", bodies.Named),
        }
        routes = [web.get("/api/camera.jpg", self._picture)]
        for route, handler in handlers.items():
            method, path = route.split()
            routes.append(web.route(method, f"/api/{path}", partial(_as_json, handler)))
        return routes

    async def _part(self, part: str, _: web.Request) -> Any:
        self._live.refresh()
        return self._live.values[part]

    async def _map(self, _: web.Request) -> Any:
        values = self._live.values
        await self._until(
            lambda: self._live.watched_s > RECOGNISING_S and values.get("labels"), "the map"
        )
        is_placed = values["fresh"]["pose"] and values["status"]["localization"] in ("", "tracking")
        pose = values.get("pose") if is_placed else None
        return values["labels"] | {"zones": values.get("zones") or [], "pose": pose}

    async def _picture(self, _: web.Request) -> web.Response:
        await self._until(lambda: self._live.camera.is_live, "the camera")
        return web.Response(body=self._live.camera.jpeg(), content_type="image/jpeg")

    async def _until(self, condition: Callable[[], object], source: str) -> None:
        try:
            async with asyncio.timeout(FIRST_MESSAGE_S):
                await self._live.next_refresh()
                while not condition():
                    await self._live.next_refresh()
        except TimeoutError:
            raise TimeoutError(f"nothing comes from {source}") from None

    async def _trigger(self, service: str, request: web.Request) -> Any:
        return plain(await self._link.order(service, **_number(request)))

    async def _order(self, service: str, kind: type[Kind], request: web.Request) -> Any:
        """For a service whose request has just the fields of the body and the path."""
        fields = (await _body(request, kind)).model_dump() | _number(request)
        return plain(await self._link.order(service, **fields))

    async def _send(self, request: web.Request) -> Any:
        body = await _body(request, bodies.Order)
        if not (answer := await self._link.ask("send_instruction", **body.model_dump())).accepted:
            raise InputError(answer.message)
        return plain(answer)

    async def _stop(self, _: web.Request) -> Any:
        return {"was_busy": (await self._link.ask("cancel")).success}

    async def _latch(self, request: web.Request) -> Any:
        """If no base hears it, the planner can still stop the robot."""
        try:
            return await self._trigger("latch_emergency_stop", request)
        except TimeoutError:
            with suppress(TimeoutError):
                await self._link.ask("cancel")
            raise

    async def _jobs(self, _: web.Request) -> Any:
        return plain((await self._link.order("get_history", count=LISTED_JOBS)).jobs)[::-1]

    async def _job(self, request: web.Request) -> Any:
        return plain((await self._link.order("get_history", **_number(request))).jobs[0])

    async def _add_routine(self, request: web.Request) -> Any:
        body = await _body(request, bodies.Routine)
        schedule = [to_msg(msg.Schedule, body.schedule)] if body.schedule else []
        order = self._link.order("add_routine", instruction=body.instruction, schedule=schedule)
        return plain(await order)

    async def _replace_routine(self, request: web.Request) -> Any:
        """The old one goes only once the new one is saved."""
        old, agenda = _number(request), await self._part("agenda", request)
        if all(one["number"] != old["number"] for one in agenda["routines"]):
            raise InputError(f"there is no routine {old['number']}")
        added = await self._add_routine(request)
        with suppress(InputError):  # Its last time has just passed.
            await self._link.order("delete_routine", **old)
        return added

    async def _find(self, request: web.Request) -> Any:
        body = await _body(request, bodies.Search)
        if not (answer := await self._link.ask("find", text=body.text)).searched:
            raise InputError(answer.message)
        return plain(answer)

    async def _deny(self, request: web.Request) -> Any:
        body = await _body(request, bodies.Correction)
        position = Point(**dict(zip("xyz", map(float, body.position), strict=True)))
        return plain(await self._link.order("deny_place", text=body.text, position=position))

    async def _go(self, request: web.Request) -> Any:
        """A topic cannot refuse, so what the planner would only log is checked here."""
        spot, agenda = await _body(request, bodies.Spot), await self._part("agenda", request)
        if agenda["state"] in (msg.Status.STARTING, msg.Status.UNAVAILABLE):
            raise InputError(agenda["message"])
        self._link.publish("goal_pose", PoseStamped(pose=spot.pose))
        return {"success": True}

    async def _set_pose(self, request: web.Request) -> Any:
        spot, stated = await _body(request, bodies.Spot), PoseWithCovarianceStamped()
        await self._until(lambda: self._live.values.get("labels"), "the map")
        stated.header.frame_id = self._live.values["labels"]["header"]["frame_id"]
        stated.pose.pose = spot.pose
        stated.pose.covariance[[0, 7, 35]] = CLICK_M**2, CLICK_M**2, CLICK_RAD**2
        self._link.publish("initialpose", stated)
        return {"success": True}

    async def _set_dock(self, request: web.Request) -> Any:
        spot = await _body(request, bodies.Spot)
        return plain(await self._link.order("name_place", pose=spot.pose, dock=True))

    async def _name(self, request: web.Request) -> Any:
        place = await _body(request, bodies.Place)
        return plain(await self._link.order("name_place", name=place.name, pose=place.pose))

    async def _add_zone(self, request: web.Request) -> Any:
        zone = await _body(request, bodies.Zone)
        corners = [Point(x=float(x), y=float(y)) for x, y in zone.corners]
        return plain(await self._link.order("add_zone", name=zone.name, corners=corners))


async def _as_json(
    handler: Callable[[web.Request], Awaitable[Any]], request: web.Request
) -> web.Response:
    return web.json_response(await handler(request))


async def _body(request: web.Request, kind: type[Kind]) -> Kind:
    """Under any content type, as `curl -d` sends a form's. `Access` keeps other sites out."""
    with refusing("bad request", ValidationError):
        return kind.model_validate_json((await request.read()).removeprefix(b"\xef\xbb\xbf"))


def _number(request: web.Request) -> dict[str, int]:
    return {name: int(value) for name, value in request.match_info.items()}
