"""Whole runs: what they leave, how they resume, and how they validate."""

import json
import signal
import subprocess
import sys
import time
from functools import partial

import pytest
import torch
from rich.progress import Progress
from safetensors import safe_open
from safetensors.torch import load_file

from school import (
    LOOPBACK,
    TINY,
    curve,
    learned,
    torchrun,
    train_on,
    worded,
    write_qwen,
    write_walks,
)
from seqwalker.agent import make_agent
from seqwalker.errors import InputError
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.network import Policy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.sim.drive import drive
from seqwalker.sim.opening import open_simulator
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.imitation import rounds
from seqwalker_training.imitation.rollout_workers import RolloutJob, drive_all
from seqwalker_training.imitation.train import make_student
from seqwalker_training.imitation.validation import follow, texts_read
from seqwalker_training.processes import ProcessGroup
from vlnce import write

ALWAYS_SAVING = (
    "from seqwalker_training.imitation import training_log; training_log.SAVE_EVERY_S = 0;"
    "from seqwalker.cli.main import main; main()"
)


@pytest.fixture(scope="module")
def walks(tmp_path_factory):
    return write_walks(tmp_path_factory.mktemp("walks"))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return [*TINY, f"perception.language_model={write_qwen(tmp_path_factory.mktemp('qwen'))}"]


def arguments(walks, out, settings):
    return ["train", f"--episodes={walks}", f"--out={out}", *(f"--set={one}" for one in settings)]


def place(out):
    with safe_open(out / "state.safetensors", "torch") as file:
        saved = json.loads(file.metadata()["seqwalker"])["place"]
    return saved["round"], saved["update"]


def test_a_run_keeps_its_best_round_its_curves_and_only_the_newest_shards(
    tmp_path, walks, tiny, monkeypatch
):
    validate, rates, weights = rounds.validate, iter([0.25, 0.75, 0.5]), []

    def rigged(episodes, student, *rest):
        weights.append(student.policy.logits.weight.detach().clone())
        return validate(episodes[:1], student, *rest) | {"ordered_sr": next(rates)}

    monkeypatch.setattr(rounds, "validate", rigged)
    tours = write(tmp_path / "tours.json", {"train": {"room": [[1, 2]]}})
    out = tmp_path / "out"
    run = partial(train_on, walks, out=out, progress=Progress(), validation_file=walks)
    best = run(config=learned(*tiny), tour_file=tours)
    for path, weight in ((best, weights[1]), (out / "policy.safetensors", weights[2])):
        policy = load_policy(learned(*tiny, f"planner.checkpoint={path}"), WaypointPolicy)
        assert torch.equal(policy.logits.weight, weight)
    assert curve(out, "validation/ordered_sr") == [(6, 0.25), (12, 0.75), (18, 0.5)]
    assert [step for step, _ in curve(out, "loss/waypoint")] == list(range(1, 19))
    assert [folder.name for folder in (out / "recordings").iterdir()] == ["0002"]

    assert run(config=learned(*tiny), tour_file=tours) == best and len(weights) == 3
    with pytest.raises(InputError, match=r"training\.seed=0, not 1"):
        run(config=learned(*tiny, "training.seed=1"), tour_file=tours)
    with pytest.raises(InputError, match=r"made with tours=\w+, not None"):
        run(config=learned(*tiny))
    (out / "state.safetensors").unlink()
    with pytest.raises(InputError, match="another run's recordings"):
        run(config=learned(*tiny))


def test_a_run_starts_from_a_checkpoint_that_fits(tmp_path, walks, tiny):
    once = [*tiny, "training.rounds=1", "training.learn_frames=20"]
    first = train_on(walks, learned(*once), tmp_path / "first", Progress())
    onward = [*once, f"training.start_from={first}", "training.seed=1"]
    second = train_on(walks, learned(*onward), tmp_path / "second", Progress())
    before, after = (load_file(path)["logits.weight"] for path in (first, second))
    assert 0 < (after - before).abs().max() < 1e-3
    with pytest.raises(InputError, match=r"made with policy\.width=32, not 64"):
        train_on(walks, learned(*onward, "policy.width=64"), tmp_path / "third", Progress())
    assert not (tmp_path / "third").exists()


@pytest.mark.slow
@pytest.mark.parametrize("way", ["frozen", "lora"])
def test_a_killed_run_resumes_to_the_same_weights_and_curves(tmp_path, walks, tiny, way):
    settings = [*tiny, f"training.language_model={way}"]
    whole = train_on(walks, learned(*settings), tmp_path / "whole", Progress())
    out = tmp_path / "killed"
    command = [sys.executable, "-c", ALWAYS_SAVING, *arguments(walks, out, settings)]
    with subprocess.Popen(command) as run:
        while run.poll() is None:
            if (out / "state.safetensors").exists() and place(out) >= (1, 1):
                run.kill()
            time.sleep(0.01)
    assert run.returncode == -signal.SIGKILL and place(out) < (3, 0)
    resumed = train_on(walks, learned(*settings), out, Progress())
    torch.testing.assert_close(load_file(resumed), load_file(whole), rtol=0, atol=0)
    assert curve(out, "loss/waypoint") == curve(whole.parent, "loss/waypoint")


def on_two_machines(arguments_of_each):
    launch = torchrun("--nnodes=2", "--nproc-per-node=1")
    piped = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "env": LOOPBACK}
    runs = [
        subprocess.Popen([*launch, f"--node-rank={n}", "-m", "seqwalker", *own], **piped)
        for n, own in enumerate(arguments_of_each)
    ]
    return [(*run.communicate(), run.returncode) for run in runs]


@pytest.mark.slow
def test_two_machines_train_one_policy(tmp_path, walks, tiny):
    settings = [*tiny, "training.language_model=full"]
    ends = on_two_machines(2 * [[*arguments(walks, tmp_path, settings), f"--validation={walks}"]])
    best = tmp_path / "best.safetensors"
    assert [(printed, status) for printed, _, status in ends] == [(f"{best}\n", 0), ("", 0)], ends
    assert len(list((tmp_path / "recordings/0002").iterdir())) == 2
    assert len(curve(tmp_path, "validation/sr")) == 3
    assert (
        load_policy(learned(*settings, f"planner.checkpoint={best}"), WaypointPolicy).token_width
        == 16
    )


@pytest.mark.slow
def test_machines_that_share_no_folder_are_refused(tmp_path, walks, tiny):
    ends = on_two_machines([arguments(walks, tmp_path / name, tiny) for name in "ab"])
    assert all(status and "that all the machines share" in said for _, said, status in ends)


@pytest.mark.slow
def test_validation_drives_as_the_agent_does(tmp_path):
    config = worded("perception.labels=simulator", "perception.image_weight=0")
    (episode,) = generate_episodes("val", 1, (1, 1), seed=0)
    coarse = config.camera.model_copy(update={"width": 45, "height": 45})
    simulator = open_simulator(episode.scene, config.model_copy(update={"camera": coarse}))
    simulator.reset(episode.start)
    run = drive(make_agent(config), simulator, episode.instruction)

    student = make_student(
        texts_read(episode, config), config, tmp_path, ProcessGroup(), Progress()
    )
    student.policy = load_policy(config, Policy)
    job = RolloutJob(episode.scene, partial(follow, episode, config=config))
    (trajectory,) = drive_all([job], student)
    assert trajectory.stopped and run.status == "succeeded"
    walked = torch.tensor([step.pose[:2] for step in run.steps])
    torch.testing.assert_close(torch.tensor(trajectory.path)[:, :2], walked, rtol=0, atol=0.01)
