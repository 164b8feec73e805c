"""A tokenizer that tags characters, for languages written without spaces.

Its model is trained as spaCy's `senter`, on Docs in which tokens are characters and sentences are
words.
"""

import re
import unicodedata
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any, Self

import numpy
import spacy
from spacy import registry
from spacy.lang.xx import MultiLanguage
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from spacy_sdp.core import SdpError

# What the model tags: a run of Latin letters, a number, or any other one character with its marks.
_UNIT = re.compile(r"[A-Za-zÀ-ɏ]+|\d+(?:\.\d+)?|\S[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]*")


@registry.tokenizers("spacy_sdp.WordSegmenter.v1")
def make_word_segmenter(model: Model) -> Callable[[Language], "WordSegmenter"]:
    """Split words with a character tagger, which `[initialize.tokenizer] source` gives weights."""
    return lambda nlp: WordSegmenter(nlp.vocab, model)


def split_units(text: str) -> list[re.Match[str]]:
    return list(_UNIT.finditer(text))


def unit_doc(vocab: Vocab, units: list[re.Match[str]]) -> Doc:
    """The model's input. Each token's NORM stands for the pair of it and the token before."""
    words = [unicodedata.normalize("NFKC", unit[0]).lower().strip() or "_" for unit in units]
    doc = Doc(vocab, words=words, spaces=[False] * len(words))
    hashes: Any = doc.to_array("ORTH")
    before = numpy.append(numpy.zeros(1, dtype="uint64"), hashes[:-1])
    return doc.from_array(["NORM"], before * numpy.uint64(1_000_003) + hashes)


class WordSegmenter:
    """Splits each line on its own. Whitespace always ends a word, and the text is kept."""

    def __init__(self, vocab: Vocab, model: Model) -> None:
        self.vocab = vocab
        self.model = model
        self._unit_vocab = MultiLanguage().vocab

    def __call__(self, text: str) -> Doc:
        if self.model.has_dim("nO") is None:
            raise SdpError(
                "The word segmenter is untrained. Name a trained one in [initialize.tokenizer]."
            )
        lines = [units for line in text.split("\n") if (units := split_units(line))]
        docs = [unit_doc(self._unit_vocab, units) for units in lines]
        words = []
        for units, scores in zip(lines, self.model.predict(docs) if docs else [], strict=True):
            starts_word = to_numpy(scores).argmax(axis=1)[1:].tolist()
            words.append(units[0][0])
            for (before, unit), is_start in zip(pairwise(units), starts_word, strict=True):
                if is_start or before.end() < unit.start():
                    words.append("")
                words[-1] += unit[0]
        forms, spaces = get_words_and_spaces(words, text)
        return Doc(self.vocab, words=forms, spaces=spaces)

    def initialize(
        self, get_examples: Any = None, *, nlp: Language | None = None, source: Path | None = None
    ) -> None:
        """Take the weights of the `senter` in the pipeline at `source`."""
        if source is not None:
            senter: Any = spacy.load(source).get_pipe("senter")
            self.model.from_bytes(senter.model.to_bytes())

    def to_bytes(self, **_: Any) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        self.model.from_bytes(data)
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        self.model.to_disk(path)

    def from_disk(self, path: Path, **_: Any) -> Self:
        self.model.from_disk(path)
        return self
