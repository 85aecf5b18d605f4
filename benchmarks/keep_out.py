"""Measure how well rugs and rooms are outlined in furnished homes, and whether rugs are kept off.

Each home is explored once, and its map kept under --maps.
"""

import math
from collections import Counter
from collections.abc import Iterator
from copy import deepcopy
from pathlib import Path
from typing import Annotated

import numpy as np
import typer
import yaml
from drive_cases import explored_map
from home_cases import Home, homes

from seqwalker.agent import SeqWalkerAgent, make_agent
from seqwalker.config import load_config
from seqwalker.geometry import Array, Pose
from seqwalker.language.instruction import Instruction
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.finder import PlaceFinder
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.outlines import RUG, Outliner
from seqwalker.mapping.scene_map import FREE
from seqwalker.navigation.costmap import Costmap
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator

ROOMS = Path(__file__).with_name("data") / "home_rooms.yaml"
TRIP_M, ROOMY_M = (3.0, 6.0), 0.45
MAX_STEPS = 400


def main(
    folder: Annotated[Path, typer.Argument(help="It has small_house/ and homes/.")],
    trips: Annotated[int, typer.Option(help="In each home, with its map and with none.")] = 4,
    seed: int = 0,
    maps: Path = Path("runs/verification/maps"),
) -> None:
    agent, rooms, tally = (
        make_agent(load_config()),
        yaml.safe_load(ROOMS.read_bytes()),
        Counter[str](),
    )
    for home in (one for one in homes(folder, "report") if one.name in rooms):
        simulator = MeshSimulator(home.scene, agent.config)
        known = explored_map(agent, simulator, home.file, maps / f"{home.name}_224")
        agent.mapper.home, rugs = known, _rugs(home)
        truths = {Landmark(name, "room"): [box] for name, box in rooms[home.name].items()}
        for landmark, boxes in {RUG: rugs, **truths}.items():
            print(f"{home.name}, {landmark}: {_coverage(agent, landmark, np.array(boxes))}")
        chosen = _trips(FloorPlan.of(known.here), rugs, agent, np.random.default_rng(seed))
        for _, (start, end) in zip(range(trips), chosen, strict=False):
            for row in "mapped", "unmapped":
                agent.forget_scene()
                agent.mapper.home = deepcopy(known) if row == "mapped" else agent.mapper.home
                simulator.reset(start)
                asked = Instruction(["trip"], (Task(Verb.REACH, 0, pose=end, avoid=(RUG,)),))
                agent.executor.begin(asked)
                run = drive(agent, simulator, "trip", max_steps=MAX_STEPS, begun=asked)
                is_on = _within(np.array([step.pose[:2] for step in run.steps]), rugs).any()
                tally[kind := f"{row}, {'on' if is_on else 'off'} the rugs, {run.status}"] += 1
                print(f"  {start} to {end}: {kind}: {run.message}", flush=True)
    print(*(f"{kind}: {count}" for kind, count in sorted(tally.items())), sep="\n")


def _rugs(home: Home) -> Array:
    return np.array([[*low[:2], *high[:2]] for low, high in home.boxes("^(Rug|Carpet)_")])


def _within(points: Array, boxes: Array, margin_m: float = 0.0) -> Array:
    """Whether each point is in any box of xmin, ymin, xmax and ymax."""
    low, high, points = boxes[:, :2] - margin_m, boxes[:, 2:] + margin_m, points[:, None]
    return np.asarray(np.any(np.all((points > low) & (points < high), axis=2), axis=1))


def _coverage(agent: SeqWalkerAgent, landmark: Landmark, boxes: Array) -> str:
    scene, prompts = agent.mapper.map, agent.perception.prompt_encoder().encode((landmark,))
    plan = FloorPlan.of(scene)
    finder = PlaceFinder(scene, plan, prompts, agent.config)
    zones = Outliner(scene, plan, finder, agent.config).zones(landmark)
    floor = plan.centres(plan.occupancy == FREE)
    shut, own = np.zeros(len(floor), bool), _within(floor, boxes)
    for zone in zones:
        shut |= zone.gaps_m(floor) < 0
    return f"{shut[own].mean():.0%} of its floor, and {shut[~own].mean():.0%} of the rest"


def _trips(
    plan: FloorPlan, rugs: Array, agent: SeqWalkerAgent, rng: np.random.Generator
) -> Iterator[tuple[Pose, Pose]]:
    """Between points off the rugs, in sight of each other, with a rug half way."""
    roomy = Costmap(plan, Pose(*plan.origin, 0), agent.config).clearance_m > ROOMY_M
    points = plan.centres(roomy & (plan.occupancy == FREE))
    points = points[~_within(points, rugs, ROOMY_M)]
    for start, end in rng.choice(points, (20_000, 2)):
        is_across = _within((start + end)[None] / 2, rugs)[0] and plan.in_sight(start, end[None])[0]
        if is_across and TRIP_M[0] < math.dist(start, end) < TRIP_M[1]:
            yaw_rad = math.atan2(*(end - start)[::-1])
            yield Pose(start[0], start[1], yaw_rad), Pose(end[0], end[1], yaw_rad)


if __name__ == "__main__":
    typer.run(main)
