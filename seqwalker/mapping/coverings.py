"""Finds the cells under a floor covering, such as a rug: by embeddings roughly, and then by colour.

A rug scores far lower than furniture does, since "floor" fits it too. So it is judged against the
rest of this floor, and not against `lookup.trusted`.
"""

from weakref import WeakKeyDictionary

import cv2
import numpy as np
from scipy.spatial import KDTree

from seqwalker.config.lookup import LookupConfig
from seqwalker.geometry import Array
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.fusion import FLOOR_M
from seqwalker.mapping.keyframes import Keyframe, Keyframes
from seqwalker.mapping.scene_map import SceneMap
from seqwalker.sensors.codec import from_jpeg

BARE_SHARE = 0.25
"""At least this much of the floor is taken to be bare."""
SEED_LOGITS = 5.0
"""A voxel that scores this much over bare floor is of the covering."""
VOXEL_M, EDGE_M = 0.15, 0.5
"""How far a voxel reaches from its middle, and how far past the voxels the edge may lie."""
COMMON_SHARE = 0.05
"""A colour belongs to the covering, or to the bare floor, if this much of it is alike."""
COLUMNS, RANGE_M = 56, 4.0
"""Further off, a row of pixels spans several cells."""
_samples = WeakKeyDictionary[Keyframe, Array]()


def covered_cells(
    scene: SceneMap, plan: FloorPlan, scores: Array, contrasts: Array, config: LookupConfig
) -> Array:
    """A mask over the plan, from each voxel's margin for the covering and its lead over "floor"."""
    points = scene.things.points
    ground = np.isfinite(scores) & (points[:, 2] < scene.floor_m + FLOOR_M)
    points, scores, contrasts = points[ground], scores[ground], contrasts[ground]
    bare = np.quantile(scores, BARE_SHARE) if len(scores) else 0.0
    is_seed = scores >= np.clip(bare + SEED_LOGITS, config.faint, config.enough)
    if not is_seed.any():
        return np.zeros_like(plan.tall)
    halfway = (np.quantile(contrasts, BARE_SHARE) + np.median(contrasts[is_seed])) / 2
    seeds, alike = (
        plan.within(plan.mask(points[some]), VOXEL_M) for some in (is_seed, contrasts >= halfway)
    )
    rough = _joined(seeds | alike, seeds)
    return _joined(_by_colour(rough, seeds, scene.keyframes, plan), plan.mask(points[is_seed]))


def _by_colour(rough: Array, seeds: Array, keyframes: Keyframes, plan: FloorPlan) -> Array:
    """The cells about a rough mask whose colour is more like the seeds' than like the rest."""
    colours, seen = _floor_colours(keyframes, plan)
    samples, asked = (seen & seeds, seen & ~rough), seen & plan.within(rough, EDGE_M)
    if not all(one.any() for one in samples):
        return rough
    lab = cv2.cvtColor(colours, cv2.COLOR_RGB2Lab)
    own, other = (_unlikeness(lab[asked], lab[one]) for one in samples)
    refined = rough.copy()
    refined[asked] = own < other
    return np.asarray(cv2.medianBlur(refined.view(np.uint8), 3)).view(bool)


def _unlikeness(colours: Array, sample: Array) -> Array:
    """How far from each colour one must go to take in `COMMON_SHARE` of a sample."""
    sample = sample[:: 1 + len(sample) // 500]
    return np.asarray(KDTree(sample).query(colours, [1 + int(COMMON_SHARE * len(sample))])[0][:, 0])


def _joined(mask: Array, seeds: Array) -> Array:
    """The parts of a mask that hold a seed."""
    parts = cv2.connectedComponents(mask.view(np.uint8), connectivity=4)[1]
    return np.isin(parts, parts[seeds & mask])


def _floor_colours(keyframes: Keyframes, plan: FloorPlan) -> tuple[Array, Array]:
    """Each cell's mean colour as uint8 RGB, and whether any keyframe shows its floor."""
    samples = np.vstack([np.zeros((0, 5)), *(_floor_of(one) for one in keyframes if one.jpeg)])
    cells, size = np.ravel_multi_index(plan.cells(samples), plan.tall.shape), plan.tall.size
    counts = np.bincount(cells, minlength=size).reshape(plan.tall.shape)
    sums = [np.bincount(cells, one, size).reshape(counts.shape) for one in samples[:, 2:].T]
    return (np.dstack(sums) / counts.clip(1)[..., None]).astype(np.uint8), counts > 0


def _floor_of(keyframe: Keyframe) -> Array:
    """N x (x, y, red, green, blue), for the pixels that show floor."""
    if keyframe not in _samples:
        view = keyframe.view.subsampled(COLUMNS)
        size = view.depth_m.shape[::-1]
        rgb = cv2.resize(from_jpeg(keyframe.jpeg), size, interpolation=cv2.INTER_AREA)
        is_floor = abs(view.points[..., 2] - view.pose.z) < FLOOR_M
        is_floor &= (view.depth_m > 0) & (view.depth_m < RANGE_M)
        _samples[keyframe] = np.hstack([view.points[is_floor, :2], rgb[is_floor]], dtype=np.float32)
    return _samples[keyframe]
