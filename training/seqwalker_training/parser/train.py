"""Fine-tune MiniLM as the embedded parser's word tagger, and write its weights in int8.

`python -m seqwalker_training.parser.train OUT.safetensors` runs it, on a GPU if there is one.
"""

import json
import os
from collections.abc import Iterator
from pathlib import Path
from random import Random
from typing import Annotated

import numpy as np
import torch
import typer
from safetensors.numpy import save_file
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence
from torch.utils.data import DataLoader, Dataset
from transformers import AutoModel, AutoTokenizer, get_linear_schedule_with_warmup

from seqwalker.language.embedded.tagger import WINDOW_WORDS, word_pieces
from seqwalker.language.embedded.tags import HEADS, Edge, Opening
from seqwalker_training.parser.grammar import Grammar
from seqwalker_training.parser.markup import Labelled, read_markup, roughened

BASE = "sentence-transformers/all-MiniLM-L6-v2"
UNSCORED = -100
"""The label that the loss passes over."""
SWAPPED = 0.02
"""The share of word pieces swapped for any other, so that no single word decides a label."""
SMOOTHING = 0.02
"""Label smoothing, which keeps the confidence short of certainty."""
CPU_PART = 8
"""How many sentences go through the network together on a CPU."""

Example = tuple[Tensor, Tensor, Tensor]
"""Word pieces, their case and their labels."""


class Batches(Dataset[list[Example]]):
    """Fresh sentences for every step."""

    def __init__(self, tokenizer: Tokenizer, steps: int, size: int, part: int, seed: int) -> None:
        self._tokenizer, self._steps, self._size, self._seed = tokenizer, steps, size, seed
        self._part = part
        known = sorted(tokenizer.get_vocab().items())
        # BERT's list is in order of frequency, and its commonest words are function words.
        self._rare = {w: n for w, n in known if n > 2600 and w.isascii() and w.isalpha()}
        self._grammar, self._spares = Grammar(list(self._rare)), list(self._rare.values())

    def __len__(self) -> int:
        return self._steps

    def __getitem__(self, step: int) -> list[Example]:
        """The batch in parts, by length, so that little of each is padding."""
        rng = Random(f"{self._seed} {step}")
        drawn = sorted((self._example(rng) for _ in range(self._size)), key=lambda one: len(one[0]))
        return [_padded(drawn[at : at + self._part]) for at in range(0, self._size, self._part)]

    def _example(self, rng: Random) -> Example:
        words = roughened(read_markup(self._grammar.draw(rng)), rng)[:WINDOW_WORDS]
        pieces, capitals, firsts = word_pieces(self._tokenizer, [word.text for word in words])
        labels = np.full((len(pieces), len(HEADS)), UNSCORED)
        labels[firsts] = list(_labels(words))
        pieces[1:-1] = [
            rng.choice(self._spares) if rng.random() < SWAPPED else n for n in pieces[1:-1]
        ]
        return torch.tensor(pieces), torch.tensor(capitals), torch.from_numpy(labels)


def _padded(examples: list[Example]) -> Example:
    pieces, capitals, labels = map(list, zip(*examples, strict=True))
    return (
        pad_sequence(pieces, batch_first=True),
        pad_sequence(capitals, batch_first=True),
        pad_sequence(labels, batch_first=True, padding_value=UNSCORED),
    )


_INDEX = [{label: at for at, label in enumerate(head)} for head in HEADS]


def _labels(words: list[Labelled]) -> Iterator[list[int]]:
    clause, span = -1, 0
    for word in words:
        opens = word.clause != clause and not word.is_joint
        edge = word.edge if word.span != span else Edge.NONE
        said = (Opening.YES if opens else Opening.NO, word.act, word.link, edge, word.role)
        labels = [index[label] for index, label in zip(_INDEX, said, strict=True)]
        if word.is_joint:
            labels[1:3] = UNSCORED, UNSCORED
        clause, span = word.clause if opens else clause, word.span
        yield labels


class Network(nn.Module):
    """The encoder, and one linear layer that holds every head."""

    def __init__(self, base: str) -> None:
        super().__init__()
        # No sentence is seen twice, so dropout would only slow the training.
        plain = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
        self.bert = AutoModel.from_pretrained(
            base,
            add_pooling_layer=False,
            dtype=torch.float32,
            attn_implementation="eager",  # On a CPU, the fused kernel's gradient is far slower.
            **plain,
        )
        # Words that the grammar lacks must stay beside the words that it has.
        self.bert.embeddings.word_embeddings.requires_grad_(False)
        self.heads = nn.Linear(self.bert.config.hidden_size, sum(map(len, HEADS)))

    def forward(self, pieces: Tensor, capitals: Tensor) -> tuple[Tensor, ...]:
        hidden = self.bert(pieces, attention_mask=pieces > 0, token_type_ids=capitals)[0]
        return tuple(self.heads(hidden).float().split([len(head) for head in HEADS], dim=-1))


def _descend(network: Network, part: list[Tensor], words: int) -> Tensor:
    """Add one part's share to the gradient of the mean loss over a batch's words."""
    pieces, capitals, labels = part
    with torch.autocast(pieces.device.type, torch.bfloat16):
        scores = network(pieces, capitals)
    losses = [
        cross_entropy(score.mT, label, reduction="sum", label_smoothing=SMOOTHING)
        for score, label in zip(scores, labels.unbind(-1), strict=True)
    ]
    torch.autograd.backward(loss := torch.stack(losses).sum() / words)
    return loss.detach()


def load_tokenizer(base: str) -> Tokenizer:
    tokenizer: Tokenizer = AutoTokenizer.from_pretrained(base).backend_tokenizer
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def save(network: Network, tokenizer: Tokenizer, path: Path) -> None:
    """Matrices are stored in int8, with a scale for each row."""
    arrays = {}
    for name, tensor in network.state_dict().items():
        name, array = name.removeprefix("bert."), tensor.cpu().numpy()
        if array.ndim == 2:
            scale = np.abs(array).max(axis=1, keepdims=True).clip(1e-8) / 127
            arrays[f"{name}.scale"], array = scale, (array / scale).round().astype(np.int8)
        arrays[name] = array
    config = network.bert.config
    about = {
        "tokenizer": tokenizer.to_str(),
        "layers": str(config.num_hidden_layers),
        "attention_heads": str(config.num_attention_heads),
        "labels": json.dumps([list(head) for head in HEADS]),
    }
    save_file(arrays, path, about)


def main(
    out: Path,
    base: Annotated[str, typer.Option(help="A BERT encoder, by name or folder.")] = BASE,
    steps: int = 6000,
    batch: int = 32,
    learning_rate: float = 2.5e-4,
    seed: int = 0,
) -> None:
    torch.manual_seed(seed)
    device = "cuda" if torch.cuda.is_available() else "cpu"
    tokenizer = load_tokenizer(base)
    network = Network(base).to(device).train()
    groups = [
        {"params": network.bert.parameters()},
        {"params": network.heads.parameters(), "lr": 10 * learning_rate},
    ]
    optimizer = torch.optim.AdamW(groups, learning_rate, fused=True)
    schedule = get_linear_schedule_with_warmup(optimizer, steps // 20, steps)
    workers, part = (
        (max(0, (os.cpu_count() or 0) - 2), batch) if device == "cuda" else (0, CPU_PART)
    )
    batches = DataLoader(Batches(tokenizer, steps, batch, part, seed), None, num_workers=workers)
    for step, parts in enumerate(batches, 1):
        words = sum(int((labels[..., 0] != UNSCORED).sum()) for *_, labels in parts)
        loss = sum(_descend(network, [one.to(device) for one in part], words) for part in parts)
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        schedule.step()
        optimizer.zero_grad()
        if step % 100 == 0:
            print(f"step {step}: loss {loss:.3f}", flush=True)
    save(network, tokenizer, out)


if __name__ == "__main__":
    typer.run(main)
