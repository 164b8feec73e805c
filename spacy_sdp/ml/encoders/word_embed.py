"""The paper's embedding layer, for the `embed` slot of `spacy.Tok2Vec.v2`."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from itertools import islice
from typing import Any

import numpy
import torch
from spacy import registry
from spacy.attrs import IDS as TOKEN_ATTRIBUTES
from spacy.strings import StringStore
from spacy.tokens import Doc
from spacy.vocab import Vocab
from thinc.api import Model, to_numpy, xp2torch
from thinc.types import Floats2d

from spacy_sdp.core import SdpError
from spacy_sdp.ml.encoders.vocabulary import Vocabulary
from spacy_sdp.ml.growing import append_rows
from spacy_sdp.ml.inference.compiling import compiled, forget
from spacy_sdp.ml.inference.groups import Words
from spacy_sdp.ml.inference.word_types import TypeEmbedder
from spacy_sdp.ml.layers.batching import split_array
from spacy_sdp.ml.layers.embedding import UNKNOWN, WordEmbedding
from spacy_sdp.ml.shim import TorchShim, get_shim, split_rows

_AFFIX_LENGTH = 6  # a longer word is read as its first and last characters
_MIN_NEW_COUNT = 2  # the row of a word that a user's few sentences have once would learn only noise


@registry.architectures("spacy_sdp.WordEmbed.v1")
def build_word_embed(
    attrs: list[str],
    rows: list[int],
    widths: list[int],
    min_count: int = 2,
    char_rows: int = 500,
    char_width: int = 100,
    vectors_width: int = 0,
    max_vectors: int = 200_000,
    width: int | None = None,
    dropout: float = 0.2,
) -> Model[list[Doc], list[Floats2d]]:
    """Embed token attributes, characters and pre-trained vectors, and concatenate them.

    attrs, rows, widths: each attribute, such as LOWER, TAG or LEMMA, and the shape of its table.
    min_count: how often a value must occur in the training data to get its own row.
    char_rows, char_width: the size of the character LSTM; a width of 0 leaves it out.
    vectors_width: if the pipeline has word vectors when it is initialized, those of its first
        `max_vectors` words are copied into the layer, at most this wide.
    width: the width to project the result to, if any.
    """
    if not len(attrs) == len(rows) == len(widths):
        raise SdpError(
            "attrs, rows and widths need the same length, "
            f"but have {len(attrs)}, {len(rows)} and {len(widths)} items."
        )
    if unknown := [attr for attr in attrs if attr not in TOKEN_ATTRIBUTES]:
        raise SdpError(f"{unknown[0]!r} is not a token attribute such as LOWER, TAG or LEMMA.")
    make_module = partial(
        WordEmbedding,
        list(zip(rows, widths, strict=True)),
        n_chars=char_rows,
        char_width=char_width,
        width=width,
        dropout=dropout,
    )
    sizes = zip([*attrs, "characters"], [*rows, char_rows], strict=True)
    return Model(
        "word_embed",
        _forward,
        init=partial(_init, vectors_width=vectors_width, max_vectors=max_vectors),
        dims={"nO": width},
        attrs={"columns": attrs} | {name: Vocabulary(size, min_count) for name, size in sizes},
        shims=[TorchShim(make_module)],
    )


def _init(
    model: Model, X: list[Doc] | None = None, Y: Any = None, *, vectors_width: int, max_vectors: int
) -> None:
    shim = get_shim(model)
    build = partial(shim.build, **{k: v for k, v in shim.cfg.items() if k == "extra_rows"})
    if X and vectors_width and X[0].vocab.vectors.size:
        keys, rows, vectors = _read_vectors(X[0].vocab, max_vectors)
        build(vectors_shape=(len(keys), len(vectors), min(vectors_width, *vectors.shape)))
        shim.module.vectors.fill(keys, rows, vectors)
    else:
        build(vectors_shape=None)
    model.set_dim("nO", shim.module.width, force=True)


def add_words(model: Model, docs: Sequence[Doc]) -> int:
    """Give a trained layer rows for the Docs' words, and for their other values, that have none.

    Every row that was free starts as the unknown word's, so the layer's output doesn't change.
    Returns the number of rows given out.
    """
    shim, names = get_shim(model), [*model.attrs["columns"], "characters"]
    counts = [Counter(v for doc in docs for v in doc.to_array(n).tolist()) for n in names[:-1]]
    spellings = (_shorten(token.text) for doc in docs for token in doc if shim.module.chars)
    counts.append(Counter(ord(char) for spelling in spellings for char in spelling))
    vocabularies: list[Vocabulary] = [model.attrs[name] for name in names]
    n_known = [len(each.rows) for each in vocabularies]
    for vocabulary, own in zip(vocabularies, counts, strict=True):
        common = (value for value, count in own.items() if value and count >= _MIN_NEW_COUNT)
        vocabulary.assign(dict.fromkeys([*vocabulary.rows, *common]))
    if any(extra_rows := [max(0, 1 + len(each.rows) - each.n_rows) for each in vocabularies]):
        append_rows(shim, extra_rows=extra_rows)
    tables = [*shim.module.tables, *([shim.module.chars.embed] if shim.module.chars else [])]
    for table, n_rows in zip(tables, n_known, strict=False):
        table.weight.data[1 + n_rows :] = table.weight.data[UNKNOWN]
    forget(shim.module)
    return sum(len(each.rows) for each in vocabularies) - sum(n_known)


def _read_vectors(vocab: Vocab, limit: int) -> tuple[torch.Tensor, torch.Tensor, torch.Tensor]:
    if vocab.vectors.mode != "default":
        raise SdpError(f"vectors_width needs a table of word vectors, not {vocab.vectors.mode}.")
    keys, rows = numpy.array(list(islice(vocab.vectors.key2row.items(), limit)), "uint64").T
    used, rows = numpy.unique(rows.astype("int64"), return_inverse=True)
    vectors = to_numpy(vocab.vectors.data)[used]
    return torch.tensor(keys.astype("int64")), torch.tensor(rows), torch.tensor(vectors)


def attrs_read(model: Model) -> list[Any]:
    return ["ORTH", "LOWER", *model.attrs["columns"]]


def type_embedder(model: Model, strings: StringStore) -> Callable[[Any], Words] | None:
    """The fast way from words' rows of `attrs_read` to their vectors, where there is one."""
    embed: Any = compiled(get_shim(model).module, TypeEmbedder)
    return embed and partial(embed, read=partial(_read, model, strings=strings))


def _forward(model: Model, docs: list[Doc], is_train: bool) -> tuple[list[Floats2d], Callable]:
    lengths = [len(doc) for doc in docs]
    if not any(lengths):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in docs], lambda d_vectors: []
    shim = get_shim(model)
    attrs = attrs_read(model)
    arrays = [doc.to_array(attrs) for doc in docs if len(doc)]
    values, strings = numpy.concatenate(arrays), docs[0].vocab.strings
    if not is_train and (embed := type_embedder(model, strings)):
        return split_array(embed(values).vectors(), lengths), lambda _: []
    if not is_train:  # without dropout, each distinct word needs embedding only once
        rows = values.view(f"V{values.itemsize * len(attrs)}").ravel()
        _, firsts, copies = numpy.unique(rows, return_index=True, return_inverse=True)
        inputs = _read(model, values[firsts], strings)
        distinct, _ = shim.run(*map(shim.tensor, inputs), is_train=False)
        return split_rows(distinct.index_select(0, shim.tensor(copies)), lengths), lambda _: []
    texts = [hash(array[:, 0].tobytes()) for array in arrays]
    places = [text + i for text, each in zip(texts, arrays, strict=True) for i in range(len(each))]
    inputs = _read(model, values, strings, places)
    forget(shim.module)  # words may have got rows
    output, backprop = shim.run(*map(shim.tensor, inputs), is_train=True)

    def backprop_embed(d_vectors: list[Floats2d]) -> list[Doc]:
        backprop([output], [xp2torch(model.ops.xp.concatenate(d_vectors), device=shim.device)])
        return []

    return split_rows(output, lengths), backprop_embed


def _read(
    model: Model, values: Any, strings: StringStore, places: list[int] | None = None
) -> tuple[Any, ...]:
    """The inputs of `WordEmbedding`, from each word's ORTH, LOWER and embedded attributes.

    Training gives the words' `places`, and then the vocabularies grow.
    """
    columns = list(zip(model.attrs["columns"], values[:, 2:].T.tolist(), strict=True))
    if places is None:  # the words are distinct already
        orths, forms = values[:, 0], numpy.arange(len(values))
    else:
        orths, forms = numpy.unique(values[:, 0], return_inverse=True)
    spellings = [_shorten(strings[orth]) for orth in orths.tolist()]
    chars = list(map(ord, "".join(spellings)))
    if places is not None:
        for attr, column in columns:
            model.attrs[attr].observe(column, places)
        model.attrs["characters"].observe(chars, (word for word in spellings for _ in word))
    return (
        numpy.array([model.attrs[attr].look_up(column) for attr, column in columns]).T,
        values[:, :2].astype("int64"),
        forms,
        model.attrs["characters"].look_up(chars),
        [len(spelling) for spelling in spellings],
    )


def _shorten(word: str) -> str:
    return word if len(word) <= 2 * _AFFIX_LENGTH else word[:_AFFIX_LENGTH] + word[-_AFFIX_LENGTH:]
