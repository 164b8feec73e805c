"""The unit of work: a few hundred documents, parsed by one worker."""

import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_sdp.core import SdpError, SdpWarning
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.jobs.documents import Document, to_input
from spacy_sdp.ml.device import limit_kernel_caches, use_device
from spacy_sdp.pipelines import load

_TRANSFORMER_STATES: Any = "._.", "trf_data", None, None
_LARGE_BATCH = 64  # of so many documents, shapes rarely recur, and cached kernels save no time
_one_at_a_time = threading.Lock()  # a Dask worker's threads share the pipeline


@dataclass(frozen=True)
class Pipeline:
    """What a worker needs to know to load the pipeline."""

    name: str
    version: str  # changes with the pipeline, so that old workers and shards aren't used
    threshold: float | None = None
    batch_size: int | None = None
    gpu_id: int = -1

    def load(self) -> Language:
        use_device(self.gpu_id)
        nlp = load(self.name)
        nlp.batch_size = self.batch_size or nlp.batch_size
        if nlp.batch_size >= _LARGE_BATCH:
            limit_kernel_caches(1)
        for _, pipe in nlp.pipeline:
            if isinstance(pipe, SemanticParser) and self.threshold is not None:
                pipe.threshold = self.threshold
        return nlp


class Parsed(NamedTuple):
    docs: bytes  # a DocBin
    n_docs: int
    n_words: int
    n_bytes: int
    failures: list[str]
    warnings: list[str]


def parse_shard(nlp: Language, documents: Sequence[Document]) -> Parsed:
    parsed, n_words, n_bytes = DocBin(store_user_data=True), 0, 0
    failures: list[str] = []
    # The zone frees the shard's new words, which would otherwise pile up in the vocab.
    with warnings.catch_warnings(record=True) as caught, nlp.memory_zone():
        warnings.simplefilter("always", SdpWarning)
        for doc in _parse(nlp, documents, failures):
            doc.user_data.pop(_TRANSFORMER_STATES, None)  # 3 KB a word
            parsed.add(doc)
            n_words, n_bytes = n_words + len(doc), n_bytes + len(doc.text.encode()) + 1
    messages = list(dict.fromkeys(str(warning.message) for warning in caught))
    return Parsed(parsed.to_bytes(), len(parsed), n_words, n_bytes, failures, messages)


def parse_on_worker(pipeline: Pipeline, documents: Sequence[Document]) -> Parsed:
    with _one_at_a_time:
        return parse_shard(_load_once(pipeline), documents)


_load_once = lru_cache(maxsize=1)(Pipeline.load)


def _parse(nlp: Language, documents: Sequence[Document], failures: list[str]) -> Iterator[Doc]:
    """Parse all together and, if that fails, each half, down to the documents at fault."""
    try:
        docs = list(nlp.pipe(to_input(nlp, each) for each in documents))
    except Exception as error:
        if len(documents) == 1:
            cause = error if isinstance(error, SdpError) else f"{type(error).__name__}: {error}"
            failures.append(f"{documents[0].place}: {cause}")
            return
        middle = len(documents) // 2
        halves = documents[:middle], documents[middle:]
        docs = [doc for half in halves for doc in _parse(nlp, half, failures)]
    yield from docs
