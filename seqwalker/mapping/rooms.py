"""What kind of room each area is: how it looks, and what stands in it."""

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.captions import ROOM_CAPTIONS, THING_CAPTIONS, caption
from seqwalker.config import LookupConfig
from seqwalker.household import FURNITURE, ROOMS
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.matching import RIVALS, Matcher
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.messages import Lexicon

SMOOTHING_M = 0.8
FURNITURE_LOGITS = 5.0
FURNITURE_M = 4.0
"""How far a bed makes a bedroom. In an open plan no wall ends it."""


def room_matcher(
    scene: SceneMap, plan: FloorPlan, things: Matcher, lexicon: Lexicon, config: LookupConfig
) -> Matcher:
    areas = scene.areas.points
    rooms = plan.rooms[plan.cells(areas)]
    matcher = Matcher(scene.areas, lexicon, ROOM_CAPTIONS, config, SMOOTHING_M, rooms)

    ranked = np.sort(things.rival_logits, axis=1)
    leads = ranked[:, -1] - ranked[:, -1 - RIVALS : -1].mean(axis=1)
    sure = (leads >= config.sure) & (things.weights >= config.min_weight)
    seen, points = things.rival_logits[sure].argmax(axis=1), scene.things.points[sure]
    for room, furniture in FURNITURE.items():
        signs = points[np.isin(seen, [THING_CAPTIONS.index(caption(one)) for one in furniture])]
        nearness = np.exp(-((cdist(areas[:, :2], signs[:, :2]) / FURNITURE_M) ** 2))
        nearness *= rooms[:, None] == plan.rooms[plan.cells(signs)]
        evidence = nearness.max(axis=1, initial=0)
        matcher.rival_logits[:, ROOMS.index(room)] += FURNITURE_LOGITS * evidence
    return matcher
