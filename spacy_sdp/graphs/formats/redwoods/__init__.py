"""Redwoods treebank profiles, read as DM graphs. The rules are in docs/reference/redwoods.md."""

from collections import Counter
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

from spacy_sdp.core import FormatError, SdpError, warn
from spacy_sdp.files.detection import is_profile
from spacy_sdp.graphs.records import Sentence

__all__ = ["is_profile", "read"]


def read(path: str | Path) -> Iterator[Sentence]:
    """The sentences of a profile. One warning at the end counts the items that were skipped."""
    if find_spec("delphin") is None:
        raise SdpError(
            "Reading a Redwoods profile needs PyDelphin. "
            "Install it with: pip install 'spacy-sdp[train]'"
        )
    if not is_profile(path):
        raise FormatError("expected a profile, which is a folder with a 'relations' file", path)
    return _sentences(Path(path))


def _sentences(folder: Path) -> Iterator[Sentence]:
    from spacy_sdp.graphs.formats.redwoods.convert import SkippedItem, convert
    from spacy_sdp.graphs.formats.redwoods.profile import read_items

    n_items = 0
    skipped: Counter[str] = Counter()
    for item in read_items(folder):
        n_items += 1
        try:
            yield convert(item)
        except SkippedItem as cause:
            skipped[str(cause)] += 1
    if skipped:
        causes = ", ".join(f"{count} {cause}" for cause, count in skipped.most_common())
        message = f"{folder}: skipped {skipped.total()} of {n_items} items: {causes}."
        warn(message)
