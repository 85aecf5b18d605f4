"""Missions outlast a launch."""

import time

import pytest

from scenes import ROOM, write_glb
from seqwalker.actions import Status
from seqwalker.language.schedule import Schedule

pytestmark = pytest.mark.slow


@pytest.fixture
def arguments(tmp_path):
    return {"scene": write_glb(tmp_path / "room.glb", ROOM), "labels": "predicted"}


def test_routines_and_the_queue_are_kept_beside_the_map(start_graph, light, arguments, tmp_path):
    arguments["map"] = str(tmp_path / "home")
    with start_graph(arguments, light, ros_home=tmp_path / "user") as (client, _):
        client.wait_until_ready()
        client.send("Turn around. " * 100)
        client.send("Turn left.", queue=True)
        daily = client.add_routine("Turn right.", Schedule(after_s=86400, every_s=86400))
        missed = client.add_routine("Turn right.", Schedule(after_s=8))
    time.sleep(max(0, missed.next_s + 1 - time.time()))
    with start_graph(arguments, light, ros_home=tmp_path / "user") as (client, _):
        client.wait_until_ready()
        agenda = client.agenda()
        assert agenda.routines == (daily,) and [job.state for job in agenda.queue] == ["held"]
        cut_short, skipped = client.history()
        assert (cut_short.state, skipped.state) == (Status.NODE_FAILED, Status.SKIPPED)
        client.resume()
        assert client.spin_until(lambda: len(client.history()) == 3, 60)
        assert client.job(2).state is Status.SUCCEEDED
    assert not (tmp_path / "user/seqwalker/missions").exists()
