"""Graphs and trees as lists of edges, for people to read."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise

from rich.cells import cell_len, set_cell_size

from spacy_sdp.core import Arc, FormatError
from spacy_sdp.dialogues import Dialogue, Turn
from spacy_sdp.drawing.figure import printable
from spacy_sdp.files import atomic_output, suffix
from spacy_sdp.graphs import Sentence

NAME = "list"


def choose(output: str, format: str | None, otherwise: Callable[[str, str | None], str]) -> str:
    """The format to write: this one, or what `otherwise` chooses."""
    if format == NAME or (format is None and (output == "-" or suffix(output) == ".txt")):
        return NAME
    try:
        return otherwise(output, format)
    except FormatError as error:
        raise FormatError(f"{error.cause}, or {NAME}", error.path) from None


def write_sentences(sentences: Iterable[Sentence], path: str) -> None:
    _write(map(_sentence_lines, sentences), path)


def write_dialogues(dialogues: Iterable[Dialogue], path: str) -> None:
    _write(map(_dialogue_lines, dialogues), path)


def _write(blocks: Iterable[Iterable[str]], path: str) -> None:
    with atomic_output(path) as output:
        for lines in blocks:
            output.write("\n".join(lines) + "\n\n")


def _sentence_lines(sentence: Sentence) -> Iterator[str]:
    names = _names([word.form for word in sentence.words])
    yield printable(sentence.text)
    if sentence.tops:
        yield "  top: " + ", ".join(names[top] for top in sentence.tops)
    yield from _edge_lines([(names[a.head], a, names[a.dependent]) for a in sentence.arcs])


def _dialogue_lines(dialogue: Dialogue) -> Iterator[str]:
    """Each turn's EDUs, then its root or its link from another turn, then its other edges."""
    names = [name for turn in dialogue.turns for name in _names(turn.words or [])]
    turn_of = [turn for turn, words in enumerate(dialogue.ranges) for _ in words]
    incoming = {arc.dependent: arc for arc in dialogue.arcs}
    roots = set(dialogue.turn_roots)
    if dialogue.id is not None:
        yield printable(f"# {dialogue.id}")
    for number, (turn, words) in enumerate(zip(dialogue.turns, dialogue.ranges, strict=True)):
        yield _turn_line(number, turn)
        yield from (f"  root: {names[w]}" for w in words if w in roots and w not in incoming)
        rows = []
        for word in sorted(words, key=lambda word: word not in roots):
            if arc := incoming.get(word):
                source = "" if arc.head in words else f"({turn_of[arc.head]}) "
                rows.append((source + names[arc.head], arc, names[word]))
        yield from _edge_lines(rows)


def _turn_line(number: int, turn: Turn) -> str:
    words = turn.words or []
    edus = (" ".join(words[a:b]) for a, b in pairwise([*(turn.edus or [0]), len(words)]))
    speaker = "" if turn.speaker is None else f"{turn.speaker}: "
    return printable(f"({number}) {speaker}{' | '.join(edus)}")


def _names(forms: Sequence[str]) -> list[str]:
    """A word that occurs twice is shown with its position."""
    forms = list(map(printable, forms))
    counts = Counter(forms)
    return [form if counts[form] == 1 else f"{form}[{i}]" for i, form in enumerate(forms, start=1)]


def _edge_lines(edges: Sequence[tuple[str, Arc, str]]) -> Iterator[str]:
    rows = [(head, printable(f"-{arc.label}->"), dependent) for head, arc, dependent in edges]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row, (_, arc, _) in zip(rows, edges, strict=True):
        yield "  ".join(["", *map(set_cell_size, row, widths), f"{arc.score:.2f}"])
