"""Converts the library's poses, images, grids and steps to and from ROS messages.

Every float goes through `float()`: rclpy silently corrupts an int or a float32 in a float64 field.
"""

import math
from array import array

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Quaternion
from geometry_msgs.msg import Pose as PoseMsg
from nav_msgs.msg import MapMetaData, OccupancyGrid, Odometry
from sensor_msgs.msg import CameraInfo, Image
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.actions import Action, Decision, Mode, Motion
from seqwalker.geometry import Array, Intrinsics, Pose, Position
from seqwalker.record import StepRecord

ENCODINGS = {"rgb8": "u1", "mono8": "u1", "16UC1": "<u2", "32FC1": "<f4"}


def packed(values: Array) -> "array[int]":
    """A `uint8[]` field takes this hundreds of times faster than it does an ndarray."""
    return array("B", values.tobytes())


def image_to_msg(pixels: Array, encoding: str, header: Header) -> Image:
    height, width = pixels.shape[:2]
    data = packed(pixels.astype(ENCODINGS[encoding], copy=False))
    step = len(data) // height
    return Image(header=header, height=height, width=width, encoding=encoding, step=step, data=data)


def intrinsics_to_msg(
    intrinsics: Intrinsics, header: Header, plumb_bob: tuple[float, ...] = ()
) -> CameraInfo:
    matrix = intrinsics.matrix()
    return CameraInfo(
        header=header,
        width=intrinsics.width,
        height=intrinsics.height,
        distortion_model="plumb_bob",
        d=list(map(float, plumb_bob)) or [0.0] * 5,
        k=matrix.ravel().tolist(),
        r=np.eye(3).ravel().tolist(),
        p=np.column_stack([matrix, np.zeros(3)]).ravel().tolist(),
    )


def pose_to_msg(pose: Pose) -> PoseMsg:
    return PoseMsg(
        position=Point(x=float(pose.x), y=float(pose.y), z=float(pose.z)),
        orientation=Quaternion(z=math.sin(pose.yaw_rad / 2), w=math.cos(pose.yaw_rad / 2)),
    )


def grid_to_msg(values: Array, first: Position, cell_m: float, header: Header) -> OccupancyGrid:
    """`values` are int8, indexed [y, x]. `first` is the centre of the first cell."""
    (height, width), (x, y, z) = values.shape, first
    origin = pose_to_msg(Pose(x - cell_m / 2, y - cell_m / 2, 0.0, z))
    info = MapMetaData(resolution=float(cell_m), width=width, height=height, origin=origin)
    return OccupancyGrid(header=header, info=info, data=array("b", values.tobytes()))


def odometry_to_msg(pose: Pose, stamp: Time, frame: str) -> Odometry:
    odometry = Odometry(header=Header(stamp=stamp, frame_id=frame), child_frame_id="base_link")
    odometry.pose.pose = pose_to_msg(pose)
    return odometry


def pose_from_msg(pose: PoseMsg) -> Pose:
    at, q = pose.position, pose.orientation
    yaw_rad = math.atan2(2 * (q.w * q.z + q.x * q.y), 1 - 2 * (q.y * q.y + q.z * q.z))
    return Pose(at.x, at.y, yaw_rad, at.z)


def index_to_msg(index: int | None) -> int:
    return int(msg.Step.NO_INDEX) if index is None else index


def index_from_msg(index: int) -> int | None:
    return None if index == msg.Step.NO_INDEX else index


def step_record(step: msg.Step) -> StepRecord:
    phrase, task = index_from_msg(step.phrase), index_from_msg(step.task)
    motion = Motion(Action(step.action), rest_s=step.rest_s)
    decision = Decision(motion, phrase, Mode(step.mode), task=task)
    record = StepRecord.of(pose_from_msg(step.pose), decision, step.collided, step.seconds)
    return record.model_copy(update={"cause": step.cause})
