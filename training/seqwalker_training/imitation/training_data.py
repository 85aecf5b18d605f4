"""Read and check a training run's episode and tour files."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.language.reader import cut_phrases
from seqwalker_training.dataset.alignment import with_estimated_phrases
from seqwalker_training.episode_file import blaming, content_hash, read_episodes
from seqwalker_training.episodes import Episode
from seqwalker_training.imitation.validation import texts_read
from seqwalker_training.tours import Tour, read_tours, split_of


@dataclass(frozen=True)
class TrainingData:
    """The tours that a run learns from, and the episodes that it is validated on."""

    tours: Sequence[Tour]
    """Without a tour file, each episode is a tour of its own."""
    validation: Sequence[Episode]
    texts: frozenset[str]
    """All that the policy will read, or read the tasks of."""
    files: Sequence[tuple[Path, Sequence[Episode]]]
    identity: dict[str, object]
    """The files' hashes, which must be the same for a run to resume."""

    @classmethod
    def read(
        cls,
        episode_file: Path,
        config: Config,
        tour_file: Path | None = None,
        split: str | None = None,
        validation_file: Path | None = None,
    ) -> Self:
        if split and not tour_file:
            raise InputError("--split chooses among tours, so it needs --tours")
        by_id = {}
        for episode in read_episodes(episode_file, with_goals=True):
            with blaming(episode, episode_file):
                by_id[episode.id] = with_phrases(episode, config)
        tours: Sequence[Tour] = [[episode] for episode in by_id.values()]
        identity: dict[str, object] = dict.fromkeys(("tours", "split", "validation"))
        identity["episodes"] = content_hash(episode_file)
        if tour_file:
            split = split or split_of(episode_file)
            tours = read_tours(tour_file, by_id, split)
            identity |= {"tours": content_hash(tour_file), "split": split}

        driven = [episode for tour in tours for episode in tour]
        files, validation = [(episode_file, driven)], []
        texts = {leg.text for episode in driven for leg in episode.legs}
        if config.training.whole_share:
            texts |= {episode.instruction for episode in driven}
        if validation_file:
            validation = read_episodes(validation_file, with_goals=True)
            files.append((validation_file, validation))
            identity["validation"] = content_hash(validation_file)
            for episode in validation:
                with blaming(episode, validation_file):
                    texts.update(texts_read(episode, config))
        return cls(tours, validation, frozenset(texts), files, identity)


def with_phrases(episode: Episode, config: Config) -> Episode:
    """The episode with legs, which the expert drives. R2R has none, so they are estimated."""
    if episode.legs:
        return episode
    if len(episode.goals) > 1:
        raise InputError("it lacks the phrases that say which words lead to which of its goals")
    phrases = cut_phrases(episode.instruction, config.perception.phrase_style)
    path = (episode.start.position, *episode.reference_path[1:-1], episode.goals[0])
    return with_estimated_phrases(replace(episode, reference_path=path), phrases)
