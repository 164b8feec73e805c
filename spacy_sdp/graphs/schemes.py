"""The label scheme of graphs."""

from collections.abc import Iterable

from spacy_sdp.core.schemes import DM, Scheme, recognize


def graph_scheme(key: str, labels: Iterable[str]) -> Scheme | None:
    """That of a corpus or a graph that names none, unless by its key."""
    return DM if key == DM.name else recognize(labels, [DM], tolerance=0)
