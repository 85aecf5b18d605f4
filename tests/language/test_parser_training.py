"""The parser's recipe: its grammar, and that NumPy runs the network that torch trained."""

from random import Random

import numpy as np
import pytest
import torch

from seqwalker.language.embedded.tagger import WEIGHTS, Tagger, word_pieces
from seqwalker.language.embedded.tags import Act, Link, Role
from seqwalker_training.parser import train
from seqwalker_training.parser.grammar import Grammar
from seqwalker_training.parser.markup import read_markup


def test_the_grammar_shows_every_label_and_leaks_no_markup():
    grammar, rng = Grammar(["zebra", "quartz"]), Random(0)
    words = [word for _ in range(4000) for word in read_markup(grammar.draw(rng))]
    assert {word.role for word in words} == set(Role)
    assert {word.act for word in words} == set(Act)
    assert {word.link for word in words} == set(Link)
    assert not {word.text for word in words} & set("$@|^*<")


def test_a_clause_may_begin_before_its_mark():
    words = read_markup("<aside> hi ^ please <do:first> go to [go the sofa ]")
    assert [word.act for word in words] == [Act.ASIDE] + [Act.DO] * 5
    assert [word.role for word in words] == [Role.NONE] * 4 + [Role.GO] * 2


def test_the_stored_tagger_gives_what_the_network_gave(tmp_path):
    torch.manual_seed(0)
    network = train.Network(train.BASE).eval()
    network.heads.weight.data *= 10  # So that the labels are far from equally likely.
    for matrix in (weights.data for weights in network.parameters() if weights.ndim == 2):
        step = matrix.abs().amax(dim=1, keepdim=True).clamp(1e-8) / 127
        matrix.copy_((matrix / step).round() * step)  # So that storing it in int8 loses nothing.
    tokenizer = train.load_tokenizer(train.BASE)
    train.save(network, tokenizer, tmp_path / "tagger.safetensors")
    words = ["Go", "to", "the", "etagere", ",", "then", "wait"]
    pieces, capitals, firsts = word_pieces(tokenizer, words)
    with torch.no_grad():
        scores = network(torch.tensor([pieces]), torch.tensor([capitals]))
    for given, score in zip(Tagger(tmp_path / "tagger.safetensors")(words), scores, strict=True):
        assert np.allclose(given, score[0, firsts].softmax(-1), atol=0.01)


@pytest.mark.slow
def test_a_short_run_learns_to_find_a_place(tmp_path):
    train.main(tmp_path / "tagger.safetensors", steps=100, batch=12, learning_rate=3e-4)
    roles = Tagger(tmp_path / "tagger.safetensors")(["go", "to", "the", "sofa"])[-1]
    assert [list(Role)[at] for at in roles.argmax(axis=1)] == [Role.NONE] * 2 + [Role.GO] * 2


def test_the_shipped_weights_are_small():
    assert WEIGHTS.stat().st_size < 30e6
