"""Watches the battery's charge, and says when it is time to go to the dock."""

from seqwalker.config.missions import MissionsConfig

AGAIN = 0.05
"""If the robot is stopped or sent elsewhere, it sets off again when this much more has gone."""
PER_CENT_ABOVE = 2.0
"""A charge is from 0 to 1, and some gauges pass 1 a little. Above this, a driver gives per cent."""


class BatteryMonitor:
    """Takes a battery's readings. It is low from `low_battery` until `charged_battery`."""

    def __init__(self, config: MissionsConfig) -> None:
        self._config, self._alarm_at, self._full = config, config.low_battery, 1.0
        self.charge: float | None = None
        self.is_low = self.is_charging = False

    def hear(self, charge: float, *, charging: bool) -> bool:
        """Returns whether to set off for the dock now. A charge of NaN is not known."""
        self.is_charging, low = charging, self._config.low_battery
        if not 0 <= charge <= 100 * PER_CENT_ABOVE:
            return False
        self._full = 100.0 if charge > PER_CENT_ABOVE else self._full
        self.charge = charge = min(1.0, charge / self._full)
        is_spent = low > 0 and charge <= low
        self.is_low = is_spent or (self.is_low and charge < self._config.charged_battery)
        if is_spent and charge <= self._alarm_at:
            self._alarm_at = charge - AGAIN
            return not charging
        self._alarm_at = max(self._alarm_at, min(low, charge - AGAIN))
        return False
