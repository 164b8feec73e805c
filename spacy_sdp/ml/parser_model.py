"""The Thinc model of both parsers: an encoder, and beside it a PyTorch network of scorers.

What a parser scores depends on what it has decoded so far. So the model gives the words' vectors,
one segment after another, and the component runs the network over them in stages. In training,
the callback takes the vectors' gradient.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spacy.tokens import Doc
from thinc.api import Model, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from spacy_sdp.ml.encoders.encoding import Segmented, encode, initialize_encoder
from spacy_sdp.ml.precision import with_precision
from spacy_sdp.ml.shim import TorchShim, get_shim, split_rows


def parser_model(
    name: str,
    tok2vec: Model[list[Doc], list[Floats2d]],
    shim: TorchShim,
    sizes: Callable[[Model, Sequence[Doc]], dict[str, int]],
    mixed_precision: bool,
    **options: Any,
) -> Model[Segmented, Tensor]:
    """`sizes` gives the network's, but for its input and its labels. `options` are Thinc's."""
    forward, init = with_precision(_forward, mixed_precision), partial(_init, sizes=sizes)
    refs: Any = {"tok2vec": tok2vec}
    return Model(name, forward, init=init, layers=[tok2vec], refs=refs, shims=[shim], **options)


def get_network(model: Model) -> Any:
    return get_shim(model).module


def _init(model: Model, X: Segmented | None = None, Y: Any = None, *, sizes: Callable) -> None:
    docs = X.docs if X else []
    width = initialize_encoder(model.get_ref("tok2vec"), docs)
    get_shim(model).build(input_width=width, n_labels=model.get_dim("nO"), **sizes(model, docs))


def _forward(model: Model, X: Segmented, is_train: bool) -> tuple[Tensor, Callable]:
    vectors, backprop = encode(model.get_ref("tok2vec"), X.docs, X.segments, is_train)
    shim, lengths = get_shim(model), [len(each) for each in vectors]
    shim.set_mode(is_train)
    words = xp2torch(model.ops.xp.concatenate(vectors), requires_grad=is_train, device=shim.device)
    return words, lambda d_words: backprop(split_rows(d_words, lengths))
