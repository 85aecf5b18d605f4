"""The agent: perception, mapping and planning in one process. Each ROS node wraps one of them."""

from abc import ABC, abstractmethod
from dataclasses import replace

from seqwalker.actions import POLICY_ACTIONS, Action, Decision, Motion, Outcome, Status
from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.geometry import Frame
from seqwalker.language.instruction import Instruction
from seqwalker.localization.localizer import Localizer
from seqwalker.mapping.mapper import Mapper
from seqwalker.navigation.lockstep import LockstepNavigator
from seqwalker.navigation.navigator import NavigatorFactory
from seqwalker.perception.perception import Perception
from seqwalker.planning.agents import load_skills, parse_instruction, usual_needs
from seqwalker.planning.executor import TaskExecutor


class Agent(ABC):
    """Anything that turns an instruction and frames into motions. `drive` and `eval` run any."""

    def __init__(self, config: Config) -> None:
        self.config = config

    @property
    def name(self) -> str:
        """What its runs are recorded under."""
        return type(self).__name__

    @abstractmethod
    def begin(self, text: str) -> Instruction:
        """Take an instruction, and say how it was read. Raises `InputError` if it cannot be."""

    @abstractmethod
    def step(self, frame: Frame) -> Decision:
        """Called with each frame, until a decision has an outcome."""

    def abort(self, outcome: Outcome) -> Outcome:
        """The instruction is ended from outside. Returns the outcome, with any tasks' results."""
        return outcome

    def look(self, frame: Frame) -> None:
        """Map a frame while something else moves the robot."""
        return

    def forget_scene(self) -> None:
        """Start on another home. Otherwise the map lasts from one instruction to the next."""
        return


class DiscreteAgent(Agent):
    """An `Agent` of VLN-CE's kind: it answers each frame with one of four actions."""

    @abstractmethod
    def reset(self, instruction: str) -> None:
        """Start an episode."""

    @abstractmethod
    def act(self, frame: Frame) -> Action:
        """`FORWARD`, `TURN_LEFT`, `TURN_RIGHT`, or the `STOP` that ends the episode."""

    def begin(self, text: str) -> Instruction:
        self.reset(text)
        return Instruction([text])

    def step(self, frame: Frame) -> Decision:
        if (action := self.act(frame)) not in POLICY_ACTIONS:
            raise InputError(f"{self.name}.act gave {action!r}, not {', '.join(POLICY_ACTIONS)}")
        outcome = Outcome(Status.SUCCEEDED, "stopped") if action == Action.STOP else None
        return Decision(Motion(Action(action)), outcome=outcome)


class SeqWalkerAgent(Agent):
    """The built-in `Agent`: it runs perception, localization, mapping and the task executor."""

    def __init__(self, config: Config, navigator: NavigatorFactory = LockstepNavigator) -> None:
        super().__init__(config)
        self.executor = TaskExecutor(load_skills(config), config, navigator)
        self.perception = Perception(config, usual_needs(config))
        self.localizer = Localizer(config, Mapper(config))

    @property
    def mapper(self) -> Mapper:
        return self.localizer.mapper

    @property
    def name(self) -> str:
        return self.config.agent

    def begin(self, text: str) -> Instruction:
        instruction = parse_instruction(text, self.config, self.mapper.home.names)
        self.executor.begin(instruction)
        return instruction

    def step(self, frame: Frame) -> Decision:
        """The paper's Figure 2."""
        needs = self.executor.needs
        features, selection = self.perception.step(frame.rgb, frame.true_labels, needs)
        snapshot = self.localizer.step(frame, features, needs)
        decision = self.executor.step(snapshot, selection, self.perception.reply(frame.rgb, needs))
        return replace(decision, motion=decision.motion.reframed(snapshot.pose, frame.pose))

    def abort(self, outcome: Outcome) -> Outcome:
        return self.executor.abort(outcome)

    def look(self, frame: Frame) -> None:
        needs = replace(usual_needs(self.config), route=None)
        features, _ = self.perception.step(frame.rgb, frame.true_labels, needs)
        self.localizer.add(frame, features, fine=needs.floor_plan)

    def forget_scene(self) -> None:
        self.localizer = Localizer(self.config, Mapper(self.config))
        self.executor.forget_scene()


def make_agent(config: Config) -> SeqWalkerAgent:
    """Loads the models that the config's skills need."""
    return SeqWalkerAgent(config)
