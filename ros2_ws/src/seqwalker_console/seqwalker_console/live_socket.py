"""The WebSocket that keeps a browser up to date."""

import asyncio
import json
import math
import time

from aiohttp import WSMsgType, web

from seqwalker_console.live_state import LiveState

KEEP_ALIVE_S = 1.0
"""An update goes out this often even if it is empty, so that the page can tell a lost link."""
SILENT_S = 10.0
"""A browser that takes longer to answer an update is dropped. Its page connects again."""
MOST_BROWSERS = 32
FULL_RATE_BROWSERS = 2
"""More share the updates that so many would get, to spare the robot and its network."""
MOST_REFRESHES = 4
"""From one update to the next, however many share: a page must not take its link for lost."""
ANSWER_BYTES = 64


class LiveSockets:
    """Sends each browser the parts that have changed, but only once it has answered the last.

    So nothing queues up for a slow browser: it skips pictures, and never sees a late one.
    """

    def __init__(self, live: LiveState) -> None:
        self._live, self._count = live, 0

    async def serve(self, request: web.Request) -> web.WebSocketResponse:
        if self._count >= MOST_BROWSERS:
            raise TimeoutError(f"{MOST_BROWSERS} browsers are open already")
        socket = web.WebSocketResponse(timeout=1.0, compress=False, max_msg_size=ANSWER_BYTES)
        self._count += 1
        try:
            await socket.prepare(request)
            await self._feed(socket)
        except (TimeoutError, ConnectionError):
            if request.transport:  # A polite close would wait for it to take what is unsent.
                request.transport.abort()
        finally:
            self._count -= 1
        return socket

    async def _feed(self, socket: web.WebSocketResponse) -> None:
        sent: dict[str, str] = {}
        sent_s = 0.0
        while True:
            for _ in range(min(math.ceil(self._count / FULL_RATE_BROWSERS), MOST_REFRESHES)):
                await self._live.next_refresh()
            news = {part: text for part, text in self._live.texts.items() if sent.get(part) != text}
            if news or time.monotonic() - sent_s > KEEP_ALIVE_S:
                sent, sent_s = sent | news, time.monotonic()
                update = ",".join(f"{json.dumps(part)}:{text}" for part, text in news.items())
                async with asyncio.timeout(SILENT_S):
                    await socket.send_str(f"{{{update}}}")
                    if (await socket.receive()).type is not WSMsgType.TEXT:
                        return
