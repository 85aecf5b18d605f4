"""Shows the map and the run so far, in standard messages that RViz and Foxglove can draw."""

import math
from collections import deque
from collections.abc import Callable

import numpy as np
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid, Path
from sensor_msgs.msg import Image, PointCloud2, PointField
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.actions import Action
from seqwalker.geometry import Array
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.visualization.map_view import LABEL_COLOURS
from seqwalker.visualization.picture import Painter
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode

PERIOD_S = 1.0
"""The map and the path grow as the robot goes, so they are sent this often and not each step."""
MAX_POSES = 500
"""A longer path is thinned."""
OCCUPANCY_VALUES = np.array([-1, 0, 100], np.int8)
POINT_FIELDS = {
    **dict.fromkeys(("x", "y", "z", "rgb"), PointField.FLOAT32),  # RViz wants colour as a float.
    "label": PointField.UINT32,
}


class MapPublisher:
    """Publishes the map, the path driven so far, and a picture of each step."""

    def __init__(self, node: StageNode, frame_id: str, mapper: Callable[[], Mapper]) -> None:
        self._node, self._frame_id, self._mapper = node, frame_id, mapper
        self._grids = node.create_publisher(OccupancyGrid, "map", qos.LATEST)
        self._clouds = node.create_publisher(PointCloud2, "semantic_map", qos.LATEST)
        self._paths = node.create_publisher(Path, "path", qos.LATEST)
        self._pictures = node.create_publisher(Image, "debug_image", qos.LIVE)
        self._images: deque[tuple[msg.StepId, Array]] = deque(maxlen=4)
        self._painter: Painter | None = None
        self._instruction = msg.StepId.NO_INSTRUCTION
        self._poses: list[PoseStamped] = []
        self._map_changed = self._path_changed = self._is_shown = False
        node.create_timer(PERIOD_S, self._show_changes, clock=node.wall_clock)
        node.create_subscription(msg.Status, "status", self._on_status, qos.RECENT)
        node.create_subscription(msg.Step, "step", self._show_step, qos.RECENT)

    def remember(self, step: msg.StepId, rgb: Array) -> None:
        """A step has been mapped. Keep its image until the planner says what it did."""
        self._images.append((step, rgb))
        self._map_changed = True

    def show_map(self) -> None:
        scene_map, self._map_changed = self._mapper().map, False
        if scene_map.votes.size or self._is_shown:  # A cleared map takes the old one's place.
            self._grids.publish(_grid(scene_map, self._header()))
            self._clouds.publish(_cloud(scene_map, self._header()))
        self._is_shown = bool(scene_map.votes.size)

    def _show_changes(self) -> None:
        if self._map_changed:
            self.show_map()
        if self._path_changed and self._poses:
            newest_first = self._poses[:: -math.ceil(len(self._poses) / MAX_POSES)]
            self._paths.publish(Path(header=self._header(), poses=newest_first[::-1]))
        self._path_changed = False

    def _on_status(self, status: msg.Status) -> None:
        if status.instruction_id not in (msg.StepId.NO_INSTRUCTION, self._instruction):
            config, lines = self._node.config, status.tasks or status.phrases
            self._painter = Painter(lines, config.map.labels, config.perception.labels)
            self._instruction, self._poses = status.instruction_id, []

    def _show_step(self, step: msg.Step) -> None:
        rgb = next((rgb for step_id, rgb in self._images if step_id == step.id), None)
        if rgb is None or self._painter is None:
            return
        header = self._header()
        self._poses.append(PoseStamped(header=header, pose=step.pose))
        if len(self._poses) > 2 * MAX_POSES:  # A patrol may never end.
            self._poses = self._poses[::2]
        self._path_changed = True
        if step.action == Action.STOP:
            self._show_changes()
        # An empty map may have been loaded since the step was mapped.
        if self._pictures.get_subscription_count() and (mapper := self._mapper()).map.votes.size:
            picture = self._painter.paint(rgb, mapper.map, convert.step_record(step), mapper.zones)
            self._pictures.publish(convert.image_to_msg(picture, "rgb8", header))

    def _header(self) -> Header:
        return Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id)


def _grid(scene_map: SceneMap, header: Header) -> OccupancyGrid:
    x, y = np.multiply(scene_map.first_cell, scene_map.cell_m)
    values = OCCUPANCY_VALUES[scene_map.occupancy]
    return convert.grid_to_msg(values, (x, y, scene_map.floor_m), scene_map.cell_m, header)


def _cloud(scene_map: SceneMap, header: Header) -> PointCloud2:
    """A coloured point for each labelled cell."""
    rows, columns = np.nonzero(scene_map.labels)
    labels = scene_map.labels[rows, columns]
    points = np.zeros((len(labels), len(POINT_FIELDS)), "<u4")
    cells = np.column_stack([columns, rows]) + scene_map.first_cell
    points.view("<f4")[:, :2] = cells * scene_map.cell_m
    points.view("<f4")[:, 2] = scene_map.floor_m
    points[:, 3] = LABEL_COLOURS[labels] @ np.array([1 << 16, 1 << 8, 1])
    points[:, 4] = labels
    fields = [
        PointField(name=name, offset=4 * n, datatype=kind, count=1)
        for n, (name, kind) in enumerate(POINT_FIELDS.items())
    ]
    return PointCloud2(
        header=header,
        height=1,
        width=len(points),
        fields=fields,
        point_step=4 * len(fields),
        row_step=points.nbytes,
        data=convert.packed(points),
        is_dense=True,
    )
