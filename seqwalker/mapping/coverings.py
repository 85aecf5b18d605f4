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
SEED_LOGITS, LEAST_SCORE = 4.0, -3.0
"""A voxel may be of the covering if it scores this much over bare floor, and at least this."""
VOXEL_M, EDGE_M, AROUND_M = 0.15, 1.0, 1.5
"""A voxel's reach, how far past the voxels an edge may lie, and how far bare floor is sampled."""
OWN_SHARE, BARE_COLOUR_SHARE = 0.05, 0.15
"""A colour is the covering's, or the floor's, if this much is alike. A pattern has many colours."""
DISTINCT = 5.0
"""The least difference of colour that makes an edge, in OpenCV's 8-bit Lab."""
MOST_SAMPLES = 300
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
    is_seed = scores >= np.clip(bare + SEED_LOGITS, LEAST_SCORE, config.enough)
    covered = np.zeros_like(plan.tall)
    if not is_seed.any():
        return covered
    is_alike = contrasts >= (np.quantile(contrasts, BARE_SHARE) + np.median(contrasts[is_seed])) / 2
    seeds, alike, unlike = (
        plan.within(plan.mask(points[some]), VOXEL_M) for some in (is_seed, is_alike, ~is_alike)
    )
    rough = _joined(seeds | alike, seeds)
    colours, seen = _floor_colours(scene.keyframes, plan)
    lab = cv2.cvtColor(colours, cv2.COLOR_RGB2Lab)
    count, parts = cv2.connectedComponents(rough.view(np.uint8), connectivity=4)
    for part in (parts == number for number in range(1, count)):
        own, floor = lab[seen & part], lab[seen & unlike & ~rough & plan.within(part, AROUND_M)]
        if len(own) and len(floor):
            asked, refined = seen & plan.within(part, EDGE_M), part.copy()
            refined[asked] = _is_more_like(lab[asked], own, floor)
            covered |= _joined(cv2.medianBlur(refined.view(np.uint8), 3) > 0, seeds & part)
        elif (scores[part[plan.cells(points)]] >= config.enough).any():  # No colour can tell.
            covered |= part
    return covered


def _is_more_like(colours: Array, own: Array, floor: Array) -> Array:
    """Whether each colour is distinctly nearer to a covering's sample than to the floor's."""

    def away(sample: Array, share: float) -> Array:
        sample = sample[:: 1 + len(sample) // MOST_SAMPLES]
        return np.asarray(KDTree(sample).query(colours, [1 + int(share * len(sample))])[0][:, 0])

    return np.asarray(away(own, OWN_SHARE) + DISTINCT < away(floor, BARE_COLOUR_SHARE))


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
