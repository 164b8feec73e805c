"""One dialogue's predicted tree and EDUs, and how they get onto its Doc."""

from dataclasses import dataclass, field
from typing import Any

import numpy
from spacy.tokens import Doc

from spacy_sdp.core import Arc, sentence_starts
from spacy_sdp.dialogues.edus import TurnEdus, write_edus
from spacy_sdp.dialogues.signals import TurnSignals, write_signals
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.dialogues.view import Confidence, write_tree


@dataclass
class Parse:
    """Arcs and roots are by token index, and the rest by the turn's number."""

    columns: list[list[Any]] = field(default_factory=list)  # one for each field of the arcs
    turn_roots: list[int] = field(default_factory=list)
    edus: dict[int, TurnEdus] = field(default_factory=dict)
    signals: dict[int, TurnSignals] = field(default_factory=dict)
    confidences: dict[int, Confidence] = field(default_factory=dict)

    @property
    def arcs(self) -> list[Arc]:
        return [Arc(*arc) for arc in zip(*self.columns, strict=True)]

    def write(self, doc: Doc, scheme: str | None) -> None:
        """Store the tree and the EDUs."""
        turns = turn_words(doc)
        numbers = range(len(turns))
        confidences = [self.confidences.get(number) for number in numbers]
        arcs = zip(*self.columns, strict=True)
        write_tree(doc, turns, arcs, self.turn_roots, confidences, scheme)
        write_edus(doc, turns, [self.edus.get(number) for number in numbers])

    def write_signals(self, doc: Doc) -> None:
        turns = turn_words(doc)
        write_signals(doc, turns, [self.signals.get(number, []) for number in range(len(turns))])

    def write_syntax(self, doc: Doc) -> None:
        """Set `Token.head` and `Token.dep_`. spaCy derives sentences from heads, so an arc that
        leaves its turn or sentence becomes a root, and whitespace hangs from the word beside it."""
        if not self.turn_roots:
            return
        turns = [words for words in turn_words(doc) if len(words)]
        words = numpy.concatenate(turns)
        firsts = sorted({*sentence_starts(doc), *(int(turn[0]) for turn in turns)})
        incoming = {arc.dependent: arc for arc in self.arcs}
        heads = words[(words.searchsorted(range(len(doc)), "right") - 1).clip(min=0)]
        labels = ["dep"] * len(doc)
        for sentence in numpy.split(words, words.searchsorted(firsts[1:])):
            root = None
            for word in sentence.tolist():
                arc = incoming.get(word, Arc(-1, word, "dep"))
                if sentence[0] <= arc.head <= sentence[-1]:
                    heads[word], labels[word] = arc.head, arc.label
                else:
                    root = word if root is None else root
                    heads[word], labels[word] = root, "ROOT" if root == word else arc.label
        values: Any = numpy.empty((len(doc), 2), dtype="uint64")
        values[:, 0] = (heads - numpy.arange(len(doc))).astype("uint64")
        values[:, 1] = [doc.vocab.strings.add(label) for label in labels]
        doc.from_array(["HEAD", "DEP"], values)
