"""The corpus readers for dialogues. Unlike spaCy's, they give the pipeline the turns."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Literal

from spacy import registry
from spacy.language import Language
from spacy.training import Example

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import formats
from spacy_sdp.dialogues.conversion import dialogue_to_doc
from spacy_sdp.dialogues.records import Dialogue
from spacy_sdp.dialogues.word_segmenter import split_units, unit_doc
from spacy_sdp.files import corpus_files

Tokens = Literal["gold", "raw", "characters"]


@registry.readers("spacy_sdp.DialogueCorpus.v1")
def make_dialogue_corpus(
    path: Path | None,
    tokens: Tokens = "gold",
    repeat: int = 1,
    treebank: Path | None = None,
    pseudo_labelled: Path | None = None,
) -> "DialogueCorpus":
    """Read a file in any of the dialogue formats, or a folder of such files.

    tokens: "gold" gives the pipeline the corpus's words, and "raw" only the text of the turns.
        "characters" gives each turn as the word segmenter's model is trained on it.
    repeat: how often an epoch has each dialogue of `path`.
    treebank, pseudo_labelled: further files or folders, which an epoch has once.
    """
    parts = [(path, repeat), (treebank, 1), (pseudo_labelled, 1)]
    if not any(path for path, _ in parts):
        raise SdpError("The corpus has no path. Set it, as in --paths.train train.json.")
    return DialogueCorpus([(Path(path), times) for path, times in parts if path], tokens)


@dataclass
class DialogueCorpus:
    parts: list[tuple[Path, int]]
    tokens: Tokens

    def __call__(self, nlp: Language) -> Iterator[Example]:
        for part, times in self.parts:
            for path in corpus_files(part):
                for dialogue in formats.read(path):
                    for example in self._examples(nlp, dialogue):
                        yield example
                        # spacy-transformers fails on a batch that has one Doc twice.
                        for _ in range(times - 1):
                            yield Example(example.predicted.copy(), example.reference)

    def _examples(self, nlp: Language, dialogue: Dialogue) -> Iterator[Example]:
        if self.tokens == "characters":
            turns = (turn for turn in dialogue.turns if turn.words)
            yield from (_character_example(nlp, turn.text, turn.words or []) for turn in turns)
            return
        given = dialogue.as_text() if self.tokens == "raw" else dialogue
        predicted = dialogue_to_doc(nlp, given, annotated=False)
        if len(predicted):
            yield Example(predicted, dialogue_to_doc(nlp, dialogue))


def _character_example(nlp: Language, text: str, words: list[str]) -> Example:
    units = split_units(text)
    word_starts = set(accumulate((len("".join(word.split())) for word in words), initial=0))
    offsets = accumulate((len(unit[0]) for unit in units), initial=0)
    reference = unit_doc(nlp.vocab, units)
    for token, offset in zip(reference, offsets, strict=False):
        token.is_sent_start = offset in word_starts
    return Example(unit_doc(nlp.vocab, units), reference)
