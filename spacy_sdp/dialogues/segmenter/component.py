"""The `edu_segmenter` component."""

from collections.abc import Callable, Iterable, Iterator

import numpy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example, validate_get_examples
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from spacy_sdp.core import Indices, SdpError, positions_of, sentence_starts
from spacy_sdp.dialogues.edus import TurnEdus, read_edus, write_edus
from spacy_sdp.dialogues.turns import turn_words
from spacy_sdp.dialogues.units import find_units, unit_setting
from spacy_sdp.ml.checks import align_tokens
from spacy_sdp.ml.encoders.encoding import Segment, Segmented
from spacy_sdp.ml.inference.streaming import DIALOGUE_PARTS, Parts
from spacy_sdp.ml.layers.losses import label_loss
from spacy_sdp.ml.learner import Learner, bundled_advice
from spacy_sdp.ml.segments import chunks
from spacy_sdp.ml.setting import default_config

_UNKNOWN = -1


class EduSegmenter(Learner):
    """Cuts each turn into elementary discourse units. Every sentence starts one.

    unit: whether the model reads a whole "turn" at once, or a "sentence".
    """

    untrained_advice = bundled_advice("edu_segmenter", "zh_dialogue", "Chinese segmenter")
    unit = unit_setting()

    def __init__(
        self,
        vocab: Vocab,
        model: Model,
        name: str = "edu_segmenter",
        *,
        unit: str = "turn",
        scorer: Callable | None = None,
    ) -> None:
        super().__init__(vocab, model, name, scorer)
        self._configure(unit=unit)

    def initialize(
        self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None
    ) -> None:
        if not self.is_trainable:
            return
        validate_get_examples(get_examples, "EduSegmenter.initialize")
        sample = next((eg for eg in get_examples() if (gold_starts(eg) == 1).any()), None)
        if sample is None:
            raise SdpError(
                f"'{self.name}' has nothing to learn from: no example has EDUs. Read dialogues "
                "with spacy_sdp.DialogueCorpus.v1, or set doc._.edus on the references."
            )
        self._note_requirements(nlp)
        self.model.initialize(X=Segmented([sample.predicted], []))

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """A light model takes a batch in parts, so that a parser's threads can start early."""
        has_transformer = any(node.name == "transformer" for node in self.model.walk())
        is_light = self.model.ops.device_type == "cpu" and not has_transformer
        for part in Parts(stream, batch_size, DIALOGUE_PARTS, is_cut=is_light):
            yield from super().pipe(part.docs, batch_size=batch_size)

    def predict(self, docs: Iterable[Doc]) -> list[set[int]]:
        """The tokens that start an EDU in each Doc, besides those that start a turn."""
        docs = list(docs)
        segments = self._segments(docs)
        self._check_input(docs, segments)
        starts = [set(sentence_starts(doc)) for doc in docs]
        for chunk in chunks(segments):
            logits = self.model.predict(Segmented(docs, chunk))
            is_start = to_numpy(self.model.ops.xp.concatenate(logits)).argmax(axis=1) == 1
            tokens = numpy.concatenate([words for _, words in chunk])
            owners = numpy.repeat([doc for doc, _ in chunk], [len(words) for _, words in chunk])
            for doc, token in zip(
                owners[is_start].tolist(), tokens[is_start].tolist(), strict=True
            ):
                starts[doc].add(token)
        return starts

    def set_annotations(self, docs: Iterable[Doc], starts: Iterable[set[int]]) -> None:
        for doc, tokens in zip(docs, starts, strict=True):
            turns = turn_words(doc)
            edus = [
                old if old and old.given else TurnEdus(positions_of(tokens, words))
                for words, old in zip(turns, read_edus(doc, turns), strict=True)
            ]
            write_edus(doc, turns, edus)

    def _backprop_loss(self, examples: list[Example]) -> float:
        docs = [example.predicted for example in examples]
        gold = [gold_starts(example) for example in examples]
        segments = self._segments(docs)
        if not segments:
            return 0.0
        self._check_input(docs, segments)
        logits, backprop = self.model.begin_update(Segmented(docs, segments))
        targets = numpy.concatenate([gold[doc][words] for doc, words in segments])
        known = targets != _UNKNOWN
        ops = self.model.ops
        gradient = numpy.zeros((len(targets), 2), dtype="float32")
        loss, gradient[known] = label_loss(to_numpy(ops.flatten(logits))[known], targets[known])
        scale = 1 / max(int(known.sum()), 1)
        lengths = ops.asarray1i([len(words) for _, words in segments])
        backprop(ops.unflatten(ops.xp.asarray(scale * gradient), lengths))
        return scale * loss

    def _segments(self, docs: list[Doc]) -> list[Segment]:
        units = (find_units(doc, self.unit) for doc in docs)
        return [Segment(index, unit.words) for index, each in enumerate(units) for unit in each]


def gold_starts(example: Example) -> Indices:
    """For each predicted token: 1 if it starts an EDU, 0 if it doesn't, or unknown."""
    aligned = align_tokens(example)
    starts = numpy.full(len(example.predicted) + 1, _UNKNOWN)  # the last takes the -1s
    turns = turn_words(example.reference)
    for words, edus in zip(turns, read_edus(example.reference, turns), strict=True):
        if edus:
            starts[aligned[words]] = 0
            starts[aligned[words[edus.starts]]] = 1
    return starts[:-1]


@Language.factory(
    "edu_segmenter",
    assigns=["doc._.edus"],
    default_config=default_config(
        EduSegmenter,
        model={"@architectures": "spacy_sdp.PunctuationRule.v1"},
        scorer={"@scorers": "spacy_sdp.edu_scorer.v1"},
    ),
    default_score_weights={"edu_f": 1.0, "edu_p": None, "edu_r": None},
)
def make_edu_segmenter(
    nlp: Language,
    name: str,
    model: Model,
    scorer: Callable | None,
    unit: str = EduSegmenter.unit.default,
) -> EduSegmenter:
    return EduSegmenter(nlp.vocab, model, name, unit=unit, scorer=scorer)
