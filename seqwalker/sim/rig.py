"""A wheeled robot and its base in one process, on simulated time: the robot's graph without ROS."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace

from seqwalker.actions import Action, Motion, MotionResult
from seqwalker.agent import SeqWalkerAgent
from seqwalker.config import Config
from seqwalker.geometry import ORIGIN, Frame
from seqwalker.navigation.base import Base
from seqwalker.navigation.controller import Velocity
from seqwalker.navigation.sensor_watchdog import HEARTBEAT, EmergencyStop
from seqwalker.record import RunRecord, StepRecord
from seqwalker.sensors.frames import upright
from seqwalker.sensors.odometry import JumpFilter
from seqwalker.sim.wheeled import WheeledRobot

TICK_S = 0.05
STEP_S, PASS_S = 0.15, 0.4
"""How long the robot goes on while a step is decided, and how much longer for a vision pass."""


class Rig:
    """Feeds a `Base` from a `WheeledRobot`: odometry a tick late, and depth every other tick."""

    def __init__(self, robot: WheeledRobot, config: Config) -> None:
        self.robot, self.button = robot, EmergencyStop()
        self.base = Base(config, ("depth", "odometry"), self.button)
        self.silent: set[str] = set()
        """The sources that send nothing."""
        self.commands: list[Velocity] = []
        self.collisions = 0
        self._jumps = JumpFilter()

    @property
    def now_s(self) -> float:
        return len(self.commands) * TICK_S

    def frame(self, *, colour: bool = True) -> Frame:
        """What the robot senses now, placed by its odometry as that will be once it has arrived."""
        arrives_s = self.now_s + self.robot.late_odometry[0]
        pose = deepcopy(self._jumps).add(arrives_s, self.robot.odometry, driving=False)
        return replace(self.robot.sense(pose, colour=colour), time_s=self.now_s)

    def tick(self) -> MotionResult | None:
        robot, base, number = self.robot, self.base, len(self.commands)
        for source in ("odometry", HEARTBEAT, "depth")[: 3 - number % 2]:
            if source in self.silent:
                continue
            base.watchdog.hear(source, number, self.now_s)
            if source == "odometry":
                base.pose = self._jumps.add(
                    self.now_s, robot.late_odometry[1], driving=base.is_driving
                )
            elif source == "depth":
                base.collision_monitor.see(self.frame(colour=False))
        was_touching = robot.bumped
        robot.advance(TICK_S)
        self.collisions += robot.bumped and not was_touching
        command, answer = base.tick(self.now_s)
        robot.command(command)
        self.commands.append(command)
        return answer

    def wait(self, seconds: float) -> MotionResult | None:
        """Returns the answer that came in that time, if one did."""
        return next(filter(None, [self.tick() for _ in range(round(seconds / TICK_S))]), None)

    def do(self, motion: Motion) -> MotionResult:
        self.base.take(motion)
        while not (answer := self.tick()):
            pass
        self.wait(motion.rest_s)
        return answer


def drive_on_wheels(
    agent: SeqWalkerAgent,
    rig: Rig,
    instruction: str,
    watch: Callable[[int, Frame, StepRecord], None] | None = None,
    *,
    max_steps: int = 0,
) -> RunRecord:
    """As `drive`, but the robot goes on while the agent thinks. Its poses are the map's."""
    steps: list[StepRecord] = []
    parsed = agent.begin(instruction)
    rig.do(Motion(Action.STOP))
    while True:
        frame, seconds = upright(rig.frame()), STEP_S + PASS_S * agent.executor.needs.look
        decision = agent.step(frame).within(len(steps), max_steps, agent.abort)
        rig.wait(seconds)
        agent.executor.hear(result := rig.do(decision.motion.reframed(frame.pose, ORIGIN)))
        step = StepRecord.of(
            agent.executor.context.navigator.pose, decision, bool(result.cause), seconds
        )
        steps.append(step.model_copy(update={"cause": result.cause}))
        if watch:
            watch(len(steps) - 1, frame, steps[-1])
        if outcome := decision.outcome or (result.failure and agent.abort(result.failure)):
            read = instruction, parsed.phrases, parsed.task_lines
            return RunRecord.of(*read, steps, outcome, agent.config, agent.name)
