"""`spacy_sdp.render`, which takes graphs and trees."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, Literal

from spacy.tokens import Doc, Span

from spacy_sdp.core import SdpError, Structure
from spacy_sdp.dialogues import DialogueTree, get_tree
from spacy_sdp.dialogues.figure import make_figures as tree_figures
from spacy_sdp.drawing.figure import Figure
from spacy_sdp.drawing.media import draw, draw_marks
from spacy_sdp.drawing.style import make_style
from spacy_sdp.graphs import SemanticGraph, get_graph, gold_key, graph_keys
from spacy_sdp.graphs.facts.fact import Fact
from spacy_sdp.graphs.facts.figure import mark_facts
from spacy_sdp.graphs.figure import make_figures as graph_figures

Drawable = Doc | Span | Structure


def render(
    parsed: Drawable | Fact | Iterable[Drawable | Fact],
    *,
    gold: Drawable | Iterable[Drawable] | None = None,
    format: str = "html",
    graph_key: str | None = None,
    page: bool = True,
    style: Literal["graph", "facts"] = "graph",
    options: Mapping[str, Any] | None = None,
) -> str:
    """Draw the graphs and the tree of a Doc or a Span, or a graph or a tree, or several of those.

    gold: the same words with their right edges, to mark the differences.
    format: "html", "svg", or "arcs" for a terminal.
    graph_key: draw only this graph.
    page: in HTML, a whole page, and not a part to put into one.
    style: "facts" shows a sentence for each fact of a DM graph, with its parts marked.
    options: displaCy's `compact`, `color`, `bg`, `font` and `colors`; and `width`, the pixels
        past which a sentence wraps, or None.
    """
    given: Any = {"gold": gold, "format": format, "graph_key": graph_key, "page": page}
    return "".join(render_parts(parsed, style=style, options=options, **given))


def render_parts(
    parsed: Drawable | Fact | Iterable[Drawable | Fact],
    *,
    gold: Drawable | Iterable[Drawable] | None = None,
    format: str = "html",
    graph_key: str | None = None,
    page: bool = True,
    style: Literal["graph", "facts"] = "graph",
    options: Mapping[str, Any] | None = None,
) -> Iterator[str]:
    """As `render`, but streamed."""
    look = make_style(options)
    if style == "graph":
        return draw(_figures(parsed, gold, graph_key), format, page=page, style=look)
    if style != "facts" or gold is not None:
        raise SdpError("The style is 'graph' or 'facts', and only 'graph' takes gold.")
    return draw_marks(mark_facts(_facts(parsed, graph_key)), format, page=page, style=look)


def _facts(parsed: Any, graph_key: str | None) -> Iterator[Fact]:
    is_one = isinstance(parsed, Drawable | str) or not isinstance(parsed, Iterable)
    for item in [parsed] if is_one else parsed:
        if isinstance(item, Fact):
            yield item
            continue
        found = (each for one in _each([item]) for each in _structures(one, graph_key))
        graphs = [each for each in found if isinstance(each, SemanticGraph)]
        if not graphs and (isinstance(item, Structure) or item.text.strip()):
            raise SdpError("Facts are read from a semantic graph, and there is none.")
        for graph in [each for each in graphs if each.key == "dm"] or graphs:
            yield from graph.facts()


def _figures(parsed: Any, gold: Any, graph_key: str | None) -> Iterator[Figure]:
    items, golds = _each(parsed), None if gold is None else _each(gold)
    for item in items:
        right = None if golds is None else next(golds, None)
        if golds is not None and right is None:
            raise SdpError("There are fewer gold Docs than parsed ones.")
        for structure in (found := _structures(item, graph_key)):
            expected: Any = None if right is None else _like(structure, right)
            if isinstance(structure, DialogueTree):
                yield from tree_figures(structure, expected)
            else:
                caption = getattr(structure, "key", "") if len(found) > 1 else ""
                yield from graph_figures(structure, expected, caption)
    if golds is not None and next(golds, None) is not None:
        raise SdpError("There are more gold Docs than parsed ones.")


def _each(given: Any) -> Iterator[Drawable]:
    is_one = isinstance(given, Drawable | str) or not isinstance(given, Iterable)
    for item in [given] if is_one else given:
        if not isinstance(item, Drawable):
            raise SdpError(f"Can draw a parsed Doc, a Span, a graph or a tree, not {item!r:.60}.")
        yield item


def _structures(item: Drawable, graph_key: str | None) -> list[Structure]:
    if isinstance(item, Structure):
        return [item]
    keys = graph_keys(item.doc)
    found: list[Structure | None] = [get_graph(item, k) for k in keys if graph_key in (None, k)]
    found.append(get_tree(item) if graph_key is None else None)
    if not any(found) and item.text.strip():
        if keys:
            raise SdpError(f"The Doc has no graph {graph_key!r}, only: {', '.join(keys)}.")
        raise SdpError("The Doc has no semantic graph or dialogue tree. Run a parser on it first.")
    return list(filter(None, found))


def _like(structure: Structure, gold: Drawable) -> Structure:
    """The gold's graph for a graph, and its tree for a tree."""
    found: Structure | None
    if isinstance(gold, Structure):
        found = gold if type(gold) is type(structure) else None
    elif isinstance(structure, SemanticGraph):
        key = gold_key(gold.doc, structure.key)
        found = None if key is None else get_graph(gold, key)
    else:
        found = get_tree(gold)
    if found is None:
        raise SdpError(f"The gold has no {type(structure).__name__} to compare with.")
    return found
