"""Who may use the console, and where it listens. These run its node alone, on loopback."""

import asyncio
import socket
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import psutil
import pytest
from aiohttp import ClientSession

from seqwalker.errors import InputError
from seqwalker_bringup import respawn
from seqwalker_bringup.graph import robot_graph, sim_graph
from seqwalker_bringup.runner import running
from seqwalker_console.access import TOKEN_VARIABLE, Access

from .browsing import address_of, fetch

TOKEN = "only-for-this-test"
BEARER = {"Authorization": f"Bearer {TOKEN}"}
UPGRADE = {
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==",
}


@pytest.fixture(scope="module")
def taken():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        yield listener.getsockname()[1]


@pytest.fixture(scope="module")
def alone(start_graph, taken):
    """It has a token and a second name, and its port is taken."""
    from seqwalker_client.client import Client

    graph = sim_graph({"console_port": str(taken), "console_names": "Rover.example"})[-1:]
    with running(graph, {"console": {TOKEN_VARIABLE: TOKEN}}) as nodes, closing(Client()) as client:
        yield address_of(client), nodes["console"]


@pytest.fixture
def address(alone):
    return alone[0]


def test_it_is_in_every_graph_unless_it_is_turned_off():
    for graph, given in (sim_graph, {}), (sim_graph, {"mode": "velocity"}), (robot_graph, {}):
        assert "console" in {node.name for node in graph(given)}
        assert "console" not in {node.name for node in graph(given | {"console": "False"})}
    with pytest.raises(ValueError, match="console_port"):
        sim_graph({"console_port": "70000"})


def test_a_taken_port_gives_way_to_another_on_loopback(alone, taken):
    address, process = alone
    (listener,) = (
        one for one in psutil.Process(process.pid).net_connections("tcp") if not one.raddr
    )
    assert address == f"http://127.0.0.1:{listener.laddr.port}"
    assert listener.laddr.ip == "127.0.0.1" and listener.laddr.port != taken


def test_the_robot_goes_on_without_a_console_that_cannot_run(start_graph, capsys):
    with running(sim_graph({})[-1:], {"console": {TOKEN_VARIABLE: "short"}}) as processes:
        assert processes["console"].wait() == respawn.BAD_INPUT
        processes.restart_ended()
    assert "The robot goes on without it" in capsys.readouterr().err


@pytest.mark.parametrize(
    "route", ["GET /", "GET /main.js", "GET /api/status", "GET /api/camera.jpg", "POST /api/stop"]
)
def test_nothing_is_served_without_the_token(address, route):
    for headers in {}, {"Authorization": "Bearer wrong"}, {"Cookie": "seqwalker_=é"}:
        assert fetch(address, *route.split(), **headers).status == 401


def test_the_socket_needs_the_token_and_the_pages_own_origin(address):
    assert fetch(address, "GET", "/api/live", **UPGRADE).status == 401
    foreign = {"Origin": "http://elsewhere.example"}
    assert fetch(address, "GET", "/api/live", **UPGRADE, **BEARER, **foreign).status == 403
    assert fetch(address, "GET", "/api/live", **UPGRADE, **BEARER, Origin=address).status == 101


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({}, 200),
        ({"Host": "localhost:9000", "Origin": "http://localhost:9000"}, 200),
        ({"Host": "rover.example", "Origin": "https://rover.example"}, 200),
        ({"Host": "elsewhere.example"}, 403),
        ({"Host": "elsewhere.example", "Origin": "http://elsewhere.example"}, 403),
        ({"Host": "127.0.0.1.elsewhere.example"}, 403),
        ({"Host": "192.0.2.1"}, 403),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
    ],
)
def test_another_site_or_host_is_refused(address, headers, status):
    assert fetch(address, "GET", "/api/status", **BEARER, **headers).status == status


@pytest.mark.parametrize("path", ["/../node.py", "/%2e%2e/node.py", "/static/main.js", "/node.py"])
def test_no_request_names_a_file(address, path):
    assert fetch(address, "GET", path, **BEARER).status == 404


def test_with_no_robot_a_stop_fails_aloud(address):
    for path in "/api/stop", "/api/emergency-stop":
        response = fetch(address, "POST", path, **BEARER)
        assert response.status == 503 and "no node offers" in response.content["error"]


def test_a_browser_that_does_not_answer_is_sent_nothing_more_and_delays_no_other(address):
    async def watch():
        async with ClientSession(headers=BEARER) as session:
            slow, quick = [await session.ws_connect(f"{address}/api/live") for _ in range(2)]
            assert "status" in await slow.receive_json()
            for _ in range(3):
                await quick.receive_json(timeout=5)
                await quick.send_str("next")
            with pytest.raises(TimeoutError):
                await slow.receive(timeout=0.1)

    with ThreadPoolExecutor() as thread:  # Playwright may have an event loop in this one.
        thread.submit(asyncio.run, watch()).result()


def test_beyond_loopback_a_token_is_made_once_and_kept_private(tmp_path, monkeypatch):
    monkeypatch.delenv(TOKEN_VARIABLE, raising=False)
    file = tmp_path / "token"
    assert not Access.of("127.0.0.1", [], file).token and not file.exists()
    token = Access.of("0.0.0.0", [], file).token
    assert len(token) >= 20 and stat.S_IMODE(file.stat().st_mode) == 0o600
    assert Access.of("127.0.0.1", ["proxy.example"], file).token == token
    file.write_text("")
    with pytest.raises(InputError, match="at least 16"):
        Access.of("0.0.0.0", [], file)


@pytest.mark.slow
def test_a_browser_signs_in_once(address, visit):
    page = visit(address)
    for token in "wrong", TOKEN:
        page.raw.get_by_label("Token").fill(token)
        page.press("Sign in")
        page.shows("body", "Starting up" if token == TOKEN else "not this robot's token")
    page.raw.reload()
    page.shows("#state", "Starting")
    assert not page.raw.evaluate("document.cookie")
