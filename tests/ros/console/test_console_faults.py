"""What the page shows when a part fails, and how soon Stop stops a robot on wheels."""

import signal

import pytest
from playwright.sync_api import expect
from robot.bench import SMALL, START, STILL, Bench

from scenes import ROOM, write_glb
from seqwalker.actions import Status

from .browsing import WITH_CONSOLE, address_of, fetch

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def bench(start_graph, light, tmp_path_factory):
    scene = write_glb(tmp_path_factory.mktemp("room") / "room.glb", ROOM)
    arguments = {"mode": "velocity", "labels": "predicted", "scene": scene, "start": START}
    with start_graph(arguments | WITH_CONSOLE, light | SMALL) as (client, processes):
        client.wait_until_ready()
        yield Bench(client, processes)


@pytest.fixture
def page(bench, visit):
    opened = visit(address_of(bench.client))
    opened.shows("#state", "Ready")
    opened.shows("#camera-state", "Live")
    return opened


@pytest.mark.parametrize(
    ("button", "status"), [("Stop", Status.CANCELLED), ("Emergency stop", Status.EMERGENCY_STOP)]
)
def test_each_stop_halts_the_wheels(bench, page, button, status):
    bench.client.send("Go forward 2 metres.")
    bench.at_full_speed()
    page.press(button)
    assert bench.client.wait().status is status
    bench.until(lambda: bench.commands[-1][1] == STILL)
    if status is Status.EMERGENCY_STOP:
        page.confirm("Release the emergency stop")
    page.shows("#state", "Ready")


def test_a_silent_camera_is_not_shown_as_live_and_doctor_names_it(bench, page):
    bench.set_rate("color", 0.0)
    page.shows("#camera-state", "Not live")
    assert fetch(address_of(bench.client), "GET", "/api/camera.jpg").status == 503
    page.open_tab("Health")
    page.press("Run the full check")
    page.shows(
        "#doctor", "colour on /camera/color/image_raw: it has a publisher, but nothing comes"
    )
    bench.set_rate("color", 5.0)
    expect(page["#camera-state"]).to_have_text("Live")


def test_a_frozen_console_looks_like_a_lost_connection_and_the_robot_goes_on(bench, page):
    bench.processes["console"].send_signal(signal.SIGSTOP)
    try:
        page.shows("#banner", "connection is lost")
        page.shows("#camera-state", "Not live")
        bench.client.send("Turn left 30 degrees.")
        assert bench.client.wait().status is Status.SUCCEEDED
        page.press("Stop")
        page.shows("#toast", "may not have stopped")
    finally:
        bench.processes["console"].send_signal(signal.SIGCONT)
    page.shows("#now", "Turn left 30 degrees.")


def test_unanswered_searches_leave_stop_a_connection(bench, page):
    given_up = []
    page.raw.on("requestfailed", given_up.append)
    page.open_tab("Places")
    page["#sought"].fill("the sofa")
    bench.processes["mapping"].send_signal(signal.SIGSTOP)
    try:
        page.raw.evaluate("for (let n = 0; n < 8; n++) document.forms.find.requestSubmit()")
        page.press("Stop")
        page.shows("#toast", "Nothing was running")
    finally:
        bench.processes["mapping"].send_signal(signal.SIGCONT)
    assert len(given_up) == 7


def test_a_pose_that_no_longer_comes_is_drawn_as_unsure(bench, page):
    expect(page["#map .robot:not(.unsure)"]).to_be_visible()
    bench.processes["mapping"].send_signal(signal.SIGSTOP)
    try:
        expect(page["#map .robot.unsure"]).to_be_visible()
    finally:
        bench.processes["mapping"].send_signal(signal.SIGCONT)
    expect(page["#map .robot:not(.unsure)"]).to_be_visible()


def test_a_dead_planner_is_named_until_it_is_back(bench, page):
    address = address_of(bench.client)
    assert fetch(address, "POST", "/api/goal", {"x": 5, "y": 2}).status == 200
    expect(page["#map .goal"]).to_be_visible()
    bench.processes["planner"].kill()
    page.shows("#banner", "The planner node has stopped")
    expect(page["#map .goal, #map .plan"]).to_have_count(0)
    assert fetch(address, "GET", "/api/status").content["state"] == "unavailable"
    bench.processes.start("planner")
    page.shows("#now", "Node failed")
    page.shows("#state", "Ready")
