"""What the console costs: how soon Stop acts, what five browsers add, and its memory over time.

It needs `source scripts/env.sh`, and all but `memory` need chromium.
"""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import cycle, islice
from statistics import mean, median
from typing import NamedTuple

import numpy as np
import typer
from geometry_msgs.msg import Twist
from graph_load import ERRAND
from live_graph import LiveGraph, launched, viewers
from playwright.sync_api import Page, sync_playwright
from rosgraph_msgs.msg import Clock
from seqwalker_interfaces.msg import MotionCommand

from seqwalker.errors import InputError, one_line_errors
from seqwalker_console.live_state import LINGER_S
from seqwalker_ros import qos
from seqwalker_ros.step_order import CLOSING

BROWSERS = 5
CLICK_SOON = """(id) => {
    setTimeout(() => { window.clickedMs = Date.now(); document.getElementById(id).click(); }, 300);
}"""

app = typer.Typer()


class Stopping(NamedTuple):
    """Seconds from a click. The base brakes by the simulated clock, which a busy machine slows."""

    until_the_base_is_told: float
    until_zero_with_braking_in_simulated_time: float
    until_zero_by_the_clock: float


@app.command()
def stop(rounds: int = 10) -> None:
    """From a click in Chromium to a zero on cmd_vel, while the robot explores on wheels."""
    with launched({"mode": "velocity"}, {}) as graph, _pages(graph.address, 1) as (page,):
        for button in "stop", "emergency-stop":
            stops = [_stop_once(graph, page, button) for _ in range(rounds)]
            for name, taken_s in zip(Stopping._fields, zip(*stops, strict=True), strict=True):
                print(f"{button}, {name}: median {median(taken_s):.2f}, longest {max(taken_s):.2f}")


@contextmanager
def _pages(address: str, count: int) -> Iterator[list[Page]]:
    """Each in a browser context of its own, with its own connection."""
    quiet = ["--disable-gpu", "--disable-background-networking"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=quiet)
        pages = [browser.new_page() for _ in range(count)]
        for page in pages:
            page.goto(address)
        yield pages
        browser.close()


def _stop_once(graph: LiveGraph, page: Page, button: str) -> Stopping:
    """Only a click that finds the wheels turning counts."""
    client, node = graph.client, graph.client.node
    commands, ticks, orders_s = (
        list[tuple[float, bool]](),
        list[tuple[float, float]](),
        list[float](),
    )

    def note_order(command: MotionCommand) -> None:
        if command.id.step == CLOSING:
            orders_s.append(time.time())

    def note_tick(tick: Clock) -> None:
        ticks.append((time.time(), tick.clock.sec + tick.clock.nanosec / 1e9))

    def note_command(twist: Twist) -> None:
        commands.append((time.time(), twist != Twist()))

    heard = (
        node.create_subscription(Twist, "/cmd_vel", note_command, qos.LIVE),
        node.create_subscription(Clock, "/clock", note_tick, qos.NEWEST),
        node.create_subscription(MotionCommand, "motion_command", note_order, qos.LIVE),
    )
    client.spin_until(lambda: client.agenda().state == "idle", 30)
    client.send("Explore the home.")
    if not client.spin_until(lambda: commands and commands[-1][1], 60):
        raise InputError("the robot does not move")
    page.evaluate(CLICK_SOON, button)
    client.wait()
    client.spin_until(lambda: not commands[-1][1], 10)
    client.spin_until(lambda: False, 0.5)
    for subscription in heard:
        node.destroy_subscription(subscription)
    clicked_s = float(page.evaluate("clickedMs")) / 1000
    page.request.delete(f"{graph.address}/api/emergency-stop")
    if not [is_moving for at_s, is_moving in commands if at_s < clicked_s][-1]:
        return _stop_once(graph, page, button)
    zero_s = commands[1 + max(n for n, (_, is_moving) in enumerate(commands) if is_moving)][0]
    told_s = min([zero_s, *orders_s])
    braking_s = np.diff(np.interp([told_s, zero_s], *np.transpose(ticks)))[0]
    return Stopping(told_s - clicked_s, told_s - clicked_s + braking_s, zero_s - clicked_s)


@app.command()
def browsers(mode: str = "velocity", errands: int = 4, draw: bool = True) -> None:
    """An errand in a known part of house:0, without and with five browsers, by turns.

    Its work changes as the map does, so a second launch takes the turns the other way round.
    With --no-draw they only ask what a page asks, as if they drew on other machines.
    """
    runs: dict[int, list[dict[str, float]]] = {0: [], BROWSERS: []}
    for turns in (0, BROWSERS), (BROWSERS, 0):
        with launched({"mode": mode}, {}) as graph:
            graph.follow(f"This is the dock. {ERRAND}")
            for count in islice(cycle(turns), errands):
                with (_pages if draw else viewers)(graph.address, count):
                    graph.client.spin_until(lambda: False, 2 if count else LINGER_S + 1)
                    runs[count].append(_errand_s(graph))
    for count, taken in runs.items():
        print(f"{count} browsers, in seconds by the clock and of each node's processor time:")
        for name in taken[0]:
            each_s = [one[name] for one in taken]
            print(f"  {name}: mean {mean(each_s):.2f}, {min(each_s):.2f} to {max(each_s):.2f}")


def _errand_s(graph: LiveGraph) -> dict[str, float]:
    before_s, began_s = graph.cpu_s(), time.monotonic()
    graph.follow(ERRAND)
    return {"clock": time.monotonic() - began_s} | graph.cpu_since(before_s)


@app.command()
def memory(minutes: int = 60) -> None:
    """The console's memory, with five viewers who come anew each minute to watch a short job."""
    with launched({}, {}) as graph:
        for minute in range(1, minutes + 1):
            ends_s = time.monotonic() + 60
            with viewers(graph.address, BROWSERS):
                graph.follow("Turn left 75 degrees, then take a photo.")
                time.sleep(max(0.0, ends_s - time.monotonic()))
            if minute == 1 or minute % 10 == 0:
                held = graph.nodes["console"].memory_full_info()
                # The kernel may drop a file's pages, or swap, and so hide a leak from `rss`.
                own_mb = (held.rss - held.shared + held.swap) / 1e6
                sizes = f"{held.rss / 1e6:.1f} MB resident, {own_mb:.1f} allocated"
                print(f"minute {minute}: {sizes}", flush=True)


if __name__ == "__main__":
    with one_line_errors():
        app()
