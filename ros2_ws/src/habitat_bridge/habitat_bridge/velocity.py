"""The simulator bridge for velocity commands."""

import math
from array import array
from dataclasses import dataclass

from builtin_interfaces.msg import Time as TimeMsg
from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from rclpy.time import Time
from rosgraph_msgs.msg import Clock
from sensor_msgs.msg import CameraInfo, LaserScan
from seqwalker_interfaces.srv import SkipTime
from std_msgs.msg import Header

from habitat_bridge.simulator_node import SimulatorNode, optical
from seqwalker.geometry import ORIGIN, Pose, parse_start
from seqwalker.navigation.controller import Velocity
from seqwalker.sensors.mount import depth_to_colour
from seqwalker.sim.sensors import LASER_RANGE_M
from seqwalker.sim.wheeled import WheeledRobot
from seqwalker_ros import convert, qos
from seqwalker_ros.calibration import depth_info_topic
from seqwalker_ros.node import spin
from seqwalker_ros.restart_state import RestartState

TICKS_A_SECOND = 40
MOST_SKIPPED_S = 366 * 86400.0
RATES_HZ = {"odom": 20.0, "depth": 10.0, "color": 5.0, "scan": 10.0}
"""Each is the default of a parameter, such as `depth_hz`. At 0 that sensor freezes."""


@dataclass(frozen=True)
class SimulationState:
    """The scene, pose, odometry and clock, kept so that none of them jumps at a restart."""

    scene: str
    pose: Pose
    odometry: Pose
    ticks: int


class VelocityBridge(SimulatorNode):
    """Presents a simulator as a real robot's drivers: `cmd_vel` in, noisy sensors and a clock out.

    Simulated time falls behind the wall's whenever rendering cannot keep up.
    """

    def __init__(self) -> None:
        super().__init__(qos.SENSOR)
        self._ticks, self._restart = TICKS_A_SECOND, RestartState(self, SimulationState)

    def load(self) -> None:
        if was := self._restart.inherited:
            self.open(was.scene, was.pose)
            self._robot = WheeledRobot(self.simulator)
            self._robot.odometry, self._ticks = was.odometry, was.ticks
        else:
            super().load()
            self._robot = WheeledRobot(self.simulator)

    def connect(self) -> None:
        super().connect()
        self._clocks = self.create_publisher(Clock, "/clock", qos.LIVE)
        self._truth = self.create_publisher(PoseStamped, "~/true_pose", qos.LIVE)
        self._bumps = self.create_publisher(Header, "~/bump", qos.RECENT)
        self._depth_info = self.create_publisher(CameraInfo, depth_info_topic(self), qos.SENSOR)
        self._scans = self.create_publisher(LaserScan, "scan", qos.SENSOR)
        kind = TwistStamped if self.setting("enable_stamped_cmd_vel", False) else Twist
        self.create_subscription(kind, "cmd_vel", self._on_command, qos.LIVE)
        self.create_service(SkipTime, "~/skip_time", self._on_skip)
        period_s = 1 / TICKS_A_SECOND / self.setting("real_time_factor", 1.0)
        self.create_timer(period_s, self.while_active(self._tick), clock=self.wall_clock)

    def reset(self, scene: str, start: Pose | None) -> None:
        """With no start the robot stays as it is, and the scene changes around it."""
        super().reset(scene, start or self.simulator.pose)
        self._robot.simulator = self.simulator

    def _on_command(self, command: Twist | TwistStamped) -> None:
        twist = getattr(command, "twist", command)
        self._robot.command(Velocity(twist.linear.x, twist.angular.z))

    def _on_skip(self, request: SkipTime.Request, _: object) -> SkipTime.Response:
        if not 0 <= request.seconds <= MOST_SKIPPED_S:
            return SkipTime.Response(message="the clock goes only forward, by a year at most")
        self._ticks += round(request.seconds * TICKS_A_SECOND)
        return SkipTime.Response(success=True)

    def _tick(self) -> None:
        robot, self._ticks = self._robot, self._ticks + 1
        robot.advance(1 / TICKS_A_SECOND)
        pose = self.simulator.pose
        self._restart.keep(SimulationState(self.scene, pose, robot.odometry, self._ticks))
        stamp = _stamp(self._ticks)
        self._clocks.publish(Clock(clock=stamp))
        world = Header(stamp=stamp, frame_id="scene")
        self._truth.publish(PoseStamped(header=world, pose=convert.pose_to_msg(pose)))
        if robot.bumped:
            self._bumps.publish(world)
        if self._is_due("odom", offset=1):  # So that no image shares its stamp.
            age_s, odometry = robot.late_odometry
            then = _stamp(self._ticks - round(age_s * TICKS_A_SECOND))
            self.odometry_out.publish(convert.odometry_to_msg(odometry, then, "odom"))
        if self._is_due("scan"):
            self._publish_scan(stamp)
        if self._is_due("depth"):
            self._publish_depth(stamp)
        if self._is_due("color"):
            self.publish_color(*robot.raw_colour(), stamp)

    def _publish_depth(self, stamp: TimeMsg) -> None:
        (depth_mm, lens), header = self._robot.raw_depth(), optical(stamp)
        if depth_to_colour(self.config)[:3, 3].any():
            header.frame_id = "depth_optical_frame"
        info = convert.intrinsics_to_msg(lens.intrinsics, header, lens.distortion)
        self._depth_info.publish(info)
        self.depth_out.publish(convert.image_to_msg(depth_mm, "16UC1", header))

    def _publish_scan(self, stamp: TimeMsg) -> None:
        laser = parse_start(self.setting("laser_pose", "")) or ORIGIN
        if (ranges_m := self._robot.scan_m(laser)) is None:
            return
        step_rad = math.tau / len(ranges_m)
        scan = LaserScan(header=Header(stamp=stamp, frame_id="laser"), ranges=array("f", ranges_m))
        scan.angle_increment, scan.angle_max = step_rad, math.tau - step_rad
        scan.range_min, scan.range_max = LASER_RANGE_M
        self._scans.publish(scan)

    def _is_due(self, sensor: str, offset: int = 0) -> bool:
        rate_hz = self.setting(f"{sensor}_hz", RATES_HZ[sensor])
        return rate_hz > 0 and not (self._ticks + offset) % max(1, round(TICKS_A_SECOND / rate_hz))


def _stamp(ticks: int) -> TimeMsg:
    return Time(nanoseconds=ticks * 10**9 // TICKS_A_SECOND).to_msg()


def main() -> None:
    spin(VelocityBridge)
