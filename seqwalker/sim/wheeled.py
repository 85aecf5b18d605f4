"""A simulated differential-drive robot, with the errors of a real base and depth camera."""

import math
from collections import deque
from dataclasses import replace

import numpy as np

from seqwalker.actions import Action, Motion
from seqwalker.config.faults import FaultsConfig
from seqwalker.geometry import Array, Frame, Pose, wrap
from seqwalker.navigation.controller import Velocity
from seqwalker.sensors.lens import Lens
from seqwalker.sim.faults import drifted, stereo_mm
from seqwalker.sim.mesh import MeshSimulator
from seqwalker.sim.protocol import Simulator

COMMAND_TIMEOUT_S = 0.5
ACCELERATION = np.array([2.0, 4.0])
"""Of the motors, in m/s2 and rad/s2."""
ODOMETRY_SCALE = np.array([1.005, 0.997])
"""The wheels are not quite the size, nor the distance apart, that the driver takes them for."""
ODOMETRY_NOISE = np.array([0.004, 0.003])
"""In metres and radians, over one metre or radian of motion."""


class WheeledRobot:
    """Drives a simulator's robot by velocity commands, with drifting odometry and noisy depth.

    Its odometry starts at zero, wherever in the scene that is. In the mesh simulator, its sensors
    have the faults of that simulator's config.
    """

    def __init__(self, simulator: Simulator, seed: int = 0) -> None:
        self.simulator = simulator
        self.odometry = Pose(0, 0, 0)
        self.velocity = Velocity()
        self.bumped = False
        """Whether the last advance met something, or the floor's edge."""
        self._rng = np.random.default_rng(seed)
        self._command, self._command_age_s = Velocity(), 0.0
        self._now_s, self._in_transit = 0.0, deque[tuple[float, Pose]]()

    def command(self, velocity: Velocity) -> None:
        self._command, self._command_age_s = velocity, 0.0

    def advance(self, seconds: float) -> None:
        """Move at the commanded velocity for this long, within the limits on acceleration."""
        wanted = self._command if self._command_age_s < COMMAND_TIMEOUT_S else Velocity()
        self._command_age_s += seconds
        most, now = ACCELERATION * seconds, np.array(self.velocity)
        self.velocity = Velocity(*np.clip(wanted, now - most, now + most).tolist())
        before = self.simulator.pose
        end = before.along_arc(*(seconds * speed for speed in self.velocity))
        self.bumped = self.velocity != Velocity() and self._roll_to(end)
        distance_m = math.copysign(math.dist(before.xy, self.simulator.pose.xy), self.velocity[0])
        moved = np.array([distance_m, wrap(self.simulator.pose.yaw_rad - before.yaw_rad)])
        noise = self._rng.normal(0, ODOMETRY_NOISE) * np.sqrt(np.abs(moved))
        moved = moved * ODOMETRY_SCALE + noise
        if isinstance(self.simulator, MeshSimulator) and self.simulator.config.faults.drifts:
            read = drifted(Pose(moved[0], 0, moved[1]), self.simulator.config.faults)
            moved = np.array([read.x, read.yaw_rad])
        self.odometry = self.odometry.along_arc(*moved.tolist())
        self._send_odometry(seconds)

    @property
    def late_odometry(self) -> tuple[float, Pose]:
        """The newest odometry that has arrived, after `faults.odometry_delay_s`, and its age."""
        time_s, pose = self._in_transit[0] if self._in_transit else (self._now_s, self.odometry)
        return self._now_s - time_s, pose

    def sense(self, pose: Pose, *, colour: bool = True) -> Frame:
        """A frame as mapping gets it, for a robot that takes itself to be at `pose`.

        Without `colour` it is as the base gets it, with all that the depth lens sees.
        """
        if isinstance(simulator := self.simulator, MeshSimulator):
            return simulator.sensors.frame(simulator.pose, pose, self._rng, colour=colour)
        frame = simulator.observe()
        camera = pose.matrix() @ np.linalg.inv(frame.pose.matrix()) @ frame.camera_to_world
        depth_m = stereo_mm(frame.depth_m, FaultsConfig(), self._rng) * np.float32(0.001)
        return replace(frame, depth_m=depth_m, camera_to_world=camera, pose=pose)

    def raw_depth(self) -> tuple[Array, Lens]:
        """The driver's depth image, in millimetres, and its calibration."""
        if isinstance(simulator := self.simulator, MeshSimulator):
            sensors = simulator.sensors
            return sensors.depth_mm(simulator.pose, self._rng), sensors.camera.depth
        frame = simulator.observe()
        return stereo_mm(frame.depth_m, FaultsConfig(), self._rng), Lens(frame.intrinsics)

    def raw_colour(self) -> tuple[Array, Array | None, Lens]:
        """The driver's RGB image, the simulator's labels if they are asked for, and calibration."""
        if isinstance(simulator := self.simulator, MeshSimulator):
            return *simulator.sensors.colour(simulator.pose), simulator.sensors.camera.colour
        frame = simulator.observe()
        return frame.rgb, frame.true_labels, Lens(frame.intrinsics)

    def scan_m(self, laser: Pose) -> Array | None:
        """The ranges of a laser at a pose on the base. Only the mesh simulator has one."""
        if isinstance(simulator := self.simulator, MeshSimulator):
            return simulator.sensors.scan_m(simulator.pose, laser, self._rng)
        return None

    def _roll_to(self, end: Pose) -> bool:
        if isinstance(self.simulator, MeshSimulator):
            return self.simulator.roll_to(end)
        return self.simulator.move(Motion(Action.TURN_BACK, end))

    def _send_odometry(self, seconds: float) -> None:
        self._now_s += seconds
        simulator, queue = self.simulator, self._in_transit
        if isinstance(simulator, MeshSimulator) and simulator.config.faults.odometry_delay_s:
            queue.append((self._now_s, self.odometry))
            arrived_s = self._now_s - simulator.config.faults.odometry_delay_s + 1e-6
            while len(queue) > 1 and queue[1][0] <= arrived_s:
                queue.popleft()
