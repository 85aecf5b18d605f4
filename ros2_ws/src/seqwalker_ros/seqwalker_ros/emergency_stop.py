"""The emergency stop's topic and services, and the file that keeps it latched between launches."""

from collections.abc import Callable
from dataclasses import replace

from pydantic import TypeAdapter
from rclpy.event_handler import SubscriptionEventCallbacks
from std_msgs.msg import Bool
from std_srvs.srv import Trigger

from seqwalker.errors import InputError
from seqwalker.navigation.sensor_watchdog import EmergencyStop
from seqwalker.storage import replacing
from seqwalker_ros import qos
from seqwalker_ros.node import StageNode, state_folder

STATE = TypeAdapter(EmergencyStop)


class EmergencyStopInput:
    """Hears the emergency stop in any lifecycle state. Only its release service unlatches it."""

    def __init__(self, node: StageNode, on_press: Callable[[], None]) -> None:
        self._logger, self._on_press = node.get_logger(), on_press
        self._path = state_folder(node) / "emergency_stop.json"
        try:
            self.state = STATE.validate_json(self._path.read_bytes())
        except FileNotFoundError:
            self.state = EmergencyStop()
        except (OSError, ValueError):
            self._logger.error(f"{self._path} cannot be read, so the emergency stop is latched")
            self.state = EmergencyStop(latched=True)
        self._saved = replace(self.state)
        # No one profile hears a held value, a volatile publisher and a best-effort one.
        for profile in qos.LATEST, qos.LIVE, qos.SENSOR:
            quiet = SubscriptionEventCallbacks(use_default_callbacks=False)
            node.create_subscription(
                Bool, "emergency_stop", self._on_button, profile, event_callbacks=quiet
            )
        node.create_service(Trigger, "latch_emergency_stop", self._on_latch)
        node.create_service(Trigger, "release_emergency_stop", self._on_release)

    def _on_button(self, pressed: Bool) -> None:
        was_latched = self.state.latched
        self.state.press(pressed.data)
        if self.state.latched and not was_latched:
            self._on_press()  # The wheels first: saving waits for the disk.
        self._save()

    def _on_latch(self, request: Trigger.Request, _: object) -> Trigger.Response:
        """Unlike a press on the topic, it cannot pass for a real button's being let go."""
        if not self.state.latched:
            self.state.latched = True
            self._on_press()
        self._save()
        return Trigger.Response(success=True)

    def _on_release(self, request: Trigger.Request, _: object) -> Trigger.Response:
        if not self.state.release():
            return Trigger.Response(success=False, message="emergency_stop is still true")
        self._logger.info("the emergency stop is released")
        self._save()
        return Trigger.Response(success=True)

    def _save(self) -> None:
        if self.state == self._saved:
            return
        try:
            with replacing(self._path) as scratch:
                scratch.write_bytes(STATE.dump_json(self.state))
            self._saved = replace(self.state)
        except InputError as error:
            problem = f"a restart would lose the emergency stop's state: {error}"
            self._logger.error(problem, throttle_duration_sec=5)
