"""The base node."""

import math
import time
from functools import cached_property

from geometry_msgs.msg import Twist, TwistStamped
from rclpy.lifecycle import State, TransitionCallbackReturn
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.actions import Action, Motion, MotionResult, Outcome, Status
from seqwalker.errors import InputError
from seqwalker.mapping.mount_check import MountCheck
from seqwalker.navigation.base import Base
from seqwalker.navigation.controller import Velocity
from seqwalker.navigation.sensor_watchdog import HEARTBEAT
from seqwalker_base.nav2_client import Nav2Client
from seqwalker_base.sensor_feed import SensorFeed
from seqwalker_ros import convert, qos
from seqwalker_ros.emergency_stop import EmergencyStopInput
from seqwalker_ros.motions import motion_from_msg, result_to_msg
from seqwalker_ros.node import StageNode, spin
from seqwalker_ros.step_order import StaleStepFilter
from seqwalker_ros.throttle import subscribe_to_stream

TICK_S = 0.05
ZEROS = 20
"""So many follow each motion. Then the topic is left to others, such as a joystick."""
FROZEN = Outcome(Status.NODE_FAILED, "the base was frozen")


class BaseNode(StageNode):
    """Wraps `Base`: takes the planner's motion commands, and publishes `cmd_vel`."""

    def __init__(self) -> None:
        super().__init__("base")
        self._button = EmergencyStopInput(self, self._on_press)
        self._zeros_left = 0
        self._nav2: Nav2Client | None = None

    def load(self) -> None:
        self._base = Base(self.config, self._sensors.names, self._button.state)
        self._mount_check = MountCheck()
        self._id, self._order, self._refusal = msg.StepId(), StaleStepFilter(), ""

    @cached_property
    def _sensors(self) -> SensorFeed:
        """Its topics outlast a second configuring."""
        return SensorFeed(self, lambda: self._base, lambda: self._now_s)

    def connect(self) -> None:
        self._kind = TwistStamped if self.setting("enable_stamped_cmd_vel", False) else Twist
        if self.setting("navigator", "continuous") == "nav2":
            self._nav2 = Nav2Client(self, self._kind, lambda: self._base, self._sensors)
        self._velocities = self.create_publisher(self._kind, "cmd_vel", qos.LIVE)
        self._results = self.create_publisher(msg.MotionResult, "motion_result", qos.LATEST)
        on_command, on_heartbeat = map(self.while_active, (self._take, self._on_heartbeat))
        self.create_subscription(msg.MotionCommand, "motion_command", on_command, qos.LIVE)
        subscribe_to_stream(self, Header, "heartbeat", on_heartbeat, qos.LIVE)
        self.create_timer(TICK_S, self.while_active(self._tick))
        self.throttle.start(self)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self.report(active=True, problem="its sensors have not come", state=msg.Status.STARTING)
        return TransitionCallbackReturn.SUCCESS

    def examine(self) -> dict[str, object]:
        if (frame := self._sensors.frame) and (problem := self._mount_check.problem(frame)):
            raise InputError(problem)
        silences_s = self._base.watchdog.silences_s(self._now_s)
        return {f"seconds since {name}": round(value, 2) for name, value in silences_s.items()}

    def finish(self) -> None:
        self._base.abandon(MotionResult("the base was stopped"))
        self._send(Velocity())
        if self._nav2:
            self._nav2.cancel()

    @property
    def _now_s(self) -> float:
        return float(self.get_clock().now().nanoseconds) / 1e9

    @property
    def _silence_s(self) -> float:
        """The longest of any sensor's. Infinite while one has never been heard."""
        silences_s = self._base.watchdog.silences_s(self._now_s)
        return max(silences_s[name] for name in self._sensors.names)

    def _take(self, command: msg.MotionCommand) -> None:
        self.throttle.wake()
        if not self._order.admits(command.id):
            return
        motion = motion_from_msg(command)
        if motion.return_to:
            start = convert.pose_from_msg(command.decided_at)
            motion = Motion(motion.action, start.relative(motion.return_to))
        self._id = command.id
        if motion.action not in (Action.NAVIGATE, Action.SPIN):
            self._base.take(motion)
            if self._nav2:
                self._nav2.cancel()
        elif self._nav2:
            self._base.take(motion, self._nav2.relay(motion))
        else:
            raise InputError(f"{motion.action} needs Nav2: set navigator to nav2 for every node")

    def _on_press(self) -> None:
        self.while_active(self._tick)()
        where = f" at {self._base.pose} by odometry" if self.active else ""
        self.get_logger().warning(f"the emergency stop is latched{where}")

    def _tick(self) -> None:
        try:
            self._sensors.feed_ranges()
        except InputError as error:  # The base goes on ticking, and soon misses that sensor.
            self._refusal = str(error)
        if self.heartbeat.is_catching_up:  # The planner may have reported these motions as ended.
            self._base.abandon(MotionResult(FROZEN.message, failure=FROZEN))
        if self._nav2:
            self._nav2.tick()
        velocity, answer = self._base.tick(self._now_s)
        self._zeros_left = self._zeros_left - 1 if velocity == Velocity() else ZEROS
        if self._base.is_driving:
            self.throttle.wake()
        elif self._silence_s > self.config.base.hold_after_s:
            self.throttle.stir()  # So that a fault is told on time.
        if self._zeros_left > 0:
            self._send(velocity)
        self._tell_health()
        if answer:
            self._results.publish(self._result(answer))

    def _send(self, velocity: Velocity) -> None:
        twist = Twist()
        twist.linear.x, twist.angular.z = map(float, velocity)
        if self._kind is TwistStamped:
            frame = self.setting("base_frame", "base_link")
            twist = TwistStamped(header=Header(frame_id=frame), twist=twist)
            twist.header.stamp = self.get_clock().now().to_msg()
        self._velocities.publish(twist)

    def _result(self, answer: MotionResult) -> msg.MotionResult:
        result = result_to_msg(answer, self._id)
        if odometry := self._sensors.poses.continuous.newest:
            result.header = odometry.header
        return result

    def _tell_health(self) -> None:
        """A planner that can hear this has a heartbeat, so that one fault is left out."""
        watchdog = self._base.watchdog
        if self.heartbeat.is_catching_up:
            return self.report(active=True, problem=FROZEN.message, state=msg.Status.STARTING)
        if not (fault := watchdog.fault(self._now_s)) or fault.status is Status.NODE_FAILED:
            if self._nav2 and not self._nav2.is_ready:
                return self.report(
                    active=True, problem="Nav2 has not come", state=msg.Status.STARTING
                )
            self._refusal = self._refusal if watchdog.holds(self._now_s) else ""
            return self.report(active=True)
        if fault.status is Status.EMERGENCY_STOP:
            return self.report(active=True, problem=fault.message, state=fault.status.value)
        state = msg.Status.STARTING if self._silence_s == math.inf else fault.status.value
        return self.report(active=True, problem=self._refusal or fault.message, state=state)

    def _on_heartbeat(self, _: list[Header]) -> None:
        self._base.watchdog.hear(HEARTBEAT, time.monotonic_ns(), self._now_s)


def main() -> None:
    spin(BaseNode)
