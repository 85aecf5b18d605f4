"""`seqwalker ablate`: its study file, what it counts on the expert's routes, and its tables."""

import json
import subprocess
from dataclasses import replace

import numpy as np
import pytest
import yaml
from PIL import Image
from rich.progress import Progress

from school import LOOPBACK, TINY, learned, torchrun, write_qwen, write_walks
from seqwalker.errors import InputError
from seqwalker.models.image_text import ImageEmbedding
from seqwalker_training.ablation import open_loop
from seqwalker_training.ablation.run import Ablation
from seqwalker_training.ablation.study import PAPERS_TABLES, Study
from seqwalker_training.episode_file import write_episodes
from seqwalker_training.episodes import Leg
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.processes import ProcessGroup
from vlnce import seqwalker

PAPERS = Study.read(PAPERS_TABLES)


@pytest.fixture(scope="module")
def episode():
    (episode,) = generate_episodes("val", 1, (1, 1), seed=0)
    assert len(episode.legs) > 2
    return episode


@pytest.fixture
def episode_file(tmp_path, episode):
    write_episodes([episode], tmp_path / "val.json.gz")
    return tmp_path / "val.json.gz"


def write_study(folder, conditions, **tables):
    (folder / "study.yaml").write_text(yaml.safe_dump({"conditions": conditions, "tables": tables}))
    return folder / "study.yaml"


def table(measure, *names, **rest):
    return {"title": "$a|b$", "measure": measure, "rows": {name: name for name in names}, **rest}


class Scripted:
    """An image-text model whose nth image matches the nth of the given phrases."""

    logit_scale = 100.0

    def __init__(self, episode, phrases):
        self._texts, self._phrases = [leg.text for leg in episode.legs], iter(phrases)

    def embed_texts(self, texts):
        return np.array([[float(text == one) for one in self._texts] for text in texts])

    def embed_image(self, rgb):
        return ImageEmbedding(np.eye(len(self._texts))[next(self._phrases)], None)


def watched(episode, phrases, folder, monkeypatch):
    monkeypatch.setattr(open_loop, "load_image_text_model", lambda _: Scripted(episode, phrases))
    one = open_loop.OpenLoopEvaluator([episode], folder)
    small = "camera.width=32", "camera.height=32"
    return lambda *settings: one.measure(learned(*small, *settings), ProcessGroup(), Progress())


def test_each_condition_of_the_papers_tables_is_a_config_of_its_own_and_in_some_table():
    configs = {name: one.applied("default", []) for name, one in PAPERS.conditions.items()}
    drivers = {(PAPERS.conditions[name].agent, config) for name, config in configs.items()}
    assert len(drivers) == len(configs)
    assert {name for _, name in PAPERS.work(list(PAPERS.tables))} == configs.keys()
    assert not any("Qwen" in configs[name].perception.language_model for _, name in PAPERS.work([]))


def test_a_condition_keeps_what_it_names_and_outweighs_the_commands_settings():
    settings = ["robot.radius_m=0.2", "planner.seed=3", "training.rounds=9"]
    config = PAPERS.conditions["paper"].applied("default", settings)
    assert (config.scene.simulator, config.robot.radius_m, config.planner.seed) == ("mesh", 0.2, 3)
    assert (config.perception.selector, config.training.rounds) == ("entropy", 8)


def test_a_piece_belongs_to_the_phrase_that_it_lies_within(episode):
    texts = "Turn left, go on and exit.", "Wait.", "Then stop, please."
    legs = tuple(Leg(text, episode.start) for text in texts)
    told = replace(episode, legs=legs, instruction=" ".join(texts))
    styles = "period", "comma", "conjunction", "none"
    within = [open_loop.pieces(told, style)[1] for style in styles]
    assert within == [[0, 1, 2], [0, 0, 1, 2, 2], [0, 0, 1, 2], [None]]


def test_a_model_that_is_always_right_scores_full_marks_on_one_pass_a_step(
    tmp_path, episode, monkeypatch
):
    measure = watched(episode, episode.reference_phrases[:-1], tmp_path, monkeypatch)
    gated = measure("perception.selector=entropy", "verification.order_term=true")
    assert (gated["cpsub_i"], gated["whole"], gated["turn_backs"]) == (1, 0, 0)
    # The script is spent, so any further vision pass would fail.
    shut = measure("perception.selector=entropy", "perception.entropy_threshold_bits=0")
    assert (shut["cpsub_i"], shut["whole"]) == (0, 1)
    assert measure("perception.image_weight=0")["cpsub_i"] > 0.7


def test_a_glimpse_of_a_later_phrase_costs_a_step_and_a_turn_back(tmp_path, episode, monkeypatch):
    phrases = list(episode.reference_phrases[:-1])
    assert phrases[:4] == [0, 0, 0, 0]
    phrases[2] = 2
    measure = watched(episode, phrases, tmp_path, monkeypatch)
    figures = measure("perception.selector=maximum", "verification.order_term=true")
    assert (figures["cpsub_i"], figures["turn_backs"]) == (pytest.approx(1 - 1 / len(phrases)), 1)


def test_tables_hold_all_that_was_measured_on_these_episodes(tmp_path, episode, episode_file):
    conditions = {name: {"agent": name} for name in ("expert", "forward", "random")}
    tables = {"one": table("driving", "expert"), "two": table("driving", "expert", "forward")}
    study = write_study(tmp_path, conditions, **tables, spare=table("driving", "random", run=False))
    ablation = Ablation(Study.read(study), episode_file, None, tmp_path / "out")
    assert list(ablation.run(["one"], Progress())) == [("driving", "expert")]
    assert "| forward | not run |" in (tmp_path / "out/tables.md").read_text()

    figures = ablation.run([], Progress())
    assert {name: one["ordered_sr"] for (_, name), one in figures.items()} == {
        "expert": 1,
        "forward": 0,
    }
    text = (tmp_path / "out/tables.md").read_text()
    assert "| expert | 100.0 (20.6 to 100.0) |" in text and "| random | not run |" in text
    assert Image.open(tmp_path / "out/tables.png").width > 1000

    write_episodes([replace(episode, id="other")], episode_file)
    assert list(ablation.run(["spare"], Progress())) == [("driving", "random")]


@pytest.mark.parametrize(
    ("condition", "measure", "only", "cause"),
    [
        ({"set": {"planner.seeds": 1}}, "driving", [], "condition a: .*planner.seeds: unknown key"),
        ({"sets": {}}, "driving", [], "conditions.a.sets: unknown key"),
        ({"keep": ["robots"]}, "driving", [], "condition a: .*robots"),
        ({"train": True}, "driving", [], "needs --train-episodes"),
        ({"agent": "expert"}, "routes", [], "only the learned agent selects phrases"),
        ({}, "driving", ["u"], "no table u, only t"),
        ({}, "routes", [], "does not say which phrase is true"),
    ],
)
def test_a_bad_study_is_refused_before_any_work(tmp_path, condition, measure, only, cause):
    study = write_study(tmp_path, {"a": condition}, t=table(measure, "a"))
    with pytest.raises(InputError, match=cause):
        Ablation(Study.read(study), write_walks(tmp_path), None, tmp_path / "o").run(
            only, Progress()
        )
    assert not (tmp_path / "o").exists()


@pytest.mark.slow
def test_two_processes_train_drive_and_watch_and_one_resumes_them(tmp_path, episode_file):
    tiny = [*TINY, f"perception.language_model={write_qwen(tmp_path / 'qwen')}"]
    own = dict(one.split("=") for one in tiny) | {"perception.labels": "simulator"}
    conditions = {
        "whole": {"train": True, "set": own | {"perception.selector": "whole"}},
        "shipped": {},
    }
    tables = {"driven": table("driving", "whole"), "watched": table("routes", "shipped")}
    files = f"--episodes={episode_file}", f"--train-episodes={write_walks(tmp_path)}"
    options = [*files, f"--study={write_study(tmp_path, conditions, **tables)}", "--out=out"]
    command = [*torchrun("--nproc-per-node=2"), "-m", "seqwalker", "ablate", *options]
    together = subprocess.run(command, capture_output=True, text=True, env=LOOPBACK, cwd=tmp_path)
    assert together.returncode == 0, together.stderr
    driven, watched = (
        json.loads((tmp_path / "out" / name / "metrics.json").read_text())
        for name in ("driving/whole", "routes/shipped")
    )
    assert "checkpoint_sha256" in driven and driven["cpsub_i"] == 0 and watched["cpsub_i"] > 0.7
    assert seqwalker("ablate", *options, cwd=tmp_path).stdout == together.stdout
