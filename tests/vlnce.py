"""Small files in VLN-CE's layout and Habitat's frame, and the command that reads them."""

import gzip
import json
import subprocess
import sys
from pathlib import Path

COMMAND = Path(sys.executable).with_name("seqwalker")


def record(number, *path, text="Walk on. Stop there.", **changes):
    """An R2R episode along a path. It starts facing -Z, with +X on its right."""
    return {
        "episode_id": number,
        "trajectory_id": 10 * number,
        "scene_id": "mp3d/flat/flat.glb",
        "start_position": path[0],
        "start_rotation": [0, 0, 0, 1],
        "info": {"geodesic_distance": 8.0},
        "goals": [{"position": path[-1], "radius": 3.0}],
        "instruction": {"instruction_text": text, "instruction_tokens": [1, 0]},
        "reference_path": path,
    } | changes


def write(path, content):
    plain = json.dumps(content).encode()
    path.write_bytes(gzip.compress(plain) if path.suffix == ".gz" else plain)
    return path


def episode_file(folder, *records):
    return write(folder / "val.json.gz", {"episodes": records})


def seqwalker(*arguments, cwd):
    command = [COMMAND, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, cwd=cwd, check=False)
