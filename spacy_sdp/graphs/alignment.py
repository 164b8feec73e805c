"""Lining up two analyses of one text by its characters, whatever their words and sentences."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from os.path import commonprefix

from spacy_sdp.core import SdpError
from spacy_sdp.core.counts import normalize
from spacy_sdp.graphs.records import Sentence

Span = tuple[int, int]

_LOOSE_BRACKETS = str.maketrans("[{]}", "(())")


@dataclass(slots=True)
class Placed:
    """A sentence, and the span of each of its words among the characters of a passage."""

    sentence: Sentence
    spans: list[Span]


def align(
    gold: Iterable[Sentence], system: Iterable[Sentence]
) -> Iterator[tuple[list[Placed], list[Placed]]]:
    """Stream the shortest passages that start and end at a sentence boundary on both sides.

    Whitespace doesn't count as characters. Texts that differ are an error.
    """
    left, right = _Side("gold", gold), _Side("system", system)
    while True:
        took_gold, took_system = left.take(), right.take()
        if not took_gold and not took_system:
            return
        if _same_words(left.forms, right.forms):
            yield left.placed, [Placed(right.placed[0].sentence, left.placed[0].spans)]
        else:
            while left.unmatched != right.unmatched:
                n_shared = len(commonprefix([left.unmatched, right.unmatched]))  # noqa: RUF071
                left.unmatched = left.unmatched[n_shared:]
                right.unmatched = right.unmatched[n_shared:]
                behind, ahead = (right, left) if left.unmatched else (left, right)
                if behind.unmatched:
                    raise SdpError(f"the texts differ: {left.describe()}, but {right.describe()}")
                if not behind.take():
                    raise SdpError(f"the {behind.name} text ends early: {ahead.describe()}")
            yield left.placed, right.placed
        left.start_passage()
        right.start_passage()


class _Side:
    """One stream of sentences, and the passage that is being taken from it."""

    def __init__(self, name: str, sentences: Iterable[Sentence]) -> None:
        self.name = name
        self.sentences = (sentence for sentence in sentences if sentence.words)
        self.n_taken = 0
        self.start_passage()

    def start_passage(self) -> None:
        self.placed: list[Placed] = []
        self.forms: list[str] = []  # of the latest sentence
        self.length = 0
        self.unmatched = ""

    def take(self) -> bool:
        """Add the next sentence to the passage, if there is one."""
        if (sentence := next(self.sentences, None)) is None:
            return False
        self.n_taken += 1
        self.forms = [normalize(word.form) for word in sentence.words]
        spans = []
        for form in self.forms:
            spans.append((self.length, self.length + len(form)))
            self.length += len(form)
        self.placed.append(Placed(sentence, spans))
        self.unmatched += "".join(self.forms)
        return True

    def describe(self) -> str:
        """The sentence and the words at which the match stopped."""
        sentence, spans = self.placed[-1].sentence, self.placed[-1].spans
        n_matched = self.length - len(self.unmatched)
        first = sum(end <= n_matched for _, end in spans)
        words = " ".join(word.form for word in sentence.words[first : first + 6])
        known_as = f" (id {sentence.id})" if sentence.id else ""
        return f"{self.name} sentence {self.n_taken}{known_as} has {words!r}"


def _same_words(gold: list[str], system: list[str]) -> bool:
    """Whether words agree one by one, with any quote, bracket or dash as good as another."""
    return gold == system or list(map(_loosen, gold)) == list(map(_loosen, system))


def _loosen(form: str) -> str:
    return re.sub(r"(['-])\1+", r"\1", form).translate(_LOOSE_BRACKETS)
