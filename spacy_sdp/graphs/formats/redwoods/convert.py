"""One item of a profile as a sentence with its graph. This module needs PyDelphin."""

from delphin.codecs import simplemrs
from delphin.exceptions import PyDelphinException

from spacy_sdp.graphs.formats.redwoods.anchors import Anchors
from spacy_sdp.graphs.formats.redwoods.dm import make_arcs
from spacy_sdp.graphs.formats.redwoods.profile import Item
from spacy_sdp.graphs.formats.redwoods.semantics import resolve
from spacy_sdp.graphs.formats.redwoods.senses import add_senses
from spacy_sdp.graphs.formats.redwoods.tokens import make_words
from spacy_sdp.graphs.records import Sentence


class SkippedItem(Exception):
    """An item that gives no graph. The message is the cause, worded to follow a count."""


def convert(item: Item) -> Sentence:
    if not item.is_grammatical:
        raise SkippedItem("ungrammatical")
    if not item.mrs:
        raise SkippedItem("without an accepted analysis")
    if not item.tokens:
        raise SkippedItem("without tokens")
    words = make_words(item.tokens, item.text)
    if words is None:
        raise SkippedItem("with markup in place of a word")
    try:
        mrs = simplemrs.decode(item.mrs)
    except (PyDelphinException, StopIteration, ValueError):
        raise SkippedItem("with an unreadable MRS") from None

    nodes, top_node = resolve(mrs)
    anchors = Anchors(nodes, item.tokens)
    top = anchors[top_node]
    if top is None:
        raise SkippedItem("with no word for the top")
    add_senses(words, anchors)
    return Sentence(words, make_arcs(nodes, anchors), [top], item.id)
