"""How the console shares its updates among browsers."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest
from aiohttp import test_utils, web

from seqwalker_console.live_socket import MOST_BROWSERS, LiveSockets


class Counting:
    """Live state whose one part is how many refreshes the first browser has waited for."""

    def __init__(self):
        self.texts, self.refreshes, self.first = {}, 0, None

    async def next_refresh(self):
        self.first = self.first or asyncio.current_task()
        self.refreshes += asyncio.current_task() is self.first
        self.texts["refreshes"] = str(self.refreshes)


async def refreshes_between_updates(browsers):
    """For the first browser: while the others are open, and once they have gone."""
    app = web.Application()
    app.router.add_get("/", LiveSockets(Counting()).serve)
    async with test_utils.TestClient(test_utils.TestServer(app, host="127.0.0.1")) as client:
        first, *others = [await client.ws_connect("/") for _ in range(browsers)]
        counts = [await first.receive_json()]
        for _ in range(2):
            await first.send_str("next")
            counts.append(await first.receive_json())
            for other in others:
                await other.close()
    before, shared, alone = (one["refreshes"] for one in counts)
    return shared - before, alone - shared


@pytest.mark.parametrize(("browsers", "refreshes"), [(1, 1), (2, 1), (5, 3), (MOST_BROWSERS, 4)])
def test_many_browsers_share_the_updates_of_two_until_they_leave(browsers, refreshes):
    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this one.
        waited = thread.submit(asyncio.run, refreshes_between_updates(browsers)).result()
    assert waited == (refreshes, 1)
