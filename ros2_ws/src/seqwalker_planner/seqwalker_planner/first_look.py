"""Has a robot that is launched lost look round, without waiting to be told."""

import time

from seqwalker.language.instruction import LOCATE
from seqwalker.mapping.snapshot import Localization
from seqwalker.planning.missions.missions import Missions

WAIT_S = 3.0
"""A localiser's pose may be confirmed in this time, with no need to move."""


class FirstLook:
    """Queues one job, at launch only: a robot that gets lost later may be in someone's arms."""

    def __init__(self) -> None:
        self._is_over, self._ready_s = False, float("inf")

    def tick(self, missions: Missions, localization: str, *, is_ready: bool) -> None:
        self._is_over |= bool(missions.running) or localization not in ("", Localization.SEARCHING)
        if self._is_over or not (is_ready and localization):
            return
        self._ready_s = min(self._ready_s, time.monotonic())
        if time.monotonic() - self._ready_s > WAIT_S:
            self._is_over = True
            missions.enqueue(LOCATE.phrases[0], LOCATE)
