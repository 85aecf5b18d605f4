"""Saves that are killed, or find the disk full. The last good copy must always open."""

import itertools
import os
import stat
import time
from contextlib import closing
from functools import partial
from random import Random

import imageio_ffmpeg
import numpy as np
import pytest
import torch

from children import FORKING, ending, full_disk
from seqwalker.config import Config
from seqwalker.config.planner import PlannerConfig
from seqwalker.errors import InputError
from seqwalker.mapping import map_file
from seqwalker.mapping.map_file import FILE_NAME, load_map, save_map
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.planning.policy.checkpoint import load_policy, save_policy
from seqwalker.planning.policy.waypoint import WaypointPolicy
from seqwalker.storage import replacing
from seqwalker.visualization.picture import SIZE
from seqwalker.visualization.video import Video
from seqwalker_training.json_file import write_json

KILLS = 100


class Maps:
    """Each version is full of its own number, so that a mixture of two would show."""

    def __init__(self, folder):
        self.path, self.home = folder / FILE_NAME, HomeMap.empty(0.1)
        self.home.here.window((0, 0), 10)

    def save(self, version):
        self.home.here.witnesses[:] = self.home.here.nearness[:] = self.home.here.frames = version
        save_map(self.home, self.path.parent, Config(), "home", "map")

    def versions(self):
        floor = load_map(self.path.parent, Config()).here
        return {floor.frames, *np.unique(floor.witnesses), *np.unique(floor.nearness)}


class Checkpoints:
    def __init__(self, folder):
        self.path, self.policy = (
            folder / "policy.safetensors",
            load_policy(Config(), WaypointPolicy),
        )
        self.config = Config(planner=PlannerConfig(checkpoint=self.path))

    def save(self, version):
        for tensor in self.policy.state_dict().values():
            tensor.numpy().fill(version)  # Torch's own threads do not outlive a fork.
        save_policy(self.policy, self.config, self.path)

    def versions(self):
        tensors = load_policy(self.config, WaypointPolicy).state_dict().values()
        return {float(end) for tensor in tensors for end in torch.aminmax(tensor)}


@pytest.fixture(params=[Maps, Checkpoints])
def store(request, tmp_path):
    store = request.param(tmp_path)
    store.save(0)
    return store


def save_for_ever(store, saved):
    for version in itertools.count(saved.value + 1):
        store.save(version)
        saved.value = version


@pytest.mark.parametrize("kills", [3, pytest.param(KILLS, marks=pytest.mark.slow)])
def test_a_kill_in_mid_save_leaves_the_last_copy_and_no_heap_of_scratch(store, tmp_path, kills):
    saved, rng = FORKING.RawValue("i", 0), Random(0)
    began = time.perf_counter()
    store.save(0)
    save_s = time.perf_counter() - began
    while kills:
        before = set(tmp_path.iterdir())
        child = FORKING.Process(target=save_for_ever, args=(store, saved))
        child.start()
        while child.is_alive() and set(tmp_path.iterdir()) <= before:
            time.sleep(0.0005)
        time.sleep(rng.uniform(0, 2 * save_s))
        child.kill()
        child.join()
        assert child.exitcode == -9
        assert store.versions() in ({saved.value}, {saved.value + 1})
        left = set(tmp_path.iterdir()) - {store.path}
        assert len(left) <= 1
        kills -= len(left)  # One that fell between two saves does not count.
    store.save(0)
    assert list(tmp_path.iterdir()) == [store.path]


def test_a_full_disk_gets_one_line_and_leaves_the_last_copy(store, tmp_path):
    status, complaint = ending(partial(store.save, 1), full_disk)
    assert (status, complaint.count("\n")) == (2, 1)
    assert f"{store.path} cannot be saved" in complaint and "File too large" in complaint
    assert store.versions() == {0} and list(tmp_path.iterdir()) == [store.path]


def test_so_it_does_for_json(tmp_path):
    write_json("[]", path := tmp_path / "tours.json")
    status, complaint = ending(partial(write_json, str([0] * 1000), path), full_disk)
    assert status == 2 and f"{path} cannot be saved" in complaint
    assert path.read_text() == "[]"


@pytest.mark.parametrize("pictures", [1, pytest.param(80, marks=pytest.mark.slow)])
def test_and_a_video_that_finds_it_full_says_so(tmp_path, pictures):
    def film():
        with closing(Video(tmp_path / "run.mp4")) as video:
            for shade in range(pictures):
                video.add(np.full((*SIZE[::-1], 3), shade, np.uint8))

    status, complaint = ending(film, full_disk)
    assert (status, complaint.count("\n")) == (2, 1)
    assert "run.mp4 cannot be saved" in complaint and "File too large" in complaint
    assert not list(tmp_path.iterdir())


def test_a_map_that_would_not_load_is_not_saved(tmp_path, monkeypatch):
    maps = Maps(tmp_path)
    maps.save(0)
    monkeypatch.setattr(map_file, "MAP_BYTES", maps.path.stat().st_size)
    maps.home.here.window((50, 0), 1)
    with pytest.raises(InputError, match="cannot be saved: it is over the limit"):
        maps.save(1)
    maps.home.here.floor_m = np.nan
    with pytest.raises(InputError, match=r"cannot be saved: floors\.0\.floor_m"):
        maps.save(1)
    assert maps.versions() == {0}


def test_a_save_spares_one_under_way_and_files_that_are_not_its_own(tmp_path):
    path, backup = tmp_path / "a[1].txt", tmp_path / ".a[1].txt.old"
    backup.mkdir()
    with replacing(path) as slow:
        slow.write_text("slow")
        with replacing(path) as quick:
            quick.write_text("quick")
        assert path.read_text() == "quick"
    assert path.read_text() == "slow" and set(tmp_path.iterdir()) == {path, backup}


def test_for_a_power_cut_the_content_is_flushed_before_the_renaming_and_the_folder_after(
    tmp_path, monkeypatch
):
    path, flushed, fsync = tmp_path / "a.json", [], os.fsync

    def watched(descriptor):
        flushed.append((stat.S_ISDIR(os.fstat(descriptor).st_mode), path.exists()))
        fsync(descriptor)

    monkeypatch.setattr(os, "fsync", watched)
    write_json("[]", path)
    assert flushed == [(False, False), (True, True)]


def test_a_video_is_kept_though_ctrl_c_cut_a_picture_short(tmp_path):
    picture = np.zeros((*SIZE[::-1], 3), np.uint8)
    with closing(Video(tmp_path / "run.mp4")) as video:
        video.add(picture)
        video.add(picture[:1])
    assert imageio_ffmpeg.count_frames_and_secs(tmp_path / "run.mp4")[0] == 1
