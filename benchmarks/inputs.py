"""The texts that systems are compared on. Their words are counted here, once for all systems."""

from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import spacy

from spacy_sdp import SdpError, pipelines
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.graphs import formats as graph_formats

# Sentences of like length make full batches with little padding, as a large corpus would.
_TRAINING_LENGTHS = range(20, 26)
_MAX_SINGLES = 25


class Text(NamedTuple):
    text: str
    n_words: int


class Inputs(NamedTuple):
    bulk: Sequence[Text]
    singles: Sequence[Text]  # other texts: one to end the start-up, then those timed one by one

    @property
    def n_words(self) -> int:
        return sum(each.n_words for each in self.bulk)


def sentences(path: Path, n_bulk: int, conllu: Path) -> Inputs:
    """A corpus's first sentences, whose words are its own. `conllu` gets them too, for SuPar."""
    found = list(islice(graph_formats.read(path), _n_needed(n_bulk)))
    graph_formats.write(found, conllu)
    return _split([Text(each.text, len(each.words)) for each in found], n_bulk, path)


def chats(path: Path, n_bulk: int, lang: str) -> Inputs:
    """The first chats, with a turn a line. Their words are those of spaCy's small pipeline."""
    found = islice(dialogue_formats.read(path), _n_needed(n_bulk))
    texts = ["\n".join(turn.text for turn in chat.turns) for chat in found]
    tokenize = spacy.load(pipelines.require(f"{lang}_core_web_sm")).make_doc
    counted = [Text(text, sum(not word.is_space for word in tokenize(text))) for text in texts]
    return _split(counted, n_bulk, path)


def write_training(path: Path, n_sentences: int, conllu: Path) -> None:
    alike = (each for each in graph_formats.read(path) if len(each.words) in _TRAINING_LENGTHS)
    graph_formats.write(islice(alike, n_sentences), conllu)


def _n_needed(n_bulk: int) -> int:
    return n_bulk + 1 + min(_MAX_SINGLES, 1 + n_bulk // 6)


def _split(texts: Sequence[Text], n_bulk: int, path: Path) -> Inputs:
    if len(texts) < _n_needed(n_bulk):
        raise SdpError(
            f"{path} has {len(texts)} texts. It needs {_n_needed(n_bulk)}: {n_bulk} for the first "
            "pass, and others to parse one at a time."
        )
    return Inputs(texts[:n_bulk], texts[n_bulk:])
