"""Shows an encoder clean text, so that layout and typography don't change its output."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy
from spacy import registry
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model
from thinc.types import Floats2d

from spacy_sdp.core import Indices
from spacy_sdp.ml.inference import window_encoder

ANNOTATED_ATTRS = ("TAG", "POS", "MORPH", "LEMMA", "DEP", "ENT_TYPE")
WORD_ATTRS = {"ORTH", "LOWER", "PREFIX", "SUFFIX", "SHAPE"}  # which depend on the form alone

_FORM_ATTRS = WORD_ATTRS | {"SPACY"}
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
    """One spelling for each kind of quote, dash, ellipsis and bracket, and one width."""
    word = word.translate(_PLAIN_CHARS)
    return _PLAIN_WORDS.get(word, word)


def columns_read(tok2vec: Model) -> set[str]:
    """The token attributes that a layer embeds."""
    return {column for node in tok2vec.walk() for column in node.attrs.get("columns", ())}


def reads_only_forms(tok2vec: Model) -> bool:
    """Whether a layer can't tell a Doc from its clean copy, as one that reads NORM can."""
    columns = columns_read(tok2vec)
    return bool(columns) and columns <= _FORM_ATTRS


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


def clean_rows(rows: Any, attrs: list[str], vocab: Vocab) -> Any:
    """Give words their plain forms' values, in place. `attrs` are ORTH and other WORD_ATTRS."""
    for orth in set(rows[:, 0].tolist()):
        if (form := plain_form(word := vocab.strings[orth])) != word:
            rows[rows[:, 0] == orth] = Doc(vocab, words=[form]).to_array(attrs)
    return rows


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
    outputs: list[Any] = [model.ops.alloc2f(len(doc), model.get_dim("nO")) for doc in docs]
    words = [numpy.flatnonzero(doc.to_array("IS_SPACE") == 0) for doc in docs]
    filled = [index for index in range(len(docs)) if len(words[index])]
    if not filled:
        return outputs, lambda d_outputs: []
    reuse = reads_only_forms(model)
    clean = [clean_docs(docs[index], [words[index]], reuse=reuse)[0] for index in filled]
    if is_train:
        vectors, backprop = model.layers[0].begin_update(clean)
    else:
        vectors = window_encoder.predict(model.layers[0], clean)
    for index, doc_vectors in zip(filled, vectors, strict=True):
        outputs[index][words[index]] = doc_vectors
    if not is_train:
        return outputs, lambda d_outputs: []
    return outputs, lambda d_outputs: backprop([d_outputs[i][words[i]] for i in filled])
