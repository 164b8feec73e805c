"""The `semantic_parser` component."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import partial
from itertools import groupby
from pathlib import Path
from typing import Any, Literal

import numpy
from spacy.language import Language
from spacy.pipeline import EditTreeLemmatizer, Lemmatizer, Morphologizer, SentenceRecognizer, Tagger
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_sdp.core import SdpError, warn
from spacy_sdp.core.schemes import Scheme
from spacy_sdp.graphs.parser.batch import ParserInput, score_segments
from spacy_sdp.graphs.parser.candidates import start_scoring
from spacy_sdp.graphs.parser.checks import no_gold_error, require_gold, warn_of_missing_sentences
from spacy_sdp.graphs.parser.decoding import Decoder, Valency
from spacy_sdp.graphs.parser.gold import gold_graph, scorable
from spacy_sdp.graphs.parser.loss import (
    Target,
    graph_loss,
    has_cycle,
    has_several_tops,
    make_targets,
    soften,
    with_class_loss,
)
from spacy_sdp.graphs.parser.parse import Parse, read_parses
from spacy_sdp.graphs.parser.pretrained import Transfer, load_pretrained
from spacy_sdp.graphs.parser.word_classes import (
    ANNOTATIONS,
    Annotation,
    ClassCounter,
    WordClasses,
)
from spacy_sdp.graphs.records import DEFAULT_KEY
from spacy_sdp.graphs.schemes import graph_scheme
from spacy_sdp.graphs.view import graph_keys, store_graph
from spacy_sdp.ml import checks
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.inference import streaming
from spacy_sdp.ml.learner import DEFAULT_TOK2VEC, Learner, Parser, bundled_advice
from spacy_sdp.ml.segments import sentence_segments
from spacy_sdp.ml.setting import Setting, default_config, flag, length_limit, positive

Decoding = Literal["pairs", "graph"]

_ANNOTATORS = {Tagger: "tag", Lemmatizer: "lemma", EditTreeLemmatizer: "lemma"}
_SAMPLE_SIZE = 200


class SemanticParser(Parser):
    """Predicts a semantic graph for each sentence.

    graph_key: where the graph goes in `doc._.semantic_graphs`.
    threshold: the probability that an edge must exceed.
    allow_cycles: keep edges that close a cycle, as enhanced UD has them.
    max_length: a sentence of more words is parsed in windows.
    edge_weight: the edges' share of the loss, against the labels'.
    decoding: "pairs" judges each pair of words alone. With "graph", a head has a label twice only
        if training graphs do, and an edge's score is the chance that its label is right too.
    temperature: divides the logits. Above 1, it makes an overconfident parser less sure.
    consistency: the weight of a loss for scoring a sentence differently under other dropout.
    annotations: which of "frame", "tag" and "lemma" it learns too, and then gives to words.
    """

    untrained_advice = bundled_advice("semantic_parser", "en_dm", "English parser")
    graph_key = Setting(lambda key: isinstance(key, str) and key != "", "a name")
    threshold = Setting(lambda value: 0 <= value <= 1, "from 0 to 1")
    allow_cycles = flag()
    max_length = length_limit()
    edge_weight = Setting(lambda value: 0 < value < 1, "between 0 and 1")
    decoding = Setting(lambda name: name in ("pairs", "graph"), "'pairs' or 'graph'")
    temperature = positive()
    consistency = Setting(lambda value: 0 <= value < numpy.inf, "a number from 0 up")
    annotations = Setting(
        lambda names: isinstance(names, list | tuple) and set(names) <= set(ANNOTATIONS),
        "a list of any of 'frame', 'tag' and 'lemma'",
        default=[],
    )

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "semantic_parser",
        *,
        graph_key: str = DEFAULT_KEY,
        threshold: float = 0.5,
        allow_cycles: bool = False,
        max_length: int = 250,
        edge_weight: float = 0.5,
        decoding: Decoding = "pairs",
        temperature: float = 1.0,
        consistency: float = 0.0,
        annotations: Sequence[Annotation] = (),
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self._earlier: dict[str, SemanticParser] = {}
        self._left_to_others: set[str] = set()
        self._classes: tuple[Any, WordClasses] = None, WordClasses()
        self._configure(
            graph_key=graph_key,
            threshold=threshold,
            allow_cycles=allow_cycles,
            max_length=max_length,
            edge_weight=edge_weight,
            decoding=decoding,
            temperature=temperature,
            consistency=consistency,
            annotations=list(annotations),
        )

    @property
    def classes(self) -> WordClasses:
        """The frames and tags that the parser was trained to tell apart."""
        saved = self.cfg.get("classes")
        if self._classes[0] is not saved:
            self._classes = saved, WordClasses(**saved or {})
        return self._classes[1]

    def set_classes(self, classes: WordClasses) -> None:
        """Before the network is built."""
        self.cfg["classes"] = asdict(classes)
        self.model.attrs["n_classes"] = classes.size

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
        pretrained: str | Path | None = None,
        transfer: Transfer = "encoder",
    ) -> None:
        """Collect the labels from the gold graphs, and give the model fresh weights.

        pretrained: `en_gnn`, or the output of `spacy-sdp pretrain`.
        transfer: take only the "gnn" from there, or the "encoder" too.
        """
        validate_get_examples(get_examples, "SemanticParser.initialize")
        valency, counter = Valency(), ClassCounter(self.annotations)
        several_tops = False
        sample: list[Example] = []
        for example in get_examples():
            if len(sample) < _SAMPLE_SIZE and len(example.predicted):
                sample.append(example)
            if graph := gold_graph(example, self.graph_key):
                valency.observe((edge.head.i, edge.label) for edge in graph.edges)
                counter.observe(example.reference, graph)
                several_tops = several_tops or has_several_tops(example.reference, graph)
        if not valency.labels:
            raise no_gold_error(self.name, self.graph_key, sample)
        checks.warn_of_misalignment(self.name, sample)
        self._set_labels(valency.labels.union(labels or []))
        self.set_classes(counter.classes())
        self.cfg["unique_labels"] = valency.unique_labels
        self.cfg["several_tops"] = several_tops
        self.cfg["long_word_share"] = checks.long_word_share(eg.reference for eg in sample)
        self.cfg.pop("tempered_loss", None)
        self._note_requirements(nlp)
        self.model.initialize(X=Segmented([example.predicted for example in sample[:10]], []))
        if pretrained:
            load_pretrained(self.model, pretrained, transfer)
        elif callable(self.model.attrs.get("repairer")):
            raise SdpError("repair_trees needs pre-trained weights, such as en_gnn.")

    def extend(self, examples: Iterable[Example], *, replace: bool = False) -> None:
        """Before more training, take on the examples' new labels and words.

        replace: the examples are in another formalism, so drop the labels that they don't have,
            the frames, and the names of the scheme and the graph.
        """
        if replace:
            self.graph_key = DEFAULT_KEY
        examples, old = list(examples), set() if replace else set(self.labels)
        graphs = [graph for each in examples if (graph := gold_graph(each, self.graph_key))]
        valency = Valency()
        for graph in graphs:
            valency.observe((edge.head.i, edge.label) for edge in graph.edges)
        if not valency.labels:
            raise no_gold_error(self.name, self.graph_key, examples)
        super().extend(examples)
        self._add_labels(valency.labels)
        self.cfg["tempered_loss"] = True
        unique = old.intersection(self.cfg.get("unique_labels", []))
        self.cfg["unique_labels"] = sorted(unique | set(valency.unique_labels) - old)
        if replace:
            self._keep_labels(valency.labels)
            self.cfg["several_tops"] = any(
                has_several_tops(g.text.doc, g) for g in graphs if g.text
            )
            self.allow_cycles = any(map(has_cycle, graphs))
            self.annotations = [name for name in self.annotations if name != "frame"]

    def _start(self, docs: list[Doc]) -> streaming.Started:
        segments = sentence_segments(docs, self.max_length)
        self._check_input(docs, segments)
        checks.warn_of_characters(self.name, docs, self.cfg["long_word_share"])
        warn_of_missing_sentences(self.name, docs)
        decoder = self._decoder()
        found, is_threaded = start_scoring(self.model, self.classes, docs, segments, decoder.floor)
        finish = partial(read_parses, docs, segments, found, decoder, self.labels)
        return streaming.Started(finish, is_threaded)

    def set_annotations(self, docs: Iterable[Doc], parses: Iterable[Parse]) -> None:
        classes, scheme, classified = self.classes, self.scheme or "", []
        for doc, parse in zip(docs, parses, strict=True):
            self._warn_of_overwriting(doc)
            frames = {}
            if parse.classes is not None:
                classified.append((doc, parse.classes))
                frames = classes.name_frames(parse.classes) if "frame" in self.annotations else {}
            store_graph(doc, parse.arcs, parse.tops, self.graph_key, frames, scheme)
        for _, group in groupby(classified, key=lambda each: id(each[0].vocab)):
            own, numbers = zip(*group, strict=True)
            classes.fill(own, numbers, set(self.annotations) - self._left_to_others)

    @property  # type: ignore[override]
    def listener_map(self) -> dict[str, Any]:
        return {}

    @listener_map.setter
    def listener_map(self, _: Any) -> None:
        """A pipeline resets this whenever it changes, and then calls `find_listeners` again."""
        self._left_to_others = set()

    def find_listeners(self, component: Any) -> None:
        """A later tagger or lemmatizer would keep ours, so its work is left to it."""
        super().find_listeners(component)
        if not isinstance(component, SentenceRecognizer | Morphologizer):  # Taggers that set no tag
            found = (name for kind, name in _ANNOTATORS.items() if isinstance(component, kind))
            self._left_to_others.update(found)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """Each score as `sdp_lf`, which parsers share, and as `sdp_dm_lf` for the key `dm`."""
        examples = (scorable(example, self.graph_key) for example in examples)
        scores = self.scorer(examples, graph_key=self.graph_key, **kwargs) if self.scorer else {}
        own = {name.replace("sdp_", f"sdp_{self.graph_key}_", 1): s for name, s in scores.items()}
        return {name: score for name, score in scores.items() if score is not None} | own

    def _recognize_scheme(self) -> Scheme | None:
        return graph_scheme(self.graph_key, self.labels)

    def _follow(self, earlier: Learner) -> None:
        if isinstance(earlier, SemanticParser) and earlier is not self:
            self._earlier[earlier.name] = earlier

    def _warn_of_overwriting(self, doc: Doc) -> None:
        for name, parser in self._earlier.items():
            if parser.graph_key == self.graph_key and self.graph_key in graph_keys(doc):
                warn(
                    f"'{self.name}' replaces the graph of '{name}', since both have the graph_key "
                    f"{self.graph_key!r}. Give one another, as in "
                    f"nlp.get_pipe({self.name!r}).graph_key = 'psd'."
                )

    def _backprop_loss(self, examples: list[Example]) -> float:
        segments, targets = self._make_targets(examples)
        if not segments:
            return 0.0
        docs = [example.predicted for example in examples]
        self._check_input(docs, segments)
        if self.consistency:
            segments, targets = segments * 2, targets * 2
        pairs = [target.pairs for target in targets]
        scores, backprop = score_segments(
            self.model, ParserInput(docs, segments, pairs), is_train=True
        )
        # A trained parser goes on from its calibrated chances, and so stays calibrated.
        softened = soften(scores, self.temperature) if "tempered_loss" in self.cfg else scores
        loss, d_scores = graph_loss(targets, softened, self.edge_weight, self.consistency)
        if self.classes.size:
            gold: Any = [target.classes for target in targets]
            on_classes, d_scores = with_class_loss(self.classes, gold, scores, d_scores)
            loss += on_classes
        backprop(d_scores)
        return loss

    def _make_targets(self, examples: Sequence[Example]) -> tuple[list[Segment], list[Target]]:
        graphs = [gold_graph(example, self.graph_key) for example in examples]
        require_gold(self.name, self.graph_key, examples)
        self._meet_labels(edge.label for graph in graphs if graph for edge in graph.edges)
        labels = self.labels
        segments, targets = [], []
        for index, (example, graph) in enumerate(zip(examples, graphs, strict=True)):
            found = graph and make_targets(example, graph, labels, self.max_length, self.classes)
            for target in found or []:
                segments.append(Segment(index, target.words))
                targets.append(target)
        return segments, targets

    def _decoder(self) -> Decoder:
        jointly = self.decoding == "graph"
        unique = set(self.cfg.get("unique_labels", []))  # format version 1 may have none
        return Decoder(
            jointly=jointly,
            threshold=self.threshold,
            temperature=self.temperature,
            is_unique=numpy.array([jointly and label in unique for label in self.labels]),
            allow_cycles=self.allow_cycles,
            several_tops=self.cfg["several_tops"],
        )


@Language.factory(
    "semantic_parser",
    assigns=["doc._.semantic_graphs"],
    default_config=default_config(
        SemanticParser,
        model={"@architectures": "spacy_sdp.GraphParser.v1", "tok2vec": DEFAULT_TOK2VEC},
        annotations=[],
        scorer={"@scorers": "spacy_sdp.graph_scorer.v1"},
    ),
    default_score_weights={
        "sdp_lf": 1.0,
        "sdp_lp": 0.0,
        "sdp_lr": 0.0,
        "sdp_uf": 0.0,
        **dict.fromkeys(["sdp_up", "sdp_ur", "sdp_lm", "sdp_um", "sdp_per_label"]),
    },
)
def make_semantic_parser(
    nlp: Language,
    name: str,
    model: Model,
    graph_key: str,
    threshold: float,
    allow_cycles: bool,
    max_length: int,
    edge_weight: float,
    scorer: Callable | None,
    decoding: Decoding = "pairs",
    temperature: float = 1.0,
    consistency: float = 0.0,
    annotations: Sequence[Annotation] = (),
) -> SemanticParser:
    return SemanticParser(
        nlp.vocab,
        model,
        name,
        graph_key=graph_key,
        threshold=threshold,
        allow_cycles=allow_cycles,
        max_length=max_length,
        edge_weight=edge_weight,
        decoding=decoding,
        temperature=temperature,
        consistency=consistency,
        annotations=annotations,
        scorer=scorer,
    )
