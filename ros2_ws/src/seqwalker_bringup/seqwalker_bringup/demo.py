"""`make demo`: a video of a route, and then an errand, in a generated house."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Final

from sensor_msgs.msg import Image

from seqwalker.actions import Status
from seqwalker.errors import one_line_errors
from seqwalker.record import RunRecord, StepRecord
from seqwalker.sensors import images
from seqwalker.visualization.terminal import console, following
from seqwalker.visualization.video import Video
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import running
from seqwalker_client.client import Client
from seqwalker_ros import qos
from seqwalker_ros.network import ros_context

SCENE, START = "house:2000006", "18.23,6.27,-59"
AGENT: Final = "hybrid"
LABELS: Final = "predicted"
ROUTE = (
    "Bear right and go out of the office into the bedroom. "
    "Veer left, go past the wardrobe and wait by the nightstand. "
    "Then turn right and take the doorway next to the bed into the hallway. "
    "Turn left and go through the first door on your right into the kitchen. "
    "Bear left and check the stove. "
    "Finally, turn around and go back into the hallway. "
    "Turn left and take the first door on your right. "
    "Stop by the yellow bed on your right."
)
"""A chosen example, in a house that training never saw."""
ERRAND = "Never go near the stove. Where is the stove? Then wait for me by the wardrobe."
"""It starts where the route ended, with the map that the route made."""
CAMERA = {"camera.width": 640, "camera.height": 480}
"""As a robot's would be, and as the video shows it."""
DOMAIN = "101"
"""Its own, so that a graph from `make sim` does not answer in its place."""
OUT = Path("runs/demo")
VIDEO, MAP = OUT / "run.mp4", OUT / "map"
ROUTE_RECORD, ERRAND_RECORD = OUT / "run.json", OUT / "errand" / "run.json"


@contextmanager
def started() -> Iterator[Client]:
    given = {"scene": SCENE, "start": START, "labels": LABELS, "log_level": "warn"}
    graph = [replace(one, parameters=one.parameters | CAMERA) for one in sim_graph(given)]
    with running(graph) as processes, closing(Client()) as client:
        client.node.create_timer(0.5, processes.require_running)
        yield client


def follow_and_film(client: Client, instruction: str, video: Video) -> RunRecord:
    def film(image: Image) -> None:
        video.add(images.colour(image))

    steps: list[StepRecord] = []
    earlier = video.pictures
    pictures = client.node.create_subscription(Image, "debug_image", film, qos.LIVE)
    with console().status("starting the robot"):
        client.wait_until_ready()
    read = client.send(instruction)
    with following(read.tasks or read.phrases) as report:

        def on_step(step: StepRecord) -> None:
            report(len(steps), step.line, step.mode.value, step.action.value)
            steps.append(step)

        outcome = client.wait(on_step)
    client.spin_until(lambda: video.pictures >= earlier + len(steps), timeout_s=3)
    client.node.destroy_subscription(pictures)
    return RunRecord(
        instruction=instruction,
        agent=AGENT,
        phrases=read.phrases,
        tasks=read.tasks,
        labels=LABELS,
        status=outcome.status,
        message=outcome.message,
        steps=steps,
        results=list(outcome.results),
    )


def show_both(video: Video) -> bool:
    """Whether both succeeded."""
    with started() as client:
        console().print("The robot follows a route, and maps the house as it goes.")
        route = follow_and_film(client, ROUTE, video)
        route.write(ROUTE_RECORD)
        print(f"route: {route.summary}", flush=True)

        console().print(f"With that map, it runs an errand: {ERRAND}")
        errand = follow_and_film(client, ERRAND, video)
        errand.write(ERRAND_RECORD)
        print(f"errand: {errand.summary}", flush=True)
        shutil.rmtree(MAP, ignore_errors=True)  # The last demo's.
        client.save_map(MAP)
    return route.status is errand.status is Status.SUCCEEDED


@one_line_errors()
def main() -> None:
    os.environ.setdefault("ROS_DOMAIN_ID", DOMAIN)
    for record in (ROUTE_RECORD, ERRAND_RECORD):
        record.parent.mkdir(parents=True, exist_ok=True)
        record.unlink(missing_ok=True)
    with ros_context(), closing(Video(VIDEO)) as video:
        succeeded = show_both(video)
    print(f"the video is {VIDEO}")
    sys.exit(not succeeded)
