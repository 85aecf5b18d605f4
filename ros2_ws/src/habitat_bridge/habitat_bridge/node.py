"""The simulator bridge for discrete actions."""

from dataclasses import dataclass

from rclpy.lifecycle import State, TransitionCallbackReturn
from seqwalker_interfaces import msg
from seqwalker_interfaces.srv import ExpertAction
from std_msgs.msg import Header

from habitat_bridge.simulator_node import SimulatorNode, optical
from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.navigation.sensor_watchdog import PRESSED
from seqwalker.sensors.lens import Lens
from seqwalker_ros import convert, qos
from seqwalker_ros.emergency_stop import EmergencyStopInput
from seqwalker_ros.motions import motion_from_msg
from seqwalker_ros.node import spin
from seqwalker_ros.restart_state import RestartState
from seqwalker_ros.step_order import StaleStepFilter

IDLE_PERIOD_S = 0.5
"""A camera does not fall silent when the robot rests, and a late subscriber needs a frame."""


@dataclass(frozen=True)
class Placement:
    """The simulated robot's scene and pose, kept so that a restart leaves it where it was."""

    scene: str
    pose: Pose


class BridgeNode(SimulatorNode):
    """Presents a simulator as a robot in lockstep: camera and odometry out, actions in.

    There is no base, so it has the emergency stop too.
    """

    def __init__(self) -> None:
        super().__init__(qos.LIVE)
        self._restart = RestartState(self, Placement)
        self._button = EmergencyStopInput(self, self.while_active(self._tell_health))

    def load(self) -> None:
        self._order = StaleStepFilter()
        if was := self._restart.inherited:
            self.open(was.scene, was.pose)
        else:
            super().load()
        self._observe()

    def connect(self) -> None:
        super().connect()
        self._results = self.create_publisher(msg.MotionResult, "motion_result", qos.LATEST)
        on_command = self.while_active(self._move)
        self.create_subscription(msg.MotionCommand, "motion_command", on_command, qos.LIVE)
        self._idle = self.create_timer(IDLE_PERIOD_S, self.while_active(self._rest))
        self.create_service(ExpertAction, "~/expert_action", self._on_expert)

    def on_activate(self, state: State) -> TransitionCallbackReturn:
        self._tell_health()
        return TransitionCallbackReturn.SUCCESS

    def reset(self, scene: str, start: Pose | None) -> None:
        super().reset(scene, start)
        self._observe()

    def _observe(self) -> None:
        self._restart.keep(Placement(self.scene, self.simulator.pose))
        self._frame = self.simulator.observe()

    def _move(self, command: msg.MotionCommand) -> None:
        if self._button.state.latched or not self._order.admits(command.id):
            return
        collided = self.simulator.move(motion_from_msg(command))
        ended = Header(stamp=self.get_clock().now().to_msg())
        self._observe()
        self._publish()
        self._idle.reset()
        self._results.publish(msg.MotionResult(header=ended, id=command.id, collided=collided))

    def _rest(self) -> None:
        self._tell_health()
        self._publish()

    def _tell_health(self) -> None:
        if self._button.state.latched:
            self.report(active=True, problem=PRESSED.message, state=PRESSED.status.value)
        else:
            self.report(active=True)

    def _publish(self) -> None:
        frame, stamp = self._frame, self.get_clock().now().to_msg()
        self.odometry_out.publish(convert.odometry_to_msg(frame.pose, stamp, "map"))
        self.depth_out.publish(convert.image_to_msg(frame.depth_m, "32FC1", optical(stamp)))
        self.publish_color(frame.rgb, frame.true_labels, Lens(frame.intrinsics), stamp)

    def _on_expert(self, request: ExpertAction.Request, _: object) -> ExpertAction.Response:
        goal = request.goal_x, request.goal_y, request.goal_z
        try:
            geodesic_m = self.simulator.geodesic_m(self.simulator.pose.position, goal)
            action = self.simulator.expert_action(goal)
        except InputError as error:
            return ExpertAction.Response(problem=str(error))
        return ExpertAction.Response(action=action.value, geodesic_m=geodesic_m)


def main() -> None:
    spin(BridgeNode)
