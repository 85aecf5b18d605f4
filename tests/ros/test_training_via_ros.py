"""`seqwalker train` through the real bridge and mapping node, against the same in one process."""

import numpy as np
import pytest

from school import TINY, write_walks
from vlnce import seqwalker, write


@pytest.mark.slow
def test_teacher_forcing_and_a_dagger_round_record_the_same_steps(tmp_path):
    episodes = write_walks(tmp_path)
    tours = write(tmp_path / "tours.json", {"train": {"room": [[1, 2], [3, 4]]}})
    changes = "rounds=2", "buffer_rounds=3", "expert_decay=0.3", "label_noise=1"
    settings = [*TINY, *(f"training.{change}" for change in changes)]
    options = [f"--episodes={episodes}", f"--tours={tours}", *(f"--set={s}" for s in settings)]
    for via in ("process", "ros"):
        done = seqwalker("train", *options, f"--via={via}", f"--out={via}", cwd=tmp_path)
        assert done.returncode == 0, done.stderr

    shards = sorted((tmp_path / "process").glob("recordings/*/*.npz"))
    assert [shard.parent.name for shard in shards] == ["0000", "0001"]
    for shard in shards:
        same = tmp_path / "ros" / shard.relative_to(tmp_path / "process")
        direct, graph = np.load(shard), np.load(same)
        assert direct["lengths"].tolist() == graph["lengths"].tolist()
        assert direct["lengths"].sum() > 20
        for name in direct.keys() - {"format", "lengths"}:
            for column in ("text", "action"):
                assert (direct[name][column] == graph[name][column]).all()
            # A pose loses its last bit as a quaternion, which can move a point on a cell's edge.
            assert (direct[name]["crops"] != graph[name]["crops"]).mean() < 1e-3
            assert graph[name]["cues"] == pytest.approx(direct[name]["cues"], abs=1e-5)
