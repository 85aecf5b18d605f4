"""The frozen language model's output for every training text, computed once."""

import hashlib
import json
from collections.abc import Iterable
from pathlib import Path

from rich.progress import Progress
from safetensors.numpy import load_file, save_file

from seqwalker.config import Config
from seqwalker.geometry import Array
from seqwalker.perception.encoder import InstructionEncoder
from seqwalker.storage import replacing

BATCH = 32
SHARD = 1024


def encode_texts(
    texts: Iterable[str], config: Config, cache: Path, progress: Progress
) -> dict[str, Array]:
    """Each text's tokens. Shards are named for their content, so a stale one is never read."""
    name = config.perception.language_model
    encoder = InstructionEncoder(name, config.device)
    ordered = sorted(set(texts), key=lambda text: (len(encoder.tokenize(text)), text))
    bank: dict[str, Array] = {}
    for start in progress.track(range(0, len(ordered), SHARD), description="Encoding text"):
        shard = ordered[start : start + SHARD]
        digest = hashlib.sha256(json.dumps([name, shard]).encode()).hexdigest()
        path = cache / f"{digest[:16]}.safetensors"
        if not path.exists():
            batches = (shard[n : n + BATCH] for n in range(0, len(shard), BATCH))
            encoded = [tokens for batch in batches for tokens in encoder.encode(batch)]
            with replacing(path) as scratch:
                save_file({str(n): tokens for n, tokens in enumerate(encoded)}, scratch)
        bank |= {shard[int(n)]: tokens for n, tokens in load_file(path).items()}
    return bank
