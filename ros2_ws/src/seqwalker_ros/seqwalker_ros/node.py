"""The base class of SeqWalker's nodes, and the `main` that runs one."""

import json
import os
import signal
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.clock import Clock, ClockType
from rclpy.lifecycle import LifecycleNode, State, TransitionCallbackReturn
from rclpy.node import Node
from seqwalker_interfaces.msg import Health

from seqwalker.config import Config, load_config
from seqwalker.config.parameters import UNGROUPED, overrides_of
from seqwalker.errors import InputError, one_line_errors
from seqwalker.signals import ending_signals
from seqwalker_ros import qos
from seqwalker_ros.executor import LeanExecutor
from seqwalker_ros.heartbeat import Heartbeat
from seqwalker_ros.network import ros_context
from seqwalker_ros.throttle import BATCH_S, IdleThrottle

Value = TypeVar("Value", str, bool, float)

FLUSH_S = 0.1
"""A process that ends at once may take its last messages with it, such as an action's result."""


class StageNode(LifecycleNode):  # type: ignore[misc]
    """A lifecycle node that wraps one stage, with its settings, health, diagnostics and heartbeat.

    Configuring reads the settings and loads the stage. If that fails, the node stays up.
    Configuring again loads the stage anew, but keeps the topics: `connect` is called only once.
    """

    config: Config

    def __init__(self, name: str) -> None:
        self.throttle = IdleThrottle()
        super().__init__(name, automatically_declare_parameters_from_overrides=True)
        self.active = False
        self._connected = False
        self._mirrored: dict[str, Any] = {}
        self._health = self.create_publisher(Health, "health", qos.RECENT)
        self._reported, self._bad_data = Health(), ""
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", qos.LIVE)
        self.wall_clock = Clock(clock_type=ClockType.STEADY_TIME)
        self.create_timer(1.0, self._diagnose, clock=self.wall_clock)
        self.report(active=False)  # Or a restarted node would pass for the one before it.
        self.heartbeat = Heartbeat(self)

    @property
    def default_callback_group(self) -> IdleThrottle:
        return self.throttle

    def load(self) -> None:
        """Make the stage from `self.config`. Raises `InputError`."""
        raise NotImplementedError

    def connect(self) -> None:
        """Create the topics and services."""

    def examine(self) -> dict[str, object]:
        """An active node's figures for `/diagnostics`. Raises `InputError` if all is not well."""
        return {}

    def finish(self) -> None:
        """The last work of an active node, before it is deactivated or its process ends."""

    def create_service(self, *arguments: Any, **options: Any) -> Any:
        return super().create_service(*arguments, **{"qos_profile": qos.REQUESTS} | options)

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
                self._bad_data = str(error)
                self.get_logger().error(str(error), throttle_duration_sec=5)

        return guarded

    def on_configure(self, state: State) -> TransitionCallbackReturn:
        try:
            self.config = self._read_config()
            self.load()
            if not self._connected:
                self.connect()
                self._connected = True
        except Exception as error:  # rclpy would swallow it without a word.
            problem = str(error) if isinstance(error, InputError) else repr(error)
            self.get_logger().error(problem)
            self.report(active=False, problem=problem)
            return TransitionCallbackReturn.FAILURE
        return TransitionCallbackReturn.SUCCESS

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self.report(active=True)
        return TransitionCallbackReturn.SUCCESS

    def on_deactivate(self, state: State) -> TransitionCallbackReturn:
        return self.retire("it was deactivated")

    def on_shutdown(self, state: State) -> TransitionCallbackReturn:
        return self.retire("it was shut down")

    def retire(self, reason: str) -> TransitionCallbackReturn:
        self.while_active(self.finish)()
        self.report(active=False, problem=reason)
        return TransitionCallbackReturn.SUCCESS

    def report(self, *, active: bool, problem: str = "", state: str = "") -> None:
        """Publish the node's health, if it has changed."""
        self.active = active
        health = Health(node=self.get_name(), active=active, problem=problem, state=state)
        if health != self._reported:
            self._reported = health
            self._health.publish(health)

    def _diagnose(self) -> None:
        """Publish `/diagnostics`. Bad data is reported for a second, or as long as it comes."""
        figures: dict[str, object] = {}
        self.while_active(lambda: figures.update(self.examine()))()
        problem, self._bad_data = self._bad_data or self._reported.problem, ""
        status = DiagnosticStatus(name=self.get_fully_qualified_name(), hardware_id="seqwalker")
        status.level = status.ERROR if problem else status.OK if self.active else status.WARN
        status.message = problem or ("active" if self.active else "not active")
        status.values = [KeyValue(key=key, value=str(value)) for key, value in figures.items()]
        array = DiagnosticArray(status=[status])
        array.header.stamp = self.get_clock().now().to_msg()
        self._diagnostics.publish(array)

    def _read_config(self) -> Config:
        """Parameters override the named config. The other settings are declared, to be seen."""
        for name, value in self._mirrored.items():
            if self.get_parameter(name).value == value:  # Nobody set it, so it is no override.
                self.undeclare_parameter(name)
        self._mirrored, given = {}, self.get_parameters_by_prefix("")
        overrides = overrides_of({name: parameter.value for name, parameter in given.items()})
        level = not self.setting("simulated", False)
        config = load_config(self.setting("config", "default"), overrides, level=level)
        ungrouped = {name: getattr(config, name) for name in UNGROUPED}
        for name, value in (ungrouped | config.flat()).items():
            if not (value in (None, []) or self.has_parameter(name) or name.startswith("training")):
                value = json.dumps(value) if name == "robot.footprint" else value
                descriptor = ParameterDescriptor(dynamic_typing=True)
                self._mirrored[name] = self.declare_parameter(name, value, descriptor).value
        return config


def state_folder(node: Node) -> Path:
    """Where a robot's files outlast a launch."""
    home = Path(os.environ.get("ROS_HOME") or "~/.ros").expanduser()
    return home / "seqwalker" / f"domain_{node.context.get_domain_id()}{node.get_namespace()}"


@one_line_errors()
def spin(make_node: Callable[[], StageNode]) -> None:
    """Run a node until SIGINT, SIGTERM or SIGHUP, and then let it finish its work."""
    with suppress(KeyboardInterrupt), ros_context(sys.argv) as reach:
        node, executor, signals = make_node(), LeanExecutor(), []
        node.get_logger().info(reach)
        autostart = node.setting("autostart", True)
        if autostart and node.trigger_configure() == TransitionCallbackReturn.SUCCESS:
            node.trigger_activate()
        for number in ending_signals():  # From now, a callback runs to its end.
            signal.signal(number, lambda number, _: signals.append(number))
        executor.add_node(node)
        node.heartbeat.begin_watching()
        try:
            while not signals:
                _spin_once(node, executor, BATCH_S)
        finally:
            node.retire("its process ended")
            ends_s = time.monotonic() + FLUSH_S
            while time.monotonic() < ends_s:
                _spin_once(node, executor, FLUSH_S)


def _spin_once(node: StageNode, executor: LeanExecutor, timeout_s: float) -> None:
    node.heartbeat.note_spin()
    try:
        executor.spin_once(timeout_sec=timeout_s)
    except RuntimeError as error:
        # rclpy raises on a request for a transition that the node's state does not have.
        if "lifecycle state machine" not in str(error):
            raise
        node.get_logger().error("that transition is not open in this state")
