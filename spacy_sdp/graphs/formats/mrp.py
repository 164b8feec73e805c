"""Bi-lexical MRP (flavor 0): one JSON graph a line, with nodes anchored in its `input`.

MRP has no nodes for unattached words. Files written here list them under an extra key,
`unattached`; in other files they are recovered from the text between the nodes.
"""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import date, datetime
from itertools import chain, islice, pairwise
from typing import Any, NamedTuple

from spacy_sdp.core import Arc
from spacy_sdp.core.errors import FormatError, warn, warn_of_losses
from spacy_sdp.files import StrPath, atomic_output, input_name, read_lines
from spacy_sdp.files.json_values import parse_json
from spacy_sdp.files.spelling import respelling
from spacy_sdp.files.tables import BLANK
from spacy_sdp.graphs.formats.losses import count_losses
from spacy_sdp.graphs.records import DEFAULT_KEY, Sentence, Word
from spacy_sdp.graphs.schemes import graph_scheme

Json = dict[str, Any]

_METADATA_KEYS = ("framework", "time", "source", "provenance", "language")
_TIME_FORMATS = ("%Y-%m-%d", "%Y-%m-%d (%H:%M)")
_LOOK_AHEAD = 200  # sentences
_WORD = re.compile(  # as the Penn Treebank splits them
    r"""\w+(?=n['’]t\b) | n['’]t\b | ['’](?:s|d|m|re|ve|ll)\b
    | (?:[^\W\d]\.){2,} | \w+(?:[-.,/&]\w+)* | \.{2,} | -{2,} | `` | '' | \S""",
    re.VERBOSE | re.IGNORECASE,
)


class _Anchored(NamedTuple):
    """A word's place in the input, and its node, which is empty for a recovered word."""

    start: int
    end: int
    node: Json


def read(path: StrPath) -> Iterator[Sentence]:
    """Stream the graphs of a file as sentences."""
    name = input_name(path)
    dropped: Counter[str] = Counter()
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        try:
            graph = parse_json(line, name, number)
        except FormatError as error:
            cause = f"expected one JSON graph a line ({error.cause})"
            raise FormatError(cause, name, number) from None
        try:
            sentence = _parse_graph(graph, dropped)
        except FormatError as error:
            raise FormatError(error.cause, name, number) from None
        yield sentence
    warn_of_losses(f"{name}: left out", dropped)


def write(sentences: Iterable[Sentence], path: StrPath, *, framework: str | None = None) -> None:
    """Write MRP, with what mtool needs to score it.

    A sentence with no id gets its number, and one with no time gets today's date. `framework`
    overrides its own; with neither, DM is known by the labels of the first sentences.
    """
    keeps = ["sentence ids", "comments", "edge scores", "frames", "spacing"]
    kept = count_losses(sentences, "MRP", keeps=keeps)
    n_unnamed = 0
    # Whitespace at the edge of an anchor is no part of its word.
    with atomic_output(path) as output, respelling("MRP", str.strip) as spell:
        ahead = list(islice(kept, 0 if framework else _LOOK_AHEAD))
        defaults = {"framework": _recognize(ahead), "time": date.today().isoformat()}
        for number, sentence in enumerate(chain(ahead, kept), 1):
            words = [_with_form(word, spell(word.form) or BLANK) for word in sentence.words]
            metadata = sentence.metadata | ({"framework": framework} if framework else {})
            body = _format_graph(replace(sentence, words=words, metadata=metadata), defaults)
            n_unnamed += "framework" not in body
            graph = {"id": sentence.id or str(number), **body}
            output.write(json.dumps(graph, ensure_ascii=False) + "\n")
    if n_unnamed:
        warn(
            f"mtool scores no graph without a framework, and {n_unnamed:,} have none. Name it with "
            "--graph-key (graph_key in Python), such as dm or psd"
        )


def _with_form(word: Word, form: str) -> Word:
    return word if form == word.form else replace(word, form=form)


def _recognize(sentences: list[Sentence]) -> str | None:
    labels = {arc.label for sentence in sentences for arc in sentence.arcs}
    return scheme.name if labels and (scheme := graph_scheme(DEFAULT_KEY, labels)) else None


def _get(parent: object, key: str, kind: Any, default: Any = ...) -> Any:
    """The value of a key, checked against a type. It must be there unless it has a default."""
    if not isinstance(parent, dict):
        raise FormatError(f"expected an object with {key!r}, found {json.dumps(parent):.40}")
    value = parent.get(key)
    if value is None and default is not ...:
        return default
    if value is None:
        raise FormatError(f"{key!r} is missing from {json.dumps(parent, ensure_ascii=False):.60}")
    if not isinstance(value, kind) or isinstance(value, bool):
        raise FormatError(f"{key!r} can't be {json.dumps(value, ensure_ascii=False):.40}")
    return value


def _parse_graph(graph: Any, dropped: Counter[str]) -> Sentence:
    if flavor := _get(graph, "flavor", int, 0):
        raise FormatError(f"only bi-lexical graphs (flavor 0) can be read, and this is {flavor}")
    text = _get(graph, "input", str)
    nodes = _get(graph, "nodes", list, []) + _get(graph, "unattached", list, [])
    anchored = list(_fill_gaps(text, sorted((_anchor(n, text) for n in nodes), key=lambda a: a[0])))
    indices = {str(node["id"]): index for index, (*_, node) in enumerate(anchored) if node}
    if len(indices) < len(nodes):
        raise FormatError("two nodes have the same id")

    def find(node_id: object) -> int:
        if str(node_id) not in indices:
            raise FormatError(f"no node has the id {node_id!r}")
        return indices[str(node_id)]

    arcs = {}
    for edge in _get(graph, "edges", list, []):
        head, dependent = (find(_get(edge, end, int | str)) for end in ("source", "target"))
        label, score = _get(edge, "label", str), _get(edge, "score", float | int, 1.0)
        if not 0 <= score <= 1:
            raise FormatError(f"an edge's score is {score}, not a number from 0 to 1")
        arcs[head, dependent, label] = Arc(head, dependent, label, score)
        dropped["edge attributes"] += len(_get(edge, "attributes", list, []))

    comments = _get(graph, "comments", dict, {})
    metadata = {key: graph[key] for key in _METADATA_KEYS if isinstance(graph.get(key), str)}
    return Sentence(
        [_parse_word(text, item, dropped) for item in anchored],
        sorted(arcs.values()),
        sorted({find(top) for top in _get(graph, "tops", list, [])}),
        str(_get(graph, "id", str | int, "")) or None,
        metadata | {key: _get(comments, key, str, None) for key in comments},
    )


def _anchor(node: Any, text: str) -> _Anchored:
    name = f"node {_get(node, 'id', int | str)}"
    anchors = _get(node, "anchors", list)
    spans = sorted((_get(anchor, "from", int), _get(anchor, "to", int)) for anchor in anchors)
    if not spans or any(not 0 <= start < end <= len(text) for start, end in spans):
        raise FormatError(f"{name} is not anchored inside the input's {len(text)} characters")
    if any(text[end:start].strip() for (_, end), (start, _) in pairwise(spans)):
        raise FormatError(f"{name} is anchored to separate words, so the graph isn't bi-lexical")
    start, end = spans[0][0], max(end for _, end in spans)
    if not (form := text[start:end].strip()):
        raise FormatError(f"{name} is anchored to whitespace")
    start = text.index(form, start)
    return _Anchored(start, start + len(form), node)


def _fill_gaps(text: str, nodes: list[_Anchored]) -> Iterator[_Anchored]:
    """All words of a text: the nodes, and those that lie between them."""
    before = _Anchored(0, 0, {"id": -1})
    for after in [*nodes, _Anchored(len(text), len(text), {})]:
        ids = before.node["id"], after.node.get("id")
        if after.start < before.end:
            raise FormatError(f"nodes {ids[0]} and {ids[1]} overlap, so the graph isn't bi-lexical")
        # Ids are usually word numbers. If they agree with the spaces, `Mr.` stays one word.
        gap = text[before.end : after.start]
        is_spaced = isinstance(ids[0], int) and ids[1] == ids[0] + len(gap.split()) + 1
        for match in re.finditer(r"\S+" if is_spaced else _WORD, gap):
            yield _Anchored(before.end + match.start(), before.end + match.end(), {})
        if after.node:
            yield after
        before = after


def _parse_word(text: str, anchored: _Anchored, dropped: Counter[str]) -> Word:
    start, end, node = anchored
    names, values = _get(node, "properties", list, []), _get(node, "values", list, [])
    if len(names) != len(values):
        raise FormatError(f"node {node['id']} lacks one value for each of its properties")
    properties = dict(zip(map(str, names), values, strict=True))
    dropped["node properties"] += len(properties.keys() - {"pos", "frame"})
    return Word(
        text[start:end],
        space_after=end == len(text) or text[end].isspace(),
        lemma=_get(node, "label", str, None),
        tag=_get(properties, "pos", str, None),
        frame=_get(properties, "frame", str, None),
    )


def _format_graph(sentence: Sentence, defaults: Json) -> Json:
    attached = {*sentence.tops, *(end for arc in sentence.arcs for end in arc[:2])}
    nodes = list(_format_nodes(sentence.words))
    comments = dict(sentence.metadata)
    own = {key: comments.pop(key) for key in _METADATA_KEYS if _is_valid(key, comments.get(key))}
    graph = {
        "flavor": 0,
        **{key: value for key, value in (defaults | own).items() if value is not None},
        "version": 1.0,
        "input": sentence.text,
        "tops": sentence.tops,
        "nodes": [node for node in nodes if node["id"] in attached],
        "edges": [
            {"source": head, "target": dependent, "label": label}
            | ({} if score == 1 else {"score": float(f"{score:.6g}")})
            for head, dependent, label, score in sentence.arcs
        ],
    }
    extras = {"unattached": [n for n in nodes if n["id"] not in attached], "comments": comments}
    return graph | {key: value for key, value in extras.items() if value}


def _is_valid(key: str, value: str | None) -> bool:
    """Whether a comment can be the graph's key of that name. A time must be a date."""
    if key != "time" or value is None:
        return value is not None
    for time_format in _TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(value, time_format).strftime(time_format) == value
    return False


def _format_nodes(words: list[Word]) -> Iterator[Json]:
    start = 0
    for index, word in enumerate(words):
        node: Json = {"id": index}
        if word.lemma:
            node["label"] = word.lemma
        values = {"pos": word.tag or word.pos, "frame": word.frame}
        if properties := {name: value for name, value in values.items() if value}:
            node |= {"properties": list(properties), "values": list(properties.values())}
        yield node | {"anchors": [{"from": start, "to": start + len(word.form)}]}
        start += len(word.form) + word.space_after
