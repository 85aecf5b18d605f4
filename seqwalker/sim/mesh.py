"""The built-in simulator, which needs only a triangle mesh and a CPU."""

import math
import re
from dataclasses import replace
from functools import cached_property
from itertools import combinations

import numpy as np

from seqwalker.actions import Action, Motion
from seqwalker.config import Config
from seqwalker.config.scene import GENERATED, SceneConfig
from seqwalker.errors import InputError, refusing
from seqwalker.geometry import Array, Frame, Intrinsics, Pose, Position, wrap
from seqwalker.models.class_names import KINDS, label_number
from seqwalker.sensors.mount import camera_to_base
from seqwalker.sim.contact import Contact
from seqwalker.sim.expert import expert_action, step_samples_m
from seqwalker.sim.faults import drifted
from seqwalker.sim.gltf import read_glb
from seqwalker.sim.house.build import build_scene
from seqwalker.sim.house.clutter import cluttered_scene, generate_cluttered
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.house.open_plan import generate_open_plan
from seqwalker.sim.navgrid import CELL_M, NavGrid
from seqwalker.sim.render import Renderer
from seqwalker.sim.scene import Scene
from seqwalker.sim.sensors import SimulatedSensors
from seqwalker.sim.upright import upright
from seqwalker.storage import user_path

HOUSES = {"house": generate_house, "cluttered": generate_cluttered, "open-plan": generate_open_plan}
OTHER_NAMES = {name for names in KINDS.values() for name in names} - {
    "door",
    "lamp",
    "table",
    "shelf",
}
"""A node with one of the last in its name may be a cupboard's door, or any kind of table."""
MIN_START_AREA_M2 = 1.0
"""Less free floor than this is the hollow inside of a wall or a cupboard."""


def load_scene(name: str, config: SceneConfig | None = None) -> Scene:
    """The scene named by a kind of house and its seed, or a GLB's path from `scene.folder`."""
    if not name.startswith(GENERATED):
        config = config or SceneConfig()
        scene = read_glb(config.folder / user_path(name))
        with refusing(f"scene {name}", InputError):
            return upright(scene, config)
    kind, _, seed = name.partition(":")
    if not re.fullmatch(r"[0-9]{1,18}", seed):
        raise InputError(f"scene {name}: the seed must be a whole number, as in {kind}:7")
    return (cluttered_scene if kind == "cluttered" else build_scene)(HOUSES[kind](int(seed)))


class MeshSimulator:
    """A `Simulator` of a robot on the main floor of a triangle mesh, drawn by ray casting.

    Without `colour` the RGB image is black, which saves most of a frame's cost. It observes
    exactly, or with `faults` through its `sensors`.
    """

    def __init__(
        self, scene: Scene, config: Config, *, colour: bool = True, faults: bool = False
    ) -> None:
        camera, self.config, self._scene = config.camera, config, scene
        self._noise = np.random.default_rng(0) if faults and config.faults.are_on else None
        self.grid = NavGrid(scene.triangles, config.robot, config.scene.floor_m)
        self._robot, self._contact = config.robot, Contact(self.grid, config.robot.body)
        self._colour = colour
        self._renderer = Renderer(scene)
        self._intrinsics = Intrinsics.from_fov(camera.width, camera.height, camera.fov_deg)
        self._rays = self._intrinsics.rays()
        self._mount = camera_to_base(camera)
        self._face_labels: Array | None = None
        if config.perception.labels == "simulator":
            part_labels = np.array([label_of(name, config.map.labels) for name in scene.part_names])
            # The extra 0 is what face -1, a miss, reads.
            self._face_labels = np.append(part_labels[scene.part], 0).astype(np.uint8)
        self.reset()

    def reset(self, start: Pose | None = None) -> None:
        if start is None:
            start = Pose(*self.grid.most_open_point, 0.0)
        elif self.grid.area_around_m2(self.grid.snapped(start.xy)) < MIN_START_AREA_M2:
            x, y = self.grid.most_open_point
            raise InputError(
                f"the start {start.x:g},{start.y:g} is inside a wall or furniture, or off the "
                f"floor at z={self.grid.floor_m:g}; {x:.1f},{y:.1f} is free"
            )
        self.pose = self.odometry = replace(start, z=self.grid.floor_m)
        """With `faults`, frames have the second, which only the robot's own motions change."""

    @cached_property
    def sensors(self) -> SimulatedSensors:
        return SimulatedSensors(self._scene, self._renderer, self._face_labels, self.config)

    def observe(self) -> Frame:
        if self._noise:
            return self.sensors.frame(self.pose, self.odometry, self._noise, colour=True)
        camera_to_world = self.pose.matrix() @ self._mount
        rgb, depth_m, face = self._renderer.render(self._rays, camera_to_world, colour=self._colour)
        labels = None if self._face_labels is None else self._face_labels[face]
        return Frame(rgb, depth_m, self._intrinsics, camera_to_world, self.pose, labels)

    def move(self, motion: Motion) -> bool:
        before, collided = self.pose, self._move(motion)
        if self._noise:
            self.odometry = self.odometry.compose(
                drifted(before.relative(self.pose), self.config.faults)
            )
        return collided

    def _move(self, motion: Motion) -> bool:
        robot = self._robot
        if motion.action is Action.FORWARD:
            return self._drive(self.pose.yaw_rad, robot.forward_m)
        if motion.action in (Action.TURN_LEFT, Action.TURN_RIGHT):
            return self._turn_to(
                self.pose.turned(
                    robot.turn_rad * (1 if motion.action is Action.TURN_LEFT else -1)
                ).yaw_rad
            )
        return motion.return_to is not None and self._return_to(motion.return_to)

    def roll_to(self, end: Pose) -> bool:
        """Move a little, as wheels do. If the robot would touch something it stays, and says so."""
        start = np.array([*self.pose.xy, self.pose.yaw_rad])
        touches = not self._contact.clear(start, np.array([[*end.xy, end.yaw_rad]]))[0]
        self.pose = self.pose if touches else end
        return touches

    def geodesic_m(self, start: Position, goal: Position) -> float:
        return float(self.grid.read(self.grid.distances(goal[:2]), self.grid.snapped(start[:2])))

    def expert_action(self, goal: Position) -> Action:
        return expert_action(self.grid, self._robot, self.pose, goal[:2])

    def floor_points(self) -> Array:
        regions = self.grid.read(self.grid.regions, self.grid.free_points)
        roomy = np.bincount(regions)[regions] * CELL_M**2 >= MIN_START_AREA_M2
        return np.insert(self.grid.free_points[roomy], 2, self.grid.floor_m, axis=1)

    def close(self) -> None:
        """It holds nothing but memory."""

    def _return_to(self, target: Pose) -> bool:
        dx, dy = target.x - self.pose.x, target.y - self.pose.y
        collided = self._turn_to(target.yaw_rad)
        return (
            math.hypot(dx, dy) > 1e-9 and self._drive(math.atan2(dy, dx), math.hypot(dx, dy))
        ) or collided

    def _turn_to(self, yaw_rad: float) -> bool:
        """A polygon that would touch something on the way does not turn."""
        pose, angle_rad = self.pose, wrap(yaw_rad - self.pose.yaw_rad)
        if self._robot.footprint:
            yaws_rad = pose.yaw_rad + np.linspace(0, angle_rad, 2 + int(abs(angle_rad) / 0.05))
            sweep = np.column_stack(np.broadcast_arrays(*pose.xy, yaws_rad))
            if not self._contact.clear(sweep[0], sweep[1:]).all():
                return True
        self.pose = replace(pose, yaw_rad=yaw_rad)
        return False

    def _drive(self, direction_rad: float, length_m: float) -> bool:
        """Go straight until something is in the way; then stop, or slide along it.

        A disc stops where the benchmark's grid says, unless that grid alone is in its way.
        """
        heading = np.array([math.cos(direction_rad), math.sin(direction_rad)])
        samples_m = step_samples_m(length_m)
        points = np.vstack([self.pose.xy, self.pose.xy + samples_m[:, None] * heading])
        clear = int(np.logical_and.accumulate(self.grid.fits(points[1:])).sum())
        if self._robot.footprint or clear < len(samples_m):
            poses = np.insert(points, 2, self.pose.yaw_rad, axis=1)
            exactly = int(self._contact.clear(poses[0], poses[1:]).sum())
            clear = exactly if self._robot.footprint or exactly == len(samples_m) else clear
        position = points[clear]
        if self._robot.sliding:
            for _ in range(len(samples_m) - clear):
                position = self._slide(position, direction_rad, samples_m[0])
        self.pose = replace(self.pose, x=float(position[0]), y=float(position[1]))
        return clear < len(samples_m)

    def _slide(self, position: Array, direction_rad: float, length_m: float) -> Array:
        """The motion's component along the free direction that is nearest to its own."""
        for swerve_rad in np.radians([0, 15, -15, 30, -30, 45, -45, 60, -60, 75, -75]):
            heading = np.array([f(direction_rad + swerve_rad) for f in (math.cos, math.sin)])
            moved: Array = position + heading * length_m * math.cos(swerve_rad)
            # Looking further than the move keeps the robot from creeping within one cell.
            if self.grid.fits(np.array([moved, position + heading * 6 * length_m])).all():
                return moved
        return position


def label_of(part_name: str, labels: tuple[str, ...]) -> int:
    """The number of the longest label in a part's name, as `sofa` is in `SofaC_01`.

    With none, that of the longest of their other names; else 0.
    """
    words = re.findall("[a-z]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", part_name).lower())
    runs = {"".join(words[a:b]) for a, b in combinations(range(len(words) + 1), 2)}
    for names in labels, OTHER_NAMES:
        found = [
            (len(name), label_number([name], labels))
            for name in names
            if "".join(name.lower().split()) in runs
        ]
        if number := max((one for one in found if one[1]), default=(0, 0))[1]:
            return number
    return 0
