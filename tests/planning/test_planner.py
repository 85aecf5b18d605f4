import math
from collections import Counter
from random import Random

import numpy as np
import pytest

from seqwalker.actions import Action, Mode, Status
from seqwalker.config import load_config
from seqwalker.config.planner import PlannerConfig
from seqwalker.config.verification import VerificationConfig
from seqwalker.geometry import Pose
from seqwalker.language.instruction import parse_route
from seqwalker.mapping.snapshot import LocalMap, MapSnapshot
from seqwalker.perception.features import PhraseSelection
from seqwalker.planning.executor import TaskExecutor
from seqwalker.planning.policy.choice import choose_move, wants_stop
from seqwalker.planning.policy.watchdog import ProgressWatchdog
from seqwalker.planning.skills.follow_sentences import FollowSentences
from seqwalker.planning.verification import Verifier

HERE = (0.0, 0.0)
PREFERS_FORWARD = np.array([0.0, 0.6, 0.1, 0.3])
TOKENS = np.random.default_rng(0).normal(size=(6, 576)).astype(np.float16)
OPEN_FLOOR = LocalMap(np.zeros((2, 2, 64, 64), np.uint8), blocked_ahead=False)


def verifier(**changes):
    both = {"order_term": True, "similarity_term": True, "scale": 1}
    return Verifier(VerificationConfig(**both | changes))


def gated(phrase, similarities=(0, 0, 0, 0), selected=0):
    return PhraseSelection(selected, TOKENS, phrase, np.array(similarities))


@pytest.mark.parametrize(
    ("phrase", "next_similarity", "both", "order_alone", "similarity_alone"),
    [
        (0, 0.0, False, False, False),
        (None, 0.0, False, False, False),
        (1, 0.4, False, False, False),
        (1, 0.2, False, False, True),
        (2, 0.4, False, True, False),
        (2, 0.2, True, True, True),
    ],
)
def test_the_two_terms(phrase, next_similarity, both, order_alone, similarity_alone):
    selection = gated(phrase, (0.9, next_similarity, 0.9, 0.9))
    assert verifier().should_turn_back(selection, HERE) == both
    assert verifier(similarity_term=False).should_turn_back(selection, HERE) == order_alone
    assert verifier(order_term=False).should_turn_back(selection, HERE) == similarity_alone


def test_after_the_last_phrase_the_next_is_the_last_itself():
    for last_similarity, expected in ((0.9, False), (0.1, True)):
        checks = verifier()
        checks.should_turn_back(gated(1, (0, 0.9)), HERE)
        assert checks.should_turn_back(gated(0, (0.9, last_similarity)), HERE) == expected


def test_the_threshold_adapts_as_the_paper_says_and_outlives_an_instruction():
    checks = verifier(scale=0.2)
    for _ in range(29):
        checks.count_action()
    assert checks.threshold == pytest.approx(0.2 * 0.28)
    checks.should_turn_back(gated(1), HERE)
    assert checks.threshold == pytest.approx(0.2 * 0.31)
    checks.should_turn_back(gated(3), HERE)
    checks.begin()
    assert checks.threshold == pytest.approx(0.2 * 0.26)
    for _ in range(1000):
        checks.count_action()
    assert checks.threshold == pytest.approx(0.2 * 0.05)


def test_a_fixed_threshold_stays():
    checks = verifier(adaptive=False)
    assert checks.should_turn_back(gated(2), HERE)
    assert checks.threshold == 0.3


def test_retries_are_bounded_at_one_place():
    checks = verifier(retries_per_place=2)
    assert [checks.should_turn_back(gated(3), HERE) for _ in range(3)] == [True, True, False]
    assert checks.should_turn_back(gated(0), (5.0, 0.0))


def test_an_undone_action_gives_way_to_the_second_best():
    greedy = PlannerConfig(temperature=0)
    assert choose_move(PREFERS_FORWARD, greedy, Random(0), Action.STOP, False) is Action.FORWARD
    second = choose_move(PREFERS_FORWARD, greedy, Random(0), Action.STOP, False, Action.FORWARD)
    assert second is Action.TURN_RIGHT


def test_sampling_sharpens_and_the_guards_hold():
    config, rng = PlannerConfig(temperature=0.5), Random(0)

    def draws(last, blocked):
        return Counter(
            choose_move(PREFERS_FORWARD, config, rng, last, blocked) for _ in range(2000)
        )

    assert draws(Action.STOP, False)[Action.FORWARD] / 2000 == pytest.approx(36 / 46, abs=0.03)
    assert set(draws(Action.TURN_LEFT, False)) == {Action.FORWARD, Action.TURN_LEFT}
    assert set(draws(Action.TURN_LEFT, True)) == {Action.TURN_LEFT}


def test_stopping_by_threshold_or_by_argmax():
    probabilities = np.array([0.2, 0.5, 0.2, 0.1])
    assert wants_stop(probabilities, PlannerConfig(stop_probability=0.15))
    assert not wants_stop(probabilities, PlannerConfig(stop_probability=None))


def following(config, phrases):
    skill = FollowSentences(config)
    executor = TaskExecutor([skill], config)
    executor.begin(parse_route(["Go straight."] * phrases, (), {}))
    return skill, executor


def at(x):
    return MapSnapshot(Pose(x, 0, 0), Pose(x, 0, 0), local_map=OPEN_FLOOR)


def test_turning_back_restores_the_pose_and_the_memory(monkeypatch):
    terms = ["verification.order_term=true", "verification.similarity_term=true"]
    skill, executor = following(load_config(overrides=[*terms, "planner.temperature=0"]), 4)
    queries, real_step = [], skill._policy.step
    monkeypatch.setattr(skill._policy, "step", lambda one: queries.extend(one) or real_step(one))
    executor.step(at(0), gated(0))
    first_try = executor.step(at(0.25), gated(0))
    back = executor.step(at(0.5), gated(3))
    assert (back.motion.action, back.motion.return_to) == (Action.TURN_BACK, at(0.25).pose)
    assert executor.needs.route.step == 2
    second_try = executor.step(at(0.25), gated(0))
    assert (first_try.mode, back.mode, second_try.mode) == (Mode.EXPLORE, Mode.VERIFY, Mode.VERIFY)
    assert second_try.motion.action is not first_try.motion.action
    assert (queries[2].state == queries[1].state).all()
    assert (queries[2].cues == queries[1].cues).all()
    assert executor.needs.route.step == 3


def test_a_robot_that_cannot_move_looks_every_third_step_and_ends_with_no_progress():
    _, executor = following(load_config(overrides=["policy.reads=sentences"]), 2)
    looks, decisions = [], []
    for _ in range(61):
        looks.append(executor.needs.look)
        decisions.append(executor.step(at(0), PhraseSelection(0, TOKENS)))
    assert np.flatnonzero(looks).tolist() == list(range(0, 61, 3))
    assert not any(decision.outcome for decision in decisions[:-1])
    assert decisions[-1].outcome.status is Status.NO_PROGRESS
    assert decisions[-1].motion.action is Action.STOP


def first_outcome(poses, phrases):
    watchdog = ProgressWatchdog(PlannerConfig(), 2)
    outcomes = map(watchdog.check, poses, phrases)
    return next((outcome.status for outcome in outcomes if outcome), None)


def test_the_watchdog_tells_circling_from_going_there_and_back():
    circling = [Pose(math.cos(n / 4), math.sin(n / 4), 0) for n in range(200)]
    assert first_outcome(circling, [0] * 200) is Status.NO_PROGRESS
    out = [Pose(n / 4, 0, 0) for n in range(600)]
    assert first_outcome(out[:100] + out[99::-1], [0] * 100 + [1] * 100) is None
    assert first_outcome(out, [0] * 600) is Status.STEP_LIMIT
