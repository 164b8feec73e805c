"""The `signal_detector` component."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from spacy_sdp.core import SdpError, warn
from spacy_sdp.dialogues.detector.lexicon import (
    CHINESE,
    ENGLISH,
    GUM,
    Lexicon,
    is_lexicon,
    make_lexicon,
    read_lexicon,
)
from spacy_sdp.dialogues.detector.model import Edu, SignalInput
from spacy_sdp.dialogues.edus import read_edus
from spacy_sdp.dialogues.signals import Scores, signal_names, write_signals
from spacy_sdp.dialogues.turns import turn_places, turn_words
from spacy_sdp.ml.inference.streaming import DIALOGUE_PARTS, Parts
from spacy_sdp.ml.learner import Learner
from spacy_sdp.ml.setting import Setting, default_config

Words = tuple[str, ...]

_LOOKUP_BATCH = 2000  # EDUs
_MAX_REMEMBERED = 5000


class SignalDetector(Learner):
    """Gives each EDU a distribution over signals: the discourse relations that its words suggest.

    lexicon: the words of each signal, or "gum" for English words with GUM's relations. By default,
        the paper's Chinese words, and in an English pipeline English ones too.
    default_signal: that of an EDU without a signal word. By default, elaboration.
    """

    lexicon = Setting(is_lexicon, "a dict from each signal to a list of its words", CHINESE)
    default_signal = Setting(lambda name: name is None or isinstance(name, str), "a signal")

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "signal_detector",
        *,
        lexicon: dict[str, list[str]] | str | None = None,
        default_signal: str | None = None,
    ) -> None:
        super().__init__(vocab, model, name, None)
        self._latest: tuple[Lexicon | None, dict[Words, Scores]] = None, {}
        words = GUM if lexicon == "gum" else lexicon
        self._configure(
            lexicon=CHINESE if lexicon is None else words, default_signal=default_signal
        )
        if lexicon is None and vocab.lang == "en":
            self.lexicon = ENGLISH  # not as configured, or it would replace a saved one

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(make_lexicon(self.lexicon, self.default_signal).signals)

    def load_lexicon(self, path: str | Path) -> None:
        """Replace the lexicon with a file's. It is saved with the component."""
        self.lexicon = read_lexicon(path)

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        lexicon: Path | None = None,
    ) -> None:
        if lexicon is not None:
            self.load_lexicon(lexicon)
        self.cfg["requires"] = []
        self.model.initialize()

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A lookup takes a batch in parts, so that a parser's threads can start early."""
        for part in Parts(stream, batch_size, DIALOGUE_PARTS, is_cut=not self.is_trainable):
            yield from super().pipe(part.docs, batch_size=batch_size)

    def predict(self, docs: Iterable[Doc]) -> list[list[Scores]]:
        """The scores of each Doc's EDUs."""
        self._check_trained()
        if self.vocab.lang not in ("zh", "en", "xx") and self.lexicon == CHINESE:
            warn(
                f"'{self.name}' has no signal words for the language {self.vocab.lang!r}, so it "
                "looks for Chinese ones. Set its lexicon."
            )
        lexicon = make_lexicon(self.lexicon, self.default_signal)
        by_doc = [self._read_edus(doc) for doc in docs]
        known = self._remembered(lexicon)
        new = list(dict.fromkeys(words for each in by_doc for words in each if words not in known))
        for start in range(0, len(new), _LOOKUP_BATCH):
            own = new[start : start + _LOOKUP_BATCH]
            known.update(zip(own, self._distributions(_match(own, lexicon), lexicon), strict=True))
        if len(known) > _MAX_REMEMBERED:
            self._latest = None, {}
        return [[known[words].copy() for words in each] for each in by_doc]

    def set_annotations(self, docs: Iterable[Doc], scores: Iterable[list[Scores]]) -> None:
        for doc, rows in zip(docs, map(iter, scores), strict=True):
            turns = turn_words(doc)
            starts = (edus.starts if edus else [] for edus in read_edus(doc, turns))
            write_signals(doc, turns, [[(at, next(rows)) for at in each] for each in starts])

    def _remembered(self, lexicon: Lexicon) -> dict[Words, Scores]:
        """What a rule gave for recent EDUs. A parser asks again for most of them."""
        if self.is_trainable:
            return {}
        if (latest := self._latest)[0] is not lexicon:
            latest = self._latest = lexicon, {}
        return latest[1]

    def _distributions(self, edus: list[Edu], lexicon: Lexicon) -> list[Scores]:
        """Words that are found add up by signal, and predicted ones are averaged (eq. 3)."""
        weights = to_numpy(
            self.model.predict(SignalInput(edus, lexicon.entries, self.vocab.lang))
        ).astype(float)
        members = lexicon.members
        if self.is_trainable:
            weights = numpy.exp(weights - weights.max(axis=1, keepdims=True))
            members = members / members.sum(axis=0).clip(min=1)
        scores = numpy.einsum("ew,ws->es", weights, members)  # `@` would set threads spinning
        rows = (scores / scores.sum(axis=1, keepdims=True)).round(8).tolist()
        return [dict(zip(lexicon.signals, row, strict=True)) for row in rows]

    def _backprop_loss(self, examples: list[Example]) -> float:
        """The target is an EDU's first signal word, so the examples need no annotation."""
        lexicon = make_lexicon(self.lexicon, self.default_signal)
        edus = _match(
            [words for eg in examples for words in self._read_edus(eg.predicted)], lexicon
        )
        if not edus:
            return 0.0
        scores, backprop = self.model.begin_update(
            SignalInput(edus, lexicon.entries, self.vocab.lang)
        )
        gradient = numpy.zeros(scores.shape, dtype="float32")
        targets = [edu.matches[0].entry if edu.matches else -1 for edu in edus]
        gradient[numpy.arange(len(edus)), targets] = -1 / len(edus)
        backprop(self.model.ops.xp.asarray(gradient))
        return float((to_numpy(scores) * gradient).sum())

    def _read_edus(self, doc: Doc) -> list[Words]:
        found = read_edus(doc, turns := turn_words(doc))
        forms: list[Words] = []
        for turn, place in turn_places(doc, turns).items():
            if edus := found[turn]:
                own = place.words()
                forms += [own[start:end] for start, end in pairwise([*edus.starts, len(own)])]
            else:
                raise SdpError(
                    f"'{self.name}' needs EDUs. Put an edu_segmenter before it, and in training "
                    "list that in annotating_components; or set doc._.edus."
                )
        return forms


def _match(edus: Iterable[Words], lexicon: Lexicon) -> list[Edu]:
    return [Edu(list(words), list(lexicon.find(words))) for words in edus]


def find_detectors(
    docs: Iterable[Doc], detectors: Sequence[SignalDetector]
) -> list[SignalDetector | None]:
    """The detector that gave each Doc its signals, if it is among these."""
    signals = [(detector, detector.labels) for detector in detectors]

    def find(doc: Doc) -> SignalDetector | None:
        fitting = [detector for detector, names in signals if names == signal_names(doc)]
        return max(fitting, key=lambda detector: detector.vocab is doc.vocab, default=None)

    return list(map(find, docs))


def detect_again(docs: Iterable[Doc], detectors: Sequence[SignalDetector] = ()) -> None:
    """Have the detector that gave each Doc its signals, if it is among these, read its new EDUs."""
    docs = list(docs)
    detect_with(docs, find_detectors(docs, detectors))


def detect_with(docs: Sequence[Doc], detectors: Sequence[SignalDetector | None]) -> None:
    """Each Doc's own detector, if it has one, reads its EDUs."""
    for detector in filter(None, dict.fromkeys(detectors)):
        own = [doc for doc, each in zip(docs, detectors, strict=True) if each is detector]
        detector.set_annotations(own, detector.predict(own))


@Language.factory(
    "signal_detector",
    requires=["doc._.edus"],
    assigns=["span._.signal", "span._.signal_scores"],
    default_config=default_config(
        SignalDetector, model={"@architectures": "spacy_sdp.LexiconLookup.v1"}
    ),
)
def make_signal_detector(
    nlp: Language,
    name: str,
    model: Model,
    lexicon: dict[str, list[str]] | str | None,
    default_signal: str | None = None,
) -> SignalDetector:
    return SignalDetector(nlp.vocab, model, name, lexicon=lexicon, default_signal=default_signal)
