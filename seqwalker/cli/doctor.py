"""`seqwalker doctor`: what is installed, what is missing, and how to mend it."""

import shutil
from importlib.util import find_spec

import typer


def doctor() -> None:
    """Check the install. Exits with 1 if `run` could not work."""
    import torch

    from seqwalker.config import Config
    from seqwalker.perception.image_text import vision_dtype
    from seqwalker.perception.pretrained import is_downloaded
    from seqwalker.planning.checkpoint import SHIPPED

    settings = Config().perception
    needed = [
        ("shipped weights", SHIPPED.is_file(), "install SeqWalker again"),
        ("mesh simulator", find_spec("embreex"), "pip install embreex (none for Linux on Arm)"),
    ]
    models = settings.image_text_model, settings.language_model
    optional = [
        *((name, is_downloaded(name), "the first run downloads it") for name in models),
        ("open_clip, for the paper's CLIP", find_spec("open_clip"), "pip install open_clip_torch"),
        ("ROS 2", find_spec("rclpy"), "make setup, in a checkout"),
        (
            "the ROS packages",
            find_spec("seqwalker_interfaces"),
            "make setup; source scripts/env.sh",
        ),
        ("cmake, to build them", shutil.which("cmake"), "sudo apt install cmake"),
    ]
    for name, found, remedy in needed + optional:
        print(f"ok       {name}" if found else f"missing  {name}: {remedy}")
    print(f"torch {torch.__version__}; vision pass on this CPU in {vision_dtype('auto', 'cpu')}")
    raise typer.Exit(not all(found for _, found, _ in needed))
