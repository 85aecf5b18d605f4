"""The checks of `seqwalker doctor --ros`: what is wrong with a live graph, and how to mend it."""

from collections.abc import Iterator
from typing import NamedTuple

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus
from nav_msgs.msg import Odometry
from rcl_interfaces.srv import GetParameters
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from seqwalker.config.base import BaseConfig
from seqwalker.errors import InputError
from seqwalker.sensors import images
from seqwalker.sensors.lens import Lens, is_calibrated
from seqwalker.sensors.odometry import MAX_LAG_S, lag_problem
from seqwalker_client.client import Client
from seqwalker_client.stream_meter import StreamMeter
from seqwalker_ros import qos
from seqwalker_ros.network import HOW_TO_OPEN, PROFILE

DISCOVERY_S, LISTEN_S = 10.0, 3.0
MAX_APART_S = 1.0
"""The newest stamps of two sensors on one clock are nearer than this."""
MAX_LOST = 0.2
TRANSPORT = (
    f"start the driver with FASTRTPS_DEFAULT_PROFILES_FILE={PROFILE} and "
    "ROS_AUTOMATIC_DISCOVERY_RANGE=SYSTEM_DEFAULT, as source scripts/env.sh sets them; "
    "or lower its resolution, or name its /compressed and /compressedDepth topics"
)
INFOS = {
    "colour": ("camera info",),
    "depth": ("depth info", "camera info"),
    "camera info": (),
    "odometry": (),
}
"""Each sensor that is needed, and the camera infos that may describe it, its own first."""
STAGES = "perception", "mapping", "planner"
NOT_RUNNING = (
    "it is not running: start robot.launch.py, on this ROS_DOMAIN_ID and in this namespace"
)
STAMPED = "geometry_msgs/msg/TwistStamped"
TWISTS = {"geometry_msgs/msg/Twist", STAMPED}


class Finding(NamedTuple):
    """The result of one check."""

    subject: str
    problem: str = ""
    """With its remedy. Empty if all is well."""


def examine(client: Client) -> list[Finding]:
    node = client.node

    def is_lockstep() -> bool:
        """Then a simulator takes the base's place, and no sensor's timing matters."""
        takers = node.get_subscriptions_info_by_topic(node.resolve_topic_name("motion_command"))
        return any(one.node_name == "bridge" for one in takers)

    def names() -> list[str]:
        robot = "bridge" if is_lockstep() else "base"
        return [f"{node.get_namespace()}/{name}" for name in (*STAGES, robot)]

    def missing() -> list[str]:
        running = {f"{space}/{name}" for name, space in node.get_node_names_and_namespaces()}
        return [name for name in names() if name not in running]

    if not client.spin_until(lambda: not missing(), DISCOVERY_S):
        return [Finding(name, NOT_RUNNING) for name in missing()]
    statuses: dict[str, DiagnosticStatus] = {}

    def note(array: DiagnosticArray) -> None:
        statuses.update({one.name: one for one in array.status})

    node.create_subscription(DiagnosticArray, "/diagnostics", note, qos.LIVE)
    client.spin_until(lambda: False, LISTEN_S / 2)  # For the nodes' topics to be discovered.
    topics = {} if is_lockstep() else _sensor_topics(node)
    meters = {sensor: StreamMeter(node, *topic) for sensor, topic in topics.items()}
    client.spin_until(lambda: False, LISTEN_S)
    nodes = [node_finding(name, statuses.get(name)) for name in names()]
    if is_lockstep():
        return nodes
    limit_s = _hold_after_s(client)
    sensors = [_sensor(node, sensor, meters, limit_s) for sensor in INFOS if sensor in meters]
    return [*nodes, *sensors, *_clocks(meters, limit_s), *_velocity(node)]


def _sensor_topics(node: Node) -> dict[str, tuple[str, type]]:
    """After remapping, a node's topics are known only by their types."""

    def heard_by(name: str, *kinds: type) -> set[tuple[str, type]]:
        topics = node.get_subscriber_names_and_types_by_node(name, node.get_namespace())
        full = {kind: f"{kind.__module__.split('.')[0]}/msg/{kind.__name__}" for kind in kinds}
        return {(topic, kind) for topic, types in topics for kind in kinds if full[kind] in types}

    depths, both = (heard_by(name, Image, CompressedImage) for name in ("base", "mapping"))
    infos, colour_infos = heard_by("base", CameraInfo), heard_by("perception", CameraInfo)
    found = {
        "colour": both - depths or both,
        "depth": depths,
        "camera info": colour_infos,
        "depth info": infos - colour_infos if colour_infos else set(),
        "odometry": heard_by("base", Odometry),
    }
    return {sensor: topics.pop() for sensor, topics in found.items() if topics}


def _hold_after_s(client: Client) -> float:
    """The base's own setting, or the default if it does not answer."""
    service = client.node.create_client(GetParameters, "base/get_parameters")
    client.spin_until(service.service_is_ready, LISTEN_S)
    answer = service.call_async(GetParameters.Request(names=["base.hold_after_s"]))
    values = answer.result().values if client.spin_until(answer.done, LISTEN_S) else []
    stated_s = sum(one.double_value + one.integer_value for one in values)
    return float(stated_s or BaseConfig().hold_after_s)


def node_finding(name: str, status: DiagnosticStatus | None) -> Finding:
    if not status:
        return Finding(name, "it is silent: it may still be loading its models")
    return Finding(name, "" if status.level == DiagnosticStatus.OK else status.message)


def _sensor(node: Node, sensor: str, meters: dict[str, StreamMeter], limit_s: float) -> Finding:
    meter, infos = meters[sensor], [meters[name] for name in INFOS[sensor] if name in meters]
    subject, info = f"{sensor} on {meter.topic}", next((one for one in infos if one.newest), None)
    if not meter.newest:
        hint = "; a driver may need its depth switched on" * (sensor == "depth")
        if node.count_publishers(meter.topic):
            hint += f"; if its images are large, {TRANSPORT}" * bool(infos)
            return Finding(subject, f"it has a publisher, but nothing comes{hint}")
        remedy = f"start the driver, or name its topic{hint}. {HOW_TO_OPEN}"
        return Finding(subject, f"nobody publishes it: {remedy}")
    try:
        if sensor in ("colour", "depth"):
            image = (images.colour if sensor == "colour" else images.depth_m)(meter.newest)
            if info and is_calibrated(info.newest):
                Lens.of(info.newest, rectified=True).fitted(image, sensor)
    except InputError as error:
        return Finding(subject, str(error))
    if sensor == "camera info":  # It may be sent seldom.
        return Finding(subject)
    lost, silence_s = meter.lost_share(info if info in infos[:1] else None), meter.silence_s
    halts = sensor != "colour" and silence_s > limit_s
    if lost > MAX_LOST and infos:
        loss = f"{lost:.0%} of its images are lost, with gaps of up to {silence_s:.1f} s"
        return Finding(subject, f"{loss}: {TRANSPORT}")
    remedy = "raise its rate, or raise base.hold_after_s and lower base.speed_m_s"
    problem = f"it has gaps of {silence_s:.2f} s, and the base halts after {limit_s:g}: {remedy}"
    return Finding(subject, problem * halts)


def _clocks(meters: dict[str, StreamMeter], limit_s: float) -> Iterator[Finding]:
    for sensor in ("colour", "depth"):
        if all(name in meters and meters[name].newest for name in (sensor, "odometry")):
            lag_s, problem = meters[sensor].lead_s(meters["odometry"]), ""
            if sensor == "depth" and limit_s < lag_s < MAX_LAG_S:
                problem = lag_problem(lag_s)
            elif not -MAX_APART_S < lag_s < MAX_LAG_S:
                remedy = "synchronise the machines with chrony, or set use_sim_time on all or none"
                problem = f"they are {abs(lag_s):.1f} s apart: {remedy}"
            yield Finding(f"the clocks of {sensor} and odometry", problem)


def _velocity(node: Node) -> Iterator[Finding]:
    for topic, kinds in node.get_publisher_names_and_types_by_node("base", node.get_namespace()):
        for kind in TWISTS.intersection(kinds):
            taken = {one.topic_type for one in node.get_subscriptions_info_by_topic(topic)}
            problem = "nobody listens: start the robot's driver, or name its topic with cmd_vel:="
            if taken:
                setting = f"set enable_stamped_cmd_vel to {str(STAMPED in taken).lower()}"
                problem = f"the robot takes {min(taken)} and not {kind}: {setting}"
            yield Finding(f"velocity on {topic}", "" if kind in taken else problem)
