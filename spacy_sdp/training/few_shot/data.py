"""Gold samples and raw text, each parsed once by the source of syntax."""

import random
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import networkx
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import SdpError
from spacy_sdp.files import corpus_files
from spacy_sdp.graphs import formats
from spacy_sdp.graphs.records import DEFAULT_KEY
from spacy_sdp.pipelines import require
from spacy_sdp.training import syntax
from spacy_sdp.training.corpora.text import redwoods_text, write_lines
from spacy_sdp.training.runner import run_step

PREPARED = Path("corpus", "few-shot")
RAW_TEXT = PREPARED / "raw.txt"
MAX_DEV = 200
MAX_RAW = 52_000  # sentences, which leaves 50,000 of a length to pre-train on


def write_raw_text(source: str) -> None:
    random.Random(0).shuffle(lines := redwoods_text(source))
    write_lines(lines, RAW_TEXT)


def own_data(gold: Path, dev: str, raw: str, syntax: str, vectors: str, source: str = "") -> "Data":
    """A user's graphs, with any development graphs and raw text."""
    for path in filter(None, (str(gold), dev, raw)):
        Path(path).stat()
    held_out, text = Path(dev) if dev else None, Path(raw or RAW_TEXT)
    formalism = DEFAULT_KEY, has_cycles(gold)
    return Data("own", gold, held_out, (), text, syntax, vectors, *formalism, source)


def has_cycles(gold: Path) -> bool:
    sentences = (each for path in corpus_files(gold) for each in formats.read(path))
    graphs = (networkx.DiGraph([arc[:2] for arc in each.arcs]) for each in sentences)
    return not all(map(networkx.is_directed_acyclic_graph, graphs))


@dataclass(frozen=True)
class Data:
    """Without `dev`, a tenth of the sample is held out."""

    name: str
    gold: Path
    dev: Path | None
    tests: tuple[Path, ...]
    raw: Path
    syntax: str
    vectors: str  # the pipeline that has the word vectors, if any
    graph_key: str
    allow_cycles: bool
    source: str = ""  # where the default raw text is copied from, if it is needed

    @cached_property
    def nlp(self) -> Language:
        nlp = syntax.load_syntax(self.syntax)
        if self.vectors.startswith("en_") and nlp.lang != "en":
            raise SdpError(f"{self.vectors} is English. Name other vectors with --vars.vectors.")
        if self.vectors:
            require(self.vectors)
        syntax.share_transformer(nlp)
        return nlp

    @property
    def has_tensors(self) -> bool:
        return self.nlp.has_pipe("transformer_tensor")

    @property
    def syntax_name(self) -> str:
        return re.sub(r"\W+", "-", self.syntax).strip("-")

    def count(self, size: str) -> int:
        """A size such as `339`, `10%` or `all`, in sentences. None exceeds the corpus."""
        n_sentences = len(self._gold)
        try:
            number = 100.0 if size == "all" else float(size.removesuffix("%"))
            count = int(number) if size.isdigit() else round(number * n_sentences / 100)
        except ValueError:
            count = 0
        if count < 2 or not (size.isdigit() or size.endswith("%") or size == "all"):
            raise SdpError(f"A size is all, a share such as 10%, or 2 or more, not {size!r}.")
        return min(count, n_sentences)

    def sample(self, count: int, seed: int) -> tuple[Path, Path]:
        """The files of the training and the development sentences."""
        n_held = 0 if self.dev else min(MAX_DEV, max(1, count // 10))
        name = f"{count}-{seed}"

        def draw() -> list[Doc]:
            return random.Random(seed).sample(self._gold, count)

        train = self._parsed(f"train-{name}-less-{n_held}", self.gold, lambda: draw()[n_held:])
        if (dev := self.dev) is None:
            return train, self._parsed(f"dev-{name}", self.gold, lambda: draw()[:n_held])

        def draw_dev() -> list[Doc]:
            docs = self._read(dev)
            return random.Random(0).sample(docs, min(MAX_DEV, len(docs)))

        return train, self._parsed("dev", dev, draw_dev)

    def test(self, path: Path) -> Path:
        return self._parsed(f"test-{path.stem}", path, lambda: self._read(path))

    def sentences(self, limit: int = MAX_RAW) -> Path:
        """The folder of the raw text's first sentences, parsed."""
        if self.raw == RAW_TEXT and self.nlp.lang != "en":
            raise SdpError("The default raw text is English. Give your own with --vars.raw.")
        if self.raw == RAW_TEXT and not RAW_TEXT.is_file():
            write_raw_text(self.source)
        folder = PREPARED / self.syntax_name / f"sentences-{limit}"

        def parse() -> None:
            docs = syntax.read_sentences(corpus_files(self.raw), self.nlp.vocab, self.nlp)
            syntax.write_shards(docs, folder, limit)

        return run_step(parse, folder, [self.raw], self._stamp)

    @cached_property
    def _stamp(self) -> str:
        return syntax.syntax_stamp(self.syntax)

    @cached_property
    def _gold(self) -> list[Doc]:
        return self._read(self.gold)

    def _read(self, path: Path) -> list[Doc]:
        files = corpus_files(path)
        return [doc for each in files for doc in formats.read_docs(each, self.nlp.vocab) if doc]

    def _parsed(self, name: str, source: Path, docs: Callable[[], Iterable[Doc]]) -> Path:
        path = PREPARED / self.syntax_name / self.name / f"{name}.spacy"

        def parse() -> None:
            formats.write_docs(syntax.add_syntax(self.nlp, docs()), path)

        return run_step(parse, path, [source], self._stamp)
