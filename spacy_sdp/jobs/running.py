"""A whole job: shards go out to the workers, and come back in the input's order."""

import hashlib
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.vocab import create_vocab

from spacy_sdp.core import SdpError, warn
from spacy_sdp.dialogues import Dialogue
from spacy_sdp.files.docbin import unpack_docs
from spacy_sdp.graphs import Sentence
from spacy_sdp.jobs import store
from spacy_sdp.jobs.documents import Content, Document
from spacy_sdp.jobs.shards import Parsed, Pipeline
from spacy_sdp.jobs.workers import Pending, Workers

_SHARD_CHARACTERS = 200_000
_VOCAB_WORDS = 50_000
_HOPELESS = 50  # so many failures before any success are not the documents' fault


@dataclass
class Job:
    """folder: where finished shards are kept, so that another run can skip them."""

    pipeline: Pipeline
    shard_size: int
    folder: Path | None = None
    failures: list[str] = field(default_factory=list)
    _kept: list[Path] = field(default_factory=list)

    def run(self, documents: Iterable[Document], workers: Workers) -> Iterator[Parsed]:
        """Each shard's result. If no document can be parsed, the first failure is raised."""
        n_parsed = 0
        for shard in self._results(documents, workers):
            n_parsed += shard.n_docs
            self.failures += shard.failures
            for message in shard.warnings:
                warn(message)
            if not n_parsed and len(self.failures) >= _HOPELESS:
                break
            yield shard
        if self.failures and not n_parsed:
            self.clear()
            raise SdpError(self.failures[0])

    def kept(self) -> Iterator[Parsed]:
        """The results again, from the folder."""
        return map(store.read, self._kept)

    def clear(self) -> None:
        if self.folder:
            store.clear(self.folder)

    def _results(self, documents: Iterable[Document], workers: Workers) -> Iterator[Parsed]:
        pending: deque[tuple[Path | None, Pending]] = deque()
        for shard in _cut(documents, self.shard_size):
            # Named by content, so a changed input or pipeline never meets an old result.
            name = hashlib.sha256(repr((self.pipeline, shard)).encode()).hexdigest()[:32]
            path = self.folder / name if self.folder else None
            pending.append((path, _resume(path) or workers.submit(shard)))
            if len(pending) > workers.n_ahead:
                yield self._collect(*pending.popleft())
        while pending:
            yield self._collect(*pending.popleft())

    def _collect(self, path: Path | None, wait: Pending) -> Parsed:
        result = wait()
        if path:
            self._kept.append(path)
            if not path.is_file():
                store.save(result, path)
        return result


def read_docs(shards: Iterable[Parsed], nlp: Language) -> Iterator[Doc]:
    """Shards share a vocab only until it is large, so that memory doesn't grow with the corpus."""
    vocab = None
    for shard in shards:
        if vocab is None or len(vocab) > _VOCAB_WORDS:
            vocab = create_vocab(nlp.lang, nlp.Defaults)
        yield from unpack_docs(DocBin().from_bytes(shard.docs), vocab)


def _resume(path: Path | None) -> Pending | None:
    """An earlier run's result, if it is there and whole."""
    if not (path and path.is_file()):
        return None
    try:
        result = store.read(path)
    except SdpError:
        warn(f"the shard {path} is damaged, so it is parsed again")
        path.unlink()
        return None
    return lambda: result


def _cut(documents: Iterable[Document], size: int) -> Iterator[list[Document]]:
    shard: list[Document] = []
    n_characters = 0
    for document in documents:
        shard.append(document)
        n_characters += _length(document.content)
        if len(shard) == size or n_characters >= _SHARD_CHARACTERS:
            yield shard
            shard, n_characters = [], 0
    if shard:
        yield shard


def _length(content: Content) -> int:
    if isinstance(content, Dialogue):
        return sum(len(turn.text) for turn in content.turns)
    return len(content.text if isinstance(content, Sentence) else content)
