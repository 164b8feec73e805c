"""CoNLL-U, with the graph in DEPS and `0:root` for a top. MISC holds frames and edge scores."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple
from urllib.parse import unquote

from conllu.exceptions import ParseException
from conllu.parser import parse_id_value

from spacy_sdp.core import Arc
from spacy_sdp.core.errors import warn_of_losses
from spacy_sdp.files import StrPath, atomic_output, input_name, reviewed, tables
from spacy_sdp.files.spelling import Speller, exact, respelling, restored, standard, unspaced
from spacy_sdp.files.tables import Block, Row, optional
from spacy_sdp.graphs.formats import empty_nodes
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import EmptyNodes, Sentence, Word

_NO_SPACE = "SpaceAfter=No"
_OWN_KEYS = ("EdgeScores", "ExactForm", "ExactLemma", "Frame")  # in MISC


class _Dep(NamedTuple):
    """An item of DEPS."""

    head: str
    label: str
    score: float = 1.0

    def __str__(self) -> str:
        return f"{self.head}:{self.label}"

    def order(self) -> tuple[list[int], str]:
        return [int(part) for part in self.head.split(".")], self.label


def read(path: StrPath) -> Iterator[Sentence]:
    """Stream sentences, but for those marked `# reviewed = no`.

    A warning counts multiword tokens and empty nodes, which are no words.
    """
    dropped: Counter[str] = Counter()
    for block in reviewed.only_finished(tables.read_blocks(path), path, "sentence"):
        yield parse_block(block, dropped)
    warn_of_losses(f"{input_name(path)}: left out of the graphs", dropped)


def write(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write CoNLL-U. A word with no incoming edge has `_` in DEPS."""
    with atomic_output(path) as output, respelling("CoNLL-U", standard) as spell:
        for sentence in count_losses(sentences, "CoNLL-U"):
            tables.check_labels(sentence.arcs, path, "CoNLL-U")
            output.write("".join(format_sentence(sentence, spell)) + "\n")


def format_sentence(sentence: Sentence, spell: Speller) -> list[str]:
    return [*_format_comments(sentence, spell), *_format_rows(sentence, spell)]


def parse_block(block: Block, dropped: Counter[str]) -> Sentence:
    word_rows: list[tuple[Row, list[str]]] = []
    multiword_rows = []
    empty_rows = {}
    for row in block.rows:
        cells = row.cells(10)
        match _parse_id(row, cells[0]):
            case (int(first), "-", int(last)):
                multiword_rows.append((row, cells, first, last))
                dropped["multiword token rows"] += 1
            case (_, ".", _):
                empty_rows[cells[0]] = cells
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
    arcs, tops, empty_edges = {}, set(), []
    for index, (row, cells) in enumerate(word_rows):
        word, scores = _parse_word(row, cells, index, len(word_rows))
        sentence.words.append(word)
        for head_id, label, score in _parse_deps(row, cells[8], scores, dropped):
            if head_id in empty_rows:
                empty_edges.append((head_id, index, label))
                dropped["edges of empty nodes"] += 1
            elif head := row.head(head_id, len(word_rows)):
                arcs[head, index, label] = Arc(head - 1, index, label, score)
            else:
                tops.add(index)
                dropped["labels of tops"] += label.lower() not in ("root", "top")
    sentence.arcs, sentence.tops = sorted(arcs.values()), sorted(tops)
    if empty_rows:
        graph = empty_nodes.fingerprint(sentence)
        sentence.empty_nodes = EmptyNodes(list(empty_rows.values()), empty_edges, graph)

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
    pos, tag, morph, head, dep = map(optional, cells[3:8])
    word = Word(cells[1], tag=tag, pos=pos, morph=morph, dep=dep)
    if head is not None:
        word.head = (row.head(head, n_words) or index + 1) - 1
    own, others = {}, []
    for item in _items(cells[9]):
        key, _, value = item.partition("=")
        if item == _NO_SPACE:
            word.space_after = False
        elif key in _OWN_KEYS:
            own[key] = value
        else:
            others.append(item)
    word.form = restored(cells[1], own.get("ExactForm"))
    word.lemma = optional(restored(cells[2], own.get("ExactLemma")))
    word.frame = unquote(own["Frame"]) if "Frame" in own else None
    word.misc = "|".join(others) or None
    return word, own.get("EdgeScores")


def _parse_deps(
    row: Row, deps: str, scores: str | None, dropped: Counter[str]
) -> Iterator[tuple[str, str, float]]:
    # The conllu package refuses labels such as DM's `_and_c`, so DEPS is split here.
    items = _items(deps)
    named = _parse_scores(row, scores, items, dropped) if scores else {}
    for item in items:
        head, _, label = item.partition(":")
        if not label:
            raise row.error(f"expected HEAD:LABEL in DEPS, found {item!r}")
        yield head, label, named.get(item, 1.0)


def _parse_scores(row: Row, text: str, items: list[str], dropped: Counter[str]) -> dict[str, float]:
    """Scores by their item of DEPS. Bare numbers go with the items in order, if as many."""
    entries = [entry.rpartition(":") for entry in text.split(",")]
    try:
        values = [float(number) for *_, number in entries]
    except ValueError:
        values = []
    if not values or not all(0 <= value <= 1 for value in values):
        raise row.error(f"EdgeScores={text} is not a list of HEAD:LABEL:SCORE, with scores 0 to 1")
    if ":" in text:
        return dict(zip((unquote(item) for item, *_ in entries), values, strict=True))
    if len(values) == len(items):
        return dict(zip(items, values, strict=True))
    dropped["edge scores that no longer match DEPS"] += len(values)
    return {}


def _format_comments(sentence: Sentence, spell: Speller) -> Iterator[str]:
    comments = {key: None for key in sentence.metadata if key.startswith("newdoc")}
    known = {} if sentence.id is None else {"sent_id": spell(sentence.id)}
    known["text"] = standard("".join(_shown(w.form) + " " * w.space_after for w in sentence.words))
    for key, value in (comments | known | sentence.metadata | known).items():
        if value is None:
            yield f"# {spell(key)}\n"
        else:
            for line in re.split(r"[\r\n]+", value):
                yield f"# {spell(key)} = {spell(line)}\n"


def _format_rows(sentence: Sentence, spell: Speller) -> Iterator[str]:
    nodes = empty_nodes.still_fitting(sentence)
    incoming: defaultdict[int, list[_Dep]] = defaultdict(list)
    for top in sentence.tops:
        incoming[top].append(_Dep("0", "root"))
    for head, dependent, label, score in sentence.arcs:
        incoming[dependent].append(_Dep(str(head + 1), spell(label), score))
    for node, dependent, label in nodes.edges:
        incoming[dependent].append(_Dep(node, label))
    for cells in empty_nodes.rows_after(nodes, 0):
        yield tables.format_row(spell, *cells)
    for index, word in enumerate(sentence.words):
        if len(deps := incoming[index]) > 1:
            deps.sort(key=_Dep.order)
        yield tables.format_row(spell, *_format_cells(word, index, deps, spell))
        for cells in empty_nodes.rows_after(nodes, index + 1) if nodes.rows else ():
            yield tables.format_row(spell, *cells)


def _format_cells(word: Word, index: int, deps: list[_Dep], spell: Speller) -> Sequence[object]:
    is_root = word.head == index
    morph = word.morph and "|".join(sorted(_items(word.morph), key=_feature_name))
    dep = "root" if is_root and word.dep == "ROOT" else word.dep
    return (
        index + 1,
        _shown(word.form),
        word.lemma and _shown(word.lemma),
        word.pos and spell(word.pos, unspaced),
        word.tag and spell(word.tag, unspaced),
        morph and spell(morph, unspaced),
        None if word.head is None else 0 if is_root else word.head + 1,
        dep and spell(dep, unspaced),
        "|".join(map(str, deps)),
        "|".join(_format_misc(word, deps)),
    )


def _shown(value: str) -> str:
    return standard(value) or tables.BLANK


def _feature_name(feature: str) -> str:
    """UD sorts features without regard to case, which spaCy doesn't."""
    return feature.partition("=")[0].lower()


def _format_misc(word: Word, deps: list[_Dep]) -> Iterator[str]:
    if word.misc:
        yield word.misc
    if scores := [f"{_escape(str(dep), ',')}:{dep.score:.6g}" for dep in deps if dep.score != 1]:
        yield "EdgeScores=" + ",".join(scores)
    for key, value in (("ExactForm", word.form), ("ExactLemma", word.lemma)):
        if escaped := exact(value):
            yield f"{key}={escaped}"
    if word.frame:
        yield "Frame=" + (exact(word.frame) or _escape(word.frame, "|"))
    if not word.space_after:
        yield _NO_SPACE


def _escape(value: str, separator: str) -> str:
    return value.replace("%", "%25").replace(separator, f"%{ord(separator):X}")
