"""What the components that learn from examples have in common."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_examples
from spacy.ty import ListenedToComponent
from spacy.vocab import Vocab
from thinc.api import Model, Optimizer, set_dropout_rate

from spacy_sdp.core import SdpError, sentence_words, warn
from spacy_sdp.core.schemes import Scheme
from spacy_sdp.ml import checks, growing
from spacy_sdp.ml.encoders import word_embed
from spacy_sdp.ml.encoders.clean_text import clean_docs
from spacy_sdp.ml.encoders.encoding import Segment, annotations_read
from spacy_sdp.ml.inference import streaming
from spacy_sdp.ml.setting import FORMAT_VERSION, Configurable
from spacy_sdp.ml.shim import get_shim

DEFAULT_TOK2VEC = {
    "@architectures": "spacy.Tok2Vec.v2",
    "embed": {
        "@architectures": "spacy_sdp.WordEmbed.v1",
        "attrs": ["LOWER", "SUFFIX", "SHAPE"],
        "rows": [10000, 2000, 300],
        "widths": [64, 32, 16],
        "char_width": 64,
        "width": 256,
    },
    "encode": {"@architectures": "spacy_sdp.BiLSTM.v1", "width": 256, "depth": 3},
}


def bundled_advice(factory: str, pipeline: str, description: str) -> str:
    return (
        f"Train it with `spacy train`, or add the bundled {description} instead:\n\n"
        f'    nlp.add_pipe("{factory}", source=spacy_sdp.load("{pipeline}"))'
    )


class Learner(Configurable):
    """A component around a Thinc model. A model that is a rule works without training."""

    untrained_advice = "Train it with `spacy train`."
    # spaCy calls `find_listeners` only on a component that has all of these.
    listeners = listener_map = listening_components = add_listener = remove_listener = ()

    def __init__(self, vocab: Vocab, model: Model, name: str, scorer: Callable | None) -> None:
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"format_version": FORMAT_VERSION, "labels": []}

    @property
    def is_trainable(self) -> bool:
        return not self.model.attrs.get("is_rule")

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self.cfg["labels"])

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        """Learn from a batch. `drop` reaches Thinc layers; PyTorch layers have their own rates."""
        examples = list(examples)
        validate_examples(examples, f"{type(self).__name__}.update")
        losses = {} if losses is None else losses
        if self.is_trainable:
            self._check_trained()
            set_dropout_rate(self.model, drop)
            losses[self.name] = losses.get(self.name, 0.0) + self._backprop_loss(examples)
            if sgd:
                self.finish_update(sgd)
        return losses

    def extend(self, examples: Iterable[Example]) -> None:
        """Before more training, give the examples' new words rows of their own in the encoder."""
        self._check_trained()
        docs = [example.predicted for example in examples if len(example.predicted)]
        clean = [each for doc in docs for each in clean_docs(doc, sentence_words(doc))]
        for node in self.model.walk():
            if node.name == "word_embed":
                word_embed.add_words(node, clean)

    def find_listeners(self, component: Any) -> None:
        """A pipeline calls this with each later component, when either is added."""
        if isinstance(component, Learner):
            component._follow(self)

    def _follow(self, earlier: "Learner") -> None:
        """Take note of a component that runs before this one."""

    def _backprop_loss(self, examples: list[Example]) -> float:
        """Add a batch's gradients to the model's, and return its loss."""
        raise NotImplementedError

    def _note_requirements(self, nlp: Language | None) -> None:
        """Record the attributes that the model reads, or the component that it listens to."""
        models = [self.model]
        for _, pipe in nlp.components if nlp else []:
            if isinstance(pipe, ListenedToComponent) and self.name in pipe.listening_components:
                models.append(pipe.model)
        attrs = {attr for model in models for attr in annotations_read(model)}
        reads_syntax = self.model.attrs.get("reads_syntax")
        self.cfg["requires"] = sorted(attrs | {"DEP"} if reads_syntax else attrs)

    def _check_trained(self) -> None:
        if self.is_trainable and "requires" not in self.cfg:
            raise SdpError(f"'{self.name}' is untrained. {self.untrained_advice}")

    def _check_input(self, docs: Sequence[Doc], segments: Sequence[Segment]) -> None:
        self._check_trained()
        parsed = [docs[index] for index in {segment.doc for segment in segments}]
        if self.is_trainable:
            checks.require_language(self.name, parsed)
            checks.warn_of_language(parsed)
        checks.require_annotations(self.name, parsed, self.cfg.get("requires", []))


class Parser(Learner):
    """A Learner of labelled edges, around a `parser_model`. Its labels come from its data."""

    _parts = streaming.SENTENCE_PARTS

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """On several CPU threads, this takes in the next part of a batch while it parses one."""
        if getattr(self.predict, "__func__", None) is not Parser.predict:  # a user's own
            return super().pipe(stream, batch_size=batch_size)
        return streaming.pipe(self, self._start, streaming.Parts(stream, batch_size, self._parts))

    def predict(self, docs: Iterable[Doc]) -> list[Any]:
        """Parse Docs without changing them."""
        return self._start(list(docs)).finish()

    def _start(self, docs: list[Doc]) -> streaming.Started:
        raise NotImplementedError

    @property
    def scheme(self) -> str | None:
        """The name of the labels' scheme, if it is a known one."""
        if "scheme" not in self.cfg and "requires" in self.cfg:  # trained, and yet to name it
            self.cfg["scheme"] = scheme.name if (scheme := self._recognize_scheme()) else None
        return self.cfg.get("scheme")

    def _recognize_scheme(self) -> Scheme | None:
        raise NotImplementedError

    def _set_labels(self, labels: Iterable[str]) -> None:
        """Add to the labels at initialization, and size the model for them."""
        self.cfg["labels"] = sorted({*self.labels, *labels})
        self.cfg.pop("scheme", None)
        self.model.set_dim("nO", len(self.labels), force=True)

    @property
    def label_data(self) -> list[str]:
        return list(self.labels)

    def add_label(self, label: str) -> int:
        """Add a label, also to a trained parser. Returns 1 if it is new, and otherwise 0."""
        if not isinstance(label, str):
            raise SdpError(f"A label must be a string, not {label!r}.")
        return len(self._add_labels([label]))

    def _add_labels(self, labels: Iterable[str]) -> list[str]:
        """Append those that are new, and return them. The parser stays in its scheme."""
        new = sorted(set(labels).difference(self.labels))
        if new and get_shim(self.model).module is not None:
            self.cfg["scheme"] = self.scheme
            growing.append_labels(get_shim(self.model), len(new))
            self.model.set_dim("nO", len(self.labels) + len(new), force=True)
        self.cfg["labels"] = [*self.labels, *new]
        return new

    def _keep_labels(self, labels: Collection[str]) -> None:
        """Drop a trained parser's other labels, and with them its scheme."""
        kept = [number for number, label in enumerate(self.labels) if label in labels]
        growing.keep_labels(get_shim(self.model), kept)
        self.cfg["labels"] = [self.labels[number] for number in kept]
        self.cfg["scheme"] = None
        self.model.set_dim("nO", len(kept), force=True)

    def _meet_labels(self, labels: Iterable[str]) -> None:
        """`spacy train` never initializes a sourced parser, so labels may be new in an update."""
        if new := self._add_labels(labels):
            warn(f"'{self.name}' takes on new labels: {', '.join(map(repr, new))}.")
