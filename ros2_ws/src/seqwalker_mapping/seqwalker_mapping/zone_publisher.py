"""Publishes the keep-out zones: as polygons, and as the mask that Nav2's keep-out filter reads."""

import numpy as np
from nav_msgs.msg import OccupancyGrid
from seqwalker_interfaces import msg
from std_msgs.msg import Header

from seqwalker.geometry import ORIGIN, Pose
from seqwalker.localization.views import error_m
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.nav2 import keepout_mask
from seqwalker_ros import convert, qos
from seqwalker_ros.node import StageNode
from seqwalker_ros.typed import to_msg

LETHAL = np.int8(100)


class ZonePublisher:
    """Publishes only what has changed, since Nav2 warns of each new mask."""

    def __init__(self, node: StageNode, frame_id: str) -> None:
        self._node, self._frame_id = node, frame_id
        self._zones = node.create_publisher(msg.Zones, "zones", qos.LATEST)
        self._masks = node.create_publisher(OccupancyGrid, "keepout_filter_mask", qos.LATEST)
        self._shown: object = None
        self._origin = ORIGIN

    def show(self, mapper: Mapper, origin: Pose) -> None:
        """`origin` is where in the map TF's frame of that name begins. Nav2 goes by TF."""
        scene, zones = mapper.map, zones_to_msg(mapper)
        state = zones, scene.first_cell, scene.votes.shape
        if state == self._shown and error_m(origin, self._origin) < scene.cell_m / 2:
            return
        self._shown, self._origin = state, origin
        header = Header(stamp=self._node.get_clock().now().to_msg(), frame_id=self._frame_id)
        self._zones.publish(msg.Zones(header=header, zones=zones))
        mask, (x, y) = keepout_mask(scene, mapper.zones, origin)
        first = x, y, scene.floor_m
        self._masks.publish(convert.grid_to_msg(LETHAL * mask, first, scene.cell_m, header))


def zones_to_msg(mapper: Mapper) -> list[msg.Zone]:
    """Those in force, on every floor."""
    return [to_msg(msg.Zone, one) for one in sum(mapper.avoided.values(), mapper.home.zones)]
