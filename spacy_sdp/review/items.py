"""The sentences and dialogues under review, and their CoNLL-U."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise
from math import ceil

from spacy.tokens import Doc, Span

from spacy_sdp.core import sentence_words
from spacy_sdp.dialogues import Dialogue, doc_to_dialogue
from spacy_sdp.dialogues.formats import conllu as dialogue_conllu
from spacy_sdp.files import StrPath, atomic_output, reviewed, tables
from spacy_sdp.files.spelling import Speller, respelling, standard
from spacy_sdp.graphs import Sentence, to_sentences
from spacy_sdp.graphs.formats import conllu as graph_conllu


@dataclass
class Item:
    parse: Sentence | Dialogue
    is_finished: bool = False
    source: tables.Block | None = None  # its own CoNLL-U, which may say more than the parse holds

    @property
    def words(self) -> list[str]:
        if isinstance(self.parse, Dialogue):
            return self.parse.words
        return [word.form for word in self.parse.words]

    def lines(self, spell: Speller) -> list[str]:
        """Its comments and rows in CoNLL-U, without the mark or line ends."""
        if self.source:
            lines = ["#" + comment for comment in self.source.comments]
            lines += ("\t".join(row.cells(10)) for row in self.source.rows)
        elif isinstance(self.parse, Dialogue):
            lines = dialogue_conllu.format_dialogue(self.parse, spell)
        else:
            lines = graph_conllu.format_sentence(self.parse, spell)
        return [line.rstrip("\n") for line in lines if not reviewed.is_mark(line)]


def letters(text: Iterable[str]) -> str:
    """What is the same in two copies of a text, however their words are split."""
    return "".join("".join(text).split())


def sentence_items(spans: Iterable[Span], graph_key: str) -> Iterator[Item]:
    @cache
    def by_token(doc: Doc) -> dict[int, Sentence]:
        tokens = (token for words in sentence_words(doc) for token in words.tolist())
        sentences = to_sentences(doc, graph_key=graph_key)
        return dict(zip(tokens, (each for each in sentences for _ in each.words), strict=True))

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


def write_conllu(items: Iterable[Item], path: StrPath) -> None:
    with atomic_output(path) as output, respelling("CoNLL-U", standard) as spell:
        for item in items:
            tables.check_labels(item.parse.arcs, path, "CoNLL-U")
            print(reviewed.mark(item.is_finished), *item.lines(spell), "", sep="\n", file=output)
