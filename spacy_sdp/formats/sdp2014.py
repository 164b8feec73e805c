"""SDP 2014: the tables of SDP 2015 without the header and the frame column."""

from collections.abc import Iterable

from spacy_sdp.annotations.sentence import Sentence
from spacy_sdp.formats import sdp
from spacy_sdp.formats.streams import StrPath

read = sdp.read


def write(sentences: Iterable[Sentence], path: StrPath) -> None:
    """Write SDP 2014."""
    sdp.write(sentences, path, frames=False)
