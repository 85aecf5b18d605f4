"""What a robot's computer must give: the time to start, and its nodes' cores and memory.

The robot is on simulated wheels with a 640 x 480 camera. It needs `source scripts/env.sh`.
"""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from statistics import median
from threading import Event, Thread

import typer
from graph_speed import megabytes
from live_graph import REAL_CAMERA, LiveGraph, launched
from rosgraph_msgs.msg import Clock

from seqwalker.errors import one_line_errors
from seqwalker_ros import qos
from seqwalker_ros.throttle import AWAKE_S

ERRAND = "Go to the desk, then go to the dock."


def main(idle_s: float = 20) -> None:
    """The errand is run twice in house:0. The first time maps the way, and is not counted."""
    with launched({"mode": "velocity"}, REAL_CAMERA) as graph:
        print(f"ready in {graph.ready_s:.0f} s, and {sum(graph.cpu_s().values()):.0f} s of a core")
        graph.follow(f"This is the dock. {ERRAND}")
        _measure(graph, "on the errand", lambda: graph.follow(ERRAND))
        time.sleep(AWAKE_S + 1)
        _measure(graph, "idle", lambda: time.sleep(idle_s))
        own_mb, files_mb = megabytes(one.pid for one in graph.nodes.values())
        sizes = ", ".join(
            f"{name} {sum(megabytes([one.pid]))}" for name, one in graph.nodes.items()
        )
        print(f"resident MB: {own_mb + files_mb} together ({sizes})")


def _measure(graph: LiveGraph, name: str, meanwhile: Callable[[], None]) -> None:
    """By the simulated clock, which falls behind wherever rendering cannot keep up."""
    began_s, wall_s, before_s = _simulated_s(graph), time.monotonic(), graph.cpu_s()
    with _reference() as reference_s:
        meanwhile()
    used_s, wall_s = graph.cpu_since(before_s), time.monotonic() - wall_s
    passed_s = _simulated_s(graph) - began_s
    shares = ", ".join(f"{node} {one_s / passed_s:.2f}" for node, one_s in used_s.items())
    print(f"{name}: {sum(used_s.values()) / passed_s:.2f} cores ({shares})")
    print(f"  over {passed_s:.0f} simulated seconds, which took {wall_s:.0f}")
    print(f"  the reference task took {1000 * median(reference_s):.2f} ms", flush=True)


@contextmanager
def _reference() -> Iterator[list[float]]:
    """Times a fixed task twice a second, from cold caches as a callback runs.

    A shared machine's speed changes by the minute, and this shows by how much.
    """
    done, taken_s, texts = Event(), list[float](), [str(n * 7919 % 10007) for n in range(10007)]

    def repeat() -> None:
        while not done.wait(0.5):
            began_s = time.thread_time()
            sorted({text: int(text) for text in texts}.values())
            taken_s.append(time.thread_time() - began_s)

    (thread := Thread(target=repeat)).start()
    try:
        yield taken_s
    finally:
        done.set()
        thread.join()


def _simulated_s(graph: LiveGraph) -> float:
    ticks: list[Clock] = []
    heard = graph.client.node.create_subscription(Clock, "/clock", ticks.append, qos.NEWEST)
    graph.client.spin_until(lambda: ticks, 30)
    graph.client.node.destroy_subscription(heard)
    return float(ticks[-1].clock.sec + ticks[-1].clock.nanosec / 1e9)


if __name__ == "__main__":
    with one_line_errors():
        typer.run(main)
