"""The package, installed as users install it, away from the checkout and from ROS."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
OF_THIS_VENV = ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE", "VIRTUAL_ENV")


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install_runs(tmp_path, source):
    environment = {name: value for name, value in os.environ.items() if name not in OF_THIS_VENV}

    def run(*command):
        subprocess.run(command, cwd=tmp_path, env=environment, check=True)

    run(sys._base_executable, "-m", "venv", "venv")
    package = f"git+file://{ROOT}"
    if source == "wheel":
        run("venv/bin/pip", "wheel", "--no-deps", ROOT)
        package = next(tmp_path.glob("seqwalker-*.whl"))
    run("venv/bin/pip", "install", package)
    run("venv/bin/seqwalker", "run", "Turn left.", "--out", "out")
    assert json.loads((tmp_path / "out/run.json").read_text())["status"] == "succeeded"
    assert (tmp_path / "out/run.mp4").stat().st_size > 10_000
