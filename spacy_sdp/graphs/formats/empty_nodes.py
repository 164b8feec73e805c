"""CoNLL-U's empty nodes. They are no words, so they lie beside a graph until it is written again.

Without them, the words that hang from one would be cut off, which UD doesn't allow.
"""

from collections.abc import Iterator

from spacy_sdp.core.storage import checksum
from spacy_sdp.graphs.records import EmptyNodes, Sentence


def fingerprint(sentence: Sentence) -> str:
    """Changes with the words, the edges or the tops."""
    arcs = sorted(arc[:3] for arc in sentence.arcs)
    return checksum(ascii(([word.form for word in sentence.words], arcs, sorted(sentence.tops))))


def still_fitting(sentence: Sentence) -> EmptyNodes:
    """A sentence's empty nodes, if they are well formed and its graph is the one they came with."""
    nodes = sentence.empty_nodes
    if nodes and nodes.graph == fingerprint(sentence) and _is_valid(nodes, len(sentence.words)):
        return nodes
    return EmptyNodes([], [], "")


def rows_after(nodes: EmptyNodes, word_id: int) -> Iterator[list[str]]:
    return (cells for cells in nodes.rows if cells[0].partition(".")[0] == str(word_id))


def _is_valid(nodes: EmptyNodes, n_words: int) -> bool:
    """Whether the ids count up after each word, and only forms, lemmas and MISC have spaces."""
    ids = [f"{w}.{n}" for w in range(n_words + 1) for n, _ in enumerate(rows_after(nodes, w), 1)]
    is_spaced = any(len(cell.split()) > 1 for cells in nodes.rows for cell in cells[3:9])
    return ids == [cells[0] for cells in nodes.rows] and not is_spaced
