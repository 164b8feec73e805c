"""What a reference Doc has for a parser to learn: which of its graphs, and over which words."""

from spacy.tokens import Doc
from spacy.training import Example

from spacy_sdp.core import storage, warn
from spacy_sdp.graphs.conversion import SOURCE_LAYER
from spacy_sdp.graphs.records import DEFAULT_KEY
from spacy_sdp.graphs.view import SemanticGraph, get_graph, gold_key, graph_keys, set_graph
from spacy_sdp.ml.checks import align_tokens

UNANNOTATED = "Heads=?"  # in a word's MISC: nobody has said which edges end at it


def gold_graph(example: Example, graph_key: str) -> SemanticGraph | None:
    """The graph under the parser's key, unless that is a parse with a correction beside it.

    `set_graph` stores a correction under the default key, unless it is given another. A parse is
    known by its scores, or by naming a scheme, if only an empty one.
    """
    doc = example.reference
    own = None if (key := gold_key(doc, graph_key)) is None else get_graph(doc, key)
    other = get_graph(doc, DEFAULT_KEY) if own and key != DEFAULT_KEY else None
    if own is None or other is None:
        return own
    is_alike = not {e.label for e in own.edges}.isdisjoint(e.label for e in other.edges)
    is_parse = own.named_scheme is not None or any(edge.score < 1 for edge in own.edges)
    if not (is_alike or is_parse):
        return own  # two formalisms, for two parsers
    is_corrected = is_parse and (is_alike or len(graph_keys(doc)) == 2)
    gold, ignored = (other, own) if is_corrected else (own, other)
    warn(
        f"A gold Doc has graphs under both {key!r} and {DEFAULT_KEY!r}. The one under "
        f"{gold.key!r} is taken as the gold, and {ignored.key!r} is ignored. To replace a graph, "
        f"use set_graph(doc, edges, tops, key={key!r})."
    )
    return gold


def unannotated_tokens(doc: Doc) -> list[int]:
    return [
        storage.token_at(doc, record.offset(word)).i
        for record in storage.read_layers(doc).get(SOURCE_LAYER, [])
        for word, column, value in record.values["columns"]
        if column == "misc" and word in record.present and UNANNOTATED in value.split("|")
    ]


def scorable(example: Example, graph_key: str) -> Example:
    """The example with its gold under `graph_key`, and no edge that ends at an unannotated word."""
    gold, parse = gold_graph(example, graph_key), get_graph(example.predicted, graph_key)
    unknown = unannotated_tokens(example.reference)
    if not (gold and parse) or (not unknown and gold.key == gold_key(example.reference, graph_key)):
        return example
    predicted = _with_graph(example.predicted, parse, {*align_tokens(example)[unknown].tolist()})
    return Example(predicted, _with_graph(example.reference, gold, set(unknown), graph_key))


def _with_graph(doc: Doc, graph: SemanticGraph, unknown: set[int], key: str = "") -> Doc:
    edges = [
        (e.head.i, e.dependent.i, e.label) for e in graph.edges if e.dependent.i not in unknown
    ]
    tops = [top.i for top in graph.tops if top.i not in unknown]
    frames = {token.i: frame for token, frame in graph.frames.items()}
    set_graph(copy := doc.copy(), edges, tops, key=key or graph.key, frames=frames)
    return copy
