"""The life cycle and the settings that all of SeqWalker's nodes share."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

import rclpy
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.executors import ExternalShutdownException
from rclpy.lifecycle import LifecycleNode, State, TransitionCallbackReturn
from seqwalker_interfaces.msg import Health

from seqwalker.config import Config, load_config
from seqwalker.errors import InputError
from seqwalker_ros import qos

Value = TypeVar("Value", str, bool, float)

UNGROUPED = ("agent", "device")
"""The settings whose names have no dot."""


class StageNode(LifecycleNode):  # type: ignore[misc]
    """Configuring reads the settings and loads the stage. If that fails, the node stays up.

    Configuring again loads the stage anew, but keeps the topics: `connect` is called only once.
    """

    config: Config

    def __init__(self, name: str) -> None:
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.active = False
        self._connected = False
        self._mirrored: dict[str, Any] = {}
        self._health = self.create_publisher(Health, "health", qos.RECENT)

    def load(self) -> None:
        """Make the stage from `self.config`. Raises `InputError`."""
        raise NotImplementedError

    def connect(self) -> None:
        """Create the topics and services."""

    def setting(self, name: str, default: Value) -> Value:
        """One of the node's own parameters."""
        if not self.has_parameter(name):
            self.declare_parameter(name, default)
        return type(default)(self.get_parameter(name).value)

    def while_active(self, callback: Callable[..., None]) -> Callable[..., None]:
        """Wrap a callback so that it rests with the node, and bad data does not end the node."""

        def guarded(*arguments: Any) -> None:
            try:
                if self.active:
                    callback(*arguments)
            except InputError as error:
                self.get_logger().error(str(error), throttle_duration_sec=5)

        return guarded

    def on_configure(self, state: State) -> TransitionCallbackReturn:
        try:
            self.config = self._read_config()
            self.load()
        except InputError as error:
            self.get_logger().error(str(error))
            self.report(active=False, problem=str(error))
            return TransitionCallbackReturn.FAILURE
        except Exception as error:  # rclpy would swallow it without a word.
            self.get_logger().error(repr(error))
            self.report(active=False, problem=repr(error))
            raise
        if not self._connected:
            self.connect()
            self._connected = True
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self.report(active=True)
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: State) -> TransitionCallbackReturn:
        self.report(active=False, problem="it was deactivated")
        return TransitionCallbackReturn.SUCCESS

    def on_shutdown(self, state: State) -> TransitionCallbackReturn:
        self.report(active=False, problem="it was shut down")
        return TransitionCallbackReturn.SUCCESS

    def report(self, *, active: bool, problem: str = "") -> None:
        self.active = active
        health = Health(node=self.get_name(), active=active, problem=problem)
        health.agent = self.config.agent if active else ""
        self._health.publish(health)

    def _read_config(self) -> Config:
        """Parameters override the named config. The other settings are declared, to be seen."""
        for name, value in self._mirrored.items():
            if self.get_parameter(name).value == value:  # Nobody set it, so it is no override.
                self.undeclare_parameter(name)
        self._mirrored, overrides = {}, []
        for name, parameter in self.get_parameters_by_prefix("").items():
            if name in UNGROUPED or ("." in name and not name.startswith("qos_overrides")):
                overrides.append(f"{name}={json.dumps(parameter.value, default=list)}")
        config = load_config(self.setting("config", "default"), overrides)
        ungrouped = {name: getattr(config, name) for name in UNGROUPED}
        for name, value in (ungrouped | config.flat()).items():
            if (
                value is not None
                and not self.has_parameter(name)
                and not name.startswith("training")
            ):
                descriptor = ParameterDescriptor(dynamic_typing=True)
                self._mirrored[name] = self.declare_parameter(name, value, descriptor).value
        return config


def spin(make_node: Callable[[], StageNode]) -> None:
    """A node's `main`."""
    rclpy.init()
    with suppress(KeyboardInterrupt, ExternalShutdownException):
        node = make_node()
        autostart = node.setting("autostart", True)
        if autostart and node.trigger_configure() == TransitionCallbackReturn.SUCCESS:
            node.trigger_activate()
        while rclpy.ok():
            try:
                rclpy.spin(node)
            except RuntimeError as error:
                # rclpy raises on a request for a transition that the node's state does not have.
                if "lifecycle state machine" in str(error):
                    node.get_logger().error("that transition is not open in this state")
                elif rclpy.ok():  # Otherwise a signal closed the context under a callback.
                    raise
    rclpy.try_shutdown()
