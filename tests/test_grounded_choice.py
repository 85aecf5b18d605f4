"""Which of several like things a task means."""

import numpy as np
import pytest

from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.scene_map import FREE
from seqwalker.messages import Matches, Place, Survey
from seqwalker.planning.grounded.quest import Quest
from seqwalker.planning.grounded.terrain import Terrain

CONFIG, HERE = load_config(), Pose(0, 0, 0)
SHAPE = 240, 240
HALL = FloorPlan((-12, -12), 0.1, np.full(SHAPE, FREE), np.zeros(SHAPE, bool), np.ones(SHAPE))
LEFT, RIGHT, AHEAD, FAR = (1, 3), (1, -3.5), (6, 0), (10, 0)
BED = Landmark("bed")


def matches(merits):
    places = (Place(np.array([(*xy, 0.5)]), merit, merit) for xy, merit in merits.items())
    return Matches(tuple(places), np.zeros((0, 3)))


def chosen(merits, landmark, **quest):
    survey = Survey(HALL, {landmark: matches(merits), BED: matches({(1, -9): 7})})
    terrain = Terrain(HALL, HERE, [], CONFIG)
    return Quest(landmark, HERE, **quest).candidates(survey, terrain, CONFIG.lookup.sure)[0].xy


@pytest.mark.parametrize(
    ("qualifiers", "quest", "expected"),
    [
        ({}, {}, LEFT),
        ({"side": "right"}, {}, RIGHT),
        ({"ordinal": 3}, {}, AHEAD),
        ({"ordinal": -1}, {}, FAR),
        ({"other": True}, {"visited": [LEFT]}, RIGHT),
        ({}, {"unreachable": [LEFT, RIGHT]}, AHEAD),
        ({}, {"onward": BED}, RIGHT),
    ],
)
def test_among_equal_matches(qualifiers, quest, expected):
    merits = dict.fromkeys((FAR, AHEAD, RIGHT, LEFT), 6)
    assert chosen(merits, Landmark("chair", **qualifiers), **quest) == expected


def test_an_errand_goes_far_for_a_better_match_and_a_route_does_not():
    merits = {(2, 0): 4.5, FAR: 6.5}
    assert chosen(merits, Landmark("chair")) == FAR
    assert chosen(merits, Landmark("chair"), en_route=True) == (2, 0)
