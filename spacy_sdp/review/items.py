"""The sentences and dialogues under review, and their CoNLL-U."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from spacy.tokens import Doc, Span

from spacy_sdp.core import sentence_words
from spacy_sdp.dialogues import Dialogue, doc_to_dialogue
from spacy_sdp.dialogues.formats import conllu as dialogue_conllu
from spacy_sdp.files import StrPath, atomic_output, reviewed
from spacy_sdp.files.spelling import Speller, respelling, standard
from spacy_sdp.graphs import Sentence, to_sentences
from spacy_sdp.graphs.formats import conllu as graph_conllu


class Item(NamedTuple):
    parse: Sentence | Dialogue
    is_finished: bool = False

    def lines(self, spell: Speller) -> list[str]:
        """Its comments and rows in CoNLL-U, without the mark."""
        if isinstance(self.parse, Dialogue):
            return dialogue_conllu.format_dialogue(self.parse, spell)
        lines = graph_conllu.format_sentence(self.parse, spell)
        return [line for line in lines if not (line[0] == "#" and reviewed.is_mark(line[1:]))]


def sentence_items(spans: Iterable[Span], graph_key: str | None) -> Iterator[Item]:
    @cache
    def by_token(doc: Doc) -> dict[int, Sentence]:
        tokens = [token for words in sentence_words(doc) for token in words.tolist()]
        found, n_words = {}, 0
        for sentence in to_sentences(doc, graph_key=graph_key):
            found |= dict.fromkeys(tokens[n_words : n_words + len(sentence.words)], sentence)
            n_words += len(sentence.words)
        return found

    return (Item(by_token(span.doc)[span.start]) for span in spans)


def dialogue_items(spans: Iterable[Span]) -> Iterator[Item]:
    """Signals are left out: nobody corrects them, and they are tied to EDUs that may move."""
    for span in spans:
        dialogue = doc_to_dialogue(span.doc)
        yield Item(replace(dialogue, turns=[replace(t, signals=None) for t in dialogue.turns]))


def stretches(dialogue: Dialogue, max_turns: int) -> Iterator[Dialogue]:
    """A chat or, if it is too long to correct, its even parts."""
    n_turns = len(dialogue.turns)
    if n_turns <= max_turns:
        yield dialogue
        return
    n_parts = ceil(n_turns / max_turns)
    for start, end in pairwise(n_turns * part // n_parts for part in range(n_parts + 1)):
        turns = [replace(turn, edus=None, signals=None) for turn in dialogue.turns[start:end]]
        yield Dialogue(turns, id=f"{dialogue.id or 'turns'}:{start}-{end - 1}")


def write_conllu(items: Sequence[Item], path: StrPath) -> None:
    with atomic_output(path) as output, respelling("CoNLL-U", standard) as spell:
        for item in items:
            output.writelines([reviewed.mark(item.is_finished), *item.lines(spell), "\n"])
