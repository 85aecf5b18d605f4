"""Moves or takes back keyframes, and with them all that hangs on them in a floor's map."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import product

import numpy as np
from scipy.spatial import KDTree

from seqwalker.config.lookup import LookupConfig
from seqwalker.geometry import Array, Pose, wrap
from seqwalker.mapping.feature_layer import FeatureLayer, keys_of
from seqwalker.mapping.fusion import FLOOR_M
from seqwalker.mapping.keyframes import ON_SURFACE_M, Keyframes
from seqwalker.mapping.obstacles import MIDDLE, ObstacleLayer
from seqwalker.mapping.scene_map import OCCUPIED, SceneMap
from seqwalker.mapping.zones import Zone

QUARTERS = np.array([*product((-0.25, 0.25), repeat=2)])
"""A cell moves as four points, so that a turned grid has no holes."""


def reposed(scene: SceneMap, poses: Mapping[int, Pose | None], config: LookupConfig) -> SceneMap:
    """The map with some keyframes at new poses on the floor, or with None taken back.

    Each point follows the keyframe whose depth it fits best, or the nearest if none shows it. What
    only keyframes that are taken back show goes with them, but never what users said.
    """
    if not any(poses.get(keyframe.id, keyframe.pose) for keyframe in scene.keyframes):
        raise ValueError("no keyframe is left to hold the map")
    hung = _Anchors(scene.keyframes, poses)
    new = SceneMap(scene.cell_m, floor_m=scene.floor_m, frames=scene.frames)
    _move_grids(scene, new, hung)
    corner = 0, 0, scene.floor_m + FLOOR_M
    new.things, rows = _moved_layer(scene.things, hung, corner, config.voxel_m)
    new.areas, _ = _moved_layer(scene.areas, hung, (0, 0, 0), 3 * (config.area_m,))

    cells, bumps = scene.obstacles.cells.copy(), scene.obstacles.bumps.copy()
    points, _, kept = hung.moved(cells[:, [0, 1, MIDDLE]])
    cells[:, :2] = points[:, :2]
    points, turns_rad, _ = hung.moved(np.insert(bumps[:, :2], 2, scene.floor_m, axis=1))
    bumps[:, :2], bumps[:, 2] = points[:, :2], bumps[:, 2] + turns_rad
    new.obstacles = ObstacleLayer(cells[kept], bumps)

    points, turns_rad, _ = hung.moved(np.reshape([*scene.names.values()], (-1, 3)), seen=False)
    for name, (x, y, z), turn_rad in zip(scene.names, points.tolist(), turns_rad, strict=True):
        new.names[name] = x, y, z
        if name in scene.headings:
            new.headings[name] = wrap(scene.headings[name] + float(turn_rad))
    for text, denied in scene.denials.items():
        new.denials[text] = [(x, y, z) for x, y, z in hung.moved(np.array(denied))[0].tolist()]
    new.zones = tuple(_moved_zone(zone, hung) for zone in scene.zones)

    new.keyframes.next_id = scene.keyframes.next_id
    for old, move in zip(hung.kept, hung.moves, strict=True):
        voxels = np.unique(rows[old.voxels]).astype(np.int32)
        new.keyframes.by_id[old.id] = replace(
            old,
            pose=Pose.of(move @ old.pose.matrix()),
            camera_to_world=move @ old.camera_to_world,
            voxels=voxels[voxels >= 0],
        )
    return new


class _Anchors:
    """Says where points go, by the keyframes that they hang on."""

    def __init__(self, keyframes: Keyframes, poses: Mapping[int, Pose | None]) -> None:
        self._dropped = [k for k in keyframes if k.id in poses and poses[k.id] is None]
        self.kept = [k for k in keyframes if k not in self._dropped]
        self.moves = np.array(
            [(poses.get(k.id) or k.pose).matrix() @ k.pose.inverse().matrix() for k in self.kept]
        )

    def moved(self, points: Array, *, seen: bool = True) -> tuple[Array, Array, Array]:
        """For N x 3 points: where each goes, how far it turns, and whether it stays in the map.

        A point that was not `seen`, such as a name's, goes with the keyframe made nearest to it.
        """
        anchors = KDTree([k.pose.xy for k in self.kept]).query(points[:, :2])[1]
        best_m = np.full(len(points), ON_SURFACE_M)
        for number, keyframe in enumerate(self.kept if seen and len(points) else ()):
            off_m = keyframe.off_surface_m(points)
            anchors[off_m < best_m], best_m = number, np.minimum(off_m, best_m)
        lost = np.zeros(len(points), bool)
        for keyframe in self._dropped:
            lost |= keyframe.shows(points) & (best_m == ON_SURFACE_M)
        moves = self.moves[anchors]
        moved = np.einsum("nij,nj->ni", moves[:, :3, :3], points) + moves[:, :3, 3]
        return moved, np.arctan2(moves[:, 1, 0], moves[:, 0, 0]), ~lost


def _moved_zone(zone: Zone, hung: _Anchors) -> Zone:
    """It moves with its middle, and keeps its shape."""
    ((x, y, _),), (turn_rad,), _ = hung.moved(np.array([[*zone.middle, zone.floor_m]]), seen=False)
    return zone.moved(Pose(x, y, turn_rad).compose(Pose(*zone.middle, 0).inverse()))


def _move_grids(old: SceneMap, new: SceneMap, hung: _Anchors) -> None:
    known = (old.occupancy > 0) | (old.nearness > 0)
    centres = (np.argwhere(known)[:, ::-1] + old.first_cell) * old.cell_m
    solid, witnesses = old.occupancy[known] == OCCUPIED, old.witnesses[known]
    shown = np.where(solid[:, None], witnesses, np.insert(centres, 2, old.floor_m, axis=1))
    points, _, kept = hung.moved(shown)
    # Occupied cells are written last, and by their witnesses alone, so that no wall thickens.
    floor, walls = np.flatnonzero(kept & ~solid), np.flatnonzero(kept & solid)
    sources = np.concatenate([floor.repeat(len(QUARTERS)), walls])
    targets = np.vstack(
        [(points[floor, None, :2] + old.cell_m * QUARTERS).reshape(-1, 2), points[walls, :2]]
    )
    if len(targets):
        low, high = targets.min(axis=0), targets.max(axis=0)
        new.window(tuple((low + high) / 2), (high - low).max() / 2)
        columns, rows = new.cell_of(targets).T
        for name in "cells", "votes", "nearness":
            getattr(new, name)[rows, columns] = getattr(old, name)[known][sources]
        new.witnesses[rows, columns] = points[sources]


def _moved_layer(
    layer: FeatureLayer, hung: _Anchors, corner: tuple[float, ...], size_m: tuple[float, ...]
) -> tuple[FeatureLayer, Array]:
    """The layer, in which voxels that meet are fused, and each old row's new one, or -1."""
    points, _, kept = hung.moved(layer.points)
    new, rows = FeatureLayer(), np.full(len(points), -1)
    if kept.any():
        voxels, sources = np.floor((points[kept] - corner) / size_m), np.flatnonzero(kept)
        added = new.add(voxels, points[kept], layer.weights[kept], sources, layer.vectors)
        rows[kept] = added[np.unique(keys_of(voxels), return_inverse=True)[1]]
    return new, rows
