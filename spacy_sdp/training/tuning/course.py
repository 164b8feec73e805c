"""What tuning needs to know of graphs or of dialogues."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import ClassVar, Generic, TypeVar

from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core.counts import normalize
from spacy_sdp.files import corpus_files
from spacy_sdp.ml.learner import Learner, Parser
from spacy_sdp.training.tuning.comparison import Marks

Item = TypeVar("Item")  # a sentence or a dialogue, as a plain record


class Course(ABC, Generic[Item]):
    """Makes examples for a pipeline's parser, and marks its parses."""

    unit: ClassVar[str]

    def __init__(self, nlp: Language, parser: Parser) -> None:
        self.nlp = nlp
        self.parser = parser

    @abstractmethod
    def read(self, path: Path) -> Iterator[Item]:
        """The annotated items of a file."""

    def read_corpus(self, path: Path) -> list[Item]:
        """The items to learn from, of a file or a folder."""
        return [item for each in corpus_files(path) for item in self.read(each)]

    @abstractmethod
    def examples(self, items: Sequence[Item]) -> list[Example]:
        """An example for each, whose input has what the pipeline gives its parser."""

    @abstractmethod
    def labels(self, examples: Iterable[Example]) -> Counter[str]: ...

    @abstractmethod
    def rehearsal(self, docs: Iterable[Doc]) -> Iterator[Example]:
        """Raw text, with the pipeline's parses as its gold."""

    @abstractmethod
    def mark(self, examples: Sequence[Example]) -> Marks:
        """Parse the examples with the weights of the moment."""

    def learners(self, examples: Sequence[Example]) -> list[Learner]:
        """The components that the examples have gold for."""
        return [self.parser]

    def reminders(self, examples: Sequence[Example]) -> list[Example]:
        """The pipeline's own parses, of what these examples have no gold for at all."""
        return []

    def is_other_formalism(self, share_of_new_labels: float) -> bool:
        return False


def wording(example: Example) -> str:
    """What two examples of the same text share, however it is split or spaced."""
    return normalize(example.reference.text)
