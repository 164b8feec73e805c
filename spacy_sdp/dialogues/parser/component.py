"""The `dialogue_parser` component."""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, Self

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_sdp.core import SdpError, warn
from spacy_sdp.core.schemes import CDDT, Scheme
from spacy_sdp.dialogues.conversion import doc_to_dialogue
from spacy_sdp.dialogues.detector.component import SignalDetector, detect_with, find_detectors
from spacy_sdp.dialogues.links import has_links
from spacy_sdp.dialogues.parser.batch import Batch
from spacy_sdp.dialogues.parser.lesson import Lesson
from spacy_sdp.dialogues.parser.new_labels import find_new_labels
from spacy_sdp.dialogues.parser.parse import Parse
from spacy_sdp.dialogues.parser.prediction import Predictor
from spacy_sdp.dialogues.parser.scores import start_scoring
from spacy_sdp.dialogues.schemes import (
    ANSWER,
    DEFAULT_SIGNAL,
    NEW_THREAD,
    LabelCounts,
    corpus_scheme,
)
from spacy_sdp.dialogues.transformation import REPLY_LABELS
from spacy_sdp.dialogues.units import find_units, unit_setting
from spacy_sdp.dialogues.view import has_tree
from spacy_sdp.ml import checks, growing
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.inference import streaming, threads
from spacy_sdp.ml.learner import DEFAULT_TOK2VEC, Learner, Parser, bundled_advice
from spacy_sdp.ml.segments import chunks
from spacy_sdp.ml.setting import Setting, default_config, flag, length_limit, positive
from spacy_sdp.ml.shim import get_shim

_SAMPLE_SIZE = 200
_CHUNK_WORDS = 4000  # more take more memory, and no less time


class DialogueParser(Parser):
    """Predicts one tree over all the words of a dialogue, and the EDUs that go with it.

    links: "learned", or "rule" to hang each turn's root from the one before.
    post_transform: turns some predicted syntactic arcs into discourse arcs (PostTran).
    keep_edus: fit the tree to the segmenter's EDUs, not the EDUs to the tree.
    set_syntax: also write the arcs inside turns to `Token.head` and `Token.dep_`.
    max_length: a turn of more words is parsed in windows.
    unit: what gets a tree of its own before the links: each "turn", or each "sentence".
    discourse_labels: the labels of arcs between EDUs, which by default the training data tells.
    reply_labels: what the rule may call a link to another speaker, the last being its default.
    reply_temperature: divides the reply scorer's logits, which changes scores but no link.
    """

    untrained_advice = bundled_advice("dialogue_parser", "zh_dialogue", "Chinese parser")
    _parts = streaming.DIALOGUE_PARTS
    links = Setting(lambda value: value in ("learned", "rule"), "'learned' or 'rule'")
    keep_edus = flag()
    set_syntax = flag()
    max_length = length_limit()
    unit = unit_setting()
    reply_labels = Setting(lambda value: isinstance(value, list | None), "a list of labels")
    reply_temperature = positive()
    given_relations = Setting(reply_labels.is_valid, reply_labels.expected, None)

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "dialogue_parser",
        *,
        links: str = "learned",
        post_transform: Callable | None = None,
        keep_edus: bool = False,
        set_syntax: bool = False,
        max_length: int = 250,
        unit: str = "turn",
        discourse_labels: Sequence[str] | None = None,
        reply_labels: list[str] | None = None,
        reply_temperature: float = 1.0,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.post_transform = post_transform
        self._detectors: list[SignalDetector] = []
        self._scoring = start_scoring  # a recipe may bring in a second parser's scores
        self._configure(
            links=links,
            keep_edus=keep_edus,
            set_syntax=set_syntax,
            max_length=max_length,
            unit=unit,
            given_relations=None if discourse_labels is None else list(discourse_labels),
            reply_labels=reply_labels,
            reply_temperature=reply_temperature,
        )
        self._settle_labels(LabelCounts())

    @property
    def discourse_labels(self) -> tuple[str, ...]:
        """Those that training settled on, unless others have been given since."""
        given, trained = self.given_relations, self.cfg["discourse_labels"]
        if given is None or given == self.cfg["relations_in_training"]:
            return tuple(trained)
        return tuple(dict.fromkeys([*given, self.cfg["default_label"]]))

    @discourse_labels.setter
    def discourse_labels(self, labels: Sequence[str] | None) -> None:
        self.given_relations = list(labels) if isinstance(labels, tuple) else labels

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        """Collect the labels from the gold trees, and give the model fresh weights."""
        validate_get_examples(get_examples, "DialogueParser.initialize")
        counts = LabelCounts()
        link_labels: set[str] = set()
        sample: list[Example] = []
        for example in filter(self._has_gold, get_examples()):
            if len(sample) < _SAMPLE_SIZE:
                sample.append(example)
            gold = doc_to_dialogue(example.reference)
            counts.add(gold)
            units = enumerate(find_units(example.reference, self.unit))
            unit_of = [number for number, unit in units for _ in unit.words]
            link_labels.update(
                a.label for a in gold.arcs if unit_of[a.head] != unit_of[a.dependent]
            )
            link_labels.update(link.label for link in gold.links if link.label)
        if not counts.labels:
            raise self._no_gold_error()
        if self.links == "learned" and not link_labels:
            message = f"No example has a link between turns, so '{self.name}' links them by rule."
            warn(message)
            self.links = "rule"
        if self._has_replies:
            link_labels.update([ANSWER, NEW_THREAD])
        checks.warn_of_misalignment(self.name, sample)
        self._settle_labels(counts)
        default = self.cfg["default_label"]
        self._set_labels(counts.labels.union(labels or [], [default], link_labels))
        self.cfg["discourse_labels"] += sorted(link_labels.difference(self.discourse_labels))
        self.cfg["learned_links"] = self.links == "learned"
        self.cfg["long_word_share"] = checks.long_word_share(eg.reference for eg in sample)
        self._note_requirements(nlp)
        self.model.set_dim("n_signals", len(self.discourse_labels), force=True)
        self.model.initialize(X=Segmented([example.predicted for example in sample[:10]], []))

    def extend(self, examples: Iterable[Example]) -> None:
        """Before more training, take on the examples' new labels and words."""
        super().extend(examples := list(examples))
        self._add_labels(self._find_labels(examples))

    def _start(self, docs: list[Doc]) -> streaming.Started:
        """The next chunk is scored while one is decoded."""
        self._check_trained()
        checks.warn_of_characters(self.name, docs, self.cfg["long_word_share"])
        predictor = Predictor(
            self.model,
            self.labels,
            self.discourse_labels,
            self.cfg["discourse_labels"],
            self.post_transform,
            keep_edus=self.keep_edus,
            learned_links=self.links == "learned",
            default_label=self.cfg["default_label"],
            reply_labels=self._reply_labels(),
            reply_temperature=self.reply_temperature,
            scoring=self._scoring,
        )
        batches = (Batch.of(own, self.max_length, self.unit) for own in chunks(docs, _CHUNK_WORDS))
        first, started = threads.read_ahead(map(predictor.start, map(self._checked, batches)), 1)
        return streaming.Started(
            lambda: [parse for chunk in started for parse in chunk.finish()],
            any(chunk.is_in_background for chunk in first),
        )

    def set_annotations(self, docs: Iterable[Doc], parses: Iterable[Parse]) -> None:
        docs = list(docs)
        detectors = find_detectors(docs, self._detectors)
        for doc, parse, detector in zip(docs, parses, detectors, strict=True):
            parse.write(doc, self.scheme)
            if detector is None:
                parse.write_signals(doc)
            if self.set_syntax:
                parse.write_syntax(doc)
        detect_with(docs, detectors)  # the EDUs are new

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        kwargs["discourse_labels"] = self.discourse_labels
        return self.scorer(examples, **kwargs) if self.scorer else {}

    def _backprop_loss(self, examples: list[Example]) -> float:
        batch = Batch.of([example.predicted for example in examples], self.max_length, self.unit)
        if not batch.turns:
            return 0.0
        if not any(map(self._has_gold, examples)):
            raise self._no_gold_error()
        self._check_input(batch.docs, batch.segments)
        self._meet_labels(self._find_labels(examples))
        signal_names, with_links = self.cfg["discourse_labels"], self.links == "learned"
        lesson = Lesson.of(examples, batch, self.model, self.labels, signal_names, with_links)
        self.cfg["learned_links"] |= lesson.has_links
        return lesson.backprop(self.model)

    def _find_labels(self, examples: Sequence[Example]) -> set[str]:
        """The new labels. Those that join EDUs become discourse labels, and so signals too."""
        new = find_new_labels((example.reference for example in examples), self.labels)
        names = list(dict.fromkeys([*self.cfg["discourse_labels"], *new.relations]))
        if names != self.cfg["discourse_labels"]:
            growing.append_rows(get_shim(self.model), n_signals=len(names))
            self.model.set_dim("n_signals", len(names), force=True)
            self.cfg["discourse_labels"] = names
        return new.labels

    @property
    def _has_replies(self) -> bool:
        return self.model.attrs.get("has_replies", False)

    def _has_gold(self, example: Example) -> bool:
        """Only a reply scorer learns from links between whole turns."""
        return has_tree(example.reference) or (self._has_replies and has_links(example.reference))

    def _settle_labels(self, counts: LabelCounts) -> None:
        """The default label is CDDT's or, in another scheme, the commonest between EDUs."""
        self.cfg["relations_in_training"] = given = self.given_relations
        given = counts.discourse_labels if given is None else given
        is_cddt = counts.is_cddt or DEFAULT_SIGNAL in given or not given
        default = DEFAULT_SIGNAL if is_cddt else max(given, key=counts.between.__getitem__)
        self.cfg["default_label"] = default
        self.cfg["discourse_labels"] = list(dict.fromkeys([*given, default]))

    def _reconfigure(self, configured: dict[str, Any], skip: Collection[str] = ()) -> Self:
        """A parser may be saved without the labels that it was given. Its own start with them."""
        if "given_relations" not in self.cfg["configured"]:
            given, trained = configured["given_relations"], self.cfg["discourse_labels"]
            own = list(dict.fromkeys([*(given or []), self.cfg["default_label"]]))
            is_same = trained[: len(own)] == own and trained != list(CDDT.relations)
            self.cfg["relations_in_training"] = given if is_same else None
        return super()._reconfigure(configured, skip)

    def _recognize_scheme(self) -> Scheme | None:
        return corpus_scheme(self.labels)

    def _follow(self, earlier: Learner) -> None:
        if isinstance(earlier, SignalDetector) and earlier not in self._detectors:
            self._detectors.insert(0, earlier)

    def _reply_labels(self) -> Sequence[str]:
        if self.reply_labels is not None:
            return self.reply_labels
        return REPLY_LABELS if self.cfg["default_label"] == DEFAULT_SIGNAL else []

    def _checked(self, batch: Batch) -> Batch:
        self._check_input(batch.docs, batch.segments)
        if self.links == "learned" and not self.cfg["learned_links"]:
            raise SdpError(f"'{self.name}' was trained without links, so `links` must be 'rule'.")
        reads_signals = self.post_transform or (
            self.links == "rule" and any(turn.position for turn in batch.turns)
        )
        if reads_signals and not all(batch.signals):
            raise SdpError(
                f"'{self.name}' needs signals for its rules. Put an edu_segmenter and a "
                "signal_detector before it."
            )
        return batch

    def _no_gold_error(self) -> SdpError:
        return SdpError(
            f"'{self.name}' has nothing to learn from: no example has a dialogue tree. Read the "
            "corpus with spacy_sdp.DialogueCorpus.v1, and save a DocBin with store_user_data=True."
        )


def find_dialogue_parsers(nlp: Language) -> list[DialogueParser]:
    return [pipe for _, pipe in nlp.pipeline if isinstance(pipe, DialogueParser)]


@Language.factory(
    "dialogue_parser",
    assigns=["doc._.dialogue_tree", "doc._.edus"],
    default_config=default_config(
        DialogueParser,
        model={"@architectures": "spacy_sdp.TreeParser.v1", "tok2vec": DEFAULT_TOK2VEC},
        scorer={"@scorers": "spacy_sdp.tree_scorer.v1"},
    ),
    default_score_weights={
        "inner_las": 0.5,
        "inter_las": 0.5,
        "edu_f": 0.0,
        **dict.fromkeys(["inner_uas", "inter_uas", "edu_p", "edu_r", "dialogue_per_label"]),
    },
)
def make_dialogue_parser(
    nlp: Language,
    name: str,
    model: Model,
    links: str,
    post_transform: Callable | None,
    keep_edus: bool,
    set_syntax: bool,
    max_length: int,
    discourse_labels: list[str] | None,
    scorer: Callable | None,
    unit: str = DialogueParser.unit.default,
    reply_labels: list[str] | None = None,
    reply_temperature: float = DialogueParser.reply_temperature.default,
) -> DialogueParser:
    return DialogueParser(
        nlp.vocab,
        model,
        name,
        links=links,
        post_transform=post_transform,
        keep_edus=keep_edus,
        set_syntax=set_syntax,
        max_length=max_length,
        unit=unit,
        discourse_labels=discourse_labels,
        reply_labels=reply_labels,
        reply_temperature=reply_temperature,
        scorer=scorer,
    )
