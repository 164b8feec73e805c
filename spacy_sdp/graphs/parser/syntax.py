"""The syntax tree on a Doc, as the networks take it."""

from collections.abc import Sequence

import numpy
from spacy.tokens import Doc
from thinc.api import Model

from spacy_sdp.core import Indices
from spacy_sdp.ml.encoders.encoding import Segment

SYNTAX_ATTRS: list[int | str] = [
    *("HEAD", "DEP", "TAG", "POS", "MORPH", "LEMMA", "ENT_IOB", "ENT_TYPE")
]


def head_nodes(doc: Doc, words: Indices) -> Indices:
    """Each word's head node. A word whose head is not another of these words has the root, 0."""
    heads = numpy.array([doc[word].head.i for word in words.tolist()])
    places = words.searchsorted(heads).clip(max=len(words) - 1)
    return (places + 1) * ((words[places] == heads) & (heads != words))


def read_syntax(
    model: Model, docs: Sequence[Doc], segments: Sequence[Segment], is_train: bool
) -> list[Indices]:
    """Each segment's rows of (head node, relation). Relations are all 0 unless the model has a
    vocabulary for them, which grows in training."""
    vocabulary = model.attrs.get("relations")
    trees = []
    for doc, words in segments:
        relations = [0] * len(words)
        if vocabulary:
            labels = [docs[doc][word].dep for word in words.tolist()]
            if is_train:
                vocabulary.observe(labels, labels)
            relations = vocabulary.look_up(labels)
        trees.append(numpy.column_stack([head_nodes(docs[doc], words), relations]))
    return trees
