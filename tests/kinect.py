"""The five real RGB-D frames of the outside data."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from seqwalker.geometry import Frame, Intrinsics, Pose

KINECT = Intrinsics(640, 480, 518, 519, 325.5, 253.5)
FLOOR = {2: np.s_[330:460, 260:440], 4: np.s_[360:460, 250:560]}


def points_of(frame, pixels):
    depth_m, (rotation, position) = frame.depth_m[pixels], np.hsplit(frame.camera_to_world[:3], [3])
    return (KINECT.rays()[pixels] * depth_m[..., None])[depth_m > 0] @ rotation.T + position.T


def read_dining_room(data):
    """The real frames, in a world that is turned so that their floor is z = 0."""
    frames = []
    for n, row in enumerate(np.loadtxt(data / "rgbd/poses.txt"), 1):
        rgb = cv2.imread(str(data / f"rgbd/color_{n}.png"), cv2.IMREAD_COLOR_RGB)
        depth_m = cv2.imread(str(data / f"rgbd/depth_{n}.png"), -1).astype(np.float32) / 1000
        camera = np.eye(4)
        camera[:3] = np.column_stack([Rotation.from_quat(row[3:]).as_matrix(), row[:3]])
        frames.append(Frame(rgb, depth_m, KINECT, camera, Pose(0, 0, 0)))
    floor = np.vstack([points_of(frames[n], pixels) for n, pixels in FLOOR.items()])
    middle = floor.mean(axis=0)
    up = np.linalg.svd(floor - middle, full_matrices=False)[2][2]
    up *= np.sign(up @ (frames[0].camera_to_world[:3, 3] - middle))
    level = np.eye(4)
    level[:3, :3] = Rotation.align_vectors([0, 0, 1], up)[0].as_matrix()
    level[2, 3] = -up @ middle
    cameras = [level @ frame.camera_to_world for frame in frames]
    return [
        replace(frame, camera_to_world=camera, pose=Pose(*camera[:2, 3], 0))
        for frame, camera in zip(frames, cameras, strict=True)
    ]
