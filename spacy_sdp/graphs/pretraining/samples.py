"""A parsed sentence with its positive and its negatives."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Any, NamedTuple

import numpy
from spacy.tokens import Doc

from spacy_sdp.graphs.parser.syntax import SYNTAX_ATTRS, head_nodes
from spacy_sdp.graphs.pretraining.entities import Entities
from spacy_sdp.graphs.pretraining.negatives import NEGATIVES, Edges, NegativeKind
from spacy_sdp.graphs.pretraining.synonyms import Synonyms


class Sample(NamedTuple):
    original: Doc
    positive: Doc  # other words on the same tree
    negatives: list[Edges]  # the same words in other graphs


@dataclass(frozen=True)
class Sampler:
    """With neither synonyms nor entities, the positive differs only by the model's dropout."""

    synonyms: Synonyms | None
    entities: Entities
    negatives: Sequence[NegativeKind]

    def __call__(self, sentence: Doc, rng: Random) -> Sample:
        heads = head_nodes(sentence, numpy.arange(len(sentence))).tolist()
        tree = [(head, word) for word, head in enumerate(heads, start=1)]
        negatives = [NEGATIVES[kind](tree, rng) for kind in self.negatives]
        return Sample(sentence, self._positive(sentence, rng), negatives)

    def _positive(self, sentence: Doc, rng: Random) -> Doc:
        forms = [token.text for token in sentence]
        lemmas = {}
        for token in sentence:
            if self.synonyms and not token.ent_type and (synonym := self.synonyms(token)):
                forms[token.i], lemmas[token.i] = synonym
        for entity in sentence.ents:
            for index, word in enumerate(self.entities.choose(entity, rng) or (), entity.start):
                forms[index] = lemmas[index] = word
        for index in lemmas if sentence.lang_ == "en" else []:
            if index and forms[index - 1].lower() in ("a", "an"):
                vowel = forms[index][0].lower() in "aeiou"
                forms[index - 1] = forms[index - 1][0] + ("n" if vowel else "")
        spaces = [bool(token.whitespace_) for token in sentence]
        values: Any = sentence.to_array(SYNTAX_ATTRS)
        positive = Doc(sentence.vocab, words=forms, spaces=spaces).from_array(SYNTAX_ATTRS, values)
        for index, lemma in lemmas.items():
            if positive[index].lemma:
                positive[index].lemma_ = lemma
        return positive
