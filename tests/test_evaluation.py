"""`eval` and `train` around their models: what they refuse, and what the expert would score."""

import json
from dataclasses import replace
from unittest.mock import Mock

import pytest
from rich.progress import Progress

from seqwalker.actions import Action, Mode, Motion
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.messages import Decision
from seqwalker.perception.phrases import cut_phrases
from seqwalker.record import RunRecord, StepRecord
from seqwalker_training import evaluation
from seqwalker_training.episode_file import write_episodes
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.imitation.train import train
from seqwalker_training.teacher import expert_action


@pytest.fixture(scope="module")
def episodes():
    return list(generate_episodes("val", 3, (2, 3), seed=0))


@pytest.fixture
def expert(monkeypatch, episodes):
    """Put the expert in the agent's place."""

    def drive(_, simulator, instruction):
        legs, steps = next(e.legs for e in episodes if e.instruction == instruction), []

        def step(action, phrase):
            decision = Decision(Motion(action), phrase, Mode.EXPLORE)
            steps.append(StepRecord.of(simulator.pose, decision, simulator.move(Motion(action)), 0))

        for number, leg in enumerate(legs):
            while (action := expert_action(simulator, leg)) is not Action.STOP:
                step(action, number)
        step(Action.STOP, len(legs) - 1)
        texts = {"instruction": instruction, "phrases": cut_phrases(instruction), "message": ""}
        return RunRecord(
            agent="learned", labels="simulator", status="succeeded", tasks=[], steps=steps, **texts
        )

    monkeypatch.setattr(evaluation, "make_agent", Mock())
    monkeypatch.setattr(evaluation, "drive", drive)


def test_the_expert_scores_full_marks(tmp_path, episodes, labelled, expert):
    write_episodes(episodes, tmp_path / "val.json.gz")
    metrics = evaluation.evaluate(tmp_path / "val.json.gz", labelled, tmp_path, Progress())
    assert metrics == json.loads((tmp_path / "metrics.json").read_text())
    assert (metrics["ordered_sr"], metrics["cpsub_t"], metrics["collisions"]) == (1, 1, 0)
    assert min(metrics[name] for name in ("ndtw", "sdtw", "cpsub_i")) > 0.98


@pytest.mark.parametrize(
    ("command", "changes", "cause"),
    [
        *(
            (command, *case)
            for command in (evaluation.evaluate, train)
            for case in [
                ({"scene": "mp3d/flat/flat.glb"}, "scene mp3d/flat/flat.glb"),
                ({"start": Pose(-50, 0, 0)}, "inside a wall"),
                ({"goals": ((1, 1, 3),)}, "off the floor"),
                ({"goals": ()}, "no goal"),
            ]
        ),
        (evaluation.evaluate, {"instruction": " "}, "empty"),
        (train, {"legs": (), "reference_phrases": ()}, "lacks the phrases"),
    ],
)
def test_one_unusable_episode_is_refused_before_any_work(
    tmp_path, episodes, labelled, command, changes, cause
):
    write_episodes([*episodes[:2], replace(episodes[2], **changes)], tmp_path / "val.json.gz")
    with pytest.raises(InputError, match=rf"val\.json\.gz: episode val-0-2\b.*{cause}"):
        command(tmp_path / "val.json.gz", labelled, tmp_path / "out", Progress())
    assert not (tmp_path / "out").exists()
