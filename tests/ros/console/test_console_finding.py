"""Asking where something is, with the real models."""

import math

import pytest
from graph_calls import as_start
from playwright.sync_api import expect

from scenes import facing_the_sofa

from .browsing import WITH_CONSOLE, address_of, fetch

pytestmark = pytest.mark.slow


def test_a_thing_is_boxed_found_with_its_photo_and_marked_as_wrong(start_graph, visit):
    start, _ = facing_the_sofa()
    with start_graph({"labels": "", "start": as_start(start)} | WITH_CONSOLE) as (client, _):
        page = visit(address_of(client))
        page.shows("#banner", "Starting up")
        client.wait_until_ready()
        page.ask("Turn left 30 degrees, then turn right 30 degrees.")
        page.shows("#map", "sofa")
        page.ask("Take a photo.")
        page.shows("#boxes", "sofa")

        found = client.find("the sofa")[0]
        page.open_tab("Places")
        page["#sought"].fill("Where is the sofa?")
        page.press("Find")
        expect(page["#found .photo"].first).to_have_js_property("naturalWidth", 224)
        expect(page["#map .pin"].last).to_have_text("1")
        page.press("Wrong match 1")
        page.shows("#taught", "Wrongly taken for: sofa")
        assert all(math.dist(one.position, found.position) > 1 for one in client.find("the sofa"))

        place = {"name": "sofa", "x": 0, "y": 0}
        assert fetch(address_of(client), "POST", "/api/places", place).status == 200
        expect(page.button("Forget sofa")).to_be_visible()
        page.press("Take back sofa")
        expect(page.button("Take back sofa")).to_have_count(0)
        page.confirm("Forget sofa")
        assert client.spin_until(lambda: client.find("the sofa")[:1] == [found], 30)
