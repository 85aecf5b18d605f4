"""Validate the student: it drives alone, with the simulator's labels and no vision pass."""

import math
from collections.abc import Sequence
from functools import partial
from random import Random

import numpy as np
from rich.progress import Progress

from seqwalker.actions import Action, Motion
from seqwalker.config import Config
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.language.tasks import Verb
from seqwalker.perception.selection import PhraseSelector
from seqwalker.planning.policy.choice import choose_move, wants_stop
from seqwalker.planning.policy.context import PolicyContext
from seqwalker.planning.policy.watchdog import ProgressWatchdog
from seqwalker.sim.protocol import Simulator
from seqwalker_training.episodes import Episode
from seqwalker_training.imitation.reading import sub_instruction
from seqwalker_training.imitation.rollout_env import local_env
from seqwalker_training.imitation.rollout_workers import Drive, PolicyInput, RolloutJob, drive_all
from seqwalker_training.imitation.student import Student
from seqwalker_training.imitation.waypoint_rollout import WaypointRollout
from seqwalker_training.metrics import Score, Trajectory, score
from seqwalker_training.processes import ProcessGroup
from seqwalker_training.summary import summarise

FIGURES = ("ordered_sr", "sr", "spl", "cpsub_t", "ne")


def validate(
    episodes: Sequence[Episode], student: Student, processes: ProcessGroup, progress: Progress
) -> dict[str, float]:
    """Each process drives its share of the scenes, and all get the figures of all."""

    def scored(episode: Episode, simulator: Simulator) -> Drive[Score]:
        drive = follow_tasks if student.config.policy.reads == "tasks" else follow
        trajectory = yield from drive(episode, simulator, student.config)
        return score(episode, trajectory, simulator.geodesic_m)

    jobs = [RolloutJob(one.scene, partial(scored, one)) for one in processes.share_scenes(episodes)]
    bar = progress.add_task("Validating", total=len(jobs))
    with processes.together():
        own = list(progress.track(drive_all(jobs, student), len(jobs), task_id=bar))
    progress.remove_task(bar)
    summary = summarise([one for scores in processes.gather(own) for one in scores])
    return {name: summary[name] for name in FIGURES if name in summary}


def texts_read(episode: Episode, config: Config) -> list[str]:
    phrases = cut_phrases(episode.instruction, config.perception.phrase_style)
    return [" ".join(phrases)] if config.perception.selector == "whole" else phrases


def follow(episode: Episode, simulator: Simulator, config: Config) -> Drive[Trajectory]:
    """With no image to choose a phrase by, the policy's own stops move it on to the next."""
    texts, rng = texts_read(episode, config), Random(config.planner.seed)
    blind = config.perception.model_copy(update={"selector": "ordered", "image_weight": 0})
    selector, done_probability = PhraseSelector(blind, len(texts)), 0.0
    env, watchdog = local_env(simulator, config), ProgressWatchdog(config.planner, len(texts))
    simulator.reset(episode.start)
    context, path = PolicyContext(0, simulator.pose), []
    for _ in range(config.evaluation.steps_per_task * len(episode.goals)):
        phrase = selector.select(np.zeros_like, done_probability)
        assert phrase is not None
        pose, local_map = simulator.pose, env.look(np.asarray)
        path.append(pose.position)
        if watchdog.check(pose, phrase):
            break
        context = context.reading(phrase, pose, config)
        blocked = context.blocked(pose, local_map, config)
        cues = context.cues(pose, blocked)
        query = PolicyInput(local_map.crops, cues, texts[phrase], context.state)
        probabilities, state = yield query
        if phrase == len(texts) - 1 and wants_stop(probabilities, config.planner):
            return Trajectory(tuple(path))
        move = choose_move(probabilities, config.planner, rng, context.last_action, blocked)
        simulator.move(Motion(move))
        context, done_probability = context.after(move, pose, state), float(probabilities[0])
    return Trajectory(tuple(path), stopped=False)


def follow_tasks(episode: Episode, simulator: Simulator, config: Config) -> Drive[Trajectory]:
    """The waypoint policy drives each sentence's tasks, but for a lone turn, which is exact."""
    config = config.changed("training", label_noise=0)
    rollout = WaypointRollout(local_env(simulator, config), config, 0, Random(0))
    simulator.reset(episode.start)
    for sentence in texts_read(episode, config):
        tasks = read_tasks([sentence]).tasks
        if any(task.verb is not Verb.TURN for task in tasks):
            yield from rollout.follow(sub_instruction(sentence), config.planner.steps_per_phrase)
            continue
        turns = round(math.radians(sum(task.turn_deg for task in tasks)) / config.robot.turn_rad)
        for _ in range(abs(turns)):
            simulator.move(Motion(Action.TURN_LEFT if turns > 0 else Action.TURN_RIGHT))
    return Trajectory((*rollout.path, simulator.pose.position))
