"""Train a policy: teacher forcing, then DAgger, in one process or all that `torchrun` started."""

from collections.abc import Collection
from contextlib import ExitStack, closing
from pathlib import Path

import torch
from rich.progress import Progress

from seqwalker.config import Config
from seqwalker.errors import InputError
from seqwalker.models.instruction_encoder import InstructionEncoder
from seqwalker_training.drivable import require_drivable
from seqwalker_training.imitation.learn import Learner
from seqwalker_training.imitation.reading import policy_texts
from seqwalker_training.imitation.resume import ResumePoint, StateFile
from seqwalker_training.imitation.rollout_env import OpenGraph
from seqwalker_training.imitation.rollout_workers import coarse
from seqwalker_training.imitation.rounds import RECORDINGS, DaggerRounds, round_updates
from seqwalker_training.imitation.student import InitialWeights, Student
from seqwalker_training.imitation.text_cache import TextCache
from seqwalker_training.imitation.training_data import TrainingData
from seqwalker_training.imitation.training_log import BEST, LATEST, TrainingLog
from seqwalker_training.processes import ProcessGroup, process_group


def train(
    data: TrainingData, config: Config, out: Path, progress: Progress, open_graph: OpenGraph | None
) -> Path | None:
    """Train into `out`, or resume the run that is there. `open_graph` collects through ROS.

    The main process returns the checkpoint to use: the best, or with no validation the latest.
    """
    if open_graph and not config.policy.reads_map:
        raise InputError(f"{config.policy.architecture} has no nodes: leave out --via ros")
    state = StateFile(out / "state.safetensors", data.identity, config)
    saved, config, recipe = state.read(), state.config, config.training
    written = [(out / name).resolve() for name in (LATEST, BEST)]
    if not saved and isinstance(start := recipe.start_from, Path) and start.resolve() in written:
        raise InputError(f"{start} is an input; name another --out")
    if not saved and (out / RECORDINGS).exists():
        raise InputError(f"{out} holds another run's recordings, and no state to resume it from")
    with process_group(config.device) as processes, ExitStack() as cleanup:
        initial = None if saved else InitialWeights.read(config)
        progress = progress if processes.is_main else Progress(disable=True)
        config = processes.on_own_gpu(config)
        if any(processes.gather(saved is None)):
            with processes.together():
                for path, episodes in data.files:
                    own = processes.share_scenes(episodes)
                    require_drivable(own, path, coarse(config), progress)
        _require_shared(out, processes)
        student = make_student(data.texts, config, out / "texts", processes, progress)
        if initial:
            initial.load_into(student)
        learner, point, log = Learner(student, config, processes), saved or ResumePoint(), None
        if saved:
            state.restore(learner)
        if processes.is_main:
            done = point.round * round_updates(recipe) + point.update
            log = cleanup.enter_context(closing(TrainingLog(state, learner, done)))
            if not saved:
                log.save(point)
        processes.wait_for_all()  # The state file must exist before any shard does.
        scene = data.tours[0][0].scene
        graph = cleanup.enter_context(open_graph(coarse(config), scene)) if open_graph else None
        rounds = DaggerRounds(data, config, out, learner, processes, progress, log, graph)
        bar = progress.add_task("Rounds", total=recipe.rounds, completed=point.round)
        while point.round < recipe.rounds:
            point = rounds.finish(point)
            progress.advance(bar)
        processes.wait_for_all()
    return out / (BEST if data.validation else LATEST) if processes.is_main else None


def make_student(
    texts: Collection[str], config: Config, cache: Path, processes: ProcessGroup, progress: Progress
) -> Student:
    """An untrained student. A frozen language model encodes the texts into `cache`, then goes."""
    recipe, texts = config.training, {one for text in texts for one in policy_texts(text, config)}
    language: TextCache | InstructionEncoder
    with processes.together():
        if recipe.language_model == "frozen":
            language = TextCache(texts, config, cache)
            language.fill(processes, progress)
        else:
            language = InstructionEncoder(config.perception.language_model, config.device)
    torch.manual_seed(recipe.seed)
    if isinstance(language, InstructionEncoder) and recipe.language_model == "lora":
        language.add_lora(recipe.lora_rank)
    return Student(config, language, token_width=language.encode([min(texts)])[0].shape[1])


def _require_shared(out: Path, processes: ProcessGroup) -> None:
    """Refuse an `out` that the machines do not share: each learns from the others' shards."""
    with processes.together():
        out.mkdir(parents=True, exist_ok=True)
        (out / f".process{processes.rank}").touch()
    seen = all((out / f".process{rank}").exists() for rank in range(processes.count))
    everywhere = all(processes.gather(seen))
    (out / f".process{processes.rank}").unlink()
    if not everywhere:
        raise InputError(f"{out} must be one folder that all the machines share")
