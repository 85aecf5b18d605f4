"""The package as users install it: by make setup, and away from the checkout and from ROS."""

import json
import os
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
OF_THIS_VENV = ("PYTHONPATH", "LD_LIBRARY_PATH", "_ROS_WHEELS_BOOTSTRAP_COMPLETE", "VIRTUAL_ENV")


def run(folder, *command):
    environment = {name: value for name, value in os.environ.items() if name not in OF_THIS_VENV}
    subprocess.run(command, cwd=folder, env=environment, check=True)


def listed(name):
    lines = (ROOT / "requirements" / name).read_text().splitlines()
    return [Requirement(line) for line in lines if not line.startswith("#")]


def needs(name, extra):
    every = map(Requirement, distribution(name).requires or ())
    return [one for one in every if not one.marker or one.marker.evaluate({"extra": extra})]


def test_all_that_builds_the_ros_packages_is_pinned_to_a_version_that_it_accepts():
    """The build runs while pip installs the rest, so pip must find nothing of it to replace."""
    pins = {canonicalize_name(one.name): [*one.specifier] for one in listed("constraints.txt")}
    wanted, seen = listed("colcon.txt"), set()
    if (ROOT / ".venv/ros").read_text().strip() == "wheels":
        wanted += listed("ros-wheels.txt")
    for requirement in wanted:
        name = canonicalize_name(requirement.name)
        assert name in pins and pins[name][0].version in requirement.specifier, requirement
        for extra in "", *requirement.extras:
            if (name, extra) not in seen:
                seen.add((name, extra))
                wanted += needs(name, extra)
    assert ("setuptools", "") in seen


@pytest.fixture(scope="module")
def programs(tmp_path_factory):
    """A clean venv's bin. The second install finds the first's 6 GB of dependencies there."""
    folder = tmp_path_factory.mktemp("install")
    run(folder, sys._base_executable, "-m", "venv", "venv")
    yield folder / "venv/bin"
    shutil.rmtree(folder)


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_a_clean_install_runs_each_agent(tmp_path, programs, source):
    pip, package = programs / "pip", f"git+file://{ROOT}"
    if source == "wheel":
        run(tmp_path, pip, "wheel", "--no-deps", ROOT)
        package = next(tmp_path.glob("seqwalker-*.whl"))
    run(tmp_path, pip, "uninstall", "--yes", "seqwalker")
    run(tmp_path, pip, "install", "--no-compile", package)
    texts = {"hybrid": "Find the desk.", "grounded": "Turn left.", "learned": "Turn left."}
    for agent, text in texts.items():
        run(tmp_path, programs / "seqwalker", "run", text, "--agent", agent, "--out", agent)
        record = json.loads((tmp_path / agent / "run.json").read_text())
        assert (record["agent"], record["status"]) == (agent, "succeeded")
        assert (tmp_path / agent / "run.mp4").stat().st_size > 10_000
