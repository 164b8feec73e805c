"""en_pas_trf and en_psd_trf: en_dm_trf's parser, taught another formalism from a few graphs."""

from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import Any

from spacy.language import Language
from spacy.training import Example
from thinc.api import fix_random_seed

from spacy_sdp.graphs import (
    GraphScores,
    Sentence,
    formats,
    score_graphs,
    to_sentences,
    without_graphs,
)
from spacy_sdp.ml.segments import make_batcher
from spacy_sdp.ml.transformer_tensor import restore_tensor
from spacy_sdp.training.distillation import fit, parser_of
from spacy_sdp.training.inheriting import inherit, untrained_like
from spacy_sdp.training.syntax import add_syntax

N_FOLDS = 8
_CHANGES: dict[str, Any] = {
    "annotations": [],
    "consistency": 3.0,
    "temperature": 2.0,
    "model.second_pass": False,
    "model.dropout": 0.25,
    "model.tensor_dropout": 0.4,
    "model.mixed_precision": True,
}
_BATCH_WORDS = 400
_LEARN_RATE = 0.003


def read_examples(transformer: Language, path: Path) -> list[Example]:
    """The graphs of a file, with the transformer's tags, trees and states as their input."""
    docs = add_syntax(transformer, formats.read_docs(path, transformer.vocab))
    return [Example(without_graphs(restore_tensor(doc.copy(), doc)), doc) for doc in docs]


def adapt(start: Language, examples: Sequence[Example], key: str, n_steps: int) -> Language:
    """No graph is held back to choose a checkpoint: the last step's weights are the result."""
    fix_random_seed(0)
    nlp = untrained_like(start, _CHANGES | {"graph_key": key})
    parser = parser_of(nlp)
    parser.initialize(lambda: examples, nlp=nlp)
    inherit(parser_of(start), parser)
    batcher = make_batcher(_BATCH_WORDS)
    batches = chain.from_iterable(batcher(examples) for _ in count())
    for _ in fit(parser, map(parser.update, batches), n_steps, _LEARN_RATE):
        pass
    return nlp


def cross_validate(
    start: Language, examples: Sequence[Example], key: str, n_steps: int
) -> GraphScores:
    """Each sentence is parsed by a parser that learned from all the other folds."""
    gold = (sentence for example in examples for sentence in to_sentences(example.reference))
    return score_graphs(gold, _parse_folds(start, examples, key, n_steps))


def _fold(examples: Sequence[Example], fold: int) -> Sequence[Example]:
    """Consecutive sentences, so that few articles are on both sides."""
    return examples[len(examples) * fold // N_FOLDS : len(examples) * (fold + 1) // N_FOLDS]


def _parse_folds(
    start: Language, examples: Sequence[Example], key: str, n_steps: int
) -> Iterator[Sentence]:
    for fold in range(N_FOLDS):
        tests = _fold(examples, fold)
        nlp = adapt(start, [each for each in examples if each not in tests], key, n_steps)
        for doc in nlp.pipe(example.predicted.copy() for example in tests):
            yield from to_sentences(doc)
