"""The CPU time to read a 20-phrase instruction, beside that of one vision pass."""

from random import Random

import numpy as np
from errands import sentence
from timing import side_by_side

from seqwalker.config import Config
from seqwalker.language.household import THINGS
from seqwalker.language.reader import cut_phrases, read_tasks
from seqwalker.models.loading import load_image_text_model

PHRASES = 20
RUNS = 10


def instruction(rng: Random) -> list[str]:
    """New errands each time, so that no reading is remembered."""
    phrases: list[str] = []
    while len(phrases) < PHRASES:
        errand = sentence(rng, tuple(f"the {thing}" for thing in rng.sample(THINGS, 3)))
        phrases += cut_phrases(errand)
    return phrases[:PHRASES]


def main() -> None:
    rng, model = Random(0), load_image_text_model(Config())
    image = np.random.default_rng(0).integers(0, 255, (224, 224, 3), np.uint8)
    work = {
        "reading": lambda: read_tasks(instruction(rng)),
        "vision pass": lambda: model.embed_image(image),
    }
    for name, seconds in side_by_side(work, RUNS).items():
        print(f"{name}: {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    main()
