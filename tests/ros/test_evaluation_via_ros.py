"""`seqwalker eval` through the real graph, against the same in one process."""

import json

import pytest

from seqwalker_training.dataset.touring import make_tours
from seqwalker_training.episode_file import write_episodes
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.tour_file import write_tours
from vlnce import seqwalker

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    "options",
    [
        ["--agent=expert"],
        ["--labels=simulator", "--set=evaluation.steps_per_task=45"],
        ["--labels=simulator", "--maps=known", "--set=evaluation.survey_m=5"],
        ["--agent=grounded", "--maps=episodic", "--set=evaluation.steps_per_task=10"],
    ],
    ids=["expert", "iterative", "known", "grounded"],
)
def test_the_graph_takes_the_same_steps(tmp_path, options):
    episodes = list(generate_episodes("val", 7, (1, 1), seed=0))[3:]
    assert len({episode.scene for episode in episodes}) == 2
    write_episodes(episodes, tmp_path / "val.json.gz")
    write_tours(make_tours(episodes, 100), "val", tmp_path / "tours.json")

    def driven(via):
        files = ["--episodes=val.json.gz", "--tours=tours.json", f"--out={via}"]
        done = seqwalker("eval", *files, *options, f"--via={via}", "--json", cwd=tmp_path)
        assert done.returncode == 0, done.stderr
        lines = (tmp_path / via / "episodes.jsonl").read_text().splitlines()
        runs = [json.loads(line)["run"] for line in lines]
        for run in runs:
            run["steps"] = [step | {"seconds": 0} for step in run["steps"]]
        return json.loads(done.stdout), runs

    (direct, direct_runs), (graph, graph_runs) = driven("process"), driven("ros")
    assert graph_runs == direct_runs and direct["steps"] >= 10
    assert graph == direct | {"via": "ros"}
