"""Run many rollouts side by side, with their steps batched into one pass of the policy."""

import copy
from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache
from typing import Any, Generic, NamedTuple, TypeAlias, TypeVar

from seqwalker.config import Config
from seqwalker.config.camera import CameraConfig
from seqwalker.geometry import Array
from seqwalker.planning.policy.network import Query
from seqwalker.sim.opening import open_simulator
from seqwalker.sim.protocol import Simulator
from seqwalker_training.imitation.student import Student

ROBOTS = 32
OPEN_SCENES = 4
"""Each of Habitat's is a process that holds a whole building."""
CACHED_TEXTS = 4 * ROBOTS
"""Each robot's phrase and whole instruction, and as many again."""

T = TypeVar("T")


class PolicyInput(NamedTuple):
    """A rollout's input to the policy for one step: a `Query`, with text instead of tokens."""

    crops: Array
    cues: Array
    text: str
    state: Array | None


Drive: TypeAlias = Generator[PolicyInput, Any, T]
"""A running rollout. It yields whenever it needs the policy, and returns its result.

It is sent the action probabilities and the next state, or the waypoint policy's probabilities.
"""


class RolloutJob(NamedTuple, Generic[T]):
    """A rollout that is yet to run: its scene, and how to start it in a simulator."""

    scene: str
    begin: Callable[[Simulator], Drive[T]]


def drive_all(
    jobs: Iterable[RolloutJob[T]],
    student: Student,
    robots: int = ROBOTS,
    camera: Callable[[], CameraConfig] | None = None,
) -> Iterator[T]:
    """Each job's result, as it ends. A scene opens with a `camera`, and closes after its jobs."""
    config = student.config
    student.eval()
    tokens = lru_cache(CACHED_TEXTS)(lambda text: student.language.encode([text])[0])
    waiting = deque(sorted(jobs, key=lambda job: job.scene))
    unfinished = Counter(job.scene for job in waiting)
    scenes: dict[str, Simulator] = {}
    answers: dict[tuple[str, Drive[T]], Any] = {}

    def has_room_for(job: RolloutJob[T]) -> bool:
        return len(answers) < robots and (job.scene in scenes or len(scenes) < OPEN_SCENES)

    try:
        while waiting or answers:
            while waiting and has_room_for(waiting[0]):
                scene, begin = waiting.popleft()
                if scene not in scenes:
                    own = config.model_copy(update={"camera": camera()}) if camera else config
                    scenes[scene] = open_simulator(
                        scene, coarse(own), colour=not own.policy.reads_map
                    )
                answers[scene, begin(copy.copy(scenes[scene]))] = None  # What starts a generator.
            queries = {}
            for (scene, drive), answer in answers.items():
                try:
                    crops, cues, text, state = drive.send(answer)
                    queries[scene, drive] = Query(crops, cues, tokens(text), state)
                except StopIteration as end:
                    unfinished[scene] -= 1
                    if not unfinished[scene]:
                        scenes.pop(scene).close()
                    yield end.value
            replies = student.policy.step(list(queries.values())) if queries else ()
            each = zip(*replies, strict=True) if isinstance(replies, tuple) else replies
            answers = dict(zip(queries, each, strict=True))
    finally:
        for simulator in scenes.values():
            simulator.close()


def coarse(config: Config) -> Config:
    """The config with the simulator's labels, rendering only the pixels that the mapper keeps."""
    if not config.policy.reads_map:
        return config
    camera, columns = config.camera, config.map.depth_columns
    rows = round(columns * camera.height / camera.width)
    small = config.changed("camera", width=columns, height=rows)
    return small.changed("perception", labels="simulator")
