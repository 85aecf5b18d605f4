"""The `doctor` command: it lists what is installed, what is missing, and how to mend it."""

import os
import shutil
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

import typer

from seqwalker.cli.options import ConfigName, Overrides
from seqwalker.cli.robot import Namespace, connected
from seqwalker.config import Config, load_config
from seqwalker.config.gpu import gpu_problem
from seqwalker.errors import InputError, plain_line

NO_EMBREE = "a robot does not need it. pip install embreex, which has no build for Linux on Arm"
OLD_DISTROS = "foxy", "galactic", "humble", "iron"
"""Their rclpy is built for Python 3.10 or older."""


def doctor(
    ros: Annotated[bool, typer.Option("--ros", help="Check the running robot instead.")] = False,
    namespace: Namespace = "",
    config_name: ConfigName = "default",
    overrides: Overrides = None,
) -> None:
    """Check the install. Exits with 1 if SeqWalker, or with --ros the robot, could not work."""
    if ros:
        raise typer.Exit(not _check_graph(namespace))
    config = load_config(config_name, overrides or ())
    is_installed, problem = _check_install(), gpu_problem()
    print(f"missing  a GPU, for device=cuda: {problem}" if problem else "ok       the GPU")
    raise typer.Exit(not (_check_habitat(config) and is_installed))


def _check_graph(namespace: str) -> bool:
    with connected(namespace) as client:
        from seqwalker_client.doctor import examine

        findings = examine(client)
    for subject, problem in findings:
        print(f"wrong    {subject}: {problem}" if problem else f"ok       {subject}")
    return not any(finding.problem for finding in findings)


def _check_install() -> bool:
    import torch

    from seqwalker.config import Config
    from seqwalker.models.checkpoint import checkpoint_path
    from seqwalker.models.precision import vision_dtype
    from seqwalker.models.pretrained import is_downloaded

    settings, distro = Config().perception, os.environ.get("ROS_DISTRO", "jazzy")
    models = settings.image_text_model, settings.detector, settings.language_model
    checks = [
        ("shipped weights", checkpoint_path(Config()).is_file(), "install SeqWalker again"),
        ("mesh simulator", find_spec("embreex"), NO_EMBREE),
        *((name, is_downloaded(name), "the first run downloads it") for name in models),
        ("open_clip, for the paper's CLIP", find_spec("open_clip"), "pip install open_clip_torch"),
        ("ROS 2", find_spec("rclpy"), "make setup, in a checkout"),
        ("the ROS packages", find_spec("seqwalker_ros"), "make setup; source scripts/env.sh"),
        ("cmake, to build them", shutil.which("cmake"), "sudo apt install cmake"),
    ]
    for name, found, remedy in checks:
        print(f"ok       {name}" if found else f"missing  {name}: {remedy}")
    if distro in OLD_DISTROS:
        print(f"wrong    ROS 2 {distro} is too old: use Jazzy, Kilted or the robot container")
    print(f"torch {torch.__version__}; vision pass on this CPU in {vision_dtype('auto', 'cpu')}")
    return checkpoint_path(Config()).is_file() and distro not in OLD_DISTROS


def _check_habitat(config: Config) -> bool:
    """It renders a bare floor, which needs no scene of the user's."""
    if not config.habitat.python:
        print("missing  Habitat, for R2R: to try it, add --set habitat.python=PYTHON")
        return config.scene.simulator != "habitat"
    import trimesh

    from seqwalker.sim.habitat.simulator import HabitatSimulator

    plain = config.changed("habitat", dataset_config=None).changed("perception", labels="predicted")
    with TemporaryDirectory() as scratch:
        (floor := Path(scratch, "scene", "floor.glb")).parent.mkdir()
        trimesh.creation.box((8, 0.1, 8)).export(floor)
        try:
            with closing(HabitatSimulator(str(floor), plain)) as simulator:
                problem = "" if simulator.observe().depth_m.any() else "it renders nothing"
        except InputError as error:
            problem = plain_line(str(error))
    print(f"wrong    Habitat: {problem}" if problem else "ok       Habitat renders")
    return not problem
