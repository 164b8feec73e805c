"""CoNLL-U, with the graph in DEPS and `0:root` for a top. MISC holds frames and edge scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from urllib.parse import unquote

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from spacy_sdp.core import Arc
from spacy_sdp.files import StrPath, atomic_output, tables
from spacy_sdp.files.tables import Block, Row, optional
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import Sentence, Word

_NO_SPACE = "SpaceAfter=No"


def read(path: StrPath) -> Iterator[Sentence]:
    """Stream sentences. Multiword tokens and empty nodes are left out, and counted in a warning."""
    return tables.parse_blocks(path, _parse_block)


def write(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write CoNLL-U. A word with no incoming edge has `_` in DEPS."""
    with atomic_output(path) as output:
        for sentence in count_losses(sentences, "CoNLL-U"):
            tables.check_labels(sentence.arcs, path, "CoNLL-U")
            output.write("".join([*_format_comments(sentence), *_format_rows(sentence), "\n"]))


def _parse_block(block: Block, dropped: Counter[str]) -> Sentence:
    word_rows: list[tuple[Row, list[str]]] = []
    multiword_rows = []
    empty_nodes = set()
    for row in block.rows:
        cells = row.cells(10)
        match _parse_id(row, cells[0]):
            case (int(first), "-", int(last)):
                multiword_rows.append((row, cells, first, last))
                dropped["multiword token rows"] += 1
            case (_, ".", _):
                empty_nodes.add(cells[0])
                dropped["empty nodes"] += 1
                dropped["edges of empty nodes"] += len(_items(cells[8]))
            case _:
                row.check_word(cells, len(word_rows) + 1)
                word_rows.append((row, cells))
    if not word_rows:
        raise block.rows[0].error("the sentence has no words")

    metadata = tables.parse_comments(block.comments)
    metadata.pop("text", None)
    sentence = Sentence([], id=metadata.pop("sent_id", None), metadata=metadata)
    arcs, tops = {}, set()
    for index, (row, cells) in enumerate(word_rows):
        word, scores = _parse_word(row, cells, index, len(word_rows))
        sentence.words.append(word)
        for head_id, label, score in _parse_deps(row, cells[8], scores):
            if head_id in empty_nodes:
                dropped["edges of empty nodes"] += 1
            elif head := row.head(head_id, len(word_rows)):
                arcs[head, index, label] = Arc(head - 1, index, label, score)
            else:
                tops.add(index)
                dropped["labels of tops"] += label.lower() not in ("root", "top")
    sentence.arcs, sentence.tops = sorted(arcs.values()), sorted(tops)

    for row, cells, first, last in multiword_rows:
        words = sentence.words[first - 1 : row.head(str(last), len(word_rows))]
        if "".join(word.form for word in words) == cells[1]:
            for word in words:
                word.space_after = False
        words[-1].space_after = _NO_SPACE not in _items(cells[9])
    return sentence


def _parse_id(row: Row, cell: str) -> object:
    try:
        return parse_id_value(cell)
    except (ParseException, ValueError):
        raise row.error(f"{cell!r} is not an ID such as 3, 3-4 or 3.1") from None


def _items(cell: str) -> list[str]:
    return cell.split("|") if optional(cell) else []


def _parse_word(row: Row, cells: list[str], index: int, n_words: int) -> tuple[Word, str | None]:
    """A row's word, and its edge scores as MISC spells them."""
    lemma, pos, tag, morph, head, dep = map(optional, cells[2:8])
    word = Word(cells[1], lemma=lemma, tag=tag, pos=pos, morph=morph, dep=dep)
    if head is not None:
        word.head = (row.head(head, n_words) or index + 1) - 1
    scores, others = None, []
    for item in _items(cells[9]):
        key, _, value = item.partition("=")
        if item == _NO_SPACE:
            word.space_after = False
        elif key == "Frame":
            word.frame = unquote(value)
        elif key == "EdgeScores":
            scores = value
        else:
            others.append(item)
    word.misc = "|".join(others) or None
    return word, scores


def _parse_deps(row: Row, deps: str, scores: str | None) -> Iterator[tuple[str, str, float]]:
    # The conllu package refuses labels such as DM's `_and_c`, so DEPS is split here.
    items = _items(deps)
    try:
        values = [float(score) for score in scores.split(",")] if scores else [1.0] * len(items)
    except ValueError:
        values = []
    if len(values) != len(items) or not all(0 <= value <= 1 for value in values):
        raise row.error(f"EdgeScores={scores} is not one number from 0 to 1 for each item of DEPS")
    for item, score in zip(items, values, strict=True):
        head, _, label = item.partition(":")
        if not label:
            raise row.error(f"expected HEAD:LABEL in DEPS, found {item!r}")
        yield head, label, score


def _format_comments(sentence: Sentence) -> Iterator[str]:
    comments = {key: None for key in sentence.metadata if key.startswith("newdoc")}
    own = {"sent_id": sentence.id, "text": sentence.text}
    known = {key: tables.one_line(value) for key, value in own.items() if value is not None}
    for key, value in (comments | known | sentence.metadata | known).items():
        if value is None:
            yield f"# {tables.one_line(key)}\n"
        else:
            for line in re.split(r"[\r\n]+", value):
                yield f"# {tables.one_line(key)} = {line}\n"


def _format_rows(sentence: Sentence) -> Iterator[str]:
    incoming = defaultdict(list)
    for top in sentence.tops:
        incoming[top].append(Arc(-1, top, "root"))
    for arc in sorted(sentence.arcs):
        incoming[arc.dependent].append(arc)
    for index, word in enumerate(sentence.words):
        is_root = word.head == index
        yield tables.format_row(
            index + 1,
            word.form,
            word.lemma,
            word.pos,
            word.tag,
            "|".join(sorted(_items(word.morph or ""), key=_feature_name)),
            None if word.head is None else 0 if is_root else word.head + 1,
            "root" if is_root and word.dep == "ROOT" else word.dep,
            "|".join(f"{arc.head + 1}:{arc.label}" for arc in incoming[index]),
            "|".join(_format_misc(word, incoming[index])),
        )


def _feature_name(feature: str) -> str:
    """UD sorts features without regard to case, which spaCy doesn't."""
    return feature.partition("=")[0].lower()


def _format_misc(word: Word, incoming: list[Arc]) -> Iterator[str]:
    if word.misc:
        yield word.misc
    if any(arc.score != 1 for arc in incoming):
        yield "EdgeScores=" + ",".join(f"{arc.score:.6g}" for arc in incoming)
    if word.frame:
        yield "Frame=" + word.frame.replace("%", "%25").replace("|", "%7C")
    if not word.space_after:
        yield _NO_SPACE
