"""The `seqwalker` command, run as users run it."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import imageio_ffmpeg
import pytest

from seqwalker.config import load_config
from seqwalker.mapping.map_file import FILE_NAME, load_map, save_map
from seqwalker.mapping.scene_map import HomeMap
from seqwalker_training.episode_file import read_episodes

COMMAND = Path(sys.executable).with_name("seqwalker")
FAST = ["--set", "perception.labels=simulator"]
GO = "Go to the sofa."
LEARNED = ["--agent", "learned"]
STEP_KEYS = {
    "pose",
    "z",
    "action",
    "phrase",
    "task",
    "cause",
    "mode",
    "collided",
    "seconds",
    "rest_s",
}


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


@pytest.mark.parametrize(
    "arguments",
    [["--help"], ["run", "--help"], ["phrases", "Go."], ["run", GO, "--dry-run"]],
)
def test_help_phrases_and_a_dry_run_import_no_torch(arguments):
    result = seqwalker(*arguments, PYTHONPROFILEIMPORTTIME="1")
    assert result.returncode == 0
    assert "typer" in result.stderr and "torch" not in result.stderr


def test_phrases_from_standard_input_and_from_a_bulleted_argument():
    assert seqwalker("phrases", "-", "--style", "comma", text="Go, stop").stdout == "Go,\nstop\n"
    assert seqwalker("phrases", "- [red]bed\n- sofa").stdout == "[red]bed\nsofa\n"


def test_a_dry_run_prints_the_tasks_and_what_is_declined_and_writes_nothing(tmp_path):
    text = "Before you go to the bed, check the stove. Then open the window."
    result = seqwalker("run", text, "--dry-run", cwd=tmp_path)
    *tasks, declined = result.stdout.splitlines()
    assert (result.returncode, tasks[:2]) == (0, ["go to: stove", "go to: bed"])
    assert "open" in declined and not list(tmp_path.iterdir())
    worded = seqwalker("run", text, "--dry-run", *LEARNED, "--set", "policy.reads=sentences")
    assert len(worded.stdout.splitlines()) == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", ""], "empty"),
        (["run", "go " * 7000], "20,000"),
        (["run", "Go. " * 201], "201 phrases"),
        (["run", GO, "--scene", "nowhere.glb"], "nowhere.glb"),
        (["run", GO, "--scene", "junk"], "not a readable GLB"),
        (["run", GO, "--start=0,0,0"], "inside a wall"),
        (["run", GO, "--start=1,2"], "X,Y,YAW_DEG"),
        (["run", GO, "--config", "junk"], "config junk"),
        (["run", GO, "--config", "papre"], "default, paper"),
        (["run", GO, "--set", "robot.size=1"], "robot.size: unknown key"),
        (["run", GO, *LEARNED, "--set", "planner.checkpoint=junk"], "checkpoint junk"),
        (["run", GO, *LEARNED, "--set", "planner.checkpoint=none"], "checkpoint none"),
        (["run", GO, "--set", "perception.image_text_model=a/b"], "a/b cannot be downloaded"),
        (["run", GO, "--out", "junk"], "junk"),
        (["run", GO, "--agent", "other"], "--agent"),
        (["run", GO, "--agent", "hybrid", *FAST], "predicted labels only"),
        (["run", "Go upstairs."], "nothing to do"),
        (["run", GO, "--map", "broken"], "map broken cannot be read"),
        (["run"], "TEXT"),
        (["explore"], "--map"),
        (["find", "sofa"], "--map"),
        (["find", "sofa", "--map", "none"], "map none cannot be read"),
        (["find", "sofa", "--map", "broken"], "map broken cannot be read"),
        (["find", "sofa", "--map", "blank"], "seqwalker explore"),
        (["find", "sofa", "--map", "blank", "--set", "map.cell_m=0.2"], "map.cell_m=0.1"),
        (["find", "", "--map", "blank"], "empty"),
        (["find", "the sofa, then the bed", "--map", "blank"], "does not name one place"),
        (["eval", "--episodes", "junk", "--out", "out"], "episode file junk"),
        (["train", "--episodes", "none", "--out", "out"], "episode file none"),
        (["dataset", "generate", "--split=val", "--count=1", "--tasks=3-1", "--out=f"], "tasks"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_input_gets_one_line(tmp_path, arguments, cause):
    (tmp_path / "junk").write_bytes(b"\xff{junk")
    for folder in ("blank", "broken"):
        save_map(HomeMap.empty(0.1), tmp_path / folder, load_config(), "house:0", "map")
    (tmp_path / "broken" / FILE_NAME).write_bytes(b"junk")
    result = seqwalker(*arguments, cwd=tmp_path, HF_HUB_OFFLINE="1")
    assert (result.returncode, result.stdout) == (2, "")
    assert len(result.stderr.splitlines()) == 1 and cause in result.stderr


def turn_left(tmp_path, *options, agent, tasks):
    """Run it, and check the record and the video."""
    result = seqwalker("run", "Turn left.", "--out", "out", *options, cwd=tmp_path)
    assert result.returncode == 0, result.stderr
    run = json.loads((tmp_path / "out/run.json").read_text())
    assert (run["format"], run["phrases"], run["labels"]) == (1, ["Turn left."], "predicted")
    assert (run["agent"], run["tasks"]) == (agent, tasks)
    assert result.stdout.startswith("succeeded")
    assert f"[1/1] {(tasks or run['phrases'])[0]}" in result.stderr
    assert set(run["steps"][0]) == STEP_KEYS
    assert {step["task"] for step in run["steps"]} == {0 if tasks else None}
    assert run["steps"][-1]["action"] == "stop"
    assert 60 <= run["steps"][-1]["pose"][2] <= 120
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "out/run.mp4")[0] >= len(run["steps"])


@pytest.mark.slow
def test_the_learned_agent_runs_on_request_with_predicted_labels(tmp_path):
    turn_left(tmp_path, *LEARNED, agent="learned", tasks=[])


def test_runs_are_hybrid_and_save_their_map(tmp_path):
    turn_left(tmp_path, "--map", "map", agent="hybrid", tasks=["turn: left 90 degrees"])
    assert known_cells(tmp_path / "map") > 100


def known_cells(folder):
    return (load_map(folder, load_config(), "house:0", "map").here.occupancy > 0).sum()


@pytest.mark.slow
def test_the_map_lasts_from_one_command_to_the_next(tmp_path):
    def mapped(*arguments):
        return seqwalker(*arguments, "--map", "map", cwd=tmp_path)

    turn_left(tmp_path, "--map", "map", agent="hybrid", tasks=["turn: left 90 degrees"])
    before = known_cells(tmp_path / "map")
    assert mapped("run", "Call this spot the dock. Turn right.", "--no-video").returncode == 0
    x, y, _ = json.loads((tmp_path / "runs/latest/run.json").read_text())["steps"][0]["pose"]
    assert known_cells(tmp_path / "map") > before > 100
    found = mapped("find", "the dock")
    line = f'x={x:.2f} y={y:.2f} z=0.00 named room="living room"\n'
    assert (found.returncode, found.stdout) == (0, line)
    assert (tmp_path / "runs/latest/find.png").stat().st_size > 1000
    absent = mapped("find", "a treadmill")
    assert absent.returncode == 1 and absent.stdout.startswith("not_found")
    refused = mapped("run", GO, "--scene", "house:1")
    assert refused.returncode == 2 and "scene=house:0" in refused.stderr


@pytest.mark.slow
def test_a_robot_that_fails_exits_with_1(tmp_path):
    stall = ["--set", "planner.stall_steps=2"]
    result = seqwalker("run", "Turn around.", *FAST, *stall, "--no-video", cwd=tmp_path)
    assert result.returncode == 1 and result.stdout.startswith("no_progress")


@pytest.mark.slow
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
    evaluate = ["eval", "--episodes=val.json.gz", "--labels=simulator", "--out=out", "--json"]
    own = json.loads(seqwalker(*evaluate, cwd=tmp_path).stdout)
    assert own == json.loads((tmp_path / "out/metrics.json").read_text())
    swapped = json.loads(
        seqwalker(*evaluate, "--swap-instructions", "--out=swapped", cwd=tmp_path).stdout
    )
    assert own["labels"] == "simulator"
    assert own["sr"] >= 0.6 and swapped["sr"] < own["sr"] / 2


def test_doctor_finds_this_install_whole():
    result = seqwalker("doctor")
    assert result.returncode == 0 and "ok       shipped weights" in result.stdout


def test_names_are_listed_renamed_and_forgotten(tmp_path):
    home = HomeMap.empty(0.1)
    home.here.names = {"dock": (1, 2, 0), "cot": (3, 4, 0)}
    home.here.denials = {"sofa": [(5, 6, 0)]}
    save_map(home, tmp_path, load_config(), "house:0", "map")
    for command in (
        ("rename", "the dock", "Charging Corner"),
        ("forget", "cot"),
        ("forget", "the sofa", "--corrections"),
        ("names",),
    ):
        result = seqwalker("map", *command, "--map", tmp_path)
        assert result.returncode == 0, result.stderr
    assert result.stdout == "x=1.00 y=2.00 z=0.00 charging corner\n"


@pytest.mark.slow
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_an_interrupted_run_keeps_its_names_and_the_earlier_run(tmp_path, number):
    for name in "run.json", "run.mp4":
        (tmp_path / name).write_text("earlier")
    options = "--map", tmp_path / "map", "--out", tmp_path
    command = [COMMAND, "run", "This is the dock. Explore.", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as run:
        assert any("[2/2]" in line for line in run.stderr)
        assert "in use by another run" in seqwalker("run", "This is the cot.", *options).stderr
        while run.poll() is None:
            run.send_signal(number)
            time.sleep(0.01)
    assert set(load_map(tmp_path / "map", load_config()).names) == {"dock"}
    assert {(tmp_path / name).read_text() for name in ("run.json", "run.mp4")} == {"earlier"}
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "unfinished.mp4")[0]
