"""The `seqwalker` command, run as users run it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import imageio_ffmpeg
import pytest

from seqwalker.config import load_config
from seqwalker.mapping.map_file import load_map
from seqwalker_training.episode_file import read_episodes

COMMAND = Path(sys.executable).with_name("seqwalker")
FAST = ["--set", "perception.labels=simulator"]


def seqwalker(*arguments, cwd=None, text="", **environment):
    return subprocess.run(
        [COMMAND, *map(str, arguments)],
        input=text,
        capture_output=True,
        text=True,
        cwd=cwd,
        env=os.environ | environment,
        check=False,
    )


@pytest.mark.parametrize("arguments", [["--help"], ["run", "--help"], ["phrases", "Go."]])
def test_help_and_phrases_import_no_torch(arguments):
    result = seqwalker(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert "typer" in result.stderr and "torch" not in result.stderr


def test_phrases_from_standard_input_and_from_a_bulleted_argument():
    assert seqwalker("phrases", "-", "--style", "comma", text="Go, stop").stdout == "Go,\nstop\n"
    assert seqwalker("phrases", "- [red]bed\n- sofa").stdout == "[red]bed\nsofa\n"


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", ""], "empty"),
        (["run", "go " * 7000], "20,000"),
        (["run", "Go. " * 201], "201 phrases"),
        (["run", "Go.", "--scene", "nowhere.glb"], "nowhere.glb"),
        (["run", "Go.", "--scene", "junk"], "not a readable GLB"),
        (["run", "Go.", "--start=0,0,0"], "inside a wall"),
        (["run", "Go.", "--start=1,2"], "X,Y,YAW_DEG"),
        (["run", "Go.", "--config", "junk"], "config junk"),
        (["run", "Go.", "--config", "papre"], "default, paper"),
        (["run", "Go.", "--set", "robot.size=1"], "robot.size: unknown key"),
        (["run", "Go.", "--set", "planner.checkpoint=junk"], "checkpoint junk"),
        (["run", "Go.", "--set", "planner.checkpoint=none"], "checkpoint none"),
        (["run", "Go.", "--set", "perception.image_text_model=a/b"], "a/b cannot be downloaded"),
        (["run", "Go.", "--out", "junk"], "junk"),
        (["run", "Go.", "--agent", "other"], "--agent"),
        (["run"], "TEXT"),
        (["eval", "--episodes", "junk", "--out", "out"], "episode file junk"),
        (["train", "--episodes", "none", "--out", "out"], "episode file none"),
        (["dataset", "generate", "--split=val", "--count=1", "--tasks=3-1", "--out=f"], "tasks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(tmp_path, arguments, cause):
    (tmp_path / "junk").write_bytes(b"\xff{junk")
    result = seqwalker(*arguments, cwd=tmp_path, HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr


def test_a_run_with_predicted_labels_leaves_its_record_a_video_and_the_map(tmp_path):
    result = seqwalker("run", "Turn left.", "--out", "out", "--map", "map", cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    assert result.stdout.startswith("succeeded") and "[1/1] Turn left." in result.stderr
    run = json.loads((tmp_path / "out/run.json").read_text())
    assert (run["format"], run["phrases"], run["labels"]) == (1, ["Turn left."], "predicted")
    assert set(run["steps"][0]) == {"pose", "z", "action", "phrase", "mode", "collided", "seconds"}
    assert run["steps"][-1]["action"] == "stop"
    assert 60 <= run["steps"][-1]["pose"][2] <= 120
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "out/run.mp4")[0] >= len(run["steps"])

    def known_cells():
        return (load_map(tmp_path / "map", load_config(), "house:0", "map").occupancy > 0).sum()

    before = known_cells()
    assert seqwalker("run", "Stop.", "--map", "map", "--no-video", cwd=tmp_path).returncode == 0
    assert known_cells() >= before > 100
    refused = seqwalker("run", "Stop.", "--map", "map", "--scene", "house:1", cwd=tmp_path)
    assert refused.returncode == 2 and "scene=house:0" in refused.stderr


def test_a_robot_that_fails_exits_with_1(tmp_path):
    stall = ["--set", "planner.stall_steps=2"]
    result = seqwalker("run", "Turn around.", *FAST, *stall, "--no-video", cwd=tmp_path)
    assert result.returncode == 1 and result.stdout.startswith("no_progress")


def test_the_shipped_policy_follows_its_own_instructions_and_not_others(tmp_path):
    generate = [
        "dataset",
        "generate",
        "--split=val",
        "--count=10",
        "--tasks=1",
        "--out=val.json.gz",
    ]
    assert seqwalker(*generate, cwd=tmp_path).returncode == 0
    assert len(read_episodes(tmp_path / "val.json.gz")) == 10
    evaluate = ["eval", "--episodes=val.json.gz", "--labels=simulator", "--out=out"]
    own = json.loads(seqwalker(*evaluate, cwd=tmp_path).stdout)
    assert own == json.loads((tmp_path / "out/metrics.json").read_text())
    swapped = json.loads(seqwalker(*evaluate, "--swap-instructions", cwd=tmp_path).stdout)
    assert own["labels"] == "simulator"
    assert own["sr"] >= 0.6 and swapped["sr"] < own["sr"] / 2


def test_doctor_finds_this_install_whole():
    result = seqwalker("doctor")
    assert result.returncode == 0 and "ok       shipped weights" in result.stdout
