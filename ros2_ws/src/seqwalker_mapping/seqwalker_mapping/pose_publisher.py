"""Publishes where the robot is in its map, whether or not it has an instruction."""

from collections.abc import Callable

from geometry_msgs.msg import PoseStamped
from std_msgs.msg import Header

from seqwalker.geometry import Pose
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode

PERIOD_S = 0.2


class PosePublisher:
    """Publishes `pose` five times a second, while it is known."""

    def __init__(self, node: StageNode, frame_id: str, pose: Callable[[], Pose | None]) -> None:
        self._node, self._frame_id, self._pose = node, frame_id, pose
        self._poses = node.create_publisher(PoseStamped, "pose", qos.LATEST)
        node.create_timer(PERIOD_S, node.while_active(self._show), clock=node.wall_clock)

    def _show(self) -> None:
        if pose := self._pose():
            header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id)
            self._poses.publish(PoseStamped(header=header, pose=convert.pose_to_msg(pose)))
