"""`eval --agent`, with a class of the user's own, and which agent a config chooses."""

import json

import pytest

from scenes import ROOM, write_glb
from seqwalker.cli.evaluate import _choose, evaluate
from seqwalker.errors import InputError
from vlnce import episode_file, record, seqwalker

MINE = """
from seqwalker.actions import Action, Decision, Motion, Outcome, Status
from seqwalker.agent import Agent, DiscreteAgent
from seqwalker.errors import InputError

class Walker(DiscreteAgent):
    def reset(self, instruction):
        if "fly" in instruction:
            raise InputError("it cannot fly")
        self.left = 16
    def act(self, frame):
        self.left -= 1
        return "forward" if self.left >= 0 else "stop"

class Quitter(Walker):
    def step(self, frame):
        if (decision := super().step(frame)).outcome:
            return Decision(Motion(Action.STOP), outcome=Outcome(Status.NO_PROGRESS, "lost"))
        return decision

class Jumper(Walker):
    def act(self, frame):
        return 1

class Half(DiscreteAgent):
    def reset(self, instruction): ...

class Stranger: ...
"""


@pytest.fixture
def episodes(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    walk, scene = ([0, 0, 2], [0, 0, -2]), write_glb(tmp_path / "room.glb", ROOM)
    walks = record(1, *walk, scene_id=scene), record(2, *walk, text="Now fly.", scene_id=scene)
    return episode_file(tmp_path, *walks)


@pytest.mark.slow
def test_a_module_in_the_working_folder_is_evaluated_and_a_changed_one_not_resumed(
    tmp_path, episodes
):
    command = "eval", "--agent=mine:Walker", "--episodes", episodes, "--out=out", "--json"
    metrics = json.loads(seqwalker(*command, cwd=tmp_path).stdout)
    assert (metrics["agent"], metrics["sr"], metrics["tl"]) == ("mine:Walker", 0.5, 2)
    assert "it cannot fly" in (tmp_path / "out/report.html").read_text()
    (tmp_path / "mine.py").write_text(MINE.replace("16", "1"))
    assert "agent_sha256" in seqwalker(*command, cwd=tmp_path).stderr


def test_the_stop_of_an_agent_that_gives_up_counts_as_in_vln_ce(tmp_path, episodes):
    evaluate(episodes, tmp_path / "out", f"{tmp_path}/mine.py:Quitter", limit=1)
    assert json.loads((tmp_path / "out/metrics.json").read_text())["sr"] == 1
    assert json.loads((tmp_path / "out/predictions.json").read_text())["1"][-1]["stop"]


@pytest.mark.parametrize(
    ("agent", "cause"),
    [
        ("cmaa", "nor one of hybrid, learned, grounded, cma"),
        ("no_such_module:Walker", "No module named 'no_such_module'"),
        ("{}/absent.py:Walker", "there is no file"),
        ("{}/mine.py:Nobody", "has no attribute 'Nobody'"),
        ("{}/mine.py:Stranger", "no subclass of seqwalker.agent.Agent"),
        ("{}/mine.py:Half", "lacks act"),
        ("{}/mine.py:Jumper", "Jumper.act gave 1, not stop, forward"),
    ],
)
def test_what_is_no_agent_is_refused_by_name(tmp_path, episodes, agent, cause):
    with pytest.raises(InputError, match=cause):
        evaluate(episodes, tmp_path / "out", agent.format(tmp_path))


@pytest.mark.parametrize(
    ("text", "option", "driver"),
    [
        ("agent: grounded", None, "grounded"),
        ("robot: {radius_m: 0.2}", None, "learned"),
        ("agent: grounded", "learned", "learned"),
        ("agent: learned", "grounded", "grounded"),
    ],
)
def test_the_option_wins_over_the_config_and_that_over_the_default(tmp_path, text, option, driver):
    (tmp_path / "config.yaml").write_text(text)
    config, chosen = _choose(option, str(tmp_path / "config.yaml"), [])
    assert chosen == config.agent == driver


def test_a_text_with_nothing_to_do_fails_its_episode_and_the_evaluation_goes_on(tmp_path):
    scene, walk = write_glb(tmp_path / "room.glb", ROOM), ([0, 0, 2], [0, 0, -2])
    asks = (record(n, *walk, text="Make me a sandwich.", scene_id=scene) for n in (1, 2))
    evaluate(episode_file(tmp_path, *asks), tmp_path / "out", "grounded")
    lines = map(json.loads, (tmp_path / "out/episodes.jsonl").read_text().splitlines())
    assert [(one["sr"], "nothing to do" in one["run"]["message"]) for one in lines] == [
        (False, True)
    ] * 2
