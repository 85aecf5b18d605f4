"""Small scenes whose right answers can be worked out by hand."""

import math

import trimesh

from seqwalker.config import load_config
from seqwalker.geometry import Pose
from seqwalker.sim.house.generate import generate_house
from seqwalker.sim.mesh import MeshSimulator, load_scene

ROOM = {
    "floor": ((-4, -3, -0.1), (4, 3, 0)),
    "wall_east": ((4, -3, 0), (4.1, 3, 2.5)),
    "wall_west": ((-4.1, -3, 0), (-4, 3, 2.5)),
    "wall_north": ((-4, 3, 0), (4, 3.1, 2.5)),
    "wall_south": ((-4, -3.1, 0), (4, -3, 2.5)),
}
"""Each box's low and high corners, in the floor-plan frame."""


def write_glb(path, boxes, lift_m=0.0):
    scene = trimesh.Scene()
    for name, corners in boxes.items():
        y_up = [(x, z + lift_m, -y) for x, y, z in corners]
        box = trimesh.creation.box(bounds=[list(map(f, *y_up)) for f in (min, max)])
        box.visual.face_colors = (200, 20, 20, 255) if "Sofa" in name else (200, 200, 200, 255)
        scene.add_geometry(box, node_name=name)
    scene.export(path)
    return str(path)


def room(folder, *overrides, lift_m=0.0, **boxes):
    """A simulator of an 8 x 6 m room with some boxes in it, and its config."""
    config = load_config(overrides=["perception.labels=simulator", *overrides])
    scene = load_scene(write_glb(folder / "room.glb", ROOM | boxes, lift_m))
    return MeshSimulator(scene, config), config


def facing_the_sofa():
    """A pose in house:0 that looks at the sofa from 1.9 m, and the sofa's centre."""
    sofa = next(item for item in generate_house(0).items if item.kind == "sofa")
    centre = Pose(*sofa.rect.centre, sofa.facing * math.pi / 2)
    return centre.advanced(1.9).turned(math.pi), centre.xy
