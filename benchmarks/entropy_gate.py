"""Why the paper's entropy gate seldom selects the right phrase: each possible cause, varied alone.

The expert drives. At each step the gate chooses among all of the episode's phrases, or among a few
consecutive ones with the true one among them, as in a shorter instruction.
"""

from collections import defaultdict
from collections.abc import Iterator
from random import Random

import numpy as np
import typer

from seqwalker.actions import Motion
from seqwalker.cli.options import Episodes, Overrides
from seqwalker.config import Config, load_config
from seqwalker.geometry import Array
from seqwalker.models.image_text import ImageTextModel
from seqwalker.models.loading import load_image_text_model
from seqwalker.perception.selection import entropy_gated
from seqwalker.planning.policy.marks import label_marks
from seqwalker.sim.opening import open_simulator
from seqwalker_training.episode_file import read_episodes
from seqwalker_training.episodes import Episode, spread
from seqwalker_training.evaluation.baselines import expert_moves
from seqwalker_training.imitation.reading import sub_instruction

PAPER = "perception.image_text_model=open_clip:ViT-B-32-quickgelu/openai"
EVERY = 3
"""Steps. The views between say little more."""
PHRASES = 2, 3, 6, None
CERTAIN_LOGITS, LEAST_SHARE = 10.0, 0.005
"""A perfect recogniser gives this for each label of a phrase that has this share of the image."""


def logits_along(
    episode: Episode, config: Config, model: ImageTextModel
) -> Iterator[tuple[int, dict[str, Array]]]:
    """The true phrase, and each phrase's logits by each way of matching."""
    steps = [sub_instruction(leg.text) for leg in episode.legs]
    names = [[one.text for one in (*step.things, *step.rooms)] or ["doorway"] for step in steps]
    sentences = model.embed_texts([leg.text for leg in episode.legs])
    landmarks = model.embed_texts([f"a photo of a {' and a '.join(some)}" for some in names])
    named = np.array([label_marks(step, config.map.labels, things=True) > 0 for step in steps])
    simulator = open_simulator(episode.scene, config)
    simulator.reset(episode.start)
    for number, (action, phrase) in enumerate(expert_moves(simulator, episode)):
        if number % EVERY == 0:
            frame = simulator.observe()
            assert phrase is not None and frame.true_labels is not None
            image = model.embed_image(frame.rgb).image
            pixels = np.bincount(frame.true_labels.ravel(), minlength=named.shape[1])
            in_view = pixels > LEAST_SHARE * pixels.sum()
            yield (
                phrase,
                {
                    "bare cosines, as the paper prints it": sentences @ image,
                    "sentences": model.logit_scale * sentences @ image,
                    "landmarks": model.logit_scale * landmarks @ image,
                    "a perfect recogniser": CERTAIN_LOGITS * (named & in_view).sum(axis=1),
                },
            )
        simulator.move(Motion(action))


def main(episodes: Episodes, count: int = 30, overrides: Overrides = None) -> None:
    """Percentages of the steps: the gate opens / it is right / the maximum is right."""
    own = "agent=learned", "policy.reads=sentences", "perception.labels=simulator", PAPER
    config = load_config(overrides=[*own, *(overrides or ())], level=True)
    model, rng = load_image_text_model(config), Random(0)
    verdicts = defaultdict[tuple[str, int | None], list[tuple[float, ...]]](list)
    for episode in (chosen := spread(read_episodes(episodes), count)):
        total = len(episode.legs)
        for true, ways in logits_along(episode, config, model):
            for phrases in PHRASES:
                width = min(phrases or total, total)
                first = rng.randint(max(0, true + 1 - width), min(true, total - width))
                for way, every in ways.items():
                    logits = every[first : first + width]
                    gated = entropy_gated(logits, config.perception.entropy_threshold_bits)
                    is_best = logits == logits.max()
                    share = is_best[true - first] / is_best.sum()
                    verdicts[way, phrases].append((gated is not None, gated == true - first, share))
    print(f"an episode has {np.mean([len(one.legs) for one in chosen]):.1f} phrases")
    for (way, phrases), rows in verdicts.items():
        figures = " / ".join(f"{100 * one:.0f}" for one in np.mean(rows, axis=0))
        print(f"{way}, among {phrases or 'all'}: {figures}")


if __name__ == "__main__":
    typer.run(main)
