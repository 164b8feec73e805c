"""The words of a DM graph, numbered without whitespace, with their edges and their kinds."""

from bisect import bisect_right
from collections.abc import Set
from enum import IntEnum, auto
from operator import itemgetter

from spacy.tokens import Span, Token

from spacy_sdp.core import Arc
from spacy_sdp.graphs.facts import english
from spacy_sdp.graphs.facts.numbering import Numbered
from spacy_sdp.query.hierarchy import Hierarchy


class Kind(IntEnum):  # which is quicker to hash than an Enum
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


MAX_SENTENCE = 250  # words; a longer one is taken for text that was never split
GUESSED = 0.5  # the score of an edge that the parser didn't give
ARGUMENTS = frozenset(f"ARG{n}" for n in range(1, 10))
_NO_ARGUMENTS: dict[str, int] = {}  # shared, and never changed
_TAGS: dict[int, str] = {}  # by hash
_by_score = itemgetter(3)
# At a list's end, these stand for what is before its first word and after its last.
_BLANKS = ["", ""]


class Words(Hierarchy):
    """A graph that has edges. A word's kind comes from its frame, or else from its tag."""

    def __init__(self, graph: Numbered) -> None:
        self.tokens, self.texts, self.arcs, self.tops, frames = graph
        self.doc, texts, whole = self.tokens[0].doc, self.texts, "".join(self.texts)
        self.forms = [*map(str.lower, texts), *_BLANKS]
        if "’" in whole:
            self.forms = [form.replace("’", "'") if "’" in form else form for form in self.forms]
        self.tags = [_TAGS.get(token.tag) or _tag(token) for token in self.tokens] + _BLANKS
        self.frames = frames + _BLANKS
        self.used = set(self.forms)  # so that most searches end at once
        if "May" in texts or "Will" in texts or "whether" in self.used:
            self._mend()
        self._starts: list[int] = []
        self._sentence = range(0)
        self.questions = [w for w, t in enumerate(texts) if "?" in t] if "?" in whole else []
        self.kinds = [*map(_KINDS.__getitem__, zip(self.frames, self.tags, strict=True))]
        self._index_arcs()
        self.roots: list[int] = []  # the words that hang from nothing at first
        super().__init__(self.arcs, self.tops)
        for word in self.find(english.CONTRASTING):
            if word in self.parents:
                self.kinds[word] = LINK

    def _index_arcs(self) -> None:
        self.arguments: list[dict[str, int]] = [_NO_ARGUMENTS] * len(self.forms)
        self.coordinating: set[str] = set()  # labels
        self.earlier: dict[int, int] = {}  # the conjunct before each
        self.continued: set[int] = set()  # the words that have a conjunct after them
        self.may_deny = False  # so that most texts are spared the search for negations
        self.mains: dict[int, int] = {}  # the main verb of each participle
        arguments, kinds, rivals = self.arguments, self.kinds, []
        for arc in self.arcs:
            if (label := arc.label) in ARGUMENTS:
                own = arguments[head := arc.head]
                if not own:
                    arguments[head] = {label: arc.dependent}
                    if kinds[head] is NOUN and self._is_misread_verb(head):
                        kinds[head] = VERB
                elif label not in own:
                    own[label] = arc.dependent
                else:
                    rivals.append(arc)
            elif label == "BV":
                noun = arc.dependent  # as in "said the 30-year-old" and "was no lobbying"
                if kinds[noun] is ADJECTIVE or (kinds[noun] is VERB and self.tags[noun] == "NN"):
                    kinds[noun] = NOUN
            elif label == "neg":
                self.may_deny = True
            elif label == "subord":
                self.mains[arc.head] = arc.dependent
            elif label == "conj" or (label[0] == "_" and label[-2:] == "_c"):
                self._coordinate(arc.head, arc.dependent, label)
        if rivals:  # of a word's edges with one label, the likeliest holds
            heads = {arc.head for arc in rivals}
            for head, dependent, label, _ in sorted(self.arcs, key=_by_score):
                if head in heads and label in ARGUMENTS:
                    arguments[head][label] = dependent
        # The top of "left, saying nothing" is the participle, but its clause is the lesser.
        self.tops = [self.mains.get(top, top) for top in self.tops]

    def _is_misread_verb(self, word: int) -> bool:
        """With an argument, its tag outvotes its frame."""
        frame = self.frames[word]
        return self.tags[word][:2] == "VB" and (frame == "n:x" or frame[:5] == "named")

    def _coordinate(self, head: int, dependent: int, label: str) -> None:
        self.coordinating.add(label)
        self.continued.add(head)
        if head < self.earlier.get(dependent, dependent):
            self.earlier[dependent] = head

    def _mend(self) -> None:
        """The "not" of "whether or not" denies nothing, and "Theresa May" has no modal."""
        forms, added = self.forms, []
        scopes = {head: dependent for head, dependent, label, _ in self.arcs if label == "ARG1"}
        idle: dict[int, int | None] = {}  # the word that takes the place of each
        for word, form in enumerate(forms):
            if form == "not" and forms[word - 2 : word] == ["whether", "or"]:
                forms[word - 1] = forms[word] = "whether"
                idle[word] = scopes.get(word)
            elif form in ("may", "will") and self._is_misread_name(word):
                idle[word] = scopes.get(word)
                self.tags[word], self.frames[word] = "NNP", "named:x-c"
                if word and self.is_name(word - 1):
                    added.append(Arc(word - 1, word, "mwe"))
                elif word in scopes:
                    added.append(Arc(scopes[word], word, "ARG1", GUESSED))
        if not idle:
            return
        ends = ((arc, idle.get(arc.dependent, arc.dependent)) for arc in self.arcs)
        kept = [a._replace(dependent=d) for a, d in ends if a.head not in idle and d is not None]
        self.arcs = kept + added
        self.tops = [top for old in self.tops if (top := idle.get(old, old)) is not None]

    def _is_misread_name(self, word: int) -> bool:
        is_modal = self.tags[word] == "MD" or self.frames[word].startswith("v_modal")
        if not is_modal or not self.texts[word].istitle() or word + 1 == len(self.texts):
            return False
        is_finite = self.tags[word + 1] in ("VBD", "VBZ")
        follows_name = word > 0 and self.is_name(word - 1) and not self.texts[word + 1].istitle()
        return is_finite or follows_name

    def _hang(self, words: list[int]) -> None:
        """A loose noun phrase hangs from its noun, and not from one of the noun's modifiers."""
        if not words:
            return
        if len(words) == 1 and words != self.tops:
            while len(own := self.outgoing[words[0]]) == 1 and own[0].dependent > words[0]:
                is_modifier = own[0].label in ("BV", "poss", "compound") or (
                    own[0].label == "ARG1" and self.tags[words[0]].startswith(("JJ", "CD"))
                )
                if not is_modifier or own[0].dependent in self.parents:
                    break
                words = [own[0].dependent]
        self.roots += words
        super()._hang(words)

    def _reach(self, word: int) -> int:
        """A word that another leads to reaches less far than that one, and needn't be counted."""
        return 0 if self.incoming[word] else super()._reach(word)

    def attach(self, root: int, arc: Arc) -> None:
        """Hang a word, with all that is under it, from the other end of a new edge."""
        if (old := self.parents.get(root)) is not None:
            self.children[old] = [each for each in self.children[old] if each[0] != root]
        self.parents[root] = parent = arc.head + arc.dependent - root
        self.children[parent].append((root, arc))
        self.add(arc)

    def add(self, arc: Arc) -> None:
        """An edge that moves no word in the tree."""
        self.outgoing[arc.head].append(arc)
        self.incoming[arc.dependent].append(arc)
        self.arcs.append(arc)
        if arc.label in ARGUMENTS:
            self.arguments[arc.head] = self.arguments[arc.head] | {arc.label: arc.dependent}
        elif arc.label.endswith("_c"):
            self._coordinate(*arc[:3])

    def sentence(self, word: int) -> range:
        if word in self._sentence:  # most often, the same one as before
            return self._sentence
        if not self._starts:
            later = [w for w, token in enumerate(self.tokens) if token.is_sent_start and w]
            self._starts = [0, *later, len(self.tokens)]
        place = bisect_right(self._starts, word)
        self._sentence = range(self._starts[place - 1], self._starts[place])
        return self._sentence

    def find(self, wanted: Set[str]) -> list[int]:
        """The words that have one of these forms."""
        if wanted.isdisjoint(self.used):
            return []
        found = []
        for form in wanted & self.used:
            word = -1
            for _ in range(self.forms.count(form)):
                found.append(word := self.forms.index(form, word + 1))
        return sorted(found)

    def is_glued(self, word: int) -> bool:
        """Whether the next word follows with no space."""
        if not 0 <= word < len(self.tokens) - 1:
            return False
        return self.tokens[word].idx + len(self.texts[word]) == self.tokens[word + 1].idx

    def is_hyphen(self, word: int) -> bool:
        return self.forms[word] == "-" and self.is_glued(word - 1) and self.is_glued(word)

    def name_end(self, word: int) -> int:
        """The last word of a name, such as the "in" of "Moon Jae-in"."""
        while self.is_hyphen(word + 1) or (
            self.tags[word + 1] == "NNP" and not self.is_time(word + 1)
        ):
            word += 1 + self.is_hyphen(word + 1)
        return word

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
        if self.outgoing[word]:
            return False
        return len(arcs := self.incoming[word]) == 1 and arcs[0].label == "neg"

    def determiners(self, word: int) -> list[int]:
        return [arc.head for arc in self.incoming[word] if arc.label in ("BV", "poss")]

    def has_form(self, verb: int, tag: str, *endings: str) -> bool:
        """Whether a verb has this Penn tag or, if it has none, one of these endings."""
        own = self.tags[verb]
        return own == tag if own.startswith("VB") else self.forms[verb].endswith(endings)

    def is_name(self, word: int) -> bool:
        if self.frames[word] or self.tags[word]:
            return self.tags[word] in ("NNP", "PROPN") or self.frames[word][:5] == "named"
        return self.texts[word][0].isupper() and self.forms[word] not in english.PRONOUNS

    def is_plural(self, word: int) -> bool:
        return self.tags[word] in ("NNS", "NNPS") or self.forms[word] in ("we", "you", "they")

    def is_time(self, word: int) -> bool:
        if (form := self.forms[word]) in english.TIMES:
            return True
        if frame := self.frames[word]:
            return frame.startswith(("dofw", "dofm", "mofy", "yofc", "time", "numbered"))
        return len(form) == 4 and form.isdecimal() and "1000" < form < "2100"


def _tag(token: Token) -> str:
    """Or its part of speech. A tag's name is kept, as spaCy decodes it anew each time."""
    return _TAGS.setdefault(token.tag, token.tag_) or token.pos_


class _Kinds(dict[tuple[str, str], Kind]):
    """By frame and tag. It is quicker to ask than a cached function."""

    def __missing__(self, key: tuple[str, str]) -> Kind:
        return self.setdefault(key, _kind(*key))


_KINDS = _Kinds()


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
