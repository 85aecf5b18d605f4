"""Small scenes whose right answers can be worked out by hand."""

import json
import math
import os

import numpy as np
import pytest
import trimesh

from seqwalker.actions import Action, Motion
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
FURNITURE = {
    "cupboard": ((3.4, -3, 0), (4, -1, 2)),
    "Sofa": ((-3, 2.1, 0), (-1, 3, 0.8)),
    "pillar": ((0.8, 0.6, 0), (1.2, 1, 2.5)),
    "shelf": ((-4, -1.5, 0), (-3.6, -0.5, 1.6)),
}
OTHER_FURNITURE = {
    "bed": ((-1, -3, 0), (1, -1, 0.6)),
    "Sofa": ((3.2, 0, 0), (4, 2, 0.8)),
    "screen": ((-2.2, 0.5, 0), (-2, 3, 2.2)),
}
LOW_BOX = {"box": ((2.0, -0.15, 0), (2.3, 0.15, 0.15))}
STEP_DOWN = {"floor": ((-4, -3, -0.1), (2, 3, 0)), "lower": ((2, -3, -0.3), (4, 3, -0.17))}


def write_glb(path, boxes, lift_m=0.0, turn_deg=0.0):
    scene = trimesh.Scene()
    for name, corners in boxes.items():
        y_up = [(x, z + lift_m, -y) for x, y, z in corners]
        box = trimesh.creation.box(bounds=[list(map(f, *y_up)) for f in (min, max)])
        box.visual.face_colors = (200, 20, 20, 255) if "Sofa" in name else (200, 200, 200, 255)
        box.apply_transform(
            trimesh.transformations.rotation_matrix(math.radians(turn_deg), (0, 1, 0))
        )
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


def storeys():
    """`ROOM` with an upper floor at 2.7 m, and stairs that climb east along its north wall."""
    walls = {name: (low, (*high[:2], 5.2)) for name, (low, high) in ROOM.items() if "wall" in name}
    stairs = {
        f"stair_{n}": ((-2.8 + 0.3 * n, 1.8, 0), (-2.5 + 0.3 * n, 3, 0.15 * (n + 1)))
        for n in range(18)
    }
    upper = {"upper": ((-4, -3, 2.6), (4, 1.8, 2.7)), "landing": ((2.6, 1.8, 2.6), (4, 3, 2.7))}
    return ROOM | walls | stairs | upper


def write_matterport(folder, boxes):
    """A scene laid out as Matterport's are, Z up. Each box is an object, named for its category."""
    stem = folder / "mp3d/room/room"
    stem.parent.mkdir(parents=True)
    meshes = [trimesh.creation.box(bounds=corners) for corners in boxes.values()]
    house = ["ASCII 1.1"]
    for n, (name, mesh) in enumerate(zip(boxes, meshes, strict=True)):
        mesh.visual.face_colors = (200, 20, 20, 255) if "Sofa" in name else (200, 200, 200, 255)
        house += [
            f"C {n} {n} {name.lower()} {n} {name.lower()}",
            f"O {n} -1 {n} 0 0 0 1 0 0 0 1 0 1 1 1",
        ]
    trimesh.Scene(meshes).export(f"{stem}.glb")
    stem.with_suffix(".house").write_text("\n".join(house))
    whole = trimesh.util.concatenate(meshes)
    whole.visual.vertex_colors = (200, 200, 200, 255)
    whole.face_attributes["object_id"] = np.repeat(np.arange(len(meshes), dtype=np.int32), 12)
    whole.export(f"{stem}_semantic.ply")
    own = "%%CONFIG_NAME_AS_ASSET_FILENAME%%"
    stage = {
        "semantic_asset": f"{own}_semantic.ply",
        "semantic_descriptor_filename": f"{own}.house",
    }
    stage |= {"up": [0, 0, 1], "front": [0, 1, 0]}
    stage |= {"semantic_up": [0, 1, 0], "semantic_front": [0, 0, -1]}
    dataset = {"stages": {"paths": {".glb": ["*/*.glb"]}, "default_attributes": stage}}
    (folder / "mp3d/mp3d.scene_dataset_config.json").write_text(json.dumps(dataset))
    return f"{stem}.glb"


def habitat_settings():
    """The overrides that choose a real habitat-sim. Skips the test if there is none."""
    python = os.environ.get("SEQWALKER_TEST_HABITAT_PYTHON")
    if not python:
        pytest.skip("SEQWALKER_TEST_HABITAT_PYTHON does not name an interpreter with habitat-sim")
    gpu = os.environ.get("SEQWALKER_TEST_HABITAT_GPU", "-1")
    return ["scene.simulator=habitat", f"habitat.python={python}", f"habitat.gpu={gpu}"]


def drive_expert(simulator, goal):
    """It must arrive without a collision, and by a short way."""
    shortest_m, travelled_m = simulator.geodesic_m(simulator.pose.position, goal), 0.0
    for _ in range(250):
        if (action := simulator.expert_action(goal)) is Action.STOP:
            break
        assert not simulator.move(Motion(action))
        travelled_m += 0.25 * (action is Action.FORWARD)
    assert math.dist(simulator.pose.position, goal) < 0.3
    assert travelled_m < 1.25 * shortest_m + 0.5
