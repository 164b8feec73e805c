"""The dialogue parser's model: an encoder, and the network that scores trees."""

from collections.abc import Callable
from functools import partial
from typing import Any

from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model, xp2torch
from thinc.types import Floats2d
from torch import Tensor

from spacy_sdp.architectures.encoding import Segmented, encode, initialize_encoder
from spacy_sdp.architectures.precision import with_precision
from spacy_sdp.architectures.shim import TorchShim, get_shim, split_rows
from spacy_sdp.errors import SdpError
from spacy_sdp.nn.tree_scorer import TreeScorer


@registry.architectures("spacy_sdp.TreeParser.v1")
def build_tree_parser(
    tok2vec: Model[list[Doc], list[Floats2d]],
    edge_width: int = 192,
    label_width: int = 96,
    dropout: float = 0.2,
    link_width: int = 96,
    link_window: int = 4,
    link_dropout: float = 0.3,
    learn_rate_scale: float = 1.0,
    mixed_precision: bool = False,
    link_reach: int = 0,
    link_ahead: int = 0,
) -> Model[Segmented, Tensor]:
    """Biaffine scorers for the arcs inside turns, and a scorer of the links between them.

    Labels depend on the decoded arcs, and links on the decoded roots. So the model gives the words'
    vectors, the component asks the shim's `TreeScorer` for each stage, and the callback takes the
    loss.

    link_window: how many turns back a link may reach any word.
    link_reach, link_ahead: how many turns back, and forward, it may reach a root.
    learn_rate_scale: how many times as fast as a pre-trained `tok2vec` the new layers learn.
    mixed_precision: multiply matrices in bfloat16, on a GPU or CPU that has it.
    """
    if link_window < 1 or link_width % 2:
        raise SdpError("link_window must be at least 1, and link_width must be even.")
    if min(link_reach, link_ahead) < 0:
        raise SdpError("link_reach and link_ahead can't be negative.")
    make_module = partial(
        TreeScorer,
        edge_width=edge_width,
        label_width=label_width,
        dropout=dropout,
        link_width=link_width,
        link_window=link_window,
        link_dropout=link_dropout,
        link_reach=link_reach,
        link_ahead=link_ahead,
    )
    return Model(
        "tree_parser",
        with_precision(_forward, mixed_precision),
        init=_init,
        layers=[tok2vec],
        refs={"tok2vec": tok2vec},
        dims={"nO": None, "n_signals": None},
        shims=[TorchShim(make_module, learn_rate_scale)],
    )


def _init(model: Model, X: Segmented | None = None, Y: Any = None) -> None:
    get_shim(model).build(
        input_width=initialize_encoder(model.get_ref("tok2vec"), X.docs if X else []),
        n_labels=model.get_dim("nO"),
        n_signals=model.get_dim("n_signals"),
    )


def _forward(model: Model, X: Segmented, is_train: bool) -> tuple[Tensor, Callable]:
    vectors, backprop_encode = encode(model.get_ref("tok2vec"), X.docs, X.segments, is_train)
    shim, xp = get_shim(model), model.ops.xp
    shim.module.train(is_train)
    words = xp2torch(xp.concatenate(vectors), requires_grad=is_train, device=shim.device)

    def backprop(loss: Tensor) -> None:
        loss.backward()
        assert words.grad is not None
        backprop_encode(split_rows(words.grad, [len(each) for each in vectors]))

    return words, backprop
