"""Each node's health, in the words of `seqwalker doctor`."""

import asyncio
import math
import sys
import time
from collections.abc import Iterator
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from rclpy.node import Node
from seqwalker_interfaces import msg

from seqwalker.actions import Status
from seqwalker.errors import plain_line
from seqwalker_client import doctor
from seqwalker_ros import qos
from seqwalker_ros.heartbeat import HUNG_S, HeartbeatMonitor

DOCTOR_S = 60.0
HUNG = f"it has been busy with one thing for over {HUNG_S:g} s, and may hang"


class HealthBoard:
    """Follows the nodes' `health`, their pulses and `/diagnostics`."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._healths: dict[str, msg.Health] = {}
        self._pulses = {name: HeartbeatMonitor(node, name) for name in doctor.STAGES}
        self._diagnoses: dict[str, tuple[DiagnosticStatus, float]] = {}
        """Each node's latest, and when it came."""
        self._check: asyncio.Task[list[dict[str, Any]]] | None = None
        node.create_subscription(msg.Health, "health", self._on_health, qos.RECENT)
        node.create_subscription(DiagnosticArray, "/diagnostics", self._on_diagnostics, qos.LIVE)

    def report(self) -> dict[str, Any]:
        """Ask at least once a second, as a `HeartbeatMonitor` must be."""
        is_latched = any(one.state == Status.EMERGENCY_STOP for one in self._healths.values())
        return {"emergency_stop": is_latched, "nodes": list(self._findings())}

    async def examine(self) -> list[dict[str, Any]]:
        """The lines of `seqwalker doctor --ros`. Callers that come together share one run."""
        if not self._check or self._check.done():
            self._check = asyncio.create_task(_run_doctor(self._node.get_namespace()))
        return await asyncio.shield(self._check)

    def _findings(self) -> Iterator[dict[str, str]]:
        for name, pulse in self._pulses.items():
            subject, health = self._full_name(name), self._healths.get(name)
            status, heard_s = self._diagnoses.get(subject, (None, math.inf))
            if pulse.is_lost():
                self._diagnoses.pop(subject, None)
                state, problem = "stopped" if health else "starting", doctor.NOT_RUNNING
            elif time.monotonic() - heard_s > HUNG_S:
                state, problem = "wrong", HUNG
            else:
                problem = doctor.node_finding(subject, status).problem
                is_starting = not status or not health or _is_starting(health)
                state = "ok" if not problem else "starting" if is_starting else "wrong"
            yield {"name": name, "state": state, "problem": problem}

    def _on_health(self, health: msg.Health) -> None:
        self._healths[health.node] = health
        if health.node not in self._pulses:
            self._pulses[health.node] = HeartbeatMonitor(self._node, health.node)

    def _on_diagnostics(self, array: DiagnosticArray) -> None:
        own = set(map(self._full_name, self._pulses))
        for one in array.status:
            if one.name in own:
                self._diagnoses[one.name] = one, time.monotonic()

    def _full_name(self, name: str) -> str:
        return f"{self._node.get_namespace()}/{name}"


def _is_starting(health: msg.Health) -> bool:
    return health.state == msg.Status.STARTING or not (health.active or health.problem)


async def _run_doctor(namespace: str) -> list[dict[str, Any]]:
    """In a process of its own: it listens to every image for some seconds."""
    robot = namespace.removesuffix("/seqwalker").strip("/")
    command = "-m", "seqwalker", "doctor", "--ros", f"--namespace={robot}"
    pipe = asyncio.subprocess.PIPE
    process = await asyncio.create_subprocess_exec(
        sys.executable, *command, stdout=pipe, stderr=pipe
    )
    try:
        said, complaint = await asyncio.wait_for(process.communicate(), DOCTOR_S)
    finally:
        if process.returncode is None:
            process.kill()
    if not said:
        why = plain_line(complaint.decode(errors="replace"))[-200:]
        raise TimeoutError(f"doctor failed: {why}")
    lines = (line.partition(" ") for line in said.decode(errors="replace").splitlines())
    return [{"ok": verdict == "ok", "text": text.strip()} for verdict, _, text in lines]
