"""The mapping stage, step II of the paper."""

import math
from collections.abc import Container, Iterable, Mapping
from dataclasses import replace
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist

from seqwalker.config import Config
from seqwalker.geometry import Array, Frame, Pose
from seqwalker.language.tasks import Landmark
from seqwalker.mapping.depth_filter import DepthFilter
from seqwalker.mapping.finder import THING_M, PlaceFinder
from seqwalker.mapping.floor_plan import FloorPlan
from seqwalker.mapping.fusion import fuse_embeddings, note_as_seen
from seqwalker.mapping.keyframes import Keyframe
from seqwalker.mapping.lookup import pictured
from seqwalker.mapping.occupancy import add_depth, blocked_ahead
from seqwalker.mapping.outlines import THIS_ROOM, Outliner
from seqwalker.mapping.projection import DepthView
from seqwalker.mapping.reposing import reposed
from seqwalker.mapping.scene_map import HomeMap, SceneMap
from seqwalker.mapping.sightings import SightingLog, glimpse
from seqwalker.mapping.snapshot import LocalMap, MapSnapshot, Matches, Sighting
from seqwalker.mapping.zones import Zone
from seqwalker.perception.features import Detections, FrameFeatures, PromptEmbeddings
from seqwalker.perception.margins import thing_margins
from seqwalker.perception.needs import Needs, StoredView
from seqwalker.perception.prompts import bare, placed
from seqwalker.sensors.codec import to_png

MAX_LOGS = 64
STALE = np.float32(0.01)
"""The nearness of ground that is known, but must be searched again."""
DENIAL_M = 0.5


class Mapper:
    """Adds each frame to the home's map, and answers the planner's queries of that map."""

    def __init__(self, config: Config, home: HomeMap | None = None) -> None:
        self._config, self.home = config, home or HomeMap.empty(config.map.cell_m)
        self._matches: dict[Landmark, Matches] = {}
        self._filter = DepthFilter(config.robot)
        self._is_exact = config.perception.labels == "simulator" and not config.faults.are_on
        """A policy is trained on a simulator's depth as it is, so it is evaluated on the same."""
        self._logs: dict[tuple[int, str], SightingLog] = {}
        self._best_scores: dict[tuple[int, int, Landmark], float] = {}
        """Of landmarks on other floors, as those stand."""
        self._is_denying = self._is_keeping = False
        self.avoided: dict[Landmark, tuple[Zone, ...]] = {}
        """The zones of what the instruction in hand is to avoid."""
        self._newest: tuple[Keyframe, Array] | None = None
        """The latest keyframe, with its patches' embeddings."""

    @property
    def map(self) -> SceneMap:
        """Of the floor on which the robot stands."""
        return self.home.here

    @property
    def zones(self) -> tuple[Zone, ...]:
        """Those in force on the robot's floor."""
        return sum(self.avoided.values(), self.map.zones)

    def step(
        self,
        frame: Frame,
        features: FrameFeatures,
        needs: Needs,
        resting_at: Pose | None = None,
        view: DepthView | None = None,
    ) -> MapSnapshot:
        """Map a frame, and answer for its pose or for where a moving robot will come to rest.

        Matches change only with new evidence. An instruction's first step has a vision pass.
        """
        found = self._record(needs.detect, features.detections) if needs.detect else []
        self.add(frame, features, fine=needs.floor_plan, view=view)
        if needs.look and needs.floor_plan and self._config.perception.labels == "simulator":
            note_as_seen(self.map, DepthView.of(frame), self._config.map)
        frame = replace(frame, pose=resting_at or frame.pose)
        if needs.bump:
            self.map.obstacles.add_bump(needs.bump, self._config.robot)
        if needs.name:
            self.map.names[needs.name.casefold()] = frame.pose.position
            self.map.headings[needs.name.casefold()] = frame.pose.yaw_rad
        if needs.detect and needs.gone is not None and features.prompts:
            self._forget(needs.detect, needs.gone, features.prompts)
        self.map.zones = tuple(zone for zone in self.map.zones if zone.name not in needs.allow)
        plan = FloorPlan.of(self.map) if needs.floor_plan or needs.landmarks else None
        local_map = self.local_map(frame.pose) if needs.route else None
        snapshot = MapSnapshot(frame.pose, frame.odometry, frame.time_s, plan, (), local_map)
        changed = features.embeddings or found or needs.name or needs.gone is not None
        known, self._matches = {} if changed else self._matches, {}
        was_denying, self._is_denying = self._is_denying, bool(needs.deny)
        if not (plan and features.prompts):
            self.avoided = {}
            return replace(snapshot, zones=self.zones)
        finder = self._finder(plan, features.prompts)
        if needs.deny and not was_denying:  # A second time would rule out its neighbour too.
            self._deny(needs.deny, finder, frame.pose)
            known, finder = {}, self._finder(plan, features.prompts)
        self._matches = {one: known.get(one) or finder.matches(one) for one in needs.landmarks}
        self._outline(needs, Outliner(self.map, plan, finder, self._config), frame.pose, known)
        found += self._glimpse(needs, features.prompts)
        matches = {
            one: replace(own, elsewhere=self._elsewhere(one, own, features.prompts))
            for one, own in self._matches.items()
        }
        if needs.show:
            shown = tuple(pictured(self.map, place) for place in matches[needs.show].places)
            matches[needs.show] = replace(matches[needs.show], places=shown)
            found = self._sightings(needs.show)
        rooms, things = finder.inventory(needs.around) if needs.inventory else ((), ())
        return replace(
            snapshot,
            matches=tuple(matches.values()),
            views=self._views_to_check(needs, finder),
            sightings=tuple(found),
            rooms=rooms,
            things=things,
            zones=self.zones,
        )

    def _elsewhere(self, landmark: Landmark, here: Matches, prompts: PromptEmbeddings) -> str:
        """Another floor that has a name, or surely has a thing of which this one has no sign."""
        lookup, name = self._config.lookup, landmark.text.casefold()
        others = [floor for floor in self.home.floors if floor is not self.map]
        if name in self.map.names or not others:
            return ""
        if named := next((floor for floor in others if name in floor.names), None):
            return self.home.floor_name(named)
        if any(place.score >= lookup.enough for place in here.places):
            return ""
        for floor in others:
            if (key := (id(floor), floor.frames, landmark)) not in self._best_scores:
                places = PlaceFinder(floor, FloorPlan.of(floor), prompts, self._config).places(
                    landmark
                )
                self._best_scores[key] = max((one.score for one in places), default=-math.inf)
            if self._best_scores[key] >= lookup.trusted:
                return self.home.floor_name(floor)
        return ""

    def _outline(
        self, needs: Needs, outliner: Outliner, pose: Pose, unchanged: Container[Landmark]
    ) -> None:
        """Renew the zones of what is to be avoided, and make any last that a user has asked for."""
        before, self.avoided = self.avoided, {}
        was_keeping, self._is_keeping = self._is_keeping, needs.keep_outline
        outline = None if was_keeping and needs.keep_outline else needs.outline
        for one in (*needs.avoid, *filter(None, [outline])):
            if one in before and one in unchanged:
                self.avoided[one] = before[one]
            elif one == THIS_ROOM:
                self.avoided[one] = outliner.room_zones(pose.xy)
            else:
                self.avoided[one] = outliner.zones(one)
        if outline and needs.keep_outline:
            self.map.keep_zones(self.avoided.pop(outline))

    def _finder(self, plan: FloorPlan, prompts: PromptEmbeddings) -> PlaceFinder:
        """It weighs what the detector has found so far."""
        return PlaceFinder(self.map, plan, prompts, self._config, self._sightings)

    def _views_to_check(self, needs: Needs, finder: PlaceFinder) -> tuple[StoredView, ...]:
        if not (needs.detect and len(self.map.things.keys)):
            return ()
        log = self._log(needs.detect)
        if needs.aim is not None:
            return log.newest_view(needs.aim)
        if needs.recall == math.inf:
            return ()
        return log.promising_views(finder.scores(placed(needs.detect)), needs.recall)

    def _glimpse(self, needs: Needs, prompts: PromptEmbeddings) -> list[Sighting]:
        if not (needs.detect and needs.aim is not None and self._newest):
            return []
        margins = partial(
            thing_margins, landmark=needs.detect, prompts=prompts, config=self._config.lookup
        )
        return glimpse(*self._newest, needs.aim, margins)

    def _record(self, landmark: Landmark, found: Iterable[Detections]) -> list[Sighting]:
        return [one for each in found for one in self._log(landmark).record(each)]

    def depth_view(self, frame: Frame, *, fine: bool) -> DepthView:
        """A frame's depth as it is mapped. Call it once for each frame."""
        return DepthView.of(frame) if self._is_exact and not fine else self._filter.view(frame)

    def add(
        self,
        frame: Frame,
        features: FrameFeatures,
        *,
        fine: bool = False,
        view: DepthView | None = None,
    ) -> None:
        """`fine` fills the grids at the resolution for a search, and not at the policy's.

        `view` is the frame's `depth_view`, if the caller has made it.
        """
        config, scene = self._config, self.home.stand_at(frame.pose.z)
        view = view or self.depth_view(frame, fine=fine)
        columns = (config.grounded if fine else config.map).depth_columns
        add_depth(scene, view, features.labels, columns, config.map, config.robot)
        scene.obstacles.add_view(view, scene.is_unknown, config.map, config.robot)
        if features.embeddings:
            voxels = fuse_embeddings(scene, view, features.embeddings, config.map, config.lookup)
            camera = view.pose, view.intrinsics, view.camera_to_world
            images = to_png(view.depth_m), features.jpeg
            keyframe = Keyframe(scene.keyframes.next_id, frame.time_s, *camera, *images, voxels)
            scene.keyframes.add(keyframe)
            self._newest = keyframe, features.embeddings.patches

    def move_keyframes(self, poses: Mapping[int, Pose]) -> None:
        """Correct the poses of some of this floor's keyframes, and move all that hangs on them."""
        self._replace_floor(reposed(self.map, poses, self._config.lookup))

    def restore(self, earlier: SceneMap) -> None:
        """Take back all that was seen since a copy of this floor was made, but no user's word."""
        said = {name: getattr(self.map, name) for name in ("names", "headings", "denials", "zones")}
        self._replace_floor(replace(earlier, **said))

    def _replace_floor(self, floor: SceneMap) -> None:
        self.home.floors[self.home.current] = floor
        self._matches, self._logs, self.avoided, self._newest = {}, {}, {}, None

    def add_exact(self, frame: Frame, labels: Array | None) -> None:
        """For training: a simulator's depth as it is, in only the grids that the policy reads."""
        config, scene = self._config, self.home.stand_at(frame.pose.z)
        columns = config.map.depth_columns
        add_depth(scene, DepthView.of(frame), labels, columns, config.map, config.robot)

    def local_map(self, pose: Pose) -> LocalMap:
        config = self._config.map
        crops = [self.map.crop(pose, config.crop_cells, stride) for stride in config.crop_strides]
        return LocalMap(np.stack(crops), blocked_ahead(self.map, pose, self._config.robot))

    def _log(self, landmark: Landmark) -> SightingLog:
        """Only the latest few are kept. Any other can be made again from the keyframes."""
        key = id(self.map), bare(placed(landmark))
        self._logs[key] = self._logs.pop(key) if key in self._logs else SightingLog(self.map)
        if len(self._logs) > MAX_LOGS:
            del self._logs[next(iter(self._logs))]
        return self._logs[key]

    def _sightings(self, landmark: Landmark) -> list[Sighting]:
        log = self._logs.get((id(self.map), bare(placed(landmark))))
        return log.sightings if log else []

    def _forget(self, landmark: Landmark, points: Array, prompts: PromptEmbeddings) -> None:
        """Take back what spoke for a thing at some points. It may now be on any searched floor."""
        scene, lookup = self.map, self._config.lookup
        scores = self._finder(FloorPlan.of(scene), prompts).scores(placed(landmark))
        rows = np.flatnonzero(scores >= lookup.faint)
        # At any height: the wall above a sofa takes on its likeness.
        rows = rows[(cdist(scene.things.points[rows, :2], points[:, :2]) < THING_M).any(axis=1)]
        self._log(landmark).forget(np.vstack([points, scene.things.points[rows]]), lookup.enough)
        scene.things.forget(rows)
        scene.nearness.clip(max=STALE, out=scene.nearness)

    def _deny(self, landmark: Landmark, finder: PlaceFinder, pose: Pose) -> None:
        """Rule out the best match by the robot, if there is one."""
        if place := next((one for one in finder.places(landmark) if one.is_beside(pose)), None):
            points = finder.extent(place, landmark)
            _, first = np.unique(points[:, :2] // DENIAL_M, axis=0, return_index=True)
            denied = self.map.denials.setdefault(placed(landmark).text, [])
            denied += [(x, y, z) for x, y, z in points[first].tolist()]
