"""The launcher behind `make sim` and `make robot`, which needs no `ros2` command.

It takes sim.launch.py's NAME:=VALUE or, after the word `robot`, robot.launch.py's.
"""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import yaml
from ament_index_python.packages import get_package_prefix
from std_msgs.msg import String

from seqwalker.errors import InputError, one_line_errors, refusing
from seqwalker.visualization.terminal import console
from seqwalker_bringup.graph import NodeSpec, robot_graph, sim_graph
from seqwalker_bringup.respawn import GRACE_S, RespawnPolicy
from seqwalker_client.client import Client, open_client
from seqwalker_ros import qos
from seqwalker_ros.network import confine_traffic

READY = """SeqWalker is ready. {}, type:
    source scripts/env.sh
    seqwalker send "Find the desk."{}"""
ADDRESS_S = 2.0
"""The console loads no model, so it is up long before the others."""

Variables = dict[str, dict[str, str]]
"""Environment variables for some nodes, by their names."""


class Processes(dict[str, subprocess.Popen[bytes]]):
    """The processes of a graph's nodes, by name, and the means to start, restart and end them."""

    def __init__(self, graph: Sequence[NodeSpec], scratch: Path, variables: Variables) -> None:
        self._variables = variables
        self._commands = {
            spec.name: _command(spec.with_state_in(scratch), scratch / f"{spec.name}.yaml")
            for spec in graph
        }
        self._policies = {spec.name: RespawnPolicy(spec.name) for spec in graph}
        self._optional = {spec.name for spec in graph if spec.is_optional}
        self._pausing: set[str] = set()

    def start(self, name: str) -> None:
        self[name] = subprocess.Popen(
            self._commands[name], env=os.environ | self._variables.get(name, {})
        )

    def restart_ended(self) -> None:
        """Call it often. Raises `ChildProcessError` if a node that is needed keeps ending."""
        for name, respawn in list(self._policies.items()):
            if name not in self._pausing and (code := self[name].poll()) is not None:
                print(f"seqwalker: the {name} node ended with status {code}", file=sys.stderr)
                try:
                    respawn.note_exit(code)
                    self._pausing.add(name)
                except ChildProcessError as error:
                    if name not in self._optional:
                        raise
                    print(f"seqwalker: {error}. The robot goes on without it", file=sys.stderr)
                    del self._policies[name]
            if name in self._pausing and time.monotonic() >= respawn.next_s:
                self._pausing.remove(name)
                self.start(name)

    def require_running(self) -> None:
        """Exits if a node that is needed has ended."""
        needed = (name for name in self if name not in self._optional)
        if ended := [name for name in needed if self[name].poll() is not None]:
            sys.exit(f"seqwalker: the {ended[0]} node ended")

    def end(self, name: str) -> None:
        self[name].terminate()
        try:
            self[name].wait(GRACE_S)
        except subprocess.TimeoutExpired:
            self[name].kill()
            self[name].wait()


@contextmanager
def running(graph: Sequence[NodeSpec], variables: Variables | None = None) -> Iterator[Processes]:
    """Run the nodes for a block. None is restarted unasked: that would spoil an evaluation."""
    confine_traffic()  # For the caller's own nodes, if it has yet to start ROS.
    with ExitStack() as stack:
        processes = Processes(
            graph, Path(stack.enter_context(TemporaryDirectory())), variables or {}
        )
        for spec in graph:
            processes.start(spec.name)
            stack.callback(processes.end, spec.name)
        yield processes


def _command(spec: NodeSpec, own_params: Path) -> list[str]:
    # Only a file can give the node's full name, and with less its parameters would not win.
    own = {f"{spec.namespace}/{spec.name}": {"ros__parameters": spec.parameters}}
    own_params.write_bytes(yaml.safe_dump(own, encoding="utf-8", allow_unicode=True))
    executable = Path(get_package_prefix(spec.package), "lib", spec.package, spec.executable)
    command = [sys.executable, str(executable), "--ros-args", "--log-level", spec.log_level]
    for file in (*spec.params_files, own_params):
        command += ["--params-file", str(file)]
    for name, target in {"__ns": spec.namespace, **spec.remappings}.items():
        command += ["-r", f"{name}:={target}"]
    return command


def _show_loading(client: Client, processes: Processes) -> None:
    """Return once the graph is ready. Until then, print each new reason why it is not."""
    shown = ""
    with console().status("loading"):
        while True:
            processes.restart_ended()
            try:
                return client.wait_until_ready(timeout_s=1)
            except (TimeoutError, InputError) as error:
                if str(error) != shown:
                    console().print(shown := str(error), soft_wrap=True)


def _console_address(client: Client) -> str:
    """Empty if there is no console."""
    heard: list[String] = []
    client.node.create_subscription(String, "console/address", heard.append, qos.LATEST)
    return heard[-1].data if client.spin_until(lambda: heard, ADDRESS_S) else ""


@one_line_errors()
def main() -> None:
    on_robot = sys.argv[1:2] == ["robot"]
    words = sys.argv[1 + on_robot :]
    if malformed := [word for word in words if ":=" not in word]:
        raise InputError(f"argument {malformed[0]!r} is not NAME:=VALUE")
    given = dict(word.split(":=", 1) for word in words)
    with refusing("bad argument", ValueError):
        graph = robot_graph(given) if on_robot else sim_graph(given)
    namespace = given.get("namespace", "")
    console().print("Loading SeqWalker's nodes and models. Ctrl-C stops them.")
    with ExitStack() as stack:
        with open_client(namespace) as client:
            processes = stack.enter_context(running(graph))
            _show_loading(client, processes)
            address = _console_address(client) if "console" in processes else ""
        lead = f"Open {address} or, in another terminal" if address else "In another terminal"
        option = f" --namespace {namespace}" * bool(namespace)
        console().print(READY.format(lead, option), soft_wrap=True)
        while True:
            processes.restart_ended()
            time.sleep(0.2)
