"""The version of SeqWalker, and the revision of each model, that made a run, map or evaluation."""

import hashlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from huggingface_hub import try_to_load_from_cache
from pydantic import BaseModel

from seqwalker import __version__
from seqwalker.config import Config
from seqwalker.models.checkpoint import checkpoint_path

UNKNOWN = "unknown"
"""The revision of a model that is not on this machine."""
WORDED = "learned", "sentences"
"""This agent verifies no arrival, and so has no detector."""


class Provenance(BaseModel):
    """What made a stored file. The defaults describe one from 0.1.0, which recorded nothing."""

    version: str = "0.1.0"
    models: dict[str, str] = {}
    """Each model's revision by its name, and the checkpoint's under `policy`."""


def provenance(config: Config | None) -> Provenance:
    """This version, with the models that the config's agent uses; a baseline has no config.

    It uses no network, so ask once the models have loaded. A file is hashed once in a process.
    """
    if config is None:
        return Provenance(version=__version__)
    perception, policy = config.perception, {}
    names = [perception.image_text_model]
    if perception.segmenter and perception.labels == "predicted":
        names.append(perception.segmenter)
    if config.agent != "learned":
        names += filter(None, [config.answers.model, config.language.model])
    if perception.labels == "predicted" and (config.agent, config.policy.reads) != WORDED:
        names.append(perception.detector)
    if config.agent != "grounded":
        names.append(perception.language_model)
        policy["policy"] = _local_revision(checkpoint_path(config))
    return Provenance(version=__version__, models={one: _revision(one) for one in names} | policy)


def file_sha256(path: Path) -> str:
    """A file's SHA-256, which is computed again only if the file has changed."""
    status = path.stat()
    return _sha256(path.resolve(), status.st_ino, status.st_size, status.st_mtime_ns)


@cache
def _sha256(path: Path, *_state: int) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _revision(name: str) -> str:
    """A Hugging Face commit, a hash of local files, or open_clip's tag for the weights."""
    if name.startswith("open_clip:"):
        weights = name.partition("/")[2]
        return _local_revision(Path(weights)) if Path(weights).is_file() else weights
    if Path(name).is_dir():
        return _local_revision(Path(name))
    with suppress(ValueError):  # The hub refuses a name that no repository can have.
        if isinstance(cached := try_to_load_from_cache(name, "config.json"), str):
            return Path(cached).parent.name
    return UNKNOWN


def _local_revision(path: Path) -> str:
    """A file's hash, or the hash of the hashes of a folder's files, in the order of their names."""
    if not path.is_dir():
        return f"sha256:{file_sha256(path)}" if path.is_file() else UNKNOWN
    hashes = "".join(file_sha256(file) for file in sorted(path.iterdir()) if file.is_file())
    return f"sha256:{hashlib.sha256(hashes.encode()).hexdigest()}"
