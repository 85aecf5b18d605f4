"""Start the graph on a generated house, send it a three-task instruction, and film the run."""

import os
import signal
import sys
from contextlib import closing
from pathlib import Path
from typing import Final

import rclpy
from rclpy.signals import SignalHandlerOptions
from sensor_msgs.msg import Image

from seqwalker.actions import Status
from seqwalker.display.terminal import console, following
from seqwalker.display.video import Video
from seqwalker.errors import one_line_errors
from seqwalker.record import RunRecord, StepRecord
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import exit_if_any_ended, running
from seqwalker_client.client import Client
from seqwalker_ros import convert, qos

SCENE, START = "house:2000006", "18.23,6.27,-59"
LABELS: Final = "predicted"
INSTRUCTION = (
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
DOMAIN = "101"
"""Its own, so that a graph from `make sim` does not answer in its place."""
OUT = Path("runs/demo")


def follow_and_film(client: Client, instruction: str, out: Path) -> RunRecord:
    steps: list[StepRecord] = []
    with closing(Video(out / "run.mp4")) as video:

        def film(image: Image) -> None:
            video.add(convert.image_from_msg(image, "rgb8"))

        pictures = client.node.create_subscription(Image, "debug_image", film, qos.LIVE)
        with console().status("starting the nodes"):
            client.wait_until_ready()
        phrases = client.send(instruction)
        with following(phrases) as report:

            def on_step(step: StepRecord) -> None:
                report(len(steps), step.phrase, step.mode.value, step.action.value)
                steps.append(step)

            outcome = client.wait(on_step)
        client.spin_until(lambda: video.pictures >= len(steps), timeout_s=3)
        client.node.destroy_subscription(pictures)
    return RunRecord(
        instruction=instruction,
        phrases=phrases,
        labels=LABELS,
        status=outcome.status,
        message=outcome.message,
        steps=steps,
    )


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    os.environ.setdefault("ROS_DOMAIN_ID", DOMAIN)
    arguments = {"scene": SCENE, "start": START, "labels": LABELS, "log_level": "warn"}
    with one_line_errors(), running(sim_graph(arguments)) as processes:
        OUT.mkdir(parents=True, exist_ok=True)
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        with closing(Client()) as client:
            client.node.create_timer(0.5, lambda: exit_if_any_ended(processes))
            record = follow_and_film(client, INSTRUCTION, OUT)
        rclpy.shutdown()
    record.write(OUT / "run.json")
    print(f"{record.summary}; the video is {OUT / 'run.mp4'}")
    sys.exit(record.status is not Status.SUCCEEDED)


if __name__ == "__main__":
    main()
