"""The scores that the trees inside turns are decoded from, and the two ways to get them."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy
import torch
from thinc.api import Model
from torch import Tensor

from spacy_sdp.core import Indices
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.network import ThreadedScorer, TreeScorer
from spacy_sdp.dialogues.parser.programs import TurnPrograms, WordScores, compile_scorer
from spacy_sdp.ml.encoders.encoding import Segmented, find_recurrent, predict_words
from spacy_sdp.ml.inference import threads
from spacy_sdp.ml.inference.biaffine import buckets_for
from spacy_sdp.ml.inference.streaming import Started
from spacy_sdp.ml.layers.batching import split_array
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.ml.precision import is_mixed
from spacy_sdp.ml.shim import get_shim


class TurnScores(NamedTuple):
    words: Tensor  # the encoder's vectors, by row
    arcs: list[Floats]  # each segment's log-probabilities, (head node, word)
    start_odds: Floats | None  # each row's logit of starting an EDU, if the network tells
    labels: Callable[[Indices, Indices], Floats]  # log-probabilities, for heads and dependents


def start_scoring(model: Model, batch: Batch, signals: Tensor) -> Started:
    """It finishes with the TurnScores. On a CPU, the bundled kind of model runs as programs."""
    network = get_network(model)
    get_shim(model).set_mode(is_train=False)
    is_plain = isinstance(network, ThreadedScorer) and not is_mixed(
        network.root.device, network.mixed_precision
    )
    encoder = find_recurrent(model.get_ref("tok2vec")) if is_plain else None
    if encoder and (programs := encoder.compiled(network, compile_scorer)):
        return _start_programs(encoder.embed, programs, batch, signals.numpy())
    return Started(partial(_run_network, model, batch, signals))


def _run_network(model: Model, batch: Batch, signals: Tensor) -> TurnScores:
    network: TreeScorer = get_network(model)
    words, lengths = model.predict(Segmented(batch.docs, batch.segments)), batch.lengths
    arcs: list[Any] = [None] * len(lengths)
    for indices, _, padded in network.arcs(words, lengths):
        for i, each in zip(indices, padded.numpy(force=True), strict=True):
            arcs[i] = each[: lengths[i] + 1, : lengths[i]]
    odds = network.starts(words).numpy(force=True) if isinstance(network, ThreadedScorer) else None
    signalled = network.with_signals(words, signals)

    def labels(heads: Indices, dependents: Indices) -> Floats:
        pairs = torch.as_tensor(numpy.stack([heads, dependents], 1), device=words.device)
        used, pairs = pairs.unique(return_inverse=True)
        return network.labels(signalled[used], pairs).numpy(force=True)

    return TurnScores(words, arcs, odds, labels)


def _start_programs(embed: Model, programs: TurnPrograms, batch: Batch, signals: Floats) -> Started:
    words, lengths = predict_words(embed, batch.docs, batch.segments), batch.lengths
    nodes = numpy.array([node for length in lengths for node in range(1, 1 + length)])
    buckets = buckets_for(lengths)
    tasks = (
        programs.of_words.task(words[own], sizes, signals[own], nodes[own], buckets)
        for own, sizes in threads.shares(lengths)
    )
    results = threads.start(tasks, len(words))

    def finish() -> TurnScores:
        found = WordScores(*threads.join(results))
        return TurnScores(
            torch.from_numpy(found.states),
            [each[:, : 1 + len(each)].T for each in split_array(found.arcs, lengths)],
            found.starts[:, 0],
            partial(_labels, programs, found),
        )

    return Started(finish, threads.are_used(len(words)))


def _labels(programs: TurnPrograms, found: WordScores, heads: Indices, words: Indices) -> Floats:
    """Most words have their likeliest head, whose labels are known."""
    labels, is_other = found.labels[words], heads - words != found.steps[words]
    if is_other.any():
        ends = found.heads[heads[is_other]], found.dependents[words[is_other]]
        (labels[is_other],) = programs.of_pairs(*ends)
    return labels
