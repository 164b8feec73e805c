"""The `dialogue_parser` component."""

import warnings
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model

from spacy_sdp.annotations.dialogue import DISCOURSE_LABELS, doc_to_dialogue
from spacy_sdp.annotations.dialogue.tree import has_tree
from spacy_sdp.architectures.encoding import Segmented
from spacy_sdp.architectures.shim import get_shim
from spacy_sdp.components import checks
from spacy_sdp.components.dialogue.batch import Batch
from spacy_sdp.components.dialogue.lexicon import DEFAULT_SIGNAL
from spacy_sdp.components.dialogue.loss import link_loss, read_gold, turn_loss
from spacy_sdp.components.dialogue.parse import Parse
from spacy_sdp.components.dialogue.prediction import Predictor
from spacy_sdp.components.dialogue.signal_detector import detect_again
from spacy_sdp.components.learner import DEFAULT_TOK2VEC, Labeller, bundled_advice
from spacy_sdp.components.segments import chunks
from spacy_sdp.components.setting import Setting, flag, length_limit
from spacy_sdp.errors import SdpError, SdpWarning

_SAMPLE_SIZE = 200


@Language.factory(
    "dialogue_parser",
    assigns=["doc._.dialogue_tree", "doc._.edus"],
    default_config={
        "model": {"@architectures": "spacy_sdp.TreeParser.v1", "tok2vec": DEFAULT_TOK2VEC},
        "links": "learned",
        "post_transform": None,
        "keep_edus": False,
        "set_syntax": False,
        "max_length": 250,
        "discourse_labels": list(DISCOURSE_LABELS),
        "scorer": {"@scorers": "spacy_sdp.tree_scorer.v1"},
    },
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
    discourse_labels: list[str],
    scorer: Callable | None,
) -> "DialogueParser":
    return DialogueParser(
        nlp.vocab,
        model,
        name,
        links=links,
        post_transform=post_transform,
        keep_edus=keep_edus,
        set_syntax=set_syntax,
        max_length=max_length,
        discourse_labels=discourse_labels,
        scorer=scorer,
    )


class DialogueParser(Labeller):
    """Predicts one tree over all the words of a dialogue, and the EDUs that go with it.

    links: "learned", or "rule" to hang each turn's root from the one before.
    post_transform: turns some predicted syntactic arcs into discourse arcs (PostTran).
    keep_edus: fit the tree to the segmenter's EDUs, not the EDUs to the tree.
    set_syntax: also write the arcs inside turns to `Token.head` and `Token.dep_`.
    max_length: a turn of more words is parsed in windows.
    discourse_labels: the labels of arcs between EDUs. They are fixed at initialization.
    """

    untrained_advice = bundled_advice("dialogue_parser", "zh_dialogue", "Chinese parser")
    links = Setting("learned", lambda value: value in ("learned", "rule"), "'learned' or 'rule'")
    keep_edus = flag(False)
    set_syntax = flag(False)
    max_length = length_limit(250)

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
        discourse_labels: Sequence[str] = DISCOURSE_LABELS,
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self.post_transform = post_transform
        self.cfg["discourse_labels"] = list(dict.fromkeys([*discourse_labels, DEFAULT_SIGNAL]))
        self._configure(
            links=links, keep_edus=keep_edus, set_syntax=set_syntax, max_length=max_length
        )

    @property
    def discourse_labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["discourse_labels"])

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        labels: list[str] | None = None,
    ) -> None:
        """Collect the labels from the gold trees, and give the model fresh weights."""
        validate_get_examples(get_examples, "DialogueParser.initialize")
        found: set[str] = set()
        link_labels: set[str] = set()
        sample: list[Example] = []
        for example in filter(lambda example: has_tree(example.reference), get_examples()):
            if len(sample) < _SAMPLE_SIZE:
                sample.append(example)
            gold = doc_to_dialogue(example.reference)
            roots = set(gold.turn_roots)
            found.update(arc.label for arc in gold.arcs)
            link_labels.update(arc.label for arc in gold.arcs if arc.dependent in roots)
        if not found:
            raise self._no_gold_error()
        if self.links == "learned" and not link_labels:
            message = f"No example has a link between turns, so '{self.name}' links them by rule."
            warnings.warn(message, SdpWarning, stacklevel=2)
            self.links = "rule"
        checks.warn_of_misalignment(self.name, sample)
        self.cfg["labels"] = sorted(found.union(self.labels, labels or [], [DEFAULT_SIGNAL]))
        self.cfg["discourse_labels"] += sorted(link_labels.difference(self.discourse_labels))
        self.cfg["learned_links"] = self.links == "learned"
        self.cfg["long_word_share"] = checks.long_word_share(eg.reference for eg in sample)
        self._note_requirements(nlp)
        self.model.set_dim("nO", len(self.labels), force=True)
        self.model.set_dim("n_signals", len(self.discourse_labels), force=True)
        self.model.initialize(X=Segmented([example.predicted for example in sample[:10]], []))

    def predict(self, docs: Iterable[Doc]) -> list[Parse]:
        """Parse Docs without changing them."""
        self._check_trained()
        docs = list(docs)
        checks.warn_of_characters(self.name, docs, self.cfg["long_word_share"])
        predictor = Predictor(
            get_shim(self.model).module,
            self.labels,
            self.discourse_labels,
            self.post_transform,
            keep_edus=self.keep_edus,
            learned_links=self.links == "learned",
        )
        parses: list[Parse] = []
        for chunk in chunks(docs):
            batch = Batch.of(chunk, self.max_length)
            self._check_batch(batch)
            if batch.turns:
                parses += predictor(batch, self.model.predict(Segmented(chunk, batch.segments)))
            else:
                parses += (Parse() for _ in chunk)
        return parses

    def set_annotations(self, docs: Iterable[Doc], parses: Iterable[Parse]) -> None:
        docs = list(docs)
        for doc, parse in zip(docs, parses, strict=True):
            parse.write(doc)
            if self.set_syntax:
                parse.write_syntax(doc)
        detect_again(docs)

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        kwargs["discourse_labels"] = self.discourse_labels
        return self.scorer(examples, **kwargs) if self.scorer else {}

    def _backprop_loss(self, examples: list[Example]) -> float:
        batch = Batch.of([example.predicted for example in examples], self.max_length)
        if not batch.turns:
            return 0.0
        if not any(has_tree(example.reference) for example in examples):
            raise self._no_gold_error()
        self._check_input(batch.docs, batch.segments)
        shim = get_shim(self.model)
        gold = read_gold(examples, batch, self.labels, shim.device)
        words, backprop = self.model.begin_update(Segmented(batch.docs, batch.segments))
        loss, roots = turn_loss(shim.module, words, batch, gold)
        if self.links == "learned" and any(turn.position for turn in batch.turns):
            loss = loss + link_loss(shim.module, words, batch, gold, roots, self.discourse_labels)
            self.cfg["learned_links"] = True
        loss = loss / len(words)
        backprop(loss)
        return loss.item()

    def _check_batch(self, batch: Batch) -> None:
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

    def _no_gold_error(self) -> SdpError:
        return SdpError(
            f"'{self.name}' has nothing to learn from: no example has a dialogue tree. Read the "
            "corpus with spacy_sdp.DialogueCorpus.v1, and save a DocBin with store_user_data=True."
        )
