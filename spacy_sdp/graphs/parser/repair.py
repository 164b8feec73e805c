"""Mends a cheap parser's trees, with a frozen network that was pre-trained on a better one's."""

from collections.abc import Sequence
from typing import Any

import numpy
import srsly
from spacy.tokens import Doc
from thinc.api import Model, deserialize_attr, serialize_attr
from torch import Tensor

from spacy_sdp.core import Indices, SdpError
from spacy_sdp.graphs.parser.batch import ParserInput, score_segments
from spacy_sdp.graphs.parser.syntax import head_nodes
from spacy_sdp.ml.encoders.encoding import Segment
from spacy_sdp.ml.shim import get_shim


class Repairer:
    """An attribute of the parser's model and not a layer, so that training leaves it alone."""

    def __init__(self, model: Model) -> None:
        self.model = model
        self.relations: list[int] = []  # those that it predicts, in the order of their rows

    def fill(self, parser: Model, state: dict[str, Tensor], relations: list[int]) -> None:
        """Take the encoder of a parser that is yet to be trained, and the whole network."""
        self.model.get_ref("tok2vec").from_bytes(parser.get_ref("tok2vec").to_bytes())
        self.model.attrs["relations"].assign(parser.attrs["relations"].rows)
        shim, n_labels = get_shim(self.model), len(state["label_scorer.linear.bias"])
        shim.build(input_width=get_shim(parser).cfg["input_width"], n_labels=n_labels)
        shim.module.load_state_dict(state)
        self.relations = relations

    def __call__(self, docs: Sequence[Doc], segments: Sequence[Segment]) -> list[Indices]:
        """Each segment's rows of (head node, relation). Words choose their heads one by one,
        since the parser reads only short paths, which a rare cycle doesn't harm."""
        if not self.relations:
            raise SdpError("The parser was trained without repair_trees, so it has no repairer.")
        vocabulary = self.model.attrs["relations"]
        rows = numpy.array(vocabulary.look_up(self.relations))
        downward = 2 * (2 + numpy.arange(len(rows)))  # as `short_paths` numbers a step
        found, _ = score_segments(self.model, ParserInput(docs, segments, threshold=None))
        trees = []
        for (doc, words), logits in zip(segments, found, strict=True):
            root = docs[doc][int(words[head_nodes(docs[doc], words).argmin()])]
            tree = numpy.tile([0, *vocabulary.look_up([root.dep])], (len(words), 1))
            heads, dependents = logits.pairs.T
            tree[dependents, 0] = heads + 1
            tree[dependents, 1] = rows[logits.labels[:, downward].argmax(axis=1)]
            trees.append(tree)
        return trees


@serialize_attr.register(Repairer)
def _serialize(_: Any, repairer: Repairer, name: str, model: Model) -> bytes:
    return srsly.msgpack_dumps([repairer.model.to_bytes(), repairer.relations])


@deserialize_attr.register(Repairer)
def _deserialize(_: Any, data: bytes, name: str, model: Model) -> Repairer:
    repairer = model.attrs[name]
    saved: Any = srsly.msgpack_loads(data)
    repairer.model.from_bytes(saved[0])
    repairer.relations = saved[1]
    return repairer
