"""The base class of skills, and the context in which they run."""

from dataclasses import dataclass
from typing import ClassVar

from seqwalker.actions import Mode, Outcome, Status
from seqwalker.config import Config
from seqwalker.geometry import Point, Pose
from seqwalker.language.tasks import Landmark, Task, Verb
from seqwalker.mapping.snapshot import LocalMap, MapSnapshot, Matches, Place, Sighting
from seqwalker.navigation.barriers import BarrierInspector
from seqwalker.navigation.frontiers import FrontierExplorer
from seqwalker.navigation.goals import Goals
from seqwalker.navigation.navigator import Navigator
from seqwalker.perception.features import PhraseSelection, Reply
from seqwalker.perception.needs import Needs, StoredView
from seqwalker.planning.skills.stretch import Stretch

DESTINATIONS = (Verb.GO_TO, Verb.ENTER, Verb.RETURN)
ROUTE_STEPS = (Verb.PASS, Verb.GO_THROUGH, Verb.LEAVE, Verb.TURN, Verb.MOVE)


class TaskError(Exception):
    """Raised by a skill whose task cannot be done."""

    def __init__(self, status: Status, message: str) -> None:
        self.outcome = Outcome(status, message)


@dataclass(frozen=True)
class Finding:
    """What a skill has to show for its task, which goes into the task's result."""

    place: Place | None = None
    jpeg: bytes = b""
    remark: str = ""
    is_sure: bool = True
    """If not, the instruction goes on, but is no success."""
    answer: str = ""
    verdict: bool | None = None
    """The answer as yes or no, where it is one. A later task's `only_if` goes by it."""


class SkillContext:
    """The state that one instruction's skills share: tasks, navigator and the latest map."""

    start: Pose
    """Where the instruction began."""
    matches: dict[Landmark, Matches]
    selection: PhraseSelection | None
    reply: Reply | None
    local_map: LocalMap | None
    snapshot: MapSnapshot
    """These five are renewed at each step, with whatever `needs` asked for."""
    needs: Needs = Needs()
    phrase: int | None = None
    mode: Mode = Mode.EXPLORE
    finding: Finding = Finding()
    """These four are set as a task begins, and its skill may change them as it goes."""

    def __init__(self, tasks: tuple[Task, ...], navigator: Navigator, config: Config) -> None:
        self.tasks, self.navigator, self.config = tasks, navigator, config
        self.explorer = FrontierExplorer(navigator, config.grounded)
        self.barriers = BarrierInspector(navigator)
        self.number = 0
        """Of the task in hand."""
        self.visited: list[Point] = []
        """The places that earlier tasks led to."""
        self.notes: list[str] = []
        """Sentences for the user, which end the instruction's message."""
        self.stretches: list[Stretch] = []
        """What the policy has driven since the robot last knew a landmark of the route."""
        self.driven_to = -1
        """The number of the last task of the latest of them."""
        self.views: dict[int, StoredView] = {}
        self.sightings: list[Sighting] = []
        """These two gather what was shown to the detector while `needs.aim` was set, and found."""

    @property
    def is_lost(self) -> bool:
        return self.snapshot.fix.is_lost

    @property
    def later(self) -> tuple[Task, ...]:
        return self.tasks[self.number + 1 :]

    @property
    def is_waypoint(self) -> bool:
        """Whether the task in hand only shows the way to a later one, and so may be left out."""
        task, later = self.tasks[self.number], self.later
        verb, landmark = task.verb, task.landmark
        # A doorway or a corner is never a stop in its own right, if the route goes on from it.
        is_junction = landmark and (landmark.kind == "opening" or landmark.is_featureless)
        if verb in DESTINATIONS and is_junction and later:
            verb = later[0].verb
        return verb in ROUTE_STEPS and any(one.landmark or one.verb is Verb.RETURN for one in later)


class Skill:
    """Carries out tasks of some kind, by giving goals to the navigator. Subclass it to add one."""

    verbs: ClassVar[tuple[str, ...]]
    """Those of the tasks that it takes."""
    pattern: ClassVar[str] = ""
    """For a new verb: a regular expression for the words that ask for it."""

    def __init__(self, config: Config) -> None:
        self.config, self.time_limit_s = config, config.grounded.task_limit_s

    def needs(self, task: Task) -> Needs:
        """What the task needs of perception and mapping. Landmarks are asked about ahead of it."""
        return Needs(floor_plan=True)

    def run(self, task: Task, context: SkillContext) -> Goals[None]:
        """Yield goals until the task is done, or raise `TaskError`."""
        raise NotImplementedError

    def forget_scene(self) -> None:
        """Drop anything that was learned of this home."""
