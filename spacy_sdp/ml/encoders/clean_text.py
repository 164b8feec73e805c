"""Shows an encoder clean text, so that layout and typography don't change its output."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import accumulate, pairwise
from typing import Any
from unicodedata import normalize

import numpy
from spacy import registry
from spacy.attrs import IDS, IS_ALPHA, IS_ASCII, IS_SPACE, ORTH, SPACY
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d

from spacy_sdp.core import Indices
from spacy_sdp.ml.inference.window_encoder import WindowEncoder
from spacy_sdp.ml.layers.batching import split_array

ANNOTATED_ATTRS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_TYPE")
FORM_ATTRS = {"ORTH", "LOWER", "PREFIX", "SUFFIX", "SHAPE", "SPACY"}

_PLAIN_CHARS = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(0x21, 0x7F)}  # full-width ASCII
    | dict.fromkeys("“”„‟«»", '"')
    | dict.fromkeys("‘’‚‛`", "'")
    | dict.fromkeys("‐‑", "-")
)
_PLAIN_WORDS = {"''": '"', "–": "--", "—": "--", "---": "--", "…": "..."} | {
    f"-{side}{shape}B-": bracket
    for shape, brackets in {"R": "()", "S": "[]", "C": "{}"}.items()
    for side, bracket in zip("LR", brackets, strict=True)
}


@lru_cache(maxsize=1 << 16)
def plain_form(word: str) -> str:
    """One spelling for each kind of quote, dash, ellipsis, bracket and accent, and one width."""
    word = normalize("NFC", word).translate(_PLAIN_CHARS)
    return _PLAIN_WORDS.get(word, word)


def columns_read(tok2vec: Model) -> set[str]:
    """The token attributes that a layer embeds."""
    return {column for node in tok2vec.walk() for column in node.attrs.get("columns", ())}


def reads_only_forms(tok2vec: Model) -> bool:
    """Whether a layer can't tell a Doc from its clean copy, as one that reads NORM can."""
    columns = columns_read(tok2vec)
    return bool(columns) and columns <= FORM_ATTRS


def clean_docs(doc: Doc, groups: list[Indices], *, reuse: bool = False) -> list[Doc]:
    """A Doc for each group of words, with plain forms, single spaces and the same tags.

    With `reuse`, a Doc that is one such group already stands for itself.
    """
    columns = doc.to_array(["ORTH", "SPACY", "IS_SPACE"]).reshape(-1, 3).T
    originals = [doc.vocab.strings[orth] for orth in columns[0].tolist()]
    forms = list(map(plain_form, originals))
    has_space, is_space = columns[1:].astype(bool)
    if reuse and len(groups[0]) == len(doc) and forms == originals and not has_space[-1]:
        return [doc] * len(groups)
    has_space[:-1] |= is_space[1:]
    attrs: list[int | str] = [attr for attr in ANNOTATED_ATTRS if doc.has_annotation(attr)]
    values: Any = doc.to_array(attrs).reshape(len(doc), len(attrs)) if attrs else None
    docs = []
    for words in groups:
        spaces = [*has_space[words[:-1]].tolist(), False]
        clean = Doc(doc.vocab, words=[forms[word] for word in words.tolist()], spaces=spaces)
        docs.append(clean if values is None else clean.from_array(attrs, values[words]))
    return docs


def clean_values(docs: Sequence[Doc], groups: Sequence[tuple[int, Indices]], attrs: list) -> Any:
    """(words, attrs): what `clean_docs` would have, for FORM_ATTRS, without the cost of Docs.

    groups: each has a Doc's place in `docs`, and some of its words.
    """
    own = list(dict.fromkeys(doc for doc, _ in groups))
    firsts = dict(zip(own, accumulate((len(docs[doc]) for doc in own), initial=0), strict=False))
    forms = _Forms([docs[doc] for doc in own], attrs)
    return forms.clean(_places(groups, firsts), [len(words) for _, words in groups])


class _Forms:
    """Some of FORM_ATTRS, for the tokens of concatenated Docs."""

    def __init__(self, docs: Sequence[Doc], attrs: list) -> None:
        self._attrs = [IDS[attr] for attr in attrs]
        self._read: Any = list(dict.fromkeys([ORTH, IS_SPACE, IS_ALPHA, IS_ASCII, *self._attrs]))
        self._tokens = numpy.concatenate([doc.to_array(self._read) for doc in docs])
        self._vocabs = {doc.vocab for doc in docs}
        self.is_space = self._tokens[:, 1]

    def clean(self, places: Indices, lengths: Sequence[int]) -> Any:
        """The values of the words at these places, which are sequences of these lengths."""
        rows = self._tokens.take(places, axis=0)
        orths, _, is_alpha, is_ascii = rows.T[:4].copy()
        for orth in set(orths[is_alpha & is_ascii == 0].tolist()):  # the others are plain
            vocab = next(vocab for vocab in self._vocabs if orth in vocab.strings)
            if (form := plain_form(word := vocab.strings[orth])) != word:
                rows[orths == orth] = Doc(vocab, words=[form]).to_array(self._read)
        if SPACY in self._attrs:
            column = self._read.index(SPACY)
            rows[:, column] = self._tokens[places, column] | self.is_space.take(
                places + 1, mode="clip"
            )
            rows[[end - 1 for end in accumulate(lengths)], column] = 0
        return rows.take([self._read.index(attr) for attr in self._attrs], axis=1)


def _places(groups: Sequence[tuple[int, Indices]], firsts: Any) -> Indices:
    """The groups' words among concatenated Docs, given where each Doc starts."""
    docs, words = zip(*groups, strict=True)
    shifts = numpy.array([firsts[doc] for doc in docs])
    return numpy.concatenate(words) + shifts.repeat([*map(len, words)])


def predict_windows(
    tok2vec: Model, docs: Sequence[Doc], groups: Sequence[tuple[int, Indices]]
) -> Floats2d | None:
    """The groups' concatenated vectors, if the layer is spaCy's usual one and reads only forms."""
    if not (groups and (encoder := _reader_of_forms(tok2vec))):
        return None
    return encoder(clean_values(docs, groups, encoder.attrs), [len(words) for _, words in groups])


def _reader_of_forms(tok2vec: Model) -> WindowEncoder | None:
    encoder = WindowEncoder.of(tok2vec)
    return encoder if encoder and FORM_ATTRS.issuperset(encoder.attrs) else None


@registry.architectures("spacy_sdp.CleanText.v1")
def build_clean_text(
    tok2vec: Model[list[Doc], list[Floats2d]],
) -> Model[list[Doc], list[Floats2d]]:
    """Run `tok2vec` on the clean words of each Doc. Whitespace tokens get zeros."""
    dims = {"nO": tok2vec.maybe_get_dim("nO")}
    return Model("clean_text", _forward, init=_init, layers=[tok2vec], dims=dims)


def _init(model: Model, X: list[Doc] | None = None, Y: Any = None) -> None:
    model.layers[0].initialize(X=X)
    model.set_dim("nO", model.layers[0].get_dim("nO"), force=True)


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    (tok2vec,), lengths = model.layers, [len(doc) for doc in docs]
    outputs: Any = model.ops.alloc2f(sum(lengths), model.get_dim("nO"))
    if not is_train and any(lengths) and (encoder := _reader_of_forms(tok2vec)):
        forms = _Forms(docs, encoder.attrs)
        (places,) = (forms.is_space == 0).nonzero()
        ends = places.searchsorted([*accumulate(lengths, initial=0)]).tolist()
        if n_words := [end - start for start, end in pairwise(ends) if start < end]:
            outputs[places] = encoder(forms.clean(places, n_words), n_words)
        return split_array(outputs, lengths), lambda d_outputs: []
    words = [(doc.to_array(IS_SPACE) == 0).nonzero()[0] for doc in docs]
    groups = [(index, own) for index, own in enumerate(words) if len(own)]
    if not groups:
        return split_array(outputs, lengths), lambda d_outputs: []
    reuse = reads_only_forms(model)
    clean = [clean_docs(docs[index], [own], reuse=reuse)[0] for index, own in groups]
    found, backprop = tok2vec(clean, is_train)
    outputs[_places(groups, list(accumulate(lengths, initial=0)))] = model.ops.xp.concatenate(found)
    return split_array(outputs, lengths), lambda d: backprop([d[i][own] for i, own in groups])
