"""The expert policy: it drives an episode's legs, and leads the robot between episodes.

It uses ground truth, so no agent imports it.
"""

import math
from collections.abc import Iterator
from dataclasses import replace

from seqwalker.actions import Action, Motion
from seqwalker.config.robot import RobotConfig
from seqwalker.geometry import SAME_FLOOR_M, Position, wrap
from seqwalker.planning.policy.choice import OPPOSITE
from seqwalker.sim.protocol import Body
from seqwalker_training.episodes import Episode, Leg

ARRIVED_M = 0.45
"""Under the distance from a leg's end to any wall, so that a straight line can measure it."""
FACING_RAD = math.radians(10)
SLACK = 2.0
"""The student may end a leg this many times farther off than the expert would."""
PATIENCE_STEPS = 12
STEPS_A_STRIDE = 1.5
"""On the way, the expert turns about once for every two steps forward."""
MAX_STEPS = 1000
"""Enough to cross any building, so this ends only an expert that is going in circles."""


def is_done(body: Body, leg: Leg, slack: float = 1.0) -> bool:
    """Whether the robot is at the leg's end, with the tolerance multiplied by `slack`."""
    if leg.turn_only:
        return abs(wrap(leg.end.yaw_rad - body.pose.yaw_rad)) <= FACING_RAD * slack
    same_floor = abs(body.pose.z - leg.end.z) <= SAME_FLOOR_M
    return same_floor and math.dist(body.pose.xy, leg.end.xy) <= ARRIVED_M * slack


def expert_action(body: Body, leg: Leg) -> Action:
    """The expert's next action on a leg. A stop means that the leg is done."""
    if is_done(body, leg):
        return Action.STOP
    if leg.turn_only:
        # Either way will do for turning around, so the choice is made one that can be learned.
        turn_rad = wrap(leg.end.yaw_rad - body.pose.yaw_rad)
        return Action.TURN_RIGHT if -0.75 * math.pi < turn_rad < 0 else Action.TURN_LEFT
    return body.expert_action(leg.end.position)


def expert_actions(body: Body, leg: Leg) -> Iterator[Action]:
    """The expert's actions up to its stop. The caller carries each out before taking the next."""
    return iter(lambda: expert_action(body, leg), Action.STOP)


def is_stuck(body: Body, leg: Leg, within_m: float) -> bool:
    """Whether the expert's stop means that it can get no nearer, and not that it has arrived."""
    if is_done(body, leg):
        return False
    return body.geodesic_m(body.pose.position, leg.end.position) > within_m


def patience(body: Body, episode: Episode, number: int, robot: RobotConfig) -> float:
    """The steps that a student has for a leg, before the expert takes it over."""
    return 1.5 * _expert_steps(body, episode, number, robot) + PATIENCE_STEPS


def _expert_steps(body: Body, episode: Episode, number: int, robot: RobotConfig) -> float:
    """About how many steps a leg takes from here; infinite if no path leads to its end."""
    if not (episode.waypoints_only or episode.alignment_estimated):
        return episode.reference_phrases.count(number)
    leg, turning_round = episode.legs[number], math.pi / robot.turn_rad
    if leg.turn_only:
        return turning_round
    way_m = body.geodesic_m(body.pose.position, leg.end.position)
    return turning_round + STEPS_A_STRIDE * way_m / robot.forward_m


def lead(body: Body, position: Position) -> Iterator[None]:
    """Move as near to a position as the expert can. Yields before each move, for a look round."""
    for _ in range(MAX_STEPS):
        if (action := body.expert_action(position)) is Action.STOP:
            return
        yield
        body.move(Motion(action))


def lead_between(
    body: Body, done: Episode, following: Episode, *, precise: bool = True
) -> Iterator[None]:
    """IVLN's oracle phase: to the goal, to the next start, and round to its heading.

    What is left is jumped if the start is to be `precise`, or if the expert did not get there.
    """
    for position in (*done.goals[-1:], following.start.position):
        yield from lead(body, position)
    left_rad, before_rad = wrap(following.start.yaw_rad - body.pose.yaw_rad), math.inf
    turn = Action.TURN_LEFT if left_rad > 0 else Action.TURN_RIGHT
    while abs(left_rad) < abs(before_rad):
        yield
        body.move(Motion(turn))
        left_rad, before_rad = wrap(following.start.yaw_rad - body.pose.yaw_rad), left_rad
    if not precise:
        body.move(Motion(OPPOSITE[turn]))  # The last turn was one too many.
    start = Leg("", following.start)
    if precise or not (
        is_done(body, start) and is_done(body, replace(start, turn_only=True), SLACK)
    ):
        body.reset(following.start)
