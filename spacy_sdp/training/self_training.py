"""Self-training: parsers label raw text or chats, and the surest parses become training data."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import tee
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues import Dialogue, dialogue_to_doc, doc_to_dialogue
from spacy_sdp.dialogues import formats as dialogue_formats
from spacy_sdp.files import corpus_files
from spacy_sdp.files.docbin import read_docbin
from spacy_sdp.graphs import to_doc, to_sentences
from spacy_sdp.ml.transformer_tensor import restore_tensor
from spacy_sdp.training.runner import run_step
from spacy_sdp.training.selection import parse_again, select_graph, select_turns
from spacy_sdp.training.syntax import write_shards


def label_chats(
    parsers: Sequence[Language], docs: Iterable[Doc], threshold: float
) -> Iterator[Dialogue]:
    """Each chat with the arcs of its sure turns. Every parser parses the first one's words."""

    def parse(nlp: Language, docs: Iterable[Doc]) -> Iterator[Doc]:
        return nlp.pipe(dialogue_to_doc(nlp, doc_to_dialogue(d), annotated=False) for d in docs)

    own, *copies = tee(parsers[0].pipe(docs), len(parsers))
    views = zip(own, *map(parse, parsers[1:], copies), strict=True)
    return (select_turns(each, threshold) for each in views)


def label_sentences(
    parsers: Sequence[Language], docs: Iterable[Doc], threshold: float
) -> Iterator[Doc | None]:
    """Each of the first parser's sentences with its surest graph, or None if none is sure."""
    parsed = (each for doc in parsers[0].pipe(docs) for each in to_sentences(doc))
    own, copies = tee(to_doc(parsers[0].vocab, [sentence]) for sentence in parsed)
    views = zip(own, *parse_again(parsers[1:], copies), strict=True)
    return (select_graph(each, threshold) for each in views)


def teach_chats(teachers: Sequence[Path], chats: Path, output: Path, threshold: float) -> Path:
    """The step in which trained pipelines label a file of chats."""

    def label() -> None:
        parsers = list(map(spacy.load, teachers))
        found = dialogue_formats.read(chats)
        docs = (dialogue_to_doc(parsers[0], each, annotated=False) for each in found)
        if not (sure := [d for d in label_chats(parsers, docs, threshold) if d.turn_roots]):
            raise SdpError(f"No turn of {chats} has a confidence above {threshold}.")
        dialogue_formats.write(sure, output)

    return run_step(label, output, [chats, *teachers], threshold)


def teach_sentences(teachers: Sequence[Path], shards: Path, output: Path, threshold: float) -> Path:
    """The step in which trained parsers label sentences, which keep their syntax."""

    def label() -> None:
        parsers = list(map(spacy.load, teachers))
        docs = (d for path in corpus_files(shards) for d in read_docbin(path, parsers[0].vocab))
        views = zip(*parse_again(parsers, (restore_tensor(d, d) for d in docs)), strict=True)
        try:
            write_shards(filter(None, (select_graph(each, threshold) for each in views)), output)
        except SdpError as error:
            raise SdpError("No parse is sure enough. Lower self_training.threshold.") from error

    return run_step(label, output, [shards, *teachers], threshold)
