"""GUM and GCDT: discourse dependencies in `.rsd`, joined with the syntax in CoNLL-U.

Syntax stays inside each EDU, and the EDU's head word hangs from the head word of its head EDU.
"""

import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from spacy_sdp.core import Arc, FormatError, warn
from spacy_sdp.dialogues.formats import masking
from spacy_sdp.dialogues.records import Dialogue, Turn
from spacy_sdp.files import StrPath, input_name, read_lines, suffix, tables

_PUNCTUATION = "punct"


class _Word(NamedTuple):
    form: str
    head: int | None  # counted through the document
    label: str


class _Edu(NamedTuple):
    words: range
    head: int | None
    label: str


def read(path: StrPath) -> Iterator[Dialogue]:
    counts: Counter[str] = Counter()
    dialogue = join(path, counts)
    if moved := counts["words reattached"]:
        message = f"{path}: {moved:,} words with a head outside their EDU now hang from its head"
        warn(message)
    yield dialogue


def join(path: StrPath, counts: Counter[str]) -> Dialogue:
    """The document of an `.rsd` file. `counts` gains what was found, and what had to change."""
    dialogue, words = _read_syntax(_find_syntax(path))
    edus = _read_edus(path, words)
    tops = [_add_syntax(dialogue, words, edu.words, counts) for edu in edus]
    for edu, top in zip(edus, tops, strict=True):
        if edu.head is None:
            dialogue.turn_roots.append(top)
        else:
            dialogue.arcs.append(Arc(tops[edu.head], top, edu.label))
        counts.update({"EDUs": 1, "same-unit arcs": int(edu.label == "same-unit")})
    for turn, span in zip(dialogue.turns, dialogue.ranges, strict=True):
        starts = (edu.words.start - span.start for edu in edus if edu.words.start in span)
        turn.edus = sorted({0, *starts})
    masking.report(str(path), masking.mask_errors(dialogue, lambda word: f"word {word + 1}"))
    dialogue.id = _stem(Path(path))
    return dialogue


def _stem(path: Path) -> str:
    return Path(path.name.removesuffix(".gz")).stem


def _find_syntax(path: StrPath) -> Path:
    """The CoNLL-U file of the same name: beside this one, or where GUM or GCDT keeps it."""
    if str(path) == "-" or suffix(path) == ".conllu":
        raise FormatError("name the .rsd file; its CoNLL-U is found from there", input_name(path))
    Path(path).stat()
    folder, name = Path(path).absolute().parent, f"{_stem(Path(path))}.conllu"
    corpus = folder.parent.parent
    for place in (folder, corpus / "dep", corpus / "conllu" / folder.name):
        for found in (place / name, place / f"{name}.gz"):
            if found.is_file():
                return found
    raise FormatError(f"its syntax is missing; put {name} beside it", path)


def _read_syntax(path: Path) -> tuple[Dialogue, list[_Word]]:
    """A turn is a run of one speaker's sentences or, without a speaker, a paragraph."""
    dialogue = Dialogue([])
    words: list[_Word] = []
    for block in tables.read_blocks(path):
        comments = tables.parse_comments(block.comments)
        speaker = comments.get("speaker")
        is_new = speaker is None and any(key.split()[:1] == ["newpar"] for key in comments)
        if not dialogue.turns or dialogue.turns[-1].speaker != speaker or is_new:
            dialogue.turns.append(Turn(speaker, "", [], sentences=[]))
        turn = dialogue.turns[-1]
        sentence = list(_read_words(block, len(words)))
        forms = [word.form for word in sentence]
        text = comments.get("text") or ""
        if not re.fullmatch(r"\s*".join(map(re.escape, forms)), text):
            text = " ".join(forms)
        assert turn.words is not None and turn.sentences is not None
        turn.sentences += [len(turn.words)] * bool(forms)
        turn.words += forms
        turn.text = f"{turn.text} {text}".strip()
        words += sentence
    return dialogue, words


def _read_words(block: tables.Block, first: int) -> Iterator[_Word]:
    """Multi-word tokens and empty nodes are no words."""
    rows = [row for row in block.rows if not re.match(r"\d+[-.]\d", row.text)]
    for number, row in enumerate(rows, start=1):
        cells = row.cells(10)
        row.check_word(cells, number)
        head = row.head(cells[6], len(rows))
        yield _Word(cells[1], first + head - 1 if head else None, cells[7])


def _read_edus(path: StrPath, words: list[_Word]) -> list[_Edu]:
    lines = enumerate(map(str.strip, read_lines(path)), start=1)
    rows = [tables.Row(line, str(path), number) for number, line in lines if line]
    edus, end = [], 0
    for number, row in enumerate(rows, start=1):
        cells = row.cells(10)
        if cells[0] != str(number):
            raise row.error(f"expected EDU number {number}, found {cells[0]!r}")
        if not tables.is_number(cells[6]) or int(cells[6]) > len(rows):
            raise row.error(f"the head {cells[6]!r} is not one of the {len(rows)} EDUs, or 0")
        start, end = end, end + len(forms := cells[1].split())
        if not _agree(forms, others := [word.form for word in words[start:end]]):
            there = " ".join(others)
            raise row.error(f"the EDU is {cells[1]!r:.60}, but the CoNLL-U has {there!r:.60} there")
        head = int(cells[6]) - 1 if int(cells[6]) else None
        edus.append(_Edu(range(start, end), head, re.sub("_[rm]$", "", cells[7])))
    if end < len(words) or not edus:
        raise FormatError(f"the EDUs cover {end:,} of the CoNLL-U's {len(words):,} words", path)
    return edus


def _agree(forms: list[str], others: list[str]) -> bool:
    """GUM has corrected a few words in only one of its files, so one among several may differ."""
    n_different = sum(map(str.__ne__, forms, others))
    return len(forms) == len(others) and n_different < min(2, len(forms))


def _add_syntax(dialogue: Dialogue, words: list[_Word], edu: range, counts: Counter[str]) -> int:
    """Add the arcs inside an EDU, and return its head word: of those whose head is outside it, the
    nearest to the sentence's root, and punctuation last. The others hang from that one."""

    def rank(word: int) -> tuple[bool, int]:
        depth, head = 0, words[word].head
        while head is not None and depth < len(words):
            depth, head = depth + 1, words[head].head
        return words[word].label == _PUNCTUATION, depth

    leaving = [word for word in edu if words[word].head is None or words[word].head not in edu]
    top = min(leaving or edu, key=rank)
    for word in edu:
        _, head, label = words[word]
        if word != top:
            dialogue.arcs.append(Arc(top if head is None or word in leaving else head, word, label))
    others = [words[word].label for word in leaving if word != top]
    counts["words reattached"] += len(others)
    counts["EDUs with several outside heads"] += bool(others)
    counts["of those, not only in punctuation"] += any(each != _PUNCTUATION for each in others)
    return top
