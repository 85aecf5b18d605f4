"""The mapping node's saved maps."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from seqwalker.errors import InputError
from seqwalker.geometry import parse_start
from seqwalker.localization.localizer import can_recognise
from seqwalker.mapping.map_file import HOME, home_name, load_map, restarts
from seqwalker.mapping.map_folder import MapFolder
from seqwalker.mapping.scene_map import HomeMap
from seqwalker.storage import data_folder, user_path
from seqwalker_mapping.locator import AS_GIVEN, MapAnchor
from seqwalker_ros.node import StageNode
from seqwalker_ros.restart_state import RestartState


@dataclass(frozen=True)
class MapInUse:
    """What a restarted node needs, to go on with the map that it last saved."""

    folder: Path | None = None
    anchor: MapAnchor | None = None


class MapStore:
    """Keeps the map in hand in the node's own folder, and loads and saves others on request."""

    def __init__(self, node: StageNode, restart: RestartState[MapInUse]) -> None:
        self._node, self._restart, self._before = node, restart, restart.inherited or MapInUse()
        self.frame = node.setting("frame", "map")
        self._whose = node.config, home_name(node.setting("scene", HOME), node.config), self.frame
        self._own: MapFolder | None = None
        self.unsaved = False
        """Whether the map has changed since it was last in the own folder."""
        self.number = 0
        """Which of the default folders is the own one, from 1, while the robot may leave it."""
        self._displaces = False
        """Whether that folder holds some other map than the one in hand."""
        self._writer = ThreadPoolExecutor(1, "map_writer")
        self._writing: Future[None] | None = None

    def open(self) -> tuple[HomeMap | None, MapAnchor]:
        """Take the own folder, if there is to be one, and load what it holds."""
        if named := self._before.folder or self._node.setting("map_folder", ""):
            return self._open(user_path(named).resolve())
        return self._open_default() if self._node.setting("keep_map", False) else (None, AS_GIVEN)

    def open_next(self) -> HomeMap | None:
        """Leave a default folder for the next, and load what that holds."""
        own, self._own, self.unsaved = self._own, None, False
        assert own and self.number
        own.close()
        return self._open_default(self.number + 1, f"the robot is not in the map of {own.path}")[0]

    def close(self) -> None:
        self._writer.shutdown()
        if self._own:
            self._own.close()
            self._own = None

    def load(self, folder: Path) -> tuple[HomeMap, MapAnchor]:
        self._settle()
        home = load_map(folder, *self._whose)
        loaded, self.number = (home, self._anchor(folder, home)), 0
        self.unsaved, self._displaces = False, not self.is_own(folder)
        return loaded

    def begin_anew(self) -> None:
        self._settle()
        self.unsaved, self._displaces = False, True

    def keep_anchor(self, anchor: MapAnchor) -> None:
        """A restarted node loads its own folder, so it needs that map's anchor and no other's."""
        if self._own and not self._displaces:
            self._restart.keep(MapInUse(self._own.path, anchor))

    def save(self, home: HomeMap, named: str = "") -> None:
        self._settle()
        folder = self.folder(named)
        if self._own and self.is_own(folder):
            self._own.save(home, displace=self._displaces)
            self.unsaved = self._displaces = False
        else:
            self._require_allowed(folder)
            with closing(MapFolder(folder, *self._whose)) as other:
                other.save(home)

    def save_if_due(self, home: HomeMap) -> None:
        self._settle()
        if self._own and self.unsaved:
            self.save(home)

    def save_behind(self, home: HomeMap) -> None:
        """As `save_if_due`, but a thread writes a copy, so that no step waits for the disk.

        A write that has failed is made again in the foreground, where its error is raised.
        """
        if self._writing and not self._writing.done():
            return
        if not self._settle() or self._displaces:
            self.save_if_due(home)
        elif self._own and self.unsaved:
            self._writing, self.unsaved = self._writer.submit(self._own.save, home.copy()), False

    def folder(self, named: str) -> Path:
        if named:
            return user_path(named).resolve()
        if not self._own:
            raise InputError("name a folder: the map_folder parameter is not set")
        return self._own.path

    def is_own(self, folder: Path) -> bool:
        return self._own is not None and folder == self._own.path

    def _settle(self) -> bool:
        """Wait for any write in the background. False if it failed."""
        writing, self._writing = self._writing, None
        failed = bool(writing and writing.exception())
        self.unsaved |= failed
        return not failed

    def _open(self, folder: Path) -> tuple[HomeMap | None, MapAnchor]:
        with ExitStack() as stack:
            own = stack.enter_context(closing(MapFolder(folder, *self._whose)))
            home = own.load()
            anchor = (self._before.anchor or self._anchor(folder, home)) if home else AS_GIVEN
            stack.pop_all()
        self._own = own
        return home, anchor

    def _open_default(self, start: int = 1, problem: str = "") -> tuple[HomeMap | None, MapAnchor]:
        """The first of `home`, `home-2` and so on that is free, and empty or fit to go on with."""
        robot = self._node.get_namespace().removesuffix("/seqwalker").strip("/")
        first = (data_folder() / "maps" / robot / HOME).resolve()
        for number in count(start):
            folder = first.with_name(f"{HOME}-{number}") if number > 1 else first
            try:
                opened, self.number = self._open(folder), number
                break
            except InputError as error:
                if not folder.exists():
                    raise
                problem = problem or str(error)
        if problem:
            self._node.get_logger().warning(f"{problem}. So this launch keeps its map in {folder}")
        else:
            self._node.get_logger().info(f"the map is kept in {folder}")
        return opened

    def _anchor(self, folder: Path, home: HomeMap) -> MapAnchor:
        """A localiser's origin may be a new one, but a simulator's is not."""
        node, is_known = self._node, can_recognise(home, self._node.config)
        if not restarts(self.frame):
            return MapAnchor() if is_known and node.setting("scene", HOME) == HOME else AS_GIVEN
        if not (pose := parse_start(node.setting("initial_pose", ""))) and not is_known:
            raise InputError(
                f"map {folder} is in {self.frame}, which starts anew with the robot, and has no "
                "views to go by: set initial_pose to the X,Y,YAW_DEG at which the robot stands"
            )
        return MapAnchor(standing_at=pose)

    def _require_allowed(self, folder: Path) -> None:
        """Any node on the network may call. A service manager's working folder is the root."""
        named = filter(None, self._node.setting("save_under", "").split(os.pathsep))
        roots = [data_folder(), *[Path.cwd()] * bool(Path.cwd().name), *map(user_path, named)]
        roots += [self._own.path] if self._own else []
        if not any(folder.is_relative_to(root.resolve()) for root in roots):
            raise InputError(
                f"{folder} is outside the folders that maps may be saved in: "
                f"{', '.join(map(str, roots))}. Launch with save_under:=FOLDER to add one"
            )
