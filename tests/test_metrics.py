import pytest

from scenes import room
from seqwalker.geometry import Pose
from seqwalker.record import RunRecord, StepRecord
from seqwalker_training.episodes import Episode
from seqwalker_training.metrics import score, summarise

THERE_AND_BACK = Episode("e", "room", Pose(-3, -2, 0), (), ((-3, 2), (-3, -2)), 8.0, (), ())


def scored(tmp_path, points, status="succeeded", episode=THERE_AND_BACK):
    simulator, _ = room(tmp_path, partition=((-2.45, -3, 0), (-2.35, 1.5, 2.5)))
    step = {"z": 0, "action": "forward", "phrase": 0, "mode": "explore", "collided": False}
    steps = [StepRecord(pose=(*point, 0), seconds=0, **step) for point in points]
    texts = {"instruction": "", "phrases": [], "tasks": [], "message": ""}
    run = RunRecord(agent="learned", labels="simulator", status=status, steps=steps, **texts)
    return score(episode, run, simulator)


def test_standing_still_is_success_but_not_ordered_success(tmp_path):
    result = scored(tmp_path, [(-3, -2)])
    assert (result.sr, result.ordered_sr, result.goals_reached) == (True, False, 0)


def test_spl_is_shortest_over_travelled(tmp_path):
    result = scored(tmp_path, [(-3, -2), (-3, 2), (-3, 1), (-3, 2), (-3, -2)])
    assert result.ordered_sr
    assert (result.tl, result.spl) == pytest.approx((10, 0.8))


def test_success_needs_a_stop_within_the_steps(tmp_path):
    route = [(-3, -2), (-3, 2), (-3, -2)]
    for result in (
        scored(tmp_path, route, "no_progress"),
        scored(tmp_path, route + route[:1] * 498),
    ):
        assert (result.os, result.sr, result.spl) == (True, False, 0)


def test_the_other_side_of_a_wall_is_not_near(tmp_path):
    result = scored(tmp_path, [(-3, 2), (-2, -2)])
    assert result.ne > 7 and not result.sr


def test_the_summary_counts_goals_and_gives_wilsons_interval(tmp_path):
    good, bad = scored(tmp_path, [(-3, 2), (-3, -2)]), scored(tmp_path, [(-3, 2)])
    summary = summarise([good] * 8 + [bad] * 2)
    assert (summary["episodes"], summary["ordered_sr"], summary["cpsub_t"]) == (10, 0.8, 0.9)
    assert (summary["sr_low"], summary["sr_high"]) == pytest.approx((0.490, 0.943), abs=1e-3)
