"""Ray-cast images of a scene, with no GPU or display."""

from dataclasses import dataclass

import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

from seqwalker.geometry import Array
from seqwalker.sim.scene import Scene

SKY = (236, 236, 232)
LIGHT = np.array([0.38, 0.22, 0.9], np.float32)


@dataclass(frozen=True)
class Hits:
    """What each pixel's ray met."""

    face: Array
    """-1 where it met nothing."""
    depth_m: Array
    u: Array
    v: Array
    directions: Array


class Renderer:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._embree = EmbreeScene(robust=True)
        TriangleMesh(self._embree, np.ascontiguousarray(scene.triangles, np.float32))
        # All textures in one array, so that a single look-up colours the whole image.
        self._texels = np.concatenate([image.reshape(-1, 3) for image in scene.textures])
        self._sizes = np.array([image.shape[:2] for image in scene.textures])
        areas = self._sizes.prod(axis=1)
        self._offsets = np.cumsum(areas) - areas

    def cast(self, rays: Array, camera_to_world: Array) -> Hits:
        """Cast `Intrinsics.rays()`. They are 1 m deep, so the distance along each is its depth."""
        shape = rays.shape[:2]
        directions = rays.reshape(-1, 3) @ camera_to_world[:3, :3].T.astype(np.float32)
        origins = np.empty_like(directions)
        origins[:] = camera_to_world[:3, 3]
        found = self._embree.run(origins, directions, output=1)
        face = found["primID"].reshape(shape)
        depth_m = np.where(face >= 0, found["tfar"].reshape(shape), np.float32(0))
        return Hits(face, depth_m, found["u"], found["v"], directions)

    def shade(self, hits: Hits) -> Array:
        """Colour the hits, lit from above and from the camera."""
        scene = self._scene
        met = np.flatnonzero(hits.face.ravel() >= 0)
        face, u, v = hits.face.ravel()[met], hits.u[met], hits.v[met]
        weights = np.stack([1 - u - v, u, v], axis=1)

        uv = np.einsum("nc,nck->nk", weights, scene.uv[face]) % 1
        texture = scene.texture[face]
        height, width = self._sizes[texture].T
        row = np.minimum(((1 - uv[:, 1]) * height).astype(int), height - 1)
        column = np.minimum((uv[:, 0] * width).astype(int), width - 1)
        colour = self._texels[self._offsets[texture] + row * width + column] * scene.tint[face]

        normal = np.einsum("nc,nck->nk", weights, scene.normals[face])
        view = hits.directions[met]
        facing = np.einsum("nk,nk->n", normal, view) / np.linalg.norm(view, axis=1)
        from_above = -np.sign(facing) * (normal @ LIGHT)  # Either side of a triangle may show.
        light = 0.58 + 0.24 * from_above + 0.28 * np.abs(facing)

        rgb = np.full((hits.face.size, 3), SKY, np.uint8)
        rgb[met] = np.clip(colour * light[:, None], 0, 255)
        return rgb.reshape(*hits.face.shape, 3)
