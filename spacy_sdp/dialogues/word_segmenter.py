"""A tokenizer that tags characters, for languages written without spaces.

Its model is trained as spaCy's `senter`, on Docs in which tokens are characters and sentences are
words.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any, Self

import numpy
import spacy
import srsly
from spacy import registry
from spacy.lang.xx import MultiLanguage
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.literals import LITERAL
from spacy_sdp.ml import checks
from spacy_sdp.ml.inference.window_encoder import WindowEncoder
from spacy_sdp.ml.layers.batching import split_array

# What the model tags: a run of Latin letters, a number, or any other one character with its marks.
_UNIT = re.compile(r"[A-Za-zÀ-ɏ]+|\d+(?:\.\d+)?|\S[\u0300-\u036f\ufe0f\U0001f3fb-\U0001f3ff]*")
_UNIT_OR_LITERAL = re.compile(f"(?P<literal>{LITERAL.pattern})|{_UNIT.pattern}")
_BATCH_LENGTH = 2000  # in characters: enough to hide the cost of a call, and to stay in the cache


@registry.tokenizers("spacy_sdp.WordSegmenter.v1")
def make_word_segmenter(model: Model) -> Callable[[Language], "WordSegmenter"]:
    """Split words with a character tagger, which `[initialize.tokenizer] source` gives weights."""
    return lambda nlp: WordSegmenter(nlp.vocab, model)


@registry.tokenizers("spacy_sdp.WordSegmenter.v2")
def make_literal_segmenter(model: Model) -> Callable[[Language], "LiteralSegmenter"]:
    """As v1, whose weights it reads, but it saves them in half precision, and keeps each number,
    price, time, date, URL, e-mail address, order id and emoji as one word."""
    return lambda nlp: LiteralSegmenter(nlp.vocab, model)


def split_units(text: str) -> list[re.Match[str]]:
    return list(_UNIT.finditer(text))


def unit_doc(vocab: Vocab, units: list[re.Match[str]], later_lines: Iterable[int] = ()) -> Doc:
    """The model's input. Each token's NORM stands for the pair of it and the token before.

    later_lines: where those start, which have no token before.
    """
    words = [unicodedata.normalize("NFKC", unit[0]).lower().strip() or "_" for unit in units]
    doc = Doc(vocab, words=words, spaces=[False] * len(words))
    hashes: Any = doc.to_array("ORTH")
    before = numpy.append(numpy.zeros(1, dtype="uint64"), hashes[:-1])
    before[list(later_lines)] = 0
    return doc.from_array(["NORM"], before * numpy.uint64(1_000_003) + hashes)


class WordSegmenter:
    """Splits each line on its own. Whitespace always ends a word, and the text is kept."""

    _unit = _UNIT

    def __init__(self, vocab: Vocab, model: Model) -> None:
        self.vocab = vocab
        self.model = model
        self._unit_vocab = MultiLanguage().vocab
        checks.word_segmenters.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.vocab, self.model)

    @property
    def is_trained(self) -> bool:
        return self.model.has_dim("nO") is not None

    def __call__(self, text: str) -> Doc:
        return next(self.pipe([text]))

    def pipe(self, texts: Iterable[str], **_: Any) -> Iterator[Doc]:
        """A Doc for each text. Short texts take far less time together than one by one."""
        for words, spaces in self.split(texts):
            yield Doc(self.vocab, words=words, spaces=spaces)

    def split(self, texts: Iterable[str]) -> Iterator[tuple[list[str], list[bool]]]:
        """Each text's tokens, and whether a space follows each."""
        if not self.is_trained:
            raise SdpError(
                "The word segmenter is untrained. Name a trained one in [initialize.tokenizer]."
            )
        for batch in _batches(texts):
            lines = [[line for line in text.split("\n") if line.strip()] for text in batch]
            distinct = dict.fromkeys(line for own in lines for line in own)
            words = dict(zip(distinct, self._split_lines(distinct), strict=True))
            for text, own in zip(batch, lines, strict=True):
                yield get_words_and_spaces([word for line in own for word in words[line]], text)

    def _split_lines(self, lines: Iterable[str]) -> Iterator[list[str]]:
        for batch in _batches(lines):
            units = [list(self._unit.finditer(line)) for line in batch]
            yield from map(_join_units, units, self._score(units))

    def _score(self, lines: list[list[re.Match[str]]]) -> list[Any]:
        """With spaCy's tagger over its usual encoder, one Doc holds all the lines."""
        is_tagger = self.model.has_ref("softmax") and len(self.model.layers) == 2
        if not (is_tagger and (encoder := WindowEncoder.of(self.model.layers[0]))):
            return self.model.predict([unit_doc(self._unit_vocab, units) for units in lines])
        lengths = list(map(len, lines))
        doc = unit_doc(self._unit_vocab, list(chain(*lines)), accumulate(lengths[:-1]))
        states = encoder(doc.to_array(encoder.attrs).reshape(len(doc), -1), lengths)
        return split_array(self.model.get_ref("softmax").predict(states), lengths)

    def initialize(
        self,
        get_examples: Any = None,
        *,
        nlp: Language | None = None,
        source: Path | None = None,
        # spaCy's Chinese adds these two to every [initialize.tokenizer].
        pkuseg_model: str | None = None,
        pkuseg_user_dict: str | None = None,
    ) -> None:
        """Take the weights of the `senter` in the pipeline at `source`."""
        if source is not None:
            senter: Any = spacy.load(source).get_pipe("senter")
            self.from_bytes(senter.model.to_bytes())

    def to_bytes(self, **_: Any) -> bytes:
        return self.model.to_bytes()

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        self.model.from_bytes(data)
        return self

    def to_disk(self, path: Path, **_: Any) -> None:
        Path(path).write_bytes(self.to_bytes())

    def from_disk(self, path: Path, **_: Any) -> Self:
        return self.from_bytes(Path(path).read_bytes())


class LiteralSegmenter(WordSegmenter):
    """A literal, such as a URL, is one unit and a word of its own. Weights have half precision."""

    _unit = _UNIT_OR_LITERAL

    def to_bytes(self, **_: Any) -> bytes:
        return _with_weights_as("float16", super().to_bytes())

    def from_bytes(self, data: bytes, **_: Any) -> Self:
        # Rounding at once means that saving changes no result.
        return super().from_bytes(_with_weights_as("float32", _with_weights_as("float16", data)))


def _batches(texts: Iterable[str]) -> Iterator[list[str]]:
    batch, length = [], 0
    for text in texts:
        batch.append(text)
        if (length := length + len(text) + 1) >= _BATCH_LENGTH:
            yield batch
            batch, length = [], 0
    if batch:
        yield batch


def _join_units(units: list[re.Match[str]], scores: Any) -> list[str]:
    starts_word = to_numpy(scores).argmax(axis=1)[1:].tolist()
    words = [units[0][0]]
    for (before, unit), is_start in zip(pairwise(units), starts_word, strict=True):
        if is_start or before.end() < unit.start() or before.lastgroup or unit.lastgroup:
            words.append("")
        words[-1] += unit[0]
    return words


def _with_weights_as(dtype: str, model: bytes) -> bytes:
    saved: Any = srsly.msgpack_loads(model)
    for weights in saved["params"]:
        weights.update({name: w.astype(dtype) for name, w in weights.items() if w is not None})
    return srsly.msgpack_dumps(saved)
