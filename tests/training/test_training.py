"""Collecting: what the expert teaches, on which maps, and through how many open scenes."""

import math
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from school import learned, recorded, untrained, worded, write_walks
from seqwalker.actions import POLICY_ACTIONS, Action
from seqwalker.errors import InputError
from seqwalker.sim.mesh import MeshSimulator
from seqwalker.sim.opening import open_simulator
from seqwalker_training.dataset.joining import join_plainly
from seqwalker_training.dataset.stitching import stitch
from seqwalker_training.episode_file import read_episodes
from seqwalker_training.expert import ARRIVED_M
from seqwalker_training.generation.splits import generate_episodes
from seqwalker_training.imitation import rollout_workers
from seqwalker_training.imitation.replay_buffer import list_shard, write_shard
from seqwalker_training.imitation.rollout import collect
from seqwalker_training.imitation.rounds import round_shards
from seqwalker_training.imitation.training_data import TrainingData, with_phrases

PLAIN = "training.pose_noise=0", "training.other_cameras=0"
CONFIG = worded(*PLAIN)
STOP = POLICY_ACTIONS.index(Action.STOP)


@pytest.fixture(scope="module")
def walk_file(tmp_path_factory):
    return write_walks(tmp_path_factory.mktemp("walks"))


@pytest.fixture(scope="module")
def walks(walk_file):
    return [episode for (episode,) in TrainingData.read(walk_file, CONFIG).tours]


def test_teacher_forcing_records_each_phrase_to_its_end_on_a_map_that_starts_unknown():
    (episode,) = generate_episodes("train", 1, (1, 1), seed=1)
    recordings = recorded([[episode]], CONFIG)
    assert len(recordings) == len(episode.legs)
    for recording in recordings:
        assert recording.action.tolist().index(STOP) == len(recording) - 1
        assert recording.progress[-1] >= recording.progress[0]
    first_occupancy = recordings[0].crops[0, 0, 0]
    assert first_occupancy[:32].any() and not first_occupancy[34:].any()


def test_dagger_lets_the_learner_stray(walks):
    forced, strayed = (recorded([walks[:1]], CONFIG, share) for share in (1, 0))
    assert sum(map(len, strayed)) > 1.5 * sum(map(len, forced))


def test_a_stitched_episode_is_taught_through_its_goals_in_order(walk_file):
    episode = stitch(read_episodes(walk_file)[:2], join_plainly)
    recordings = recorded([[episode]], CONFIG)
    assert episode.waypoints_only and episode.legs[1].end.position == episode.goals[0]
    assert [one.text[0] for one in recordings] == [leg.text for leg in episode.legs]
    assert all(math.hypot(*one.target[-1]) <= ARRIVED_M for one in recordings)


def test_the_whole_instruction_stops_only_at_the_end_though_phrases_share_a_waypoint(walks):
    config = worded("training.whole_share=1")
    wordy = replace(walks[0], legs=(), instruction="Go. Go on. And on. Yet more. Then stop.")
    episode = with_phrases(wordy, config)
    (recording,) = recorded([[episode]], config)
    assert episode.legs[0].end == episode.legs[1].end
    assert recording.progress[recording.action == STOP].min() > 0.4


def test_an_episode_is_given_up_where_no_path_leads_on(tmp_path):
    walled = write_walks(tmp_path, wall=((-4, 0.45, 0), (4, 0.55, 2)))
    tours = TrainingData.read(walled, CONFIG).tours[:1]
    recordings, given_up = collect(tours, untrained(CONFIG), 1, Random(0))
    assert (given_up, [one.text[0] for one in recordings]) == (1, ["Walk ahead."])


def test_the_map_lasts_through_a_tour_and_the_memory_does_not(walks):
    config = worded(*PLAIN, "policy.memory=instruction")
    _, toured = recorded([[walks[0], walks[2]]], config)
    (alone,) = recorded([[walks[2]]], config)
    assert not alone.crops[0, 0, 0, 34:].any() and toured.crops[0, 0, 0, 34:].any()
    assert np.array_equal(toured.cues, alone.cues) and np.array_equal(toured.action, alone.action)


def test_few_scenes_are_open_at_once_and_all_are_closed(walks, monkeypatch):
    room, log = open_simulator(walks[0].scene, rollout_workers.coarse(CONFIG), colour=False), []
    monkeypatch.setattr(rollout_workers, "OPEN_SCENES", 2)
    monkeypatch.setattr(rollout_workers, "open_simulator", lambda *_, colour: log.append(1) or room)
    monkeypatch.setattr(MeshSimulator, "close", lambda _: log.append(-1))
    tours = [[replace(walks[0], scene=scene)] for scene in "abcab"]
    assert len(recorded(tours, CONFIG)) == 2 * len(tours)
    assert (log.count(1), np.cumsum(log).max(), sum(log)) == (3, 2, 0)

    with pytest.raises(InputError, match="inside a wall"):
        recorded([*tours, [replace(walks[0], scene="b", start=walks[0].start.advanced(9))]], CONFIG)
    assert sum(log) == 0


def test_rounds_take_every_episode_once_before_any_twice_and_cut_no_tour(walks):
    episodes = [replace(walks[0], id=str(n), scene=f"scene{n % 3}") for n in range(60)]
    plan = worded("training.episodes_per_round=20", "training.episodes_per_shard=8").training
    rounds = [round_shards([[one] for one in episodes], plan, n) for n in range(3)]
    assert [len(shard) for shard in rounds[0]] == [8, 8, 4]
    taken = [one.id for shards in rounds for shard in shards for (one,) in shard]
    assert sorted(taken, key=int) == [one.id for one in episodes]
    assert round_shards([episodes], plan, 1) == [[episodes]]


def test_a_shard_gives_back_any_one_recording_and_is_named_if_damaged(tmp_path, walks):
    recordings, path = recorded([walks[:1]], CONFIG), tmp_path / "0.npz"
    write_shard(recordings, path)
    stored = list_shard(path)
    assert [one.frames for one in stored] == list(map(len, recordings))
    np.testing.assert_equal(vars(stored[1].load()), vars(recordings[1]))
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(InputError, match=r"0\.npz is damaged"):
        list_shard(path)


@pytest.mark.slow
def test_every_episode_of_r2rs_train_split_gets_phrases_that_end_at_its_goal(data):
    tours = TrainingData.read(data / "r2r_ce/train/train.json.gz", learned(name="paper")).tours
    assert len(tours) > 10_000
    assert all(one.legs[-1].end.position == one.goals[0] for (one,) in tours)
