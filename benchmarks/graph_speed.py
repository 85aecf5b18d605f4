"""A step through the ROS graph against one in process, and the memory of the robot's nodes.

Times are by the clock, so run it on an idle machine. It needs `source scripts/env.sh`.
"""

import re
from contextlib import closing
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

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


def main(agent: str = "grounded", rounds: int = 6, steps: int = 15) -> None:
    """The two take turns at the same instruction, each from where it left off."""
    config = load_config(overrides=[f"agent={agent}", *(f"{k}={v}" for k, v in CAMERA.items())])
    own_agent, simulator = make_agent(config), open_simulator(SCENE, config)
    own: list[StepRecord] = []
    graphs: list[StepRecord] = []
    rclpy.init()
    with TemporaryDirectory() as scratch:
        file = Path(scratch, "camera.yaml")
        file.write_text(yaml.safe_dump({"/**": {"ros__parameters": CAMERA}}))
        given = {"agent": agent, "scene": SCENE, "params_file": str(file), "log_level": "warn"}
        with running(sim_graph(given)) as processes, closing(Client()) as client:
            client.wait_until_ready()
            for _ in range(rounds):
                own += drive(own_agent, simulator, instruction(FEW), max_steps=steps).steps
                client.send(instruction(FEW), steps)
                client.wait(graphs.append)
            sizes = {
                name: megabytes(one.pid) for name, one in processes.items() if name != "bridge"
            }

    own_s, graph_s = (mean(step.seconds for step in run[steps:]) for run in (own, graphs))
    same = [step.action for step in own] == [step.action for step in graphs]
    print(f"in process {1000 * own_s:.0f} ms a step, through ROS {1000 * graph_s:.0f}")
    print(f"ratio {graph_s / own_s:.2f}, over {'the same' if same else 'differing'} actions")
    print("resident MB:", *(f"{name} {size}," for name, size in sizes.items()), end=" ")
    print(f"together {sum(sizes.values())}")


def megabytes(pid: int) -> int:
    """Resident memory. Pages that nodes share count for each, so the sum is an upper bound."""
    (kibibytes,) = re.findall(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    return int(kibibytes) * 1024 // 1_000_000


if __name__ == "__main__":
    with one_line_errors():
        typer.run(main)
