"""The tables of the SemEval 2014 and 2015 tasks on semantic dependency parsing.

A row is `ID FORM LEMMA POS TOP PRED`, in 2015 then `FRAME`, then one column for each predicate.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from spacy_sdp.core import Arc
from spacy_sdp.files import StrPath, atomic_output, tables
from spacy_sdp.files.detection import has_sdp_flags
from spacy_sdp.files.spelling import Speller, respelling, unspaced
from spacy_sdp.files.tables import Row
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import Sentence, Word

_HEADER = re.compile(r"\s*SDP\s+2015", re.IGNORECASE)
_TOP, _PRED, _FRAME = 4, 5, 6


def read(path: StrPath) -> Iterator[Sentence]:
    """Stream the sentences of a file of either year."""
    has_frames = None
    for block in tables.read_blocks(path):
        comments = [comment for comment in block.comments if not _HEADER.fullmatch(comment)]
        table = [_cells(row) for row in block.rows]
        if comments != block.comments:
            has_frames = True
        elif has_frames is None:  # with no header, the first sentence's width tells the year
            has_frames = len(table[0]) > _FRAME + sum(cells[_PRED] == "+" for cells in table)
        sentence = _parse_table(block.rows, table, has_frames)
        sentence.id, sentence.metadata = _parse_comments(comments)
        yield sentence


def write(sentences: Iterable[Sentence], path: StrPath, *, frames: bool = True) -> None:
    """Write SDP 2015 or, without `frames`, SDP 2014. A sentence with no id gets its number."""
    name, keeps = ("SDP 2015", ["frames"]) if frames else ("SDP 2014", [])
    with atomic_output(path) as output, respelling(name) as spell:
        if frames:
            output.write("#SDP 2015\n")
        kept = count_losses(sentences, name, keeps=["sentence ids", *keeps])
        for number, sentence in enumerate(kept, 1):
            tables.check_labels(sentence.arcs, path, name)
            output.write(f"#{spell(sentence.id or str(number))}\n")
            output.write("".join(_format_rows(sentence, frames, spell)) + "\n")


def _cells(row: Row) -> list[str]:
    for cells in tables.splits(row.text):
        if has_sdp_flags(cells):
            # Only the columns before the flags may have spaces inside them.
            return cells[:_TOP] + [part for cell in cells[_TOP:] for part in cell.split(" ")]
    raise row.error("expected the columns ID, FORM, LEMMA and POS, then + or - for TOP and PRED")


def _parse_table(rows: list[Row], table: list[list[str]], has_frames: bool) -> Sentence:
    for index, (row, cells) in enumerate(zip(rows, table, strict=True)):
        row.check_word(cells, index + 1)
    predicates = [index for index, cells in enumerate(table) if cells[_PRED] == "+"]
    n_fixed = _FRAME + has_frames
    sentence = Sentence([])
    for index, (row, cells) in enumerate(zip(rows, table, strict=True)):
        if len(cells) != n_fixed + len(predicates):
            raise row.error(
                f"expected {n_fixed + len(predicates)} columns ({n_fixed}, and one for each of "
                f"the sentence's {len(predicates)} predicates), found {len(cells)}"
            )
        lemma, tag = map(tables.optional, cells[2:_TOP])
        frame = tables.optional(cells[_FRAME]) if has_frames else None
        sentence.words.append(Word(cells[1], lemma=lemma, tag=tag, frame=frame))
        if cells[_TOP] == "+":
            sentence.tops.append(index)
        for head, cell in zip(predicates, cells[n_fixed:], strict=True):
            if tables.optional(cell):
                sentence.arcs += [Arc(head, index, label) for label in cell.split("|") if label]
    sentence.arcs = sorted(set(sentence.arcs))
    return sentence


def _parse_comments(comments: list[str]) -> tuple[str | None, dict[str, str | None]]:
    """The id is `# sent_id = …` if there is one, else the last `#id`, else the last `# id`."""
    metadata = tables.parse_comments(comments)
    if "sent_id" in metadata:
        return metadata.pop("sent_id"), metadata
    ids = [c for c in comments if c[:1].strip()] or [c for c in comments if c and "=" not in c]
    if not ids:
        return None, metadata
    return ids[-1].strip(), tables.parse_comments(c for c in comments if c != ids[-1])


def _format_rows(sentence: Sentence, frames: bool, spell: Speller) -> Iterator[str]:
    labels = defaultdict(list)
    for arc in sorted(sentence.arcs):
        labels[arc.head, arc.dependent].append(arc.label)
    predicates = sorted({head for head, _ in labels})
    for index, word in enumerate(sentence.words):
        yield tables.format_row(
            spell,
            index + 1,
            word.form,
            word.lemma,
            word.tag or word.pos,
            "+" if index in sentence.tops else "-",
            "+" if index in predicates else "-",
            *([word.frame and spell(word.frame, unspaced)] if frames else []),
            *("|".join(labels.get((head, index), ())) for head in predicates),
        )
