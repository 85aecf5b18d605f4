"""Watch a simulated robot from outside its graph, in simulated time, and interfere with it."""

from dataclasses import replace
from functools import partial

from geometry_msgs.msg import PoseStamped, Twist, TwistStamped
from graph_calls import call
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from seqwalker_interfaces.msg import MotionCommand, MotionResult, Status, StepId
from std_msgs.msg import Bool, Header

from seqwalker_bringup.graph import robot_graph
from seqwalker_ros import convert, qos
from seqwalker_ros.message_buffer import stamp_ns

STILL = 0.0, 0.0
START = "-3,0,0"
SMALL = {"camera.width": 128, "camera.height": 96, "real_time_factor": 0.6, "scene.floor_m": 0.0}


def on_a_robot(preset):
    """Changes a graph for robot.launch.py's under /rover, and keeps its bridge as the robot."""

    def change(graph):
        bridge, arguments = graph[0], {"namespace": "rover", "use_sim_time": "true"}
        arguments["console"] = "false"
        base, *rest = robot_graph(
            arguments | {"robot": preset, "params_file": str(bridge.params_files[0])}
        )
        shared = {name: getattr(base, name) for name in ("namespace", "remappings", "params_files")}
        level = bridge.parameters | {"simulated": False}
        return [replace(bridge, parameters=level, **shared), base, *rest]

    return change


class Bench:
    def __init__(self, client, processes, cmd_vel="/cmd_vel", stamped=False):
        self.client, self.processes, node = client, processes, client.node
        self.now_s, self.poses, self.commands, self.bumps = 0.0, [], [], []
        self.button = node.create_publisher(Bool, "emergency_stop", qos.LIVE)
        node.create_subscription(PoseStamped, "bridge/true_pose", self._on_pose, qos.LIVE)
        node.create_subscription(Header, "bridge/bump", self.bumps.append, qos.RECENT)
        node.create_subscription(TwistStamped if stamped else Twist, cmd_vel, self._on_twist, 99)

    def until(self, condition, timeout_s=30):
        assert self.client.spin_until(condition, timeout_s)

    def wait(self, seconds):
        end_s = self.now_s + seconds
        self.until(lambda: self.now_s >= end_s)

    def at_full_speed(self):
        self.commands.clear()
        self.until(lambda: len(self.commands) > 4 and self.commands[-5][1][0] == 0.3)

    def go_to(self, goals, pose):
        """Publishes a goal pose, and returns its last status."""
        statuses = []
        heard = self.client.node.create_subscription(Status, "outcome", statuses.append, qos.LIVE)
        self.wait(0.5)
        goals.publish(PoseStamped(pose=convert.pose_to_msg(pose)))
        self.until(lambda: statuses, 120)
        self.client.node.destroy_subscription(heard)
        return statuses[0]

    def set_rate(self, sensor, rate_hz):
        rate = Parameter(f"{sensor}_hz", value=rate_hz).to_parameter_msg()
        answer = call(self.client, SetParameters, "bridge/set_parameters", parameters=[rate])
        assert answer.results[0].successful

    def push_forward(self, steps):
        """As a planner that heeds nothing. Returns why each step fell short."""
        node, causes = self.client.node, {}
        commands = node.create_publisher(MotionCommand, "motion_command", qos.LIVE)

        def note(result):
            causes[result.id.instruction, result.id.step] = result.cause

        node.create_subscription(MotionResult, "motion_result", note, qos.LATEST)
        self.wait(1)
        ids = [(len(self.poses), step) for step in range(steps)]
        for key in ids:
            step = StepId(instruction=key[0], step=key[1])
            commands.publish(MotionCommand(id=step, action="forward"))
            self.until(partial(causes.__contains__, key))
        return [causes[key] for key in ids]

    def seconds_to_stop(self, interfere):
        """From the interference to the first zero that nothing but zeros follows for a second."""
        began_s, seen = self.now_s, len(self.commands)
        interfere()
        self.wait(1.5)
        stopped_s = None
        for time_s, command in self.commands[seen:]:
            stopped_s = (stopped_s or time_s) if command == STILL else None
        return stopped_s - began_s

    def _on_pose(self, stamped):
        self.now_s = stamp_ns(stamped) / 1e9
        self.poses.append(convert.pose_from_msg(stamped.pose))

    def _on_twist(self, message):
        twist = getattr(message, "twist", message)
        self.commands.append((self.now_s, (twist.linear.x, twist.angular.z)))
