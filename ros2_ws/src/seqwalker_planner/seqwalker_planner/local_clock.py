"""The time of day by which routines run, and by which the robot waits."""

import time
from dataclasses import dataclass

from seqwalker_ros.node import StageNode
from seqwalker_ros.restart_state import RestartState


@dataclass(frozen=True)
class Epoch:
    """The Unix time that a simulated clock's zero stands for."""

    unix_s: float


class LocalClock:
    """The computer's clock. With `use_sim_time` it starts there, at the simulation's pace."""

    def __init__(self, node: StageNode) -> None:
        self._ros, self._restart = node.get_clock(), RestartState(node, Epoch)
        self._is_simulated, self._epoch = (
            node.setting("use_sim_time", False),
            self._restart.inherited,
        )

    @property
    def is_set(self) -> bool:
        """False until a simulation has told its time."""
        return self.steady_s() > 0

    def steady_s(self) -> float:
        """For durations: it does not leap when the computer's clock is set."""
        return self._ros.now().nanoseconds / 1e9 if self._is_simulated else time.monotonic()

    def now_s(self) -> float:
        """As a Unix time."""
        if not (self._is_simulated and self.is_set):
            return time.time()
        self._epoch = self._epoch or Epoch(time.time() - self.steady_s())
        self._restart.keep(self._epoch)
        return self._epoch.unix_s + self.steady_s()
