"""The three stages in one process. Each ROS node wraps one of the same stages."""

from seqwalker.config import Config
from seqwalker.geometry import Frame
from seqwalker.mapping.stage import Mapper
from seqwalker.messages import Decision
from seqwalker.perception.phrases import cut_phrases
from seqwalker.perception.stage import Perception
from seqwalker.planning.stage import Planner


class Agent:
    """Call `begin` with an instruction, then `step` with each frame until there is an outcome."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self._planner = Planner(config)
        self._perception = Perception(config)
        self.mapper = Mapper(config)

    def forget_scene(self) -> None:
        """Start on another home, with an empty map."""
        self.mapper = Mapper(self.config)
        self._planner.forget_scene()

    def begin(self, instruction: str) -> list[str]:
        """Take an instruction, and return its phrases. The map is kept."""
        phrases = cut_phrases(instruction, self.config.perception.phrase_style)
        self._perception.begin(phrases)
        self._planner.begin(len(phrases))
        return phrases

    def step(self, frame: Frame) -> Decision:
        """The paper's Figure 2."""
        percept, labels = self._perception.step(frame.rgb, frame.true_labels, self._planner.request)
        local_map = self.mapper.step(frame, labels)
        return self._planner.step(percept, local_map, frame.pose)
