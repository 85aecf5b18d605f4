"""A running graph to measure: its nodes' processor time, and stand-ins for open browsers."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from threading import Event, Thread

import psutil
from aiohttp import ClientSession
from std_msgs.msg import String

from seqwalker.actions import Status
from seqwalker.errors import InputError
from seqwalker_bringup.graph import Parameters, sim_graph
from seqwalker_bringup.runner import running
from seqwalker_client.client import Client
from seqwalker_ros import qos
from seqwalker_ros.network import ros_context

REAL_CAMERA: Parameters = {"camera.width": 640, "camera.height": 480}


@dataclass(frozen=True)
class LiveGraph:
    """A simulated robot that is ready. `nodes` are those that a real one would run too."""

    client: Client
    nodes: dict[str, psutil.Process]
    address: str
    ready_s: float
    """From the launch, by the clock."""

    def cpu_s(self) -> dict[str, float]:
        return {name: sum(one.cpu_times()[:2]) for name, one in self.nodes.items()}

    def cpu_since(self, before_s: dict[str, float]) -> dict[str, float]:
        return {name: now_s - before_s[name] for name, now_s in self.cpu_s().items()}

    def follow(self, instruction: str) -> None:
        self.client.send(instruction)
        if (outcome := self.client.wait()).status not in (Status.SUCCEEDED, Status.UNSURE):
            raise InputError(f"{instruction!r} ended as {outcome.status}: {outcome.message}")


@contextmanager
def launched(arguments: dict[str, str], parameters: Parameters) -> Iterator[LiveGraph]:
    graph = sim_graph({"log_level": "warn", "console_port": "0"} | arguments)
    graph = [replace(one, parameters=one.parameters | parameters) for one in graph]
    began_s, heard = time.monotonic(), list[String]()
    with ros_context(), running(graph) as processes, closing(Client()) as client:
        client.node.create_subscription(String, "console/address", heard.append, qos.LATEST)
        client.wait_until_ready()
        nodes = {name: psutil.Process(one.pid) for name, one in processes.items()}
        del nodes["bridge"]
        yield LiveGraph(client, nodes, heard[-1].data, time.monotonic() - began_s)


@contextmanager
def viewers(address: str, count: int) -> Iterator[None]:
    """They ask what so many pages would ask, and draw nothing, as if on other machines."""
    done = Event()

    async def view() -> None:
        async with ClientSession(address) as session, session.ws_connect("/api/live") as socket:
            while not done.is_set():
                update = await socket.receive_json()
                await socket.send_str("next")
                if number := update.get("ended", {}).get("last_run"):
                    await (await session.get(f"/api/jobs/{number}")).read()

    async def view_together() -> None:
        await asyncio.gather(*(view() for _ in range(count)))

    (thread := Thread(target=asyncio.run, args=[view_together()])).start()
    try:
        yield
        if count and not thread.is_alive():
            raise InputError("a viewer lost its connection")
    finally:
        done.set()
        thread.join()
