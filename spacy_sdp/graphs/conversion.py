"""From plain sentences to Docs, and back."""

from collections.abc import Iterable, Sequence
from itertools import accumulate, pairwise
from typing import Any

from spacy.parts_of_speech import IDS as UNIVERSAL_TAGS
from spacy.tokens import Doc, Token
from spacy.vocab import Vocab

from spacy_sdp.core import Arc, SdpError, sentence_words, storage, warn
from spacy_sdp.core.edge import cycles
from spacy_sdp.files.tables import optional
from spacy_sdp.graphs.records import DEFAULT_KEY, EmptyNodes, Sentence, Word
from spacy_sdp.graphs.view import get_graph, graph_keys, set_graph

SOURCE_LAYER = "source"  # what a file says of a sentence, and a Doc has no attribute for


def to_doc(
    vocab: Vocab, sentences: Iterable[Sentence], *, graph_key: str | None = DEFAULT_KEY
) -> Doc:
    """Join sentences into a Doc. Their graph goes under `graph_key`, or nowhere if that is None."""
    sentences = [sentence for sentence in sentences if sentence.words]
    starts = [0, *accumulate(len(sentence.words) for sentence in sentences)]
    placed = list(zip(starts, sentences, strict=False))
    words = [word for sentence in sentences for word in sentence.words]
    spaces = [word.space_after for word in words]
    doc = Doc(
        vocab,
        words=[word.form for word in words],
        # A space after every word means a source without spacing: spaCy then keeps its tokens.
        spaces=None if all(spaces) else spaces,
        lemmas=_column(word.lemma for word in words),
        tags=_column(word.tag for word in words),
        pos=_column(word.pos if word.pos in UNIVERSAL_TAGS else None for word in words),
        morphs=_column(word.morph if _has_features(word) else None for word in words),
        **_syntax(placed),
    )
    sources = [(range(at, at + len(s.words)), _source(s)) for at, s in placed]
    storage.write_layer(doc, SOURCE_LAYER, sources)
    if graph_key is not None:
        set_graph(
            doc,
            [(at + head, at + dep, *rest) for at, s in placed for head, dep, *rest in s.arcs],
            [at + top for at, sentence in placed for top in sentence.tops],
            key=graph_key,
            frames={index: word.frame for index, word in enumerate(words) if word.frame},
        )
    return doc


def to_sentences(doc: Doc, *, graph_key: str | None = None) -> list[Sentence]:
    """The Doc's sentences, with the graph under `graph_key` or else the main one.

    Sentences that an edge joins come as one.
    """
    graph = get_graph(doc, graph_key)
    if graph is None and (keys := graph_keys(doc)):
        raise SdpError(f"The Doc has no graph {graph_key!r}, only: {', '.join(keys)}.")
    edges = graph.edges if graph else []
    joined = [(edge.head.i, edge.dependent.i) for edge in edges]
    joined += [(tokens[0], tokens[-1]) for tokens in storage.token_ranges(doc, SOURCE_LAYER)]
    sentences = []
    places: dict[int, tuple[Sentence, int]] = {}
    words = _words(doc)
    for indices in sentence_words(doc, joined):
        positions = {token: position for position, token in enumerate(indices.tolist())}
        sentence = Sentence([words[token] for token in positions])
        for token, position in positions.items():
            if words[token].dep:
                words[token].head = positions.get(_head(doc[token]), position)
        places.update((token, (sentence, position)) for token, position in positions.items())
        sentences.append(sentence)
    for edge in edges:
        sentence, dependent = places[edge.dependent.i]
        sentence.arcs.append(Arc(places[edge.head.i][1], dependent, edge.label, edge.score))
    for top in graph.tops if graph else []:
        sentence, position = places[top.i]
        sentence.tops.append(position)
    for framed, frame in graph.frames.items() if graph else []:
        words[framed.i].frame = frame
    for record in storage.read_layers(doc).get(SOURCE_LAYER, []):
        sentence, _ = places[storage.token_at(doc, record.start_char).i]
        sentence.id, sentence.metadata = record.values["id"], dict(record.values["metadata"])
        if stored := record.values.get("empty_nodes"):
            rows, below, fingerprint = stored
            sentence.empty_nodes = EmptyNodes([*map(list, rows)], [*map(tuple, below)], fingerprint)
        for word, name, value in record.values["columns"]:
            if word in record.present:
                _, position = places[storage.token_at(doc, record.offset(word)).i]
                setattr(sentence.words[position], name, value)
    return sentences


def name_sentences(doc: Doc, id: str) -> Doc:
    """Give the sentences ids such as `7-1` and `7-2`, for a Doc whose id is `7`."""
    records = (
        (
            words.tolist(),
            _source(Sentence([], id=f"{id}-{n}", metadata={} if n > 1 else {"newdoc id": id})),
        )
        for n, words in enumerate(sentence_words(doc), start=1)
    )
    storage.write_layer(doc, SOURCE_LAYER, records)
    return doc


def _has_features(word: Word) -> bool:
    """Whether spaCy can hold the morphology, as it can't CoNLL-X's `nom|sg`."""
    return all(feature.count("=") == 1 for feature in (word.morph or "").split("|"))


def _column(values: Iterable[str | None]) -> list[str] | None:
    column = [value or "" for value in values]
    return column if any(column) else None


def _syntax(placed: Sequence[tuple[int, Sentence]]) -> dict[str, Any]:
    """Heads and relations if every sentence has a tree, which implies its boundaries."""
    words = [(at, word) for at, sentence in placed for word in sentence.words]
    if placed and all(_is_tree(sentence.words) for _, sentence in placed):
        return {
            "heads": [at + (word.head or 0) for at, word in words],
            "deps": [word.dep or "dep" for _, word in words],
        }
    if any(word.head is not None for _, word in words):
        warn("Syntactic heads that don't form one tree a sentence were left out of the Doc.")
    return {"sent_starts": [index == at for index, (at, _) in enumerate(words)]}


def _is_tree(words: Sequence[Word]) -> bool:
    heads = {n: word.head for n, word in enumerate(words) if word.head is not None}
    return len(heads) == len(words) and [len(cycle) for cycle in cycles(heads)] == [1]


def _source(sentence: Sentence) -> dict[str, Any]:
    columns = []
    for index, word in enumerate(sentence.words):
        if word.misc:
            columns.append([index, "misc", word.misc])
        if word.pos and word.pos not in UNIVERSAL_TAGS:
            columns.append([index, "pos", word.pos])
        if word.morph and not _has_features(word):
            columns.append([index, "morph", word.morph])
    source = {"id": sentence.id, "metadata": dict(sentence.metadata), "columns": columns}
    return source | ({"empty_nodes": list(sentence.empty_nodes)} if sentence.empty_nodes else {})


def _words(doc: Doc) -> list[Word]:
    """A Word for each token, without its head. Columns are quicker to read than Tokens."""
    strings = doc.vocab.strings
    spaces, *columns = doc.to_array(["SPACY", "ORTH", "LEMMA", "TAG", "POS", "MORPH", "DEP"]).T
    values: Any = ([strings[key] if key else None for key in each.tolist()] for each in columns)
    forms, *others = values
    rows = zip(spaces.tolist(), pairwise([*forms, ""]), *others, strict=True)
    return [
        Word(form, bool(space) or after.isspace(), lemma, tag, pos, optional(morph), None, dep)
        for space, (form, after), lemma, tag, pos, morph, dep in rows
    ]


def _head(token: Token) -> int:
    """The nearest token above that isn't whitespace."""
    head = token.head
    while head.text.isspace() and head.head.i != head.i:
        head = head.head
    return head.i
