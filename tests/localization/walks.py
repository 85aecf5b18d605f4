"""Walks a localizer through a scene by its simulator, with no planner and no model."""

import math
from dataclasses import replace

import numpy as np

from scenes import write_glb
from seqwalker.actions import Action, Motion
from seqwalker.config import load_config
from seqwalker.geometry import wrap
from seqwalker.localization.localizer import Localizer
from seqwalker.mapping.mapper import Mapper
from seqwalker.perception.features import FrameFeatures, ViewEmbeddings
from seqwalker.perception.needs import Needs
from seqwalker.sensors.codec import to_jpeg
from seqwalker.sim.mesh import MeshSimulator, load_scene

SMALL = "camera.width=128", "camera.height=96"
DRIFT = "faults.distance_error=0.02", "faults.turn_error=0.02", "faults.veer_deg_m=0.3"
EMBEDDINGS = ViewEmbeddings(np.ones(2, "f"), np.ones((4, 4, 2), "f"), np.ones((4, 4), bool))


def boxes_scene(folder, boxes):
    return load_scene(write_glb(folder / "scene.glb", boxes))


def off(one, other):
    """In metres and degrees."""
    return math.dist(one.xy, other.xy), abs(math.degrees(wrap(one.yaw_rad - other.yaw_rad)))


class Walk:
    def __init__(self, scene, *settings, start=None, home=None, follows=False):
        self.config = load_config(overrides=[*SMALL, "faults.range_codes=true", *settings])
        self.simulator = MeshSimulator(scene, self.config, faults=True)
        self.simulator.reset(start)
        self.localizer = Localizer(self.config, Mapper(self.config, home), follows=follows)
        self.change, self.steps = lambda frame: frame, 0

    @property
    def map(self):
        return self.localizer.mapper.map

    @property
    def error(self):
        return off(self.localizer.pose, self.simulator.pose)

    @property
    def is_placed(self):
        metres, degrees = self.error
        return not self.localizer.fix.is_lost and metres < 0.1 and degrees < 2

    def sense(self, **needs):
        """Every third frame becomes a keyframe, and any that is named."""
        frame, features = self.change(self.simulator.observe()), FrameFeatures()
        if self.steps % 3 == 0 or "name" in needs:
            features = FrameFeatures(embeddings=EMBEDDINGS, jpeg=to_jpeg(frame.rgb))
        self.steps += 1
        return self.localizer.step(frame, features, Needs(floor_plan=True, **needs))

    def do(self, action, times=1):
        for _ in range(times):
            self.simulator.move(Motion(action))
            self.sense()

    def look_round(self):
        self.sense()
        for _ in range(8):
            for _ in range(2):
                self.simulator.move(Motion(Action.TURN_LEFT))
            self.steps = 0
            self.do(Action.TURN_LEFT)

    def go_to(self, x, y):
        while (action := self.simulator.expert_action((x, y, 0))) is not Action.STOP:
            self.do(action)

    def carry(self, pose):
        """Its wheels notice nothing."""
        self.simulator.pose = replace(pose, z=self.simulator.pose.z)
