"""A step through the ROS graph against one in process, and the memory of the robot's nodes.

Times are by the clock, so run it on an idle machine. It needs `source scripts/env.sh`.
"""

from collections.abc import Iterable
from contextlib import closing
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import psutil
import rclpy
import typer
import yaml
from step_speed import FEW, SCENE, instruction

from seqwalker.agent import make_agent
from seqwalker.config import load_config
from seqwalker.errors import one_line_errors
from seqwalker.record import StepRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.opening import open_simulator
from seqwalker_bringup.graph import sim_graph
from seqwalker_bringup.runner import running
from seqwalker_client.client import Client

CAMERA = {"camera.width": 640, "camera.height": 480}


def main(
    agent: str = "grounded", precision: str = "auto", rounds: int = 6, steps: int = 15
) -> None:
    """The two take turns at the same instruction, each from where it left off."""
    values = CAMERA | {"perception.precision": precision}
    config = load_config(overrides=[f"agent={agent}", *(f"{k}={v}" for k, v in values.items())])
    own_agent, simulator = make_agent(config), open_simulator(SCENE, config)
    own: list[StepRecord] = []
    graphs: list[StepRecord] = []
    rclpy.init()
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "camera.yaml")
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": values}}))
        given = {"agent": agent, "scene": SCENE, "params_file": str(file), "log_level": "warn"}
        with (
            running(sim_graph(given | {"console": "false"})) as processes,
            closing(Client()) as client,
        ):
            client.wait_until_ready()
            for _ in range(rounds):
                own += drive(own_agent, simulator, instruction(FEW), max_steps=steps).steps
                client.send(instruction(FEW), steps)
                client.wait(graphs.append)
            if agent == "grounded":  # A small thing has the detector run at its full size.
                client.send("Find the cup.", steps)
                client.wait(lambda _: None)
            pids = {name: one.pid for name, one in processes.items() if name != "bridge"}
            sizes = {name: sum(megabytes([pid])) for name, pid in pids.items()}
            own_mb, files_mb = megabytes(pids.values())

    own_s, graph_s = (mean(step.seconds for step in run[steps:]) for run in (own, graphs))
    same = [step.action for step in own] == [step.action for step in graphs]
    print(f"in process {1000 * own_s:.0f} ms a step, through ROS {1000 * graph_s:.0f}")
    print(f"ratio {graph_s / own_s:.2f}, over {'the same' if same else 'differing'} actions")
    print("resident MB:", ", ".join(f"{name} {size}" for name, size in sizes.items()))
    print(f"together {own_mb + files_mb}, of which {files_mb} are files' pages")


def megabytes(pids: Iterable[int]) -> tuple[int, int]:
    """Resident: the processes' own, and that of files. A file counts for whichever holds most."""
    own = 0
    files: dict[str, int] = {}
    for pid in pids:
        for one in psutil.Process(pid).memory_maps():
            own += one.anonymous
            files[one.path] = max(files.get(one.path, 0), one.rss - one.anonymous)
    return own // 10**6, sum(files.values()) // 10**6


if __name__ == "__main__":
    with one_line_errors():
        typer.run(main)
