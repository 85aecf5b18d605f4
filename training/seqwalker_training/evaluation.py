"""Drive the agent through a file of episodes. It gets each one's text, and nothing else of it."""

import json
from dataclasses import asdict
from functools import lru_cache
from pathlib import Path

from rich.progress import Progress

from seqwalker.agent import make_agent
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.sim.drive import drive
from seqwalker.sim.mesh import MeshSimulator, load_scene
from seqwalker.storage import replacing
from seqwalker_training.episode_file import content_hash, read_episodes
from seqwalker_training.metrics import score, summarise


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
    shift = len(episodes) // 2 if swap else 0
    out.mkdir(parents=True, exist_ok=True)
    agent, scores = make_agent(config), []
    simulator_of = lru_cache(1)(lambda scene: MeshSimulator(load_scene(scene), config))
    (out / "metrics.json").unlink(missing_ok=True)
    with (out / "episodes.jsonl").open("w", encoding="utf-8", buffering=1) as lines:
        for n, episode in enumerate(progress.track(episodes, description="Evaluating")):
            simulator = simulator_of(episode.scene)
            simulator.reset(episode.start)
            agent.forget_scene()
            run = drive(agent, simulator, episodes[n - shift].instruction)
            scores.append(score(episode, run, simulator))
            result = {"episode_id": episode.id, **asdict(scores[-1])}
            print(json.dumps({**result, "run": run.model_dump(mode="json")}), file=lines)
    metrics: dict[str, object] = {
        **summarise(scores),
        "agent": config.agent,
        "labels": config.perception.labels,
        "swapped_instructions": swap,
        "episodes_sha256": content_hash(episode_file),
    }
    with replacing(out / "metrics.json") as scratch:
        scratch.write_text(json.dumps(metrics, indent=1), encoding="utf-8")
    return metrics
