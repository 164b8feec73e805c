"""A second reading of English sentences: the syntax trees of the bundled dialogue parser.

A tree attaches the function words and the punctuation, which the base's graphs may leave out.
"""

from collections.abc import Sequence
from typing import Any

import torch
from spacy.tokens import Doc

from spacy_sdp.dialogues.parser.network import TreeScorer
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.parser_model import get_network
from spacy_sdp.pipelines import load
from spacy_sdp.training.tuning.formalism.reading import Reading
from spacy_sdp.training.tuning.formalism.soft_graphs import SoftGraph

_MIN_CHANCE = 0.02  # of an arc that is worth labelling


class EnglishSyntax:
    def __init__(self) -> None:
        parser: Any = load("en_dialogue").get_pipe("dialogue_parser")
        self._model = parser.model

    @torch.no_grad()
    def reread(
        self, readings: Sequence[Reading], docs: Sequence[Doc], segments: Sequence[Segment]
    ) -> list[Reading]:
        """The base's readings of some segments, with this parser's states and trees instead."""
        network: TreeScorer = get_network(self._model)
        words = self._model.predict(Segmented(docs, segments))
        lengths = [len(each.words) for each in segments]
        states, found = words.split(lengths), list(readings)
        for indices, _, padded in network.arcs(words, lengths):
            for index, arcs in zip(indices, padded.exp(), strict=True):
                own, n_words = states[index], lengths[index]
                roots, heads = arcs[0, :n_words], arcs[1 : 1 + n_words, :n_words]
                pairs = (heads > _MIN_CHANCE).nonzero()
                chances = network.labels(own, pairs).exp() * heads[pairs.unbind(1)][:, None]
                tree = SoftGraph(*(each.numpy(force=True) for each in (pairs, chances, roots)))
                found[index] = readings[index]._replace(
                    states=own.numpy(force=True), graph=tree, is_tree=True
                )
        return found
