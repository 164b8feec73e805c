"""The words of a DM graph, numbered without whitespace, with their edges and their kinds."""

from enum import Enum, auto
from functools import cache

from spacy.tokens import Span, Token

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.query.hierarchy import Hierarchy
from spacy_sdp.query.walking import Walkable


class Kind(Enum):
    NOUN = auto()
    VERB = auto()
    MODAL = auto()
    ADJECTIVE = auto()
    ADVERB = auto()
    PREPOSITION = auto()
    LINK = auto()  # a conjunction or a negation
    OTHER = auto()
    UNKNOWN = auto()  # with no frame and no tag


NOUN, VERB, MODAL, ADJECTIVE, ADVERB, PREPOSITION, LINK, OTHER, UNKNOWN = Kind

_BY_TAG = {
    NOUN: ("NN", "PRP", "WP", "$", "NOUN", "PROPN", "PRON"),
    VERB: ("VB", "VERB"),
    MODAL: ("MD",),
    ADJECTIVE: ("JJ", "ADJ"),
    ADVERB: ("RB", "ADV"),
    LINK: ("CC", "SCONJ"),
    OTHER: ("DT", "DET", "CD", "NUM", ".", ",", ":", "PUNCT"),
}
_BY_FRAME = {
    "v": VERB, "a": ADJECTIVE, "p": PREPOSITION, "x": LINK, "c": LINK, "neg": LINK,
    "q": OTHER, "interval": OTHER, "comp": OTHER, "superl": OTHER,
}  # fmt: skip


def coordinates(arc: Arc) -> bool:
    return arc.label == "conj" or arc.label.endswith("_c")


class Words(Hierarchy):
    """A graph that has edges. A word's kind comes from its frame, or else from its tag."""

    def __init__(self, graph: Walkable, frames: dict[Token, str]) -> None:
        self.doc = graph.edges[0].head.doc
        span = self.doc[:] if graph.text is None else graph.text
        self.tokens = [token for token in span if not token.text.isspace()]
        numbers = {token.i: word for word, token in enumerate(self.tokens)}
        self.arcs = [Arc(numbers[h.i], numbers[d.i], label, s) for h, d, label, s in graph.edges]
        self.tops = [numbers[top.i] for top in graph.roots]
        super().__init__(self.arcs, self.tops)
        self.texts = [token.text for token in self.tokens]
        # Two blanks at the end stand for what is before the first word and after the last.
        self.forms = [text.lower().replace("’", "'") for text in self.texts] + ["", ""]
        self.tags = [token.tag_ or token.pos_ for token in self.tokens]
        self.frames = [""] * len(self.tokens)
        for token, frame in frames.items():
            self.frames[numbers[token.i]] = frame
        self.kinds = list(map(_kind, self.frames, self.tags))
        for word in self.parents:
            if self.forms[word] in english.CONTRASTING:
                self.kinds[word] = LINK
        self.arguments: list[dict[str, int]] = [{} for _ in self.tokens]
        for head, dependent, label, _ in sorted(self.arcs, key=lambda arc: arc.score):
            if label.startswith("ARG"):
                self.arguments[head][label] = dependent
                is_plain = self.frames[head] == "n:x" or self.frames[head].startswith("named")
                if is_plain and self.tags[head].startswith("VB"):
                    self.kinds[head] = VERB  # its edge and its tag outvote its frame

    def span(self, first: int, last: int) -> Span:
        return Span(self.doc, self.tokens[first].i, self.tokens[last].i + 1)

    def edge(self, word: int, label: str) -> Arc | None:
        """The likeliest of a word's edges with this label."""
        found = None
        for arc in self.outgoing[word]:
            if arc.label == label and (found is None or arc.score > found.score):
                found = arc
        return found

    def is_free(self, word: int) -> bool:
        """Whether a word means nothing by itself, as an auxiliary, a particle or a mark doesn't."""
        if word not in self.parents:
            return 0 <= word < len(self.tokens)
        labels = [arc.label for arc in self.incoming[word]]
        return labels == ["neg"] and not self.outgoing[word]

    def determiners(self, word: int) -> list[int]:
        return [arc.head for arc in self.incoming[word] if arc.label in ("BV", "poss")]

    def has_form(self, verb: int, tag: str, *endings: str) -> bool:
        """Whether a verb has this Penn tag or, if it has none, one of these endings."""
        own = self.tags[verb]
        return own == tag if own.startswith("VB") else self.forms[verb].endswith(endings)

    def is_name(self, word: int) -> bool:
        if self.frames[word] or self.tags[word]:
            return self.frames[word].startswith("named") or self.tags[word] in ("NNP", "PROPN")
        return self.texts[word][0].isupper() and self.forms[word] not in english.PRONOUNS

    def is_time(self, word: int) -> bool:
        is_date = self.frames[word].startswith(("dofw", "dofm", "mofy", "yofc", "time", "numbered"))
        is_year = len(form := self.forms[word]) == 4 and form.isdecimal() and "1000" < form < "2100"
        return is_date or form in english.TIMES or (is_year and not self.frames[word])


@cache
def _kind(frame: str, tag: str) -> Kind:
    by_tag = next((kind for kind, starts in _BY_TAG.items() if tag.startswith(starts)), UNKNOWN)
    name, _, signature = frame.partition(":")
    if not frame or name == "u_unknown":
        return by_tag
    if name.startswith(("v_modal", "v_qmodal")):
        return MODAL
    if name == "generic_verb":  # "why not"
        return LINK
    kind = _BY_FRAME.get(name.partition("_")[0], NOUN)
    is_adverb = by_tag is ADVERB or (signature.startswith("i") and by_tag is not ADJECTIVE)
    return ADVERB if name == "x_deg" or (kind is ADJECTIVE and is_adverb) else kind
