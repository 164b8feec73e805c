"""What the parser predicts for single words: frames, and tags with their lemmas."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any, Literal

import numpy
from spacy.attrs import LEMMA, ORTH, POS, TAG
from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc

from spacy_sdp.core import Indices
from spacy_sdp.graphs.parser.lemmas import Rules, learn_rules, lemmatize
from spacy_sdp.graphs.view import SemanticGraph
from spacy_sdp.ml.encoders.clean_text import plain_form
from spacy_sdp.ml.layers.losses import Floats

Annotation = Literal["frame", "tag", "lemma"]

ANNOTATIONS = ("frame", "tag", "lemma")
UNKNOWN = -1  # the class of a word that teaches nothing
_MIN_SHARE = 5e-6  # of the words, below which a class is a slip or too rare to learn
_MAX_LEMMAS = 20_000
_COLUMNS: list[int | str] = [TAG, POS, LEMMA]
_SPACE = "_SP", "SPACE"


@dataclass(frozen=True)
class WordClasses:
    """The network scores each word's frames, and then its tags. The first frame stands for none."""

    frames: list[str] = field(default_factory=list)
    tags: list[tuple[str, str]] = field(default_factory=list)  # fine-grained and universal
    lemma_rules: Rules = field(default_factory=dict)

    @property
    def sizes(self) -> tuple[int, int]:
        return len(self.frames), len(self.tags)

    @cached_property
    def columns(self) -> list[slice]:
        """Where the frames and the tags are among a word's logits."""
        return [slice(*ends) for ends in pairwise(accumulate(self.sizes, initial=0))]

    @property
    def size(self) -> int:
        return sum(self.sizes)

    def number(self, doc: Doc, graph: SemanticGraph | None) -> Indices:
        """(tokens, 2): each token's frame and tag, among the columns of its kind."""
        frames, tags = self._numbers
        numbers = numpy.full((len(doc), 2), UNKNOWN)
        if frames and graph and graph.frames:
            numbers[:, 0] = 0
            for token, frame in graph.frames.items():
                numbers[token.i, 0] = frames.get(frame, UNKNOWN)
        if tags:
            numbers[:, 1] = [tags.get((token.tag_, token.pos_), UNKNOWN) for token in doc]
        return numbers

    def choose(self, logits: Floats) -> Indices:
        """(words, 2): the likeliest of each kind."""
        chosen = numpy.full((len(logits), 2), UNKNOWN)
        for kind, columns in enumerate(self.columns):
            if columns.start < columns.stop:
                chosen[:, kind] = logits[:, columns].argmax(1)
        return chosen

    def name_frames(self, chosen: Indices) -> dict[int, str]:
        """By token, given the classes of a Doc's tokens."""
        names = self.frames
        return {token: names[n] for token, n in enumerate(chosen[:, 0].tolist()) if n > 0}

    def fill(
        self, docs: Sequence[Doc], chosen: Sequence[Indices], annotations: Collection[str]
    ) -> None:
        """Give tags and lemmas to the tokens that lack them. The Docs share a vocab."""
        wanted = ["tag" in annotations] * 2 + ["lemma" in annotations and bool(self.lemma_rules)]
        if not (self.tags and any(wanted) and any(map(len, docs))):
            return
        rows: Any = numpy.concatenate([doc.to_array([ORTH, *_COLUMNS]) for doc in docs if len(doc)])
        found, strings = numpy.concatenate(chosen)[:, 1], docs[0].vocab.strings
        numbers = found.tolist()
        for number in set(numbers):
            strings.add(self._tag(number)[0])
        ours, theirs = self._tag_ids[found], rows[:, 1:]
        ours[:, -1] = self._lemma_ids(strings, rows[:, 0].tolist(), numbers)
        values: Any = numpy.where((theirs == 0) & wanted, ours, theirs)
        for doc, end in zip(docs, accumulate(map(len, docs)), strict=True):
            doc.from_array(_COLUMNS, values[end - len(doc) : end])

    def _tag(self, number: int) -> tuple[str, str]:
        return _SPACE if number == UNKNOWN else self.tags[number]

    def _lemma_ids(self, strings: StringStore, orths: list[int], tags: list[int]) -> list[int]:
        """For words' ORTHs, and their tags' numbers."""
        words, known = list(zip(orths, tags, strict=True)), self._lemmas
        for word in set(words).difference(known):
            text, (tag, pos) = strings[word[0]], self._tag(word[1])
            is_plain = len(text) < 2 or (text.isalpha() and text.isascii())  # a mark stays as typed
            lemma = lemmatize(self.lemma_rules, text if is_plain else plain_form(text), tag or pos)
            known[word] = "" if lemma == text else lemma
        if len(known) >= _MAX_LEMMAS:  # another thread may be reading it
            vars(self).pop("_lemmas", None)
        lemmas = zip(orths, map(known.__getitem__, words), strict=True)
        return [strings.add(lemma) if lemma else orth for orth, lemma in lemmas]

    @cached_property
    def _tag_ids(self) -> Any:
        """Each tag's `_COLUMNS`, without a lemma. The last row is for UNKNOWN."""
        rows = [(get_string_id(tag), UNIVERSAL_TAGS[pos], 0) for tag, pos in [*self.tags, _SPACE]]
        return numpy.array(rows, "uint64")

    @cached_property
    def _lemmas(self) -> dict[tuple[int, int], str]:
        """A cache, by word and tag. It has "" for a word that is its own lemma."""
        return {}

    @cached_property
    def _numbers(self) -> list[dict[Any, int]]:
        kinds: list[Sequence] = [self.frames, [(tag, pos) for tag, pos in self.tags]]
        return [{name: number for number, name in enumerate(names)} for names in kinds]


class ClassCounter:
    """Collects the classes from gold Docs."""

    def __init__(self, annotations: Collection[str]) -> None:
        self._annotations = annotations
        self._frames: Counter[str] = Counter()
        self._tags: Counter[tuple[str, str]] = Counter()
        self._lemmas: Counter[tuple[str, str, str]] = Counter()

    def observe(self, doc: Doc, graph: SemanticGraph | None) -> None:
        if graph and "frame" in self._annotations:
            self._frames.update(graph.frames.values())
        if {"tag", "lemma"}.isdisjoint(self._annotations):
            return
        words = [token for token in doc if (token.tag or token.pos) and not token.is_space]
        self._tags.update((word.tag_, word.pos_) for word in words)
        if "lemma" in self._annotations:
            self._lemmas.update(
                (plain_form(w.text), w.tag_ or w.pos_, plain_form(w.lemma_))
                for w in words
                if w.lemma
            )

    def classes(self) -> WordClasses:
        frames = _common(self._frames)
        return WordClasses(frames and ["", *frames], _common(self._tags), learn_rules(self._lemmas))


def _common(counts: Counter) -> list:
    least = _MIN_SHARE * counts.total()
    return sorted(name for name, count in counts.items() if count >= least)
