"""Moves gold graphs onto the tokens that a pipeline makes from raw text."""

from spacy.language import Language
from spacy.tokens import Doc

from spacy_sdp.graphs.view import get_graph, graph_keys, set_graph


def retokenize(reference: Doc, nlp: Language) -> Doc | None:
    """The reference as the pipeline tokenizes it, with its sentences and graphs.

    A word's edges go to the token that holds its letters and digits: `Inc` to `Inc.`, and `1`, `/`
    and `2` to `1/2`. The result is None if no token differs, or if a word with edges has letters in
    several tokens, as `cannot` has, since gold doesn't say how those relate.
    """
    doc = nlp.make_doc(reference.text)
    if [token.text for token in doc] == [token.text for token in reference]:
        return None
    moved: dict[int, int] = {}
    for token in doc:
        token.is_sent_start = token.i == 0
    for word in reference:
        pieces = doc.char_span(word.idx, word.idx + len(word), alignment_mode="expand")
        if not pieces:
            continue
        lettered = [piece for piece in pieces if any(map(str.isalnum, piece.text))]
        if len(lettered) <= 1:
            moved[word.i] = (lettered or pieces)[0].i
        if word.is_sent_start:
            pieces[0].is_sent_start = True
    for key in graph_keys(reference):
        graph = get_graph(reference, key)
        assert graph is not None
        try:
            labels = {(moved[e.head.i], moved[e.dependent.i]): e.label for e in graph.edges}
            tops = {moved[top.i] for top in graph.tops}
        except KeyError:
            return None
        edges = [(head, dep, label) for (head, dep), label in labels.items() if head != dep]
        frames = {moved[word.i]: name for word, name in graph.frames.items() if word.i in moved}
        set_graph(doc, edges, tops, key=key, frames=frames)
    return doc
