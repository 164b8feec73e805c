"""SemEval-2016 Task 9: CoNLL-X in which a word repeats its row for each of its heads."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from spacy_sdp.core import Arc
from spacy_sdp.files import StrPath, atomic_output, tables
from spacy_sdp.files.detection import SEMEVAL16_TOP
from spacy_sdp.files.spelling import Speller, respelling
from spacy_sdp.files.tables import Block, optional
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import Sentence, Word

_NAME = "SemEval-2016"


def read(path: StrPath) -> Iterator[Sentence]:
    """Stream sentences. A row with head 0 marks a top, and a word's first row gives its tags."""
    return tables.parse_blocks(path, _parse_block)


def write(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write one row for each edge and top. A word with neither has `_` for its head."""
    with atomic_output(path) as output, respelling(_NAME) as spell:
        for sentence in count_losses(sentences, _NAME, keeps=["universal tags", "morphology"]):
            tables.check_labels(sentence.arcs, path, _NAME)
            output.write("".join(_format_rows(sentence, spell)) + "\n")


def _parse_block(block: Block, dropped: Counter[str]) -> Sentence:
    words: list[Word] = []
    edges = []
    for row in block.rows:
        cells = row.cells(10)
        lemma, coarse, tag, morph = map(optional, cells[2:6])
        pos = None if coarse == tag else coarse
        word = Word(cells[1], lemma=lemma, tag=tag, pos=pos, morph=morph)
        if not words or cells[0] != str(len(words)):
            row.check_word(cells, len(words) + 1)
            words.append(word)
        elif cells[1] != words[-1].form:
            raise row.error(f"word {cells[0]} is both {words[-1].form!r} and {cells[1]!r}")
        elif word != words[-1]:
            dropped["tags or lemmas that differ from those on the word's first row"] += 1
        if optional(cells[6]) or optional(cells[7]):
            edges.append((row, cells[6], len(words) - 1, cells[7]))

    arcs, tops = set(), set()
    for row, head_id, index, label in edges:
        if not (head := row.head(head_id, len(words))):
            tops.add(index)
        elif optional(label):
            arcs.add(Arc(head - 1, index, label))
        else:
            raise row.error("the edge has no label")
    metadata = tables.parse_comments(block.comments)
    metadata.pop("text", None)
    return Sentence(words, sorted(arcs), sorted(tops), metadata.pop("sent_id", None), metadata)


def _format_rows(sentence: Sentence, spell: Speller) -> Iterator[str]:
    heads: defaultdict[int, list[tuple[int | None, str | None]]] = defaultdict(list)
    for top in sentence.tops:
        heads[top].append((0, SEMEVAL16_TOP))
    for arc in sorted(sentence.arcs):
        heads[arc.dependent].append((arc.head + 1, arc.label))
    for index, word in enumerate(sentence.words):
        cells = index + 1, word.form, word.lemma, word.pos or word.tag, word.tag, word.morph
        for head, label in heads[index] or [(None, None)]:
            yield tables.format_row(spell, *cells, head, label, None, None)
