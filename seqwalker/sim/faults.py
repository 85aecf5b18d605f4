"""The errors of a real depth camera, and the faults that the `faults` settings add to them."""

import math
from dataclasses import replace
from functools import lru_cache

import numpy as np

from seqwalker.config import Config
from seqwalker.config.faults import FaultsConfig
from seqwalker.geometry import Array, Pose
from seqwalker.sensors.mount import camera_to_base
from seqwalker.sim.scene import Scene

DEPTH_ERROR = 0.003
"""In metres, at 1 m. It grows with the square of the distance, as a stereo camera's does."""
DEPTH_RANGE_M = 0.2, 8.0
DEPTH_HOLES = 0.003
CODES_MM = 1, 65535
"""What drivers send for too near and too far."""
PATCH_M = 0.3
"""A glossy patch's radius. There is at most one in each square metre."""
GLARE_RAD, GLOSS_RANGE_M = math.radians(30), 2.0
"""A patch gives no reading within this angle of its own direction, nor from further away."""
PATCHES = np.random.default_rng(0).random((61, 61, 4))
"""For each square metre, repeating: a draw against the share, x, y, and the glare's direction."""
UNDER_LENS_M = 0.03
"""The body's top is at least this far below the camera."""


def true_mount(config: Config) -> Array:
    """`camera_to_base`, with the errors that the robot does not know of."""
    camera, faults = config.camera, config.faults
    turned = {
        "pitch_deg": camera.pitch_deg + faults.pitch_error_deg,
        "roll_deg": camera.roll_deg + faults.roll_error_deg,
    }
    mount = camera_to_base(camera.model_copy(update=turned))
    mount[2, 3] += faults.height_error_m
    return mount


def drifted(motion: Pose, faults: FaultsConfig) -> Pose:
    """What odometry makes of a short motion, which is given as seen from its start."""
    scale, veer_rad = 1 + faults.distance_error, math.radians(faults.veer_deg_m) * motion.x
    turn_rad = motion.yaw_rad * (1 + faults.turn_error) + veer_rad
    return Pose(scale * motion.x, scale * motion.y, turn_rad)


def without_glass(scene: Scene) -> Scene | None:
    """Glass triangles shrink to points, so that all keep their numbers. None if there are none."""
    glass = np.array(["glass" in name.lower() for name in scene.part_names])[scene.part]
    triangles = np.where(glass[:, None, None], scene.triangles[:, :1], scene.triangles)
    return replace(scene, triangles=triangles) if glass.any() else None


def own_base(rays: Array, mount: Array, config: Config) -> tuple[Array, Array]:
    """The flat indices of the pixels that show the body's top, and their depths.

    The top is as high as it takes to fill `faults.own_base_share` of the image, and no
    lower than `robot.climb_m`.
    """
    rays, camera = rays.reshape(-1, 3) @ mount[:3, :3].T, mount[:3, 3]

    def seen(some: Array, height_m: float) -> tuple[Array, Array]:
        depth_m = (height_m - camera[2]) / np.minimum(some[:, 2], -1e-6)
        return config.robot.body.gap_m(camera + some * depth_m[:, None]) < 0, depth_m

    low_m, high_m = config.robot.climb_m, camera[2] - UNDER_LENS_M
    if not config.faults.own_base_share or low_m > high_m:
        return np.zeros(0, int), np.zeros(0)
    for _ in range(12):
        middle_m = (low_m + high_m) / 2
        too_low = seen(rays[::11], middle_m)[0].mean() < config.faults.own_base_share
        low_m, high_m = (middle_m, high_m) if too_low else (low_m, middle_m)
    inside, depth_m = seen(rays, low_m)
    return np.flatnonzero(inside), depth_m[inside]


def glossy(points: Array, camera: Array, floor_m: float, share: float) -> Array:
    """Which points lie on glossy floor that gives no reading to a camera at this position."""
    mask = np.asarray(abs(points[..., 2] - floor_m) < 0.03)
    xy = points[mask][:, :2]
    square = np.floor(xy)
    draw, x, y, turns = PATCHES[tuple(square.astype(int).T % len(PATCHES))].T
    centres = square + PATCH_M + (1 - 2 * PATCH_M) * np.column_stack([x, y])
    east_m, north_m = (centres - camera[:2]).T
    glaring = np.cos(np.arctan2(north_m, east_m) - math.tau * turns) > math.cos(GLARE_RAD)
    within = (draw < share / (math.pi * PATCH_M**2)) & (np.hypot(*(xy - centres).T) < PATCH_M)
    mask[mask] = within & (glaring | (np.hypot(east_m, north_m) > GLOSS_RANGE_M))
    return mask


def stereo_mm(depth_m: Array, faults: FaultsConfig, rng: np.random.Generator) -> Array:
    """A depth image as a stereo camera sends it: noisy millimetres, and zero for no reading."""
    size, (near_m, far_m) = depth_m.size, DEPTH_RANGE_M
    true_m, first = depth_m.ravel(), rng.integers(size)
    noisy_m = true_m + _errors(size)[first : first + size] * true_m * true_m
    image = ((true_m > near_m) & (true_m < far_m)) * noisy_m * 1000 + 0.5
    image = image.astype(np.uint16)

    def some(share: float) -> Array:
        return rng.integers(size, size=rng.binomial(size, share))

    strays = some(faults.stray_share)
    image[strays] = rng.uniform(1000 * near_m, image[strays].clip(round(1000 * near_m)))
    holes = some(DEPTH_HOLES)
    image[holes] = rng.choice([0, *CODES_MM], len(holes)) if faults.range_codes else 0
    if faults.range_codes:
        image[true_m >= far_m] = CODES_MM[1]
    return np.asarray(image.reshape(depth_m.shape))


@lru_cache(maxsize=4)
def _errors(size: int) -> Array:
    """Each image takes a stretch of these, since new ones would cost as much as its rays."""
    return DEPTH_ERROR * np.random.default_rng(0).standard_normal(2 * size, np.float32)
