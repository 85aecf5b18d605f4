"""The console node."""

import asyncio
import os
import socket
import sys
from contextlib import suppress

from aiohttp import web
from rclpy.node import Node
from std_msgs.msg import String

from seqwalker.config import Config, load_config
from seqwalker.config.parameters import overrides_of
from seqwalker.errors import InputError, cause, one_line_errors
from seqwalker.signals import ending_signals
from seqwalker_console.access import LOOPBACK, TOKEN_VARIABLE, Access
from seqwalker_console.api import Api
from seqwalker_console.graph_link import GraphLink
from seqwalker_console.live_socket import LiveSockets
from seqwalker_console.live_state import LiveState
from seqwalker_console.server import listen, make_app
from seqwalker_ros import qos
from seqwalker_ros.network import ros_context
from seqwalker_ros.node import state_folder

PORT = 8642
CLOSING_S = 0.2


class ConsoleNode(Node):  # type: ignore[misc]
    """Serves the page and the HTTP interface.

    It is no `StageNode`: it reports no health, so the planner never waits for it.
    """

    def __init__(self) -> None:
        super().__init__("console", automatically_declare_parameters_from_overrides=True)
        self._given = {name: one.value for name, one in self.get_parameters_by_prefix("").items()}
        self._addresses = self.create_publisher(String, "~/address", qos.LATEST)

    async def serve(self) -> None:
        """Until SIGINT, SIGTERM or SIGHUP."""
        link = GraphLink(self)
        live, (listener, access) = LiveState(self, link, self._config()), self._open()
        routes = [*Api(link, live).routes(), web.get("/api/live", LiveSockets(live).serve)]
        runner = web.AppRunner(
            make_app(access, routes), access_log=None, shutdown_timeout=CLOSING_S
        )
        await runner.setup()
        await web.SockSite(runner, listener).start()
        self._announce(listener, access)
        polling, loop = asyncio.create_task(live.run()), asyncio.get_running_loop()
        for number in ending_signals():
            loop.add_signal_handler(number, polling.cancel)
        try:
            with suppress(asyncio.CancelledError):
                await polling
        finally:
            await runner.cleanup()
            for number in ending_signals():  # A loop that closes drops its wakeup pipe too early.
                loop.remove_signal_handler(number)

    def _config(self) -> Config:
        """With a bad setting the page must still come up, to show the other nodes' complaint."""
        try:
            return load_config(self._given.get("config", "default"), overrides_of(self._given))
        except InputError:
            return Config()

    def _open(self) -> tuple[socket.socket, Access]:
        """Whatever keeps it from listening as it was asked to, it does so on loopback."""
        host, port = str(self._given.get("host", LOOPBACK)), int(self._given.get("port", PORT))
        names = str(self._given.get("names", "")).replace(",", " ").split()
        access = Access.of(host, names, state_folder(self) / "console_token")
        try:
            return listen(host, port), access
        except OSError as error:
            self.get_logger().error(f"the console cannot listen on {host}: {cause(error)}")
            return listen(LOOPBACK, port), access

    def _announce(self, listener: socket.socket, access: Access) -> None:
        """The token itself stays out of logs, and off the graph."""
        host, port, *_ = listener.getsockname()
        host = socket.gethostname() if host in ("0.0.0.0", "::") else host
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        kept = TOKEN_VARIABLE if os.getenv(TOKEN_VARIABLE) else state_folder(self) / "console_token"
        token = f" and its token is in {kept}" * bool(access.token)
        print(f"The console is at {address}{token}", file=sys.stderr, flush=True)
        self._addresses.publish(String(data=address))


@one_line_errors()
def main() -> None:
    with suppress(KeyboardInterrupt), ros_context(sys.argv):
        asyncio.run(ConsoleNode().serve())
