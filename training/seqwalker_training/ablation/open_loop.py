"""Open-loop evaluation: phrase selection and verification run while the expert drives.

The observations along each route are cached on disk, so that each is embedded once.
"""

import hashlib
import json
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import astuple
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.progress import Progress

from seqwalker.actions import POLICY_ACTIONS, Motion
from seqwalker.config import Config
from seqwalker.config.settings import Style
from seqwalker.errors import InputError
from seqwalker.geometry import Array, Pose
from seqwalker.language.reader import cut_phrases
from seqwalker.mapping.mapper import Mapper
from seqwalker.mapping.snapshot import LocalMap
from seqwalker.models.image_text import ImageTextModel
from seqwalker.models.loading import load_encoder, load_image_text_model
from seqwalker.perception.features import PhraseSelection
from seqwalker.perception.selection import PhraseSelector, entropy_gated
from seqwalker.planning.policy.checkpoint import load_policy
from seqwalker.planning.policy.context import PolicyContext
from seqwalker.planning.policy.network import Policy, Query, RecurrentPolicy
from seqwalker.planning.verification import Verifier
from seqwalker.sim.opening import open_simulator
from seqwalker.sim.protocol import Simulator
from seqwalker.storage import replacing
from seqwalker_training.episodes import Episode, by_scene
from seqwalker_training.evaluation.baselines import expert_moves
from seqwalker_training.intervals import path_groups, ratio
from seqwalker_training.processes import ProcessGroup

FORMAT = 1
BINDING = ("scene.", "robot.", "camera.", "map.", "perception.image_text", "perception.precision")
"""The prefixes of the settings that change the observations."""
Encode = Callable[[str], Array]


class ExpertRoute(NamedTuple):
    """The observations and actions along the expert's route. Each array has one row a step."""

    poses: Array
    actions: Array
    phrases: Array
    """The true ones."""
    images: Array
    """Embeddings."""
    crops: Array
    """Of a map with the simulator's labels."""
    blocked: Array


def expert_routes(
    episodes: Sequence[Episode], config: Config, model: ImageTextModel, folder: Path
) -> Iterator[tuple[Episode, ExpertRoute]]:
    """Each episode with its route, which is driven only if `folder` does not have it."""
    config = config.changed("perception", labels="simulator")
    binding = {key: value for key, value in config.flat().items() if key.startswith(BINDING)}

    def path(episode: Episode) -> Path:
        """Named for its content, so that a stale one is never read."""
        content = json.dumps([FORMAT, binding, astuple(episode)]).encode()
        return folder / f"{hashlib.sha256(content).hexdigest()[:16]}.npz"

    for scene, in_scene in by_scene(episodes).items():
        if missing := [episode for episode in in_scene if not path(episode).exists()]:
            with closing(open_simulator(scene, config)) as simulator:
                for episode in missing:
                    route = _sense(episode, simulator, config, model)
                    with replacing(path(episode)) as scratch:
                        np.savez_compressed(scratch, **route._asdict())
        for episode in in_scene:
            with np.load(path(episode)) as file:
                yield episode, ExpertRoute(**file)


def _sense(
    episode: Episode, simulator: Simulator, config: Config, model: ImageTextModel
) -> ExpertRoute:
    mapper, steps = Mapper(config), []
    simulator.reset(episode.start)
    for action, phrase in expert_moves(simulator, episode):
        frame = simulator.observe()
        mapper.add_exact(frame, frame.true_labels)
        image, local_map = model.embed_image(frame.rgb).image, mapper.local_map(frame.pose)
        done = astuple(frame.pose), POLICY_ACTIONS.index(action), phrase
        steps.append((*done, image, local_map.crops, local_map.blocked_ahead))
        simulator.move(Motion(action))
    if not steps:
        raise InputError(f"episode {episode.id}: the expert finds no step to take")
    return ExpertRoute(*map(np.array, zip(*steps, strict=True)))


class SelectionCounts(NamedTuple):
    """One episode's steps: in all, on the right phrase, on the whole text, and undone."""

    steps: int
    right: int
    whole: int
    """Steps that read the whole instruction."""
    turn_backs: int
    """The route is right, so each is a false alarm."""
    group: int
    """The same for episodes that share a path."""


class OpenLoopEvaluator:
    """Scores phrase selection and the verifier's false alarms on the expert's trajectories.

    Conditions share its models, and all that these have encoded.
    """

    def __init__(self, episodes: Sequence[Episode], cache_folder: Path) -> None:
        self._episodes, self._folder = episodes, cache_folder
        self._matchers: dict[tuple[str, str], tuple[ImageTextModel, Encode]] = {}
        self._readers: dict[tuple[str, Path | None], Encode] = {}

    def measure(
        self, config: Config, processes: ProcessGroup, progress: Progress
    ) -> dict[str, float]:
        """Each process takes its share of the scenes, and all get the figures of all."""
        episodes, own = processes.share_scenes(self._episodes), []
        config = config.changed("policy", reads="sentences")  # Only that one has these selectors.
        groups = dict(zip((e.id for e in self._episodes), path_groups(self._episodes), strict=True))
        bar = progress.add_task("Expert routes", total=len(episodes))
        with processes.together():
            model, embed = self._matcher(config)
            policy = (
                load_policy(config, Policy) if config.perception.selector == "ordered" else None
            )
            for episode, route in expert_routes(episodes, config, model, self._folder):
                phrases, legs = pieces(episode, config.perception.phrase_style)
                cosines = route.images @ np.array(list(map(embed, phrases))).T
                logits = model.logit_scale * cosines
                tokens = list(map(self._reader(config), phrases)) if policy else []
                chosen = _select(route, logits, policy, tokens, config)
                read = [None if phrase is None else legs[phrase] for phrase in chosen]
                right = sum(leg == true for leg, true in zip(read, route.phrases, strict=True))
                alarms = _turn_backs(route, logits, cosines, config)
                whole, group = read.count(None), groups[episode.id]
                own.append(SelectionCounts(len(read), int(right), whole, alarms, group))
                progress.advance(bar)
        progress.remove_task(bar)
        counts = sorted(one for of_process in processes.gather(own) for one in of_process)
        linked = [one.group for one in counts]
        return {
            "episodes": len(counts),
            **ratio("cpsub_i", ((one.right, one.steps) for one in counts), linked),
            **ratio("whole", ((one.whole, one.steps) for one in counts), linked),
            **ratio("turn_backs", ((one.turn_backs, 1) for one in counts), linked),
        }

    def _matcher(self, config: Config) -> tuple[ImageTextModel, Encode]:
        key = config.perception.image_text_model, config.perception.precision
        if key not in self._matchers:
            model = load_image_text_model(config)
            self._matchers[key] = model, cache(lambda text: model.embed_texts([text])[0])
        return self._matchers[key]

    def _reader(self, config: Config) -> Encode:
        key = config.perception.language_model, config.planner.checkpoint
        if key not in self._readers:
            encoder = load_encoder(config)
            self._readers[key] = cache(lambda text: encoder.encode([text])[0])
        return self._readers[key]


def pieces(episode: Episode, style: Style) -> tuple[list[str], list[int | None]]:
    """The instruction as a style cuts it, and the true phrase that each piece lies within, if any.

    Only whole sentences are aligned with the route, so any piece of the right one counts as right.
    """
    phrases = cut_phrases(episode.instruction, style)
    ends = list(accumulate(_letters(leg.text) for leg in episode.legs))
    legs: list[int | None] = []
    for phrase, end in zip(phrases, accumulate(map(_letters, phrases)), strict=True):
        first, last = np.searchsorted(ends, [end - _letters(phrase) + 1, end]).tolist()
        legs.append(first if first == last else None)
    return phrases, legs


def _letters(text: str) -> int:
    """What no way of cutting adds to or drops."""
    return sum(map(str.isalpha, text))


def _select(
    route: ExpertRoute,
    logits: Array,
    policy: RecurrentPolicy | None,
    tokens: list[Array],
    config: Config,
) -> list[int | None]:
    """The phrase selected at each step. A policy adds its probability that the phrase is done."""
    selector, chosen = PhraseSelector(config.perception, logits.shape[1]), []
    context, done_probability = PolicyContext(0, Pose(*route.poses[0])), 0.0
    for step, row in enumerate(logits):
        phrase = selector.select(row.take, done_probability)
        chosen.append(phrase)
        if policy and phrase is not None:
            pose = Pose(*route.poses[step])
            local_map = LocalMap(route.crops[step], route.blocked[step])
            context = context.reading(phrase, pose, config)
            cues = context.cues(pose, context.blocked(pose, local_map, config))
            query = Query(local_map.crops, cues, tokens[phrase], context.state)
            (probabilities,), (state,) = policy.step([query])
            context = context.after(POLICY_ACTIONS[route.actions[step]], pose, state)
            done_probability = float(probabilities[0])
    return chosen


def _turn_backs(route: ExpertRoute, logits: Array, cosines: Array, config: Config) -> int:
    verifier, count, before = Verifier(config.verification), 0, None
    for (x, y, *_), row, similarities in zip(route.poses, logits, cosines, strict=True):
        gated = entropy_gated(row, config.perception.entropy_threshold_bits)
        verifier.count_action()
        count += verifier.should_turn_back(
            PhraseSelection(None, np.empty(0), gated, similarities), before
        )
        before = x, y
    return count
