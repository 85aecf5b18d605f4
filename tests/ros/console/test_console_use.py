"""The page and the HTTP interface on a real graph, judged by what the robot then does."""

import math

import pytest
from geometry_msgs.msg import PoseWithCovarianceStamped
from graph_calls import call, followed, latest, reset, robot_pose
from playwright.sync_api import expect
from seqwalker_interfaces import msg
from std_srvs.srv import Trigger

from scenes import ROOM, write_glb
from seqwalker.actions import Status
from seqwalker.language.schedule import Schedule
from seqwalker.sensors.codec import from_jpeg
from seqwalker_ros import convert, qos

from .browsing import PHONE, WITH_CONSOLE, address_of, fetch

LONG = "Wait 10 minutes."
MARKUP = "<b>Thanks</b>"


@pytest.fixture(scope="module")
def graph(start_graph, light, tmp_path_factory):
    scene = write_glb(tmp_path_factory.mktemp("room") / "room.glb", ROOM)
    arguments = {"scene": scene, "labels": "predicted", "start": "0,0,0"} | WITH_CONSOLE
    with start_graph(arguments, light) as (client, _):
        client.wait_until_ready()
        yield client


@pytest.fixture
def client(graph):
    """The robot is in the middle of an empty room, with an empty map and nothing to do."""
    reset(graph, "", "0,0,0")
    assert call(graph, Trigger, "clear_map").success
    yield graph
    graph.cancel()
    for job in graph.agenda().queue:
        graph.cancel_job(job.number)


@pytest.fixture(scope="module")
def address(graph):
    return address_of(graph)


def eventually(client, condition):
    assert client.spin_until(condition, 60)


def last_job(client, state):
    eventually(client, lambda: not client.agenda().running and client.history(1)[0].state is state)
    return client.history(1)[0]


def test_first_use_an_errand_and_its_history(client, address, visit):
    page = visit(address)
    page.shows("#camera-state", "Live")
    page.press("Explore")
    page.shows("#now", "explore: the home")
    expect(page["#map .walls"]).to_be_visible()
    page.press("Stop")
    assert last_job(client, Status.CANCELLED).text == "Explore the home."

    reset(client, "", "0,0,0")
    page["#instruction"].fill("Go forward 1 metre, take a photo, and make me a coffee.")
    page.shows("#reading .tasks", "1 m")
    page.shows("#reading .declined", "coffee")
    assert not client.agenda().running and robot_pose(client).xy == (0, 0)
    page["#instruction"].fill("Go forward 1 metre, then take a photo.")
    page.press("Run now")
    expect(page["#now li.done"]).to_have_count(2)
    assert robot_pose(client).xy == pytest.approx((1, 0), abs=0.05)

    page.open_tab("History")
    page["#history button"].first.click()
    expect(page["#history .photo"]).to_have_js_property("naturalWidth", 48)
    assert page["#map .past"].get_attribute("points").startswith("0,0 0.25,0")


def test_two_browsers_stay_in_step_over_the_queue(client, address, visit):
    desk, phone = visit(address), visit(address, PHONE)
    desk.ask(LONG)
    desk.ask("Turn left.", "Add to queue")
    phone.ask(f"Turn right. {MARKUP}", "Add to queue")
    first, second = (job.number for job in client.agenda().queue)
    phone.press(f"Move up job {second}")
    expect(desk["#queue li"].first).to_contain_text(MARKUP)
    assert [job.number for job in client.agenda().queue] == [second, first]
    assert not desk["#queue b"].count()

    desk.press(f"Cancel job {second}")
    phone.press("Pause")
    desk.shows("#state", "Paused")
    paused, held = client.agenda().queue
    assert (paused.text, held.number) == (LONG, first)
    desk.press("Resume")
    phone.press(f"Cancel job {paused.number}")
    eventually(client, lambda: client.job(first).state is Status.SUCCEEDED)
    assert robot_pose(client).yaw_rad == pytest.approx(math.pi / 2)


def test_teaching_on_a_phone_and_its_stops(client, address, visit):
    followed(client, "Turn left 360 degrees.")
    page = visit(address, PHONE)
    expect(page["#map .walls"]).to_be_visible()
    page.pick((-2, 1), by_touch=True)
    page.press("Name it")
    page.raw.get_by_label("Name", exact=True).fill("The Reading Corner")
    page.press("Save name")
    page.shows("#map", "reading corner")
    assert client.find("reading corner")[0].position[:2] == pytest.approx((-2, 1), abs=0.1)

    page.press("Keep-out zone")
    for corner in (corners := [(-1.5, -0.5), (-0.75, -0.5), (-0.75, 1.25), (-1.5, 1.25)]):
        page.pick(corner, by_touch=True)
    page.raw.get_by_label("Name", exact=True).fill("<b>mat</b>")
    page.press("Save zone")
    page.shows("#map", "<b>mat</b>")
    (zone,) = client.zones()
    assert max(map(math.dist, zone.corners, corners)) < 0.1

    page.open_tab("Places")
    page.press("Go to reading corner")
    eventually(client, lambda: client.history(1)[0].text == "Go to the reading corner.")
    path = client.job(last_job(client, Status.SUCCEEDED).number).path
    assert math.dist(path[-1], (-2, 1)) < 0.4 and min(map(zone.gaps_m, path)) > 0.15
    page.confirm("Remove <b>mat</b>")
    eventually(client, lambda: not client.zones())

    client.send(LONG)
    for name in "Stop", "Emergency stop":
        expect(page.button(name)).to_be_in_viewport(ratio=1)
    assert page.raw.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.button("Emergency stop").tap()
    assert client.wait().status is Status.EMERGENCY_STOP
    page.confirm("Release the emergency stop")
    page.shows("#state", "Ready")


def test_the_map_by_keyboard_alone(client, address, visit):
    followed(client, "Turn left 360 degrees.")
    poses = []
    client.node.create_subscription(
        PoseWithCovarianceStamped, "/initialpose", poses.append, qos.LIVE
    )
    page = visit(address)
    expect(page["#map .walls"]).to_be_visible()

    def keys(*names):
        for name in names:
            page.raw.keyboard.press(name)

    keys("Tab")
    expect(page.button("Stop")).to_be_focused()
    keys("Tab", "Tab", "Tab", "Shift+ArrowUp", "Enter", "Tab", "Tab", "Tab", "Enter")
    page.shows("#map", "dock")
    expect(page["#pick"]).to_be_hidden()  # The map can show a change before its answer comes.
    labels = latest(client, msg.MapLabels, "map_labels")
    dock = labels.places[0].position
    assert labels.dock == "dock" and abs(dock.x) < 0.2 and 0.5 < dock.y < 1.5
    keys("Enter", "Tab", "Enter")
    eventually(client, lambda: math.dist(robot_pose(client).xy, (dock.x, dock.y)) < 0.3)
    last_job(client, Status.SUCCEEDED)
    expect(page["#pick"]).to_be_hidden()

    keys("Enter", "Tab", "Tab", "Tab", "Tab", "Enter", "Enter")
    eventually(client, lambda: poses)
    assert poses[0].header.frame_id == "map"
    assert convert.pose_from_msg(poses[0].pose.pose).xy == pytest.approx((dock.x, dock.y))

    page.open_tab("Places")
    page.press("Rename dock")
    page.raw.keyboard.type("porch\n")
    page.press("Forget porch")
    assert fetch(address, "POST", "/api/places", {"name": "nook", "x": 1, "y": 0}).status == 200
    page.shows("#taught", "nook")  # The list is drawn anew between the two presses.
    page.press("Sure? Forget porch")
    eventually(client, lambda: latest(client, msg.PlaceNames, "place_names").names == ["nook"])


def test_a_late_answer_leaves_alone_what_was_begun_since(client, address, visit):
    followed(client, "Turn left 360 degrees.")
    assert fetch(address, "POST", "/api/places", {"name": "nook", "x": 1, "y": 0}).status == 200
    page = visit(address)
    expect(page["#map .walls"]).to_be_visible()

    page.pick((-2, 1))
    with page.held_up("dock"):
        page.press("Set the dock")
        page.pick((2, -1))
    page.shows("#toast", "The dock is set")
    page.press("Name it")
    page.press("Close")

    page.open_tab("Places")
    page.press("Rename dock")
    with page.held_up("places"):
        page.raw.keyboard.type("porch\n")
        page.press("Rename nook")
    page.shows("#taught", "porch")
    expect(page.raw.get_by_label("New name")).to_have_value("nook")

    page.open_tab("Routines")
    page["[name=what]"].fill("Turn left.")
    with page.held_up("routines"):
        page.press("Save routine")
        page["[name=what]"].fill("Turn right.")
    expect(page.button("Save routine")).to_be_enabled()
    expect(page["[name=what]"]).to_have_value("Turn right.")
    (routine,) = client.agenda().routines
    page.confirm(f"Delete routine {routine.number}")
    eventually(client, lambda: not client.agenda().routines)


def test_a_routine_is_made_edited_and_deleted(client, address, visit):
    page = visit(address)
    page.open_tab("Routines")
    page.raw.get_by_label("What", exact=True).fill("Turn left.")
    page["[name=time]"].fill("07:30")
    for day in "Sat", "Sun":
        page.raw.get_by_label(day, exact=True).uncheck()
    page.press("Save routine")
    page.shows("#routine-list", "07:30")
    (routine,) = client.agenda().routines
    assert routine.instruction.schedule == Schedule((27000,), 0, 0, (0, 1, 2, 3, 4), 86400)

    page.press(f"Edit routine {routine.number}")
    page["[name=what]"].fill("Turn right.")
    page.press("Save routine")
    expect(page["#routine-list .quoted"]).to_have_text(["Turn right."])
    (edited,) = client.agenda().routines
    assert edited.instruction.schedule == routine.instruction.schedule
    page.confirm(f"Delete routine {edited.number}")
    eventually(client, lambda: not client.agenda().routines)


def test_a_script_sends_watches_and_stops(client, address):
    sent = fetch(address, "POST", "/api/instructions", {"instruction": LONG})
    assert sent.status == 200 and sent.content["job"] == client.agenda().running.number
    status = fetch(address, "GET", "/api/status").content
    assert status.keys() == msg.Status.get_fields_and_field_types().keys()
    assert (status["state"], status["tasks"]) == ("running", sent.content["tasks"])
    assert from_jpeg(fetch(address, "GET", "/api/camera.jpg").content).shape == (48, 48, 3)
    assert fetch(address, "GET", "/api/map").content["pose"]["yaw_deg"] == 0
    assert fetch(address, "POST", "/api/stop").content == {"was_busy": True}
    assert last_job(client, Status.CANCELLED).number == sent.content["job"]


@pytest.mark.parametrize(
    ("route", "body", "status", "reason"),
    [
        ("POST /api/instructions", {"instruction": ""}, 400, "empty"),
        ("POST /api/instructions", {"instruction": "Turn left.", "qeue": True}, 400, "unknown key"),
        ("POST /api/instructions", {"instruction": "Turn left.\0 No!"}, 400, "NUL"),
        ("POST /api/instructions", '{"instruction": "\\ud800"}', 400, "Invalid JSON"),
        ("POST /api/instructions", {"instruction": "go " * 100_000}, 413, "Too Large"),
        ("POST /api/goal", {"x": math.nan, "y": 0}, 400, "x: "),
        ("POST /api/zones", {"name": "a", "corners": [[0, 0]]}, 400, "3 to 256 corners"),
        (
            "POST /api/routines",
            {"instruction": "Go.", "schedule": {"at_s": [-1]}},
            400,
            "times of day",
        ),
        ("PUT /api/routines/999", {"instruction": "Turn left at 6 pm."}, 400, "no routine 999"),
        ("GET /api/jobs/99999", None, 400, "no job 99999"),
        ("GET /api/jobs/4294967297", None, 404, "Not Found"),
        ("GET /api/stop", None, 405, "Not Allowed"),
    ],
)
def test_a_bad_request_gets_its_reason(graph, address, route, body, status, reason):
    response = fetch(address, *route.split(), body)
    assert response.status == status and reason in response.content["error"]
    assert not graph.agenda().running
