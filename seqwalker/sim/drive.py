"""Runs an agent in a simulator, in lockstep: a frame, a decision, a motion, and again."""

import time
from collections import deque
from collections.abc import Callable

from seqwalker.agent import Agent
from seqwalker.geometry import Frame
from seqwalker.language.instruction import Instruction
from seqwalker.record import KEPT_STEPS, RunRecord, StepRecord
from seqwalker.sensors.frames import upright
from seqwalker.sim.protocol import Simulator


def drive(
    agent: Agent,
    simulator: Simulator,
    instruction: str,
    watch: Callable[[int, Frame, StepRecord], None] | None = None,
    *,
    max_steps: int = 0,
    begun: Instruction | None = None,
) -> RunRecord:
    """Follow one instruction from where the robot stands, calling `watch` after each step.

    `max_steps` counts the closing stop. With 0, only the agent's own limits hold. `begun` is what
    `agent.begin` returned, if the caller has called it. A wait is one step, and takes no time.
    The record has the robot's true poses.
    """
    parsed = begun or agent.begin(instruction)
    steps = deque[StepRecord](maxlen=KEPT_STEPS if parsed.endless else None)
    taken, outcome = 0, None
    while not outcome:
        frame, pose = upright(simulator.observe()), simulator.pose
        began = time.perf_counter()
        decision = agent.step(frame).within(taken, max_steps, agent.abort)
        seconds = time.perf_counter() - began
        collided = simulator.move(decision.motion.reframed(frame.pose, pose))
        steps.append(StepRecord.of(pose, decision, collided, seconds))
        if watch:
            watch(taken, frame, steps[-1])
        taken, outcome = taken + 1, decision.outcome
    read = instruction, parsed.phrases, parsed.task_lines
    return RunRecord.of(*read, list(steps), outcome, agent.config, agent.name)
