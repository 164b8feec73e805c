"""Graphs as a list of edges, for people to read."""

from collections import Counter
from collections.abc import Iterable, Iterator

from rich.cells import cell_len, set_cell_size

from spacy_sdp.annotations import Sentence
from spacy_sdp.formats import atomic_output


def write(sentences: Iterable[Sentence], path: str) -> None:
    with atomic_output(path) as output:
        for sentence in sentences:
            output.write("\n".join(_lines(sentence)) + "\n\n")


def _lines(sentence: Sentence) -> Iterator[str]:
    """The text, then its tops and edges. A word that occurs twice is shown with its position."""
    forms = [word.form for word in sentence.words]
    counts = Counter(forms)
    names = [form if counts[form] == 1 else f"{form}[{i}]" for i, form in enumerate(forms, start=1)]
    yield sentence.text
    if sentence.tops:
        yield "  top: " + ", ".join(names[top] for top in sentence.tops)
    rows = [(names[arc.head], f"-{arc.label}->", names[arc.dependent]) for arc in sentence.arcs]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row, arc in zip(rows, sentence.arcs, strict=True):
        yield "  ".join(["", *map(set_cell_size, row, widths), f"{arc.score:.2f}"])
