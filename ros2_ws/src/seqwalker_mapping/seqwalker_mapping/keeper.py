"""Saves the map in its folder as it changes, and loads and saves others on request."""

from pathlib import Path

from seqwalker.errors import InputError
from seqwalker.geometry import Pose
from seqwalker.mapping.home_map import HomeMap
from seqwalker.mapping.map_file import has_map, load_map, save_map
from seqwalker.options import HOME, parse_start, restarts, scene_name
from seqwalker_ros.node import StageNode


class Keeper:
    def __init__(self, node: StageNode) -> None:
        self._node, config = node, node.config
        named = node.setting("map_folder", "")
        self._own = Path(named).expanduser().resolve() if named else None
        self.frame = node.setting("frame", "map")
        scene = scene_name(node.setting("scene", HOME), config.scene.folder)
        self._whose = config, scene, self.frame
        self.unsaved = False
        """Whether anything has been mapped since the map was last in its own folder."""
        self._is_own = self._own is not None

    @property
    def has_saved_map(self) -> bool:
        return self._own is not None and has_map(self._own)

    def load(self, named: str = "") -> tuple[HomeMap, Pose | None]:
        """Also returns where in it the robot is, if the robot's own poses cannot say."""
        folder, stated = self._folder(named), self._node.setting("initial_pose", "")
        home, pose = load_map(folder, *self._whose), None
        if restarts(self.frame) and not (pose := parse_start(stated)):
            raise InputError(
                f"map {folder} is in {self.frame}, which starts anew with the robot: "
                "set initial_pose to the X,Y,YAW_DEG at which the robot stands in it"
            )
        self.unsaved, self._is_own = False, folder == self._own
        return home, pose

    def save(self, home: HomeMap, named: str = "") -> None:
        folder = self._folder(named)
        save_map(home, folder, *self._whose)
        if folder == self._own:
            self.unsaved, self._is_own = False, True

    def disown(self) -> None:
        """The map in hand is another, which only a request may put in the saved one's place."""
        self._is_own = False

    def save_if_due(self, home: HomeMap) -> None:
        if self._is_own and self.unsaved:
            self.save(home)

    def _folder(self, named: str) -> Path:
        if not (folder := Path(named).expanduser().resolve() if named else self._own):
            raise InputError("name a folder: the map_folder parameter is not set")
        return folder
