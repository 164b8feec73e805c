"""The `streaming_senter` component."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from spacy.language import Language
from spacy.pipeline import SentenceRecognizer
from spacy.pipeline.senter import DEFAULT_SENTER_MODEL
from spacy.tokens import Doc
from thinc.api import Model, to_numpy

from spacy_sdp.ml.inference import window_encoder
from spacy_sdp.ml.inference.streaming import SENTENCE_PARTS, Parts
from spacy_sdp.ml.layers.batching import split_array


class StreamingSenter(SentenceRecognizer):
    """spaCy's `senter`, but a parser after it can start before the whole batch is tokenized."""

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        is_light = self.model.ops.device_type == "cpu"
        for part in Parts(stream, batch_size, SENTENCE_PARTS, is_cut=is_light):
            yield from super().pipe(part.docs, batch_size=batch_size)

    def predict(self, docs: list[Doc]) -> list[Any]:
        """spaCy's usual encoder takes the fast path, even outside a `CleanText`."""
        if not (self.model.has_ref("softmax") and len(self.model.layers) == 2 and any(docs)):
            return super().predict(docs)
        xp: Any = self.model.ops.xp
        vectors = xp.concatenate(window_encoder.predict(self.model.layers[0], docs))
        output = self.model.get_ref("softmax")
        # BLAS would take longer to start than this takes.
        logits = xp.einsum("wi,ci->wc", vectors, output.get_param("W")) + output.get_param("b")
        return split_array(to_numpy(logits.argmax(axis=1)), [len(doc) for doc in docs])

    def set_annotations(self, docs: Any, batch_tag_ids: Any) -> None:
        """spaCy reads the classes one by one, which is slow in an array."""
        lists = [each.tolist() if hasattr(each, "tolist") else each for each in batch_tag_ids]
        super().set_annotations(docs, lists)


@Language.factory(
    "streaming_senter",
    assigns=["token.is_sent_start"],
    default_config={
        "model": DEFAULT_SENTER_MODEL,
        "overwrite": False,
        "scorer": {"@scorers": "spacy.senter_scorer.v1"},
    },
    default_score_weights={"sents_f": 1.0, "sents_p": 0.0, "sents_r": 0.0},
)
def make_streaming_senter(
    nlp: Language, name: str, model: Model, overwrite: bool, scorer: Callable | None
) -> StreamingSenter:
    return StreamingSenter(nlp.vocab, model, name, overwrite=overwrite, scorer=scorer)
