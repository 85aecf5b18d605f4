"""Feature fusion: adds an image's embeddings to the map, and notes from how near it was seen."""

import math
from functools import cache

import cv2
import numpy as np
from scipy.ndimage import minimum_filter1d

from seqwalker.config.lookup import LookupConfig
from seqwalker.config.map import MapConfig
from seqwalker.geometry import SAME_FLOOR_M, Array, Pose
from seqwalker.mapping.feature_layer import FORGOTTEN, FeatureLayer, keys_of
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.perception.features import ViewEmbeddings

FLAT_WEIGHT, BORDER_WEIGHT = 0.3, 0.25
"""Of a patch with no texture, and of one at the image's edge, where a thing is cut off."""
BEHIND_M, BEHIND_WEIGHT = 0.5, 0.1
"""A patch on a thing's outline speaks of the thing, and little of what shows behind it."""
PIXEL_AT_M, WHOLE_VIEW_M = 2.0, 3.4
"""A pixel weighs 1 at the first distance. Up to the second, near and far views count alike."""
LIFT_M = 0.1
"""Points are moved this far toward the camera, so that a wall's two sides share no voxel."""
FLOOR_M = 0.08
"""The floor has a layer of voxels to itself, which ends here."""
AREA_RANGE_M = 5.0
"""An image says little about the room that lies further off than this."""
BEARINGS = 120
EYE_LEVEL_M = 1.4
"""What is seen over a partition higher than this says nothing of the ground behind it."""
AROUND_M = 0.2 * np.vstack([np.zeros(3), np.eye(3), -np.eye(3)[:2]])
"""A voxel's point may hang in the air between a chair's legs, but not this far from them."""


def fuse_embeddings(
    scene: SceneMap,
    whole: DepthView,
    features: ViewEmbeddings,
    config: MapConfig,
    lookup: LookupConfig,
) -> Array:
    """Returns the rows of `scene.things` that the view shows."""
    _forget_what_is_gone(scene.things, whole)
    rows = np.zeros(0, np.int32)
    patch_numbers = np.arange(features.textured.size).reshape(features.textured.shape)
    view = whole.subsampled(config.depth_columns)
    points = view.points
    # What shows down a stairwell belongs to another floor.
    valid = (view.depth_m > 0) & (points[..., 2] > view.pose.z - SAME_FLOOR_M)
    points, patches = points[valid], whole.sample(patch_numbers, config.depth_columns)[valid]
    rays = points - view.camera_to_world[:3, 3]
    away_m = np.sqrt(rays[:, 0] ** 2 + rays[:, 1] ** 2).clip(LIFT_M)
    height_m = points[:, 2] - view.pose.z
    _mark_nearness(scene, view.pose, points[height_m < EYE_LEVEL_M], config.range_m)

    toward = rays / away_m[:, None] * (-1, -1, 0)
    seen = (away_m < config.range_m) & (height_m < config.label_height_m)
    if seen.any():
        lifted = (points + LIFT_M * toward)[seen]
        voxels = np.floor((lifted - (0, 0, view.pose.z + FLOOR_M)) / lookup.voxel_m)
        weights = _pixel_weights(features, patches[seen], away_m[seen])
        vectors = features.patches.reshape(features.textured.size, -1)
        rows = scene.things.add(voxels, lifted, weights, patches[seen], vectors).astype(np.int32)

    if (near := seen & (away_m < AREA_RANGE_M)).any():
        ground = (points + lookup.area_m / 2 * toward)[near]
        ground[:, 2] = view.pose.z
        voxels = np.floor(ground / lookup.area_m)
        # Each area has one vote, or the nearest wall would have them all.
        _, first = np.unique(keys_of(voxels), return_index=True)
        voxels = voxels[first]
        weights = (1 / away_m[near][first].clip(1.5)).astype("f")
        centres = np.column_stack([(voxels[:, :2] + 0.5) * lookup.area_m, ground[first, 2]])
        scene.areas.add(voxels, centres, weights, np.zeros(len(first), int), features.image[None])
    return rows


def note_as_seen(scene: SceneMap, whole: DepthView, config: MapConfig) -> None:
    """For a view with no embeddings, as with the simulator's labels: only its nearness."""
    view = whole.subsampled(config.depth_columns)
    height_m = view.points[..., 2] - view.pose.z
    low = (view.depth_m > 0) & (height_m > -SAME_FLOOR_M) & (height_m < EYE_LEVEL_M)
    _mark_nearness(scene, view.pose, view.points[low], config.range_m)


def _forget_what_is_gone(things: FeatureLayer, view: DepthView) -> None:
    """A voxel is empty once the camera sees past its point, and past all that is around it."""
    rows = np.flatnonzero(things.weights > FORGOTTEN)
    for offset in AROUND_M:
        rows = rows[view.sees_past(things.points[rows] + offset, LIFT_M)]
    if len(rows):
        things.forget(rows)


def _pixel_weights(features: ViewEmbeddings, patches: Array, away_m: Array) -> Array:
    by_patch = np.full(features.textured.shape, BORDER_WEIGHT)
    by_patch[:-2, 1:-1] = 1
    by_patch *= np.where(features.textured, 1, FLAT_WEIGHT)
    patch_away_m = np.bincount(patches)[patches] / np.bincount(patches, 1 / away_m)[patches]
    behind = np.where(away_m > patch_away_m + BEHIND_M, BEHIND_WEIGHT, 1)
    areas = (away_m.clip(max=WHOLE_VIEW_M) / PIXEL_AT_M) ** 2
    return np.asarray(by_patch.ravel()[patches] * behind * areas, np.float32)


def _mark_nearness(scene: SceneMap, pose: Pose, points: Array, range_m: float) -> None:
    """The view covers the fan from the robot to the furthest point on each bearing."""
    offsets = points[:, :2] - pose.xy
    step_rad = math.tau / BEARINGS
    bearing = np.rint(np.arctan2(offsets[:, 1], offsets[:, 0]) / step_rad).astype(int) % BEARINGS
    reach_m = np.zeros(BEARINGS)
    np.maximum.at(reach_m, bearing, np.linalg.norm(offsets, axis=1).clip(max=range_m))
    # A bearing that grazes a doorpost must not claim what is behind the post.
    beside_m = minimum_filter1d(np.where(reach_m > 0, reach_m, np.inf), 2, mode="wrap")
    reach_m = np.minimum(reach_m, beside_m)
    angles = (np.arange(BEARINGS) - 0.5) * step_rad
    rim = pose.xy + reach_m[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])

    rows, columns = window = scene.window(pose.xy, range_m)
    fan = np.zeros(scene.nearness[window].shape, np.uint8)
    cv2.fillPoly(fan, [(scene.cell_of(rim) - (columns.start, rows.start)).astype(np.int32)], 1)
    nearness = scene.nearness[window]
    np.maximum(nearness, fan * _nearness_around(len(fan), scene.cell_m), out=nearness)


@cache
def _nearness_around(side: int, cell_m: float) -> Array:
    """One over the distance from the middle of a square of cells."""
    cells = np.arange(side) - side // 2
    return np.asarray(1 / (np.hypot(cells, cells[:, None]).clip(1) * cell_m), np.float32)
