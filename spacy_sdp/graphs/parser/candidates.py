"""The scores that graphs are decoded from, and the two ways to get them."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import accumulate
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.batch import GraphLogits, ParserInput, score_segments
from spacy_sdp.graphs.parser.programs import ScorerPrograms, scorer_compiler
from spacy_sdp.graphs.parser.word_classes import WordClasses
from spacy_sdp.ml.encoders.encoding import Segment, find_recurrent, predict_words
from spacy_sdp.ml.inference import threads
from spacy_sdp.ml.inference.biaffine import buckets_for
from spacy_sdp.ml.layers.losses import Floats
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.ml.segments import chunks

_CHUNK_WORDS = 20_000  # holds 512 usual sentences, which then sort into full batches


class Candidates(NamedTuple):
    """The logits of consecutive segments, whose words are numbered from the first one's."""

    lengths: list[int]
    pairs: Indices  # (pairs, 2): the head and the dependent of the likely pairs, in order
    edges: Floats  # (pairs,)
    labels: Floats  # (pairs, labels)
    tops: Floats  # (words,)
    classes: Indices  # (words, kinds): the likeliest


def start_scoring(
    model: Model,
    classes: WordClasses,
    docs: Sequence[Doc],
    segments: Sequence[Segment],
    floor: float,
) -> tuple[Iterator[Candidates], bool]:
    """The pairs that are likelier than `floor`, and whether threads are at work on them."""
    encoder = find_recurrent(model.get_ref("tok2vec")) if segments else None
    scorer = encoder and encoder.compiled(get_network(model), scorer_compiler(classes.sizes))
    if not (encoder and scorer):
        inputs = (ParserInput(docs, own, threshold=floor) for own in chunks(segments, _CHUNK_WORDS))
        return (join(score_segments(model, X)[0], classes) for X in inputs), False
    n_words = sum(len(segment.words) for segment in segments)
    scored = threads.start(_tasks(encoder.embed, scorer, docs, segments), n_words)
    found = (Candidates(lengths, *scorer.label(own, lengths, floor)) for lengths, own in scored)
    return found, threads.are_used(n_words)


def join(segments: Sequence[GraphLogits], classes: WordClasses) -> Candidates:
    lengths = [each.edges.shape[1] - 1 for each in segments]
    starts = accumulate(lengths[:-1], initial=0)
    fields = (
        [start + each.pairs for start, each in zip(starts, segments, strict=True)],
        [each.edges[0, 1:, 1:][*each.pairs.T] for each in segments],
        [each.labels for each in segments],
        [each.edges[0, 0, 1:] for each in segments],
        [classes.choose(each.classes) for each in segments],
    )
    return Candidates(lengths, *map(numpy.concatenate, fields))


def _tasks(
    embed: Model, scorer: ScorerPrograms, docs: Sequence[Doc], segments: Sequence[Segment]
) -> Iterator[Any]:
    """Words are embedded in the caller's thread, and a task does the rest of the arithmetic."""

    def score(task: Callable[[], list[Floats]], lengths: list[int]) -> Any:
        return lengths, task()

    for chunk in chunks(segments):
        words = predict_words(embed, docs, chunk)
        for own, lengths in threads.shares([len(segment.words) for segment in chunk]):
            task = scorer.of_words.task(words[own], lengths, buckets_for(lengths))
            yield partial(score, task, lengths)
