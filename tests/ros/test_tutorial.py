"""The commands of docs/tutorial.md, as they stand there, with the real models."""

import json
import re
import shlex
import signal
import subprocess
import time
from pathlib import Path
from urllib.request import urlopen

import pytest

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parents[2]
LAUNCH, *STEPS = re.findall(
    r"```bash\n(.*?)```", (ROOT / "docs/tutorial.md").read_text(), re.DOTALL
)
RUNNER = ROOT / "ros2_ws/src/seqwalker_bringup/scripts/runner"
"""What `make sim` runs once it has set up."""


@pytest.fixture
def address(tmp_path, monkeypatch):
    """The tutorial's robot, with its files in a scratch folder, on whichever port is free."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("ROS_HOME", str(tmp_path))
    words = shlex.split(LAUNCH)
    assert words[:2] == ["make", "sim"]
    command, log = [RUNNER, *words[2].removeprefix("ARGS=").split()], tmp_path / "runner.log"
    with log.open("w") as file, subprocess.Popen(command, stderr=file) as runner:
        try:
            while not (ready := re.search(r"SeqWalker is ready\. Open (\S+)", log.read_text())):
                assert runner.poll() is None, log.read_text()
                time.sleep(1)
            yield ready[1]
        finally:
            runner.send_signal(signal.SIGTERM)


def test_it_leads_from_an_empty_map_to_a_patrol(address):
    def get(path):
        with urlopen(f"{address}/api/{path}") as response:
            return json.load(response)

    for step in STEPS:
        script = step.replace("http://127.0.0.1:8642", address).replace(
            "scripts/", f"{ROOT}/scripts/"
        )
        if step == "seqwalker history\n":  # The reader has watched the round.
            while get("agenda")["running"] or get("agenda")["queue"]:
                time.sleep(1)
        subprocess.run(["bash", "-ec", script], check=True)

    patrol, known = get(f"jobs/{get('jobs')[0]['number']}"), get("map")
    assert (patrol["source"], patrol["state"]) == ("routine", "succeeded")
    assert patrol["results"][1]["jpeg"] and len(patrol["path"]) > 10
    assert {one["name"] for one in known["places"] + known["zones"]} == {
        "dock",
        "study",
        "play mat",
    }
    assert not get("agenda")["routines"] and any(Path("runs/tutorial").glob("*.jpg"))
