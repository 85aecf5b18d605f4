"""What is past a limit is refused by name, in a process with no memory to read it."""

import gzip
import json
import struct
import sys
import zlib
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from safetensors import safe_open
from safetensors.numpy import load_file, save_file

import drivers
from children import ending, little_memory
from seqwalker import limits
from seqwalker.cli.options import read_text
from seqwalker.config import Config, load_config
from seqwalker.config.planner import PlannerConfig
from seqwalker.errors import InputError
from seqwalker.geometry import Intrinsics, Pose
from seqwalker.mapping.feature_layer import FeatureLayer
from seqwalker.mapping.map_file import FILE_NAME, load_map, save_map, scene_name
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.models.checkpoint import checkpoint_path
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.sensors import images
from seqwalker.sensors.bag import Bag, Sources
from seqwalker.sim.gltf import check_glb, read_glb
from seqwalker.sim.habitat.scene_files import SceneFiles
from seqwalker_training.ablation.study import Study
from seqwalker_training.episode_file import read_episodes


def refusal(call, *arguments, spare_mib=64):
    status, complaint = ending(partial(call, *arguments), partial(little_memory, spare_mib))
    assert (status, complaint.count("\n")) == (2, 1), complaint
    return complaint


def policy_in(path):
    return load_policy(Config(planner=PlannerConfig(checkpoint=path)), WaypointPolicy)


def test_the_cap_is_real_and_running_out_gets_one_line():
    blocks = [bytearray(2**16) for _ in range(5000)]
    del blocks[:-1]  # The last one keeps the heap from shrinking.
    assert "not enough memory" in refusal(bytearray, 200 * limits.MIB)


@pytest.mark.parametrize(
    ("read", "limit", "stated"),
    [
        (lambda path: load_config(str(path)), limits.YAML_BYTES, "0.25 MiB"),
        (Study.read, limits.YAML_BYTES, "0.25 MiB"),
        (read_episodes, limits.JSON_BYTES, "2 GiB"),
        (read_glb, limits.SCENE_BYTES, "1 GiB"),
        (lambda path: scene_name(str(path)), limits.SCENE_BYTES, "1 GiB"),
        (lambda path: SceneFiles.find(str(path), Config()), limits.SCENE_BYTES, "1 GiB"),
        (lambda path: load_map(path.parent, Config()), limits.MAP_BYTES, "8 GiB"),
        (policy_in, limits.CHECKPOINT_BYTES, "32 GiB"),
    ],
    ids=["config", "study", "episodes", "scene", "its name", "habitat's", "map", "checkpoint"],
)
def test_a_file_one_byte_too_long(tmp_path, read, limit, stated):
    with (path := tmp_path / FILE_NAME).open("wb") as file:
        file.truncate(limit + 1)  # Sparse, so it takes no room.
    assert f"{path} is over the limit of {stated}" in refusal(read, path)
    path.unlink()


@pytest.mark.slow
def test_a_small_gzip_that_inflates_to_ten_gibibytes(tmp_path):
    (path := tmp_path / "val.json.gz").write_bytes(gzip.compress(b" " * 10 * limits.MIB) * 1024)
    assert "unpacked, is over the limit of 2 GiB" in refusal(read_episodes, path)


def test_standard_input_that_never_ends():
    def read():
        with Path("/dev/zero").open() as sys.stdin:
            read_text("-")

    assert "over the limit of 20,000 characters" in refusal(read)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (
            "a0: &a0 {x: 1}\n"
            + "".join(f"a{n + 1}: &a{n + 1} {{<<: [*a{n}, *a{n}]}}\n" for n in range(50)),
            "50,000 keys and values",
        ),
        ("a: &a [*a]", "50,000 keys and values"),
        ("- " * 1000, "nested too deeply"),
    ],
    ids=["aliases of aliases", "an alias of itself", "depth"],
)
def test_short_yaml_with_no_end(tmp_path, text, cause):
    (tmp_path / "mine.yaml").write_text(text)
    assert cause in refusal(load_config, str(tmp_path / "mine.yaml"))


@pytest.mark.parametrize(
    ("text", "cause"),
    [("[" * 100_000, "recursion"), (json.dumps({"episodes": [{}] * 100_000}), "episodes.0")],
    ids=["depth", "a fault in each of many"],
)
def test_short_json_that_would_take_much(tmp_path, text, cause):
    (tmp_path / "val.json").write_text(text)
    assert cause in refusal(read_episodes, tmp_path / "val.json")


def png(side):
    """The opening of one, which is all that says its size."""

    def chunk(content):
        return (
            struct.pack(">I", len(content) - 4) + content + struct.pack(">I", zlib.crc32(content))
        )

    size = struct.pack(">2I5B", side, side, 8, 2, 0, 0, 0)
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR" + size) + chunk(b"IDAT" + zlib.compress(bytes(99)))


def glb(path, triangles=1, placed=1, vertices=3, textures=0, side=1):
    image = png(side)
    header = {
        "accessors": [{"count": vertices}, {"count": 3 * triangles}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "nodes": [{"mesh": 0}] * placed,
        "bufferViews": [{"byteOffset": 4, "byteLength": len(image)}],
        "images": [{"bufferView": 0}] * textures,
    }
    text = json.dumps(header).encode()
    opening = struct.pack("<4s3I4s", b"glTF", 2, 0, len(text), b"JSON")
    path.write_bytes(opening + text + struct.pack("<I4sI", len(image) + 4, b"BIN", 0) + image)
    return path


@pytest.mark.parametrize(
    ("claims", "cause"),
    [
        ({"triangles": 10_000_001}, "10,000,001 triangles; the limit is 10,000,000"),
        ({"triangles": 10_000, "placed": 1001}, "10,010,000 triangles"),
        ({"vertices": 10**9}, "vertex attributes; the limit is 200,000,000"),
        ({"textures": 1, "side": 8193}, "a texture is over the limit of 67,108,864 pixels"),
        ({"textures": 1, "side": 16384}, "a texture is over the limit"),
        ({"textures": 257, "side": 2048}, "pixels of texture; the limit is 1,073,741,824"),
    ],
    ids=lambda value: "" if isinstance(value, dict) else value,
)
def test_a_small_glb_that_unpacks_to_too_much(tmp_path, claims, cause):
    assert cause in refusal(read_glb, glb(tmp_path / "scene.glb", **claims))


def test_a_glb_at_the_limits_passes_where_one_more_triangle_does_not(tmp_path):
    largest = {"vertices": 30_000_000, "textures": 16, "side": 8192}
    check_glb(glb(tmp_path / "scene.glb", 10_000_000, **largest))
    with pytest.raises(InputError, match="triangles"):
        check_glb(glb(tmp_path / "scene.glb", 10_000_001, **largest))


@pytest.mark.parametrize("side", [4097, 10_000, 30_000])
def test_a_small_png_of_a_huge_image(side):
    message = drivers.compressed(np.zeros((1, 1, 3), np.uint8), "png")
    huge = replace(message, data=np.frombuffer(png(side), np.uint8))
    assert "over the limit of 16,777,216 pixels" in refusal(images.colour, huge)


@pytest.mark.slow
def test_a_recording_is_refused_at_its_first_huge_message(tmp_path):
    huge = drivers.image(np.zeros((4200, 4200, 4), np.uint8), "rgba8")
    info = drivers.camera_info(Intrinsics.from_fov(16, 12, 70))
    depth = drivers.millimetres(np.ones((12, 16)))
    odometry = drivers.odometry(Pose(0, 0, 0), 0)
    topics = drivers.COLOR, drivers.DEPTH, drivers.INFO, drivers.ODOM
    path = drivers.write_bag(
        tmp_path / "bag", zip(topics, (huge, depth, info, odometry), strict=True)
    )

    def read():
        with Bag.open(path, Sources(*topics, "map", "base_link"), np.eye(4)) as bag:
            list(bag.frames())

    assert f"{drivers.COLOR} is over the limit of 65 MiB" in refusal(read, spare_mib=512)


def rewritten(source, path, arrays=None, **changes):
    with safe_open(source, "numpy") as file:
        header = json.loads(file.metadata()["seqwalker"]) | changes
    save_file(load_file(source) | (arrays or {}), path, {"seqwalker": json.dumps(header)})
    return path


def test_a_checkpoint_that_asks_for_a_huge_network(tmp_path):
    path = rewritten(checkpoint_path(Config()), tmp_path / "policy.safetensors", token_width=10**9)
    assert "token_width=1000000000, not 1 to 32768" in refusal(policy_in, path)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"current": 1}, "it has no floor 1"),
        ({"floors": None}, "floors: Input should be a valid list"),
        ({"arrays": {"0.votes": np.zeros((2, 2), np.int8)}}, "grids of floor 0 differ in size"),
        ({"arrays": {"0.things.keys": np.zeros(2, np.int64)}}, "things of floor 0 differ in size"),
    ],
)
def test_a_map_whose_parts_do_not_fit(tmp_path, changes, cause):
    save_map(HomeMap.empty(0.1), tmp_path, Config(), "home", "map")
    rewritten(tmp_path / FILE_NAME, tmp_path / FILE_NAME, **changes)
    assert cause in refusal(load_map, tmp_path, Config())


@pytest.mark.slow
def test_a_map_of_2000_square_metres_is_far_within_the_limit(tmp_path):
    """With its floor, its ceiling, and as much again of walls and furniture."""
    home, rows = HomeMap.empty(0.1), round(3 * 2000 / 0.25**2)
    home.here.window((0, 0), 23)
    arrays = (np.ones(shape, np.float32) for shape in (rows, (rows, 3), (rows, 768)))
    home.here.things = FeatureLayer(np.arange(rows), *arrays)
    save_map(home, tmp_path, Config(), "home", "map")
    assert len(load_map(tmp_path, Config()).here.things.vectors) == rows
    assert (tmp_path / FILE_NAME).stat().st_size < limits.MAP_BYTES / 20
    (tmp_path / FILE_NAME).unlink()
