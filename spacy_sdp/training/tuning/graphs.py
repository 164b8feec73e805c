"""Tuning a graph parser."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import sentence_words, warn
from spacy_sdp.core.errors import counted
from spacy_sdp.graphs import Sentence, formats, gold_key, score_graphs
from spacy_sdp.graphs.conversion import to_doc, to_sentences
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.graphs.parser.gold import gold_graph, scorable
from spacy_sdp.training.syntax import only_words
from spacy_sdp.training.tuning.comparison import Marks
from spacy_sdp.training.tuning.course import Course

_BATCH_SIZE = 64


class GraphCourse(Course[Sentence]):
    unit = "sentence"
    parser: SemanticParser

    def read(self, path: Path) -> Iterator[Sentence]:
        """A sentence with no edge and no top is taken to be unannotated."""
        n_skipped = 0
        for doc in formats.read_docs(path, self.nlp.vocab):
            graph = gold_graph(Example(doc, doc), self.parser.graph_key)
            key = graph.key if graph else None
            for sentence in to_sentences(doc, graph_key=key):
                if sentence.arcs or sentence.tops:
                    yield sentence
                else:
                    n_skipped += 1
        if n_skipped:
            warn(f"{path}: left out {counted(n_skipped, 'sentence')} with no edge and no top")

    def examples(self, items: Sequence[Sentence]) -> list[Example]:
        """The base's tags and frames stand in for any that the gold lacks, so they are kept."""
        plain = (only_words(to_doc(self.nlp.vocab, [each], graph_key=None)) for each in items)
        examples = []
        for gold, doc in zip(items, self.nlp.pipe(plain, batch_size=_BATCH_SIZE), strict=True):
            own = [word for each in self._sentences(doc) for word in each.words]
            has_frames = any(word.frame for word in gold.words)
            words = [
                replace(
                    word,
                    tag=(word if word.tag and word.pos else base).tag,
                    pos=(word if word.tag and word.pos else base).pos,
                    frame=(word if has_frames else base).frame,
                )
                for word, base in zip(gold.words, own, strict=True)
            ]
            examples.append(self._example(replace(gold, words=words), doc))
        return examples

    def labels(self, examples: Iterable[Example]) -> Counter[str]:
        return Counter(e.label for each in examples for e in each.reference._.semantic_graph.edges)

    def rehearsal(self, docs: Iterable[Doc]) -> Iterator[Example]:
        for doc in self.nlp.pipe(docs, batch_size=_BATCH_SIZE):
            for words, sentence in zip(sentence_words(doc), self._sentences(doc), strict=True):
                given = to_doc(doc.vocab, [sentence], graph_key=None)
                if doc.tensor.size:
                    given.tensor = doc.tensor[words]
                yield self._example(sentence, given)

    def mark(self, examples: Sequence[Example]) -> Marks:
        docs, key = [example.predicted for example in examples], self.parser.graph_key
        self.parser.set_annotations(docs, self.parser.predict(docs))
        marks = []
        for example in (scorable(each, key) for each in examples):
            gold = to_sentences(example.reference, graph_key=gold_key(example.reference, key))
            scores = score_graphs(gold, self._sentences(example.predicted))
            marks.append({"Labelled F1": scores.labelled, "Unlabelled F1": scores.unlabelled})
        return marks

    def is_other_formalism(self, share_of_new_labels: float) -> bool:
        return share_of_new_labels > 0.5

    def _example(self, gold: Sentence, given: Doc) -> Example:
        return Example(given, to_doc(given.vocab, [gold]))

    def _sentences(self, doc: Doc) -> list[Sentence]:
        return to_sentences(doc, graph_key=self.parser.graph_key)
