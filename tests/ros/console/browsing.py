"""Uses the console as a person or a script would."""

import json
import shutil
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

from graph_calls import latest
from playwright.sync_api import expect, sync_playwright
from std_msgs.msg import String

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 720}, "has_touch": True, "is_mobile": True}
WITH_CONSOLE = {"console": "true", "console_port": "0"}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
PATIENCE_MS = 60_000
ON_SCREEN = "async (point) => (await import('./map.js')).viewport.toScreen(point)"

expect.set_options(timeout=PATIENCE_MS)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        launched = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)
        with closing(launched):
            yield launched


def address_of(client):
    return latest(client, String, "console/address").data


def fetch(address, method, path, body=None, **headers):
    """The response, with its body as `content`: parsed, if it is JSON."""
    with closing(HTTPConnection(urlsplit(address).netloc, timeout=60)) as connection:
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {k.replace("_", "-"): v for k, v in headers.items()})
        response = connection.getresponse()
        content = response.read()
    is_json = response.headers.get_content_type() == "application/json"
    response.content = json.loads(content) if is_json else content
    return response


class Page:
    """One browser's page. `page["#id"]` finds an element."""

    def __init__(self, context, address):
        self.raw, self.faults = context.new_page(), []
        self.raw.set_default_timeout(PATIENCE_MS)
        self.raw.on("pageerror", self.faults.append)
        self.raw.on("request", lambda sent: self._note(sent.url, address))
        self.raw.goto(address)

    def __getitem__(self, selector):
        return self.raw.locator(selector)

    def button(self, name):
        return self.raw.get_by_role("button", name=name, exact=True)

    def press(self, name):
        self.button(name).click()

    def confirm(self, name):
        self.press(name)
        self.press(f"Sure? {name}")

    def open_tab(self, name):
        self.raw.get_by_role("tab", name=name).click()

    def shows(self, selector, text):
        expect(self[selector]).to_contain_text(text)

    def ask(self, text, button="Run now"):
        self["#instruction"].fill(text)
        self.press(button)
        expect(self["#instruction"]).to_have_value("")

    def pick(self, point, *, by_touch=False):
        """A point of the map, in metres."""
        position = dict(zip("xy", self.raw.evaluate(ON_SCREEN, list(point)), strict=True))
        (self["#map"].tap if by_touch else self["#map"].click)(position=position)

    @contextmanager
    def held_up(self, path):
        """The request that the block makes there reaches the console only after the block."""
        held, pattern = [], f"**/api/{path}"
        self.raw.route(pattern, lambda route: held.append(route))
        with self.raw.expect_response(pattern):
            yield
            while not held:
                self.raw.wait_for_timeout(10)
            held[0].continue_()
        self.raw.unroute(pattern)

    def _note(self, url, address):
        if not url.startswith((address, "data:")):
            self.faults.append(f"a request to {url}")
