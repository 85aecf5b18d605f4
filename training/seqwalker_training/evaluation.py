"""Drive the agent through a file of episodes. It gets each one's text, and nothing else of it."""

import json
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path
from statistics import fmean

from rich.progress import Progress

from seqwalker.actions import Action
from seqwalker.agent import make_agent
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.reading import read_instruction
from seqwalker.record import RunRecord
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker.sim.protocol import Simulator
from seqwalker.storage import replacing
from seqwalker_training.drivable import require_drivable
from seqwalker_training.episode_file import blaming, content_hash, read_episodes
from seqwalker_training.metrics import Distance, Trajectory, score
from seqwalker_training.summary import summarise


def evaluate(
    episode_file: Path, config: Config, out: Path, progress: Progress, *, swap: bool = False
) -> dict[str, object]:
    """Each episode starts with an empty map. Writes `metrics.json` and `episodes.jsonl`.

    With `swap`, each gets the text of the episode half the file away. An agent that scores well
    even so is not reading.
    """
    episodes = read_episodes(episode_file)
    if swap and len(episodes) < 2:
        raise InputError("swapping instructions needs at least two episodes")
    require_drivable(episodes, episode_file, config, progress)
    for episode in episodes:
        with blaming(episode, episode_file):
            read_instruction(episode.instruction, config)
    shift = len(episodes) // 2 if swap else 0
    out.mkdir(parents=True, exist_ok=True)
    agent, scores, counts = make_agent(config), [], []
    simulator_of = lru_cache(1)(lambda scene: MeshSimulator(load_scene(scene), config))
    (out / "metrics.json").unlink(missing_ok=True)
    with (out / "episodes.jsonl").open("w", encoding="utf-8", buffering=1) as lines:
        for n, episode in enumerate(progress.track(episodes, description="Evaluating")):
            simulator = simulator_of(episode.scene)
            simulator.reset(episode.start)
            agent.forget_scene()
            run = drive(agent, simulator, episodes[n - shift].instruction)
            scores.append(score(episode, Trajectory.of(run, episode), geodesic(simulator)))
            counts.append(_counts(run))
            result = {"episode_id": episode.id, **asdict(scores[-1]), **counts[-1]}
            print(json.dumps({**result, "run": run.model_dump(mode="json")}), file=lines)
    figures = summarise(scores) | {name: fmean(one[name] for one in counts) for name in counts[0]}
    metrics: dict[str, object] = {
        **{name: round(value, 4) for name, value in figures.items()},
        "distances": "geodesic",
        "agent": config.agent,
        "labels": config.perception.labels,
        "swapped_instructions": swap,
        "episodes_sha256": content_hash(episode_file),
    }
    with replacing(out / "metrics.json") as scratch:
        scratch.write_text(json.dumps(metrics, indent=1), encoding="utf-8")
    return metrics


def geodesic(simulator: Simulator) -> Distance:
    return lambda position, goal: simulator.geodesic_m(position, goal)


def _counts(run: RunRecord) -> dict[str, int]:
    return {
        "steps": len(run.steps),
        "collisions": sum(step.collided for step in run.steps),
        "turn_backs": sum(step.action is Action.TURN_BACK for step in run.steps),
    }
