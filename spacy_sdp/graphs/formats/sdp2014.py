"""SDP 2014: the tables of SDP 2015 without the header and the frame column."""

from collections.abc import Iterable

from spacy_sdp.files.streams import StrPath
from spacy_sdp.graphs.formats import sdp
from spacy_sdp.graphs.records import Sentence

read = sdp.read


def write(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write SDP 2014."""
    sdp.write(sentences, path, frames=False)
