"""Word vectors for sentences, from a `tok2vec` layer that is inline or listens to a component."""

from collections.abc import Callable, Iterable, Sequence
from itertools import groupby
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import nn

from spacy_sdp.core import Indices, SdpError
from spacy_sdp.ml.encoders import clean_text, word_embed
from spacy_sdp.ml.encoders.bilstm import compile_bilstm, run_program
from spacy_sdp.ml.inference import window_encoder
from spacy_sdp.ml.inference.compiling import Made, compiled
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.layers.batching import length_batches, split_array
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.shim import get_shim

_TRANSFORMER_BATCH_WORDS = 1000
_READ: list[int | str] = ["ORTH", "SPACY", *clean_text.ANNOTATED_ATTRS]


class Segment(NamedTuple):
    """Words that are parsed together: a sentence or turn, or a window of a very long one."""

    doc: int  # the Doc's place in the batch
    words: Indices


class Segmented(NamedTuple):
    docs: Sequence[Doc]
    segments: Sequence[Segment]


def initialize_encoder(tok2vec: Model, docs: Sequence[Doc]) -> int:
    """Initialize the layer, and return the width of its vectors."""
    if not docs:
        raise SdpError("The model needs sample Docs to be initialized.")
    tok2vec.initialize(X=docs)
    listener = find_listener(tok2vec)
    return listener.get_dim("nO") if listener else tok2vec.predict(docs)[0].shape[1]


def encode(
    tok2vec: Model, docs: Sequence[Doc], segments: Sequence[Segment], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    """Each segment's vectors, and the callback for their gradients.

    An inline layer sees each segment alone, as clean text. A listener has seen the whole Docs.
    """
    if not is_train and (found := _predict_by_programs(tok2vec, docs, segments)) is not None:
        return split_array(found, [len(s.words) for s in segments]), lambda d_segments: None
    listener = find_listener(tok2vec)
    if listener is None:
        clean = _clean(tok2vec, docs, segments)
        if any(node.name == "transformer" for node in tok2vec.walk()):  # which pads its batches
            return _by_length(tok2vec, clean, is_train)
        if is_train:
            return tok2vec.begin_update(clean)
        return window_encoder.predict(tok2vec, clean), lambda d_segments: None
    if not is_train:
        _check_upstream(listener, (docs[doc] for doc in {segment.doc for segment in segments}))
    vectors, backprop = tok2vec(docs, is_train)

    def backprop_segments(d_segments: list[Floats2d]) -> None:
        d_vectors: list[Any] = [tok2vec.ops.alloc2f(*doc_vectors.shape) for doc_vectors in vectors]
        for segment, d_segment in zip(segments, d_segments, strict=True):
            d_vectors[segment.doc][segment.words] += d_segment
        backprop(d_vectors)

    return [
        tok2vec.ops.asarray2f(vectors[doc][words]) for doc, words in segments
    ], backprop_segments


def predict_words(tok2vec: Model, docs: Sequence[Doc], segments: Sequence[Segment]) -> Words:
    """The segments' vectors, for a program to read."""
    if tok2vec.name == "word_embed" and (found := _embed_types(tok2vec, docs, segments)):
        return found
    return Words.of(tok2vec.ops.xp.concatenate(encode(tok2vec, docs, segments, is_train=False)[0]))


class Recurrent(NamedTuple):
    """An encoder that is just a `WordEmbed` and a BiLSTM."""

    embed: Model
    lstm: BiLSTM
    projection: nn.Module  # the embedding's last layer, which tells the limit of the LSTM's inputs

    def compiled(self, network: nn.Module, make: Callable[..., Made]) -> Made | None:
        """A network's programs, with the BiLSTM in them: a second call would wait for the GIL."""
        return compiled(network, make, self.lstm, self.projection)


def find_recurrent(tok2vec: Model) -> Recurrent | None:
    embed, rest = _split(tok2vec)
    if rest is None or rest.name != "bilstm" or embed.name != "word_embed":
        return None
    return Recurrent(embed, get_shim(rest).module, get_shim(embed).module.project)


def find_listener(tok2vec: Model) -> Model | None:
    return next((node for node in tok2vec.walk() if hasattr(node, "upstream_name")), None)


def annotations_read(tok2vec: Model) -> set[str]:
    """The attributes that a layer embeds and that another component has to set."""
    return clean_text.columns_read(tok2vec).intersection(clean_text.ANNOTATED_ATTRS)


def _predict_by_programs(tok2vec: Model, docs: Sequence[Doc], segments: Sequence[Segment]) -> Any:
    """The concatenated vectors, or None unless the layer has a fast path."""
    (embed, rest), lengths = _split(tok2vec), [len(segment.words) for segment in segments]
    if embed.name != "word_embed":
        return clean_text.predict_windows(tok2vec, docs, segments)
    if not (words := _embed_types(embed, docs, segments)):
        return None
    if rest is None:
        return words.vectors()
    found = find_recurrent(tok2vec)
    if found and (program := compiled(found.lstm, compile_bilstm, found.projection)):
        return run_program(program, words, lengths)
    return rest.ops.xp.concatenate(rest.predict(split_array(words.vectors(), lengths)))


def _embed_types(embed: Model, docs: Sequence[Doc], segments: Sequence[Segment]) -> Words | None:
    """What a `WordEmbed` gives, or None unless it has a fast path."""
    embedder = segments and word_embed.type_embedder(embed, docs[segments[0].doc].vocab.strings)
    if not embedder:
        return None
    if clean_text.FORM_ATTRS.issuperset(attrs := word_embed.attrs_read(embed)):
        return embedder(clean_text.clean_values(docs, segments, attrs))
    clean = _clean(embed, docs, segments)
    return embedder(numpy.concatenate([each.to_array(attrs) for each in clean]))


def _split(tok2vec: Model) -> tuple[Model, Model | None]:
    """The two layers of a `spacy.Tok2Vec`, or else the whole and nothing."""
    parts = [tok2vec.maybe_get_ref(name) for name in ("embed", "encode") if tok2vec.has_ref(name)]
    is_pair = len(parts) == 2 and parts == tok2vec.layers
    return (tok2vec.layers[0], tok2vec.layers[1]) if is_pair else (tok2vec, None)


def _clean(tok2vec: Model, docs: Sequence[Doc], segments: Sequence[Segment]) -> list[Doc]:
    reuse = clean_text.reads_only_forms(tok2vec)
    return [
        sentence
        for doc, group in groupby(segments, key=lambda segment: segment.doc)
        for sentence in clean_text.clean_docs(docs[doc], [s.words for s in group], reuse=reuse)
    ]


def _by_length(tok2vec: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    """Run a transformer on batches with little padding. Outside training, copies run once."""
    first: dict[bytes, int] = {}
    sources = [
        index if is_train else first.setdefault(doc.to_array(_READ).tobytes(), index)
        for index, doc in enumerate(docs)
    ]
    lengths = [len(doc) * (sources[index] == index) for index, doc in enumerate(docs)]
    vectors: dict[int, Floats2d] = {}
    callbacks = []
    for batch in length_batches(lengths, _TRANSFORMER_BATCH_WORDS):
        outputs, backprop = tok2vec([docs[index] for index in batch], is_train)
        vectors.update(zip(batch, outputs, strict=True))
        if is_train:
            callbacks.append((batch, backprop))

    def backprop_batches(d_vectors: list[Floats2d]) -> None:
        for batch, backprop in callbacks:
            backprop([d_vectors[index] for index in batch])

    return [vectors[index] for index in sources], backprop_batches


def _check_upstream(listener: Model, docs: Iterable[Doc]) -> None:
    """A listener that finds no vectors would silently give zeros."""
    is_transformer = listener.name == "transformer-listener"
    for doc in docs:
        if is_transformer:
            has_run = doc._.trf_data is not None
        else:
            has_run = doc.tensor.shape == (len(doc), listener.get_dim("nO"))
        if not has_run:
            upstream = "transformer" if is_transformer else "tok2vec"
            raise SdpError(
                f"The model listens to a {upstream} component, which hasn't run on this Doc. "
                f"Enable the {upstream} that it was trained with, or give the model its own "
                "copy with nlp.replace_listeners before you source it."
            )
