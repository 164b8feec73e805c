"""The unit of work: a few hundred documents, parsed by one worker."""

import threading
import warnings
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple

import numpy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_sdp.core import SdpError, SdpWarning
from spacy_sdp.core.words import text_of
from spacy_sdp.files.docbin import pack_docs
from spacy_sdp.graphs.parser.component import SemanticParser
from spacy_sdp.jobs.documents import Document, to_input
from spacy_sdp.ml.device import (
    is_gpu_error,
    is_gpu_full,
    limit_kernel_caches,
    plain_gpu_errors,
    use_device,
)
from spacy_sdp.pipelines import load, version

_TRANSFORMER_STATES: Any = "._.", "trf_data", None, None
_LARGE_BATCH = 64  # of so many documents, shapes rarely recur, and cached kernels save no time
_KEPT_WORDS = 10_000  # the first that a pipeline meets, which include the common ones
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

    def check(self, found: str, worker: str) -> None:
        """Refuse a worker whose version of the pipeline is another."""
        if found != self.version:
            raise SdpError(
                f"{worker} has another version of {self.name} or of spacy-sdp ({found}, not "
                f"{self.version}); install the same everywhere"
            )


class Parsed(NamedTuple):
    docs: bytes  # a DocBin
    n_docs: int
    n_words: int
    n_bytes: int
    failures: list[str]
    warnings: list[str]


def parse_shard(nlp: Language, documents: Sequence[Document]) -> Parsed:
    failures: list[str] = []
    # The zone frees the shard's new words, which would otherwise pile up in the vocab. But the
    # tokenizer caches nothing there, and takes twice as long if it has cached nothing before.
    zone = nlp.memory_zone() if len(nlp.vocab) > _KEPT_WORDS else nullcontext()
    with warnings.catch_warnings(record=True) as caught, zone:
        warnings.simplefilter("always", SdpWarning)
        parsed, n_bytes = _parse(nlp, documents, failures)
    n_words = sum(map(len, parsed.tokens))
    messages = list(dict.fromkeys(str(warning.message) for warning in caught))
    return Parsed(parsed.to_bytes(), len(parsed), n_words, n_bytes, failures, messages)


def parse_on_worker(pipeline: Pipeline, documents: Sequence[Document]) -> Parsed:
    with _one_at_a_time, plain_gpu_errors():  # CuPy's errors can't be read where it is missing
        use_device(pipeline.gpu_id)  # the choice holds for one thread, and for one Dask task
        return parse_shard(_load_once(pipeline), documents)


@lru_cache(maxsize=1)
def _load_once(pipeline: Pipeline) -> Language:
    pipeline.check(version(pipeline.name), "a worker")
    return pipeline.load()


def _parse(nlp: Language, documents: Sequence[Document], failures: list[str]) -> tuple[DocBin, int]:
    """Parse all together and, if that fails, each half, down to the documents at fault.

    A GPU's failure is no document's fault, so it ends the job, unless smaller batches may fit.
    """
    try:
        return _pack(nlp.pipe(to_input(nlp, each) for each in documents))
    except Exception as error:
        if is_gpu_error(error) and not is_gpu_full(error):
            raise
        if len(documents) == 1:
            place = documents[0].place
            if is_gpu_full(error):
                raise SdpError(
                    f"{place}: the GPU is out of memory for this document alone; free the GPU, "
                    "break the document up, or use --gpu-id -1"
                ) from error
            cause = error if isinstance(error, SdpError) else f"{type(error).__name__}: {error}"
            failures.append(f"{place}: {cause}")
            return _pack([])
    middle = len(documents) // 2  # out here, the error no longer holds the failed batch's memory
    docs, n_bytes = _parse(nlp, documents[:middle], failures)
    others, n_more = _parse(nlp, documents[middle:], failures)
    docs.merge(others)
    return docs, n_bytes + n_more


def _pack(docs: Iterable[Doc]) -> tuple[DocBin, int]:
    """The Docs and the bytes of their text. Each is packed as it comes, to spare memory."""
    sizes = []

    def measure(doc: Doc) -> Doc:
        sizes.append(len(text_of(doc).encode()) + 1)
        return _drop_states(doc)

    return pack_docs(map(measure, docs)), sum(sizes)


def _drop_states(doc: Doc) -> Doc:
    """A transformer's states take 3 KB a word or more, and no output has them."""
    doc.user_data.pop(_TRANSFORMER_STATES, None)
    doc.tensor = numpy.zeros((0, 0), dtype="float32")
    return doc
