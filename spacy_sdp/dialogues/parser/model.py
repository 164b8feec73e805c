"""The dialogue parser's model: an encoder, and the network that scores trees."""

from collections.abc import Sequence
from functools import partial

from spacy import registry
from spacy.tokens import Doc
from thinc.api import Model
from thinc.types import Floats2d
from torch import Tensor

from spacy_sdp.core import SdpError
from spacy_sdp.dialogues.parser.links import LinkScorer
from spacy_sdp.dialogues.parser.network import ThreadedScorer, TreeScorer
from spacy_sdp.dialogues.parser.replies.network import ReplyScorer
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.layers.embedding import FixedVectors
from spacy_sdp.ml.parser_model import parser_model
from spacy_sdp.ml.shim import TorchShim, get_shim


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

    link_window: how many turns back a link may reach any word.
    link_reach, link_ahead: how many turns back, and forward, it may reach a root.
    learn_rate_scale: how many times as fast as a pre-trained `tok2vec` the new layers learn.
    mixed_precision: multiply matrices in bfloat16, on a GPU or CPU that has it.
    """
    if link_window < 1 or link_width % 2:
        raise SdpError("link_window must be at least 1, and link_width must be even.")
    if min(link_reach, link_ahead) < 0:
        raise SdpError("link_reach and link_ahead can't be negative.")
    reach = {"window": link_window, "reach": link_reach, "ahead": link_ahead}
    make_link_scorer = partial(LinkScorer, width=link_width, dropout=link_dropout, **reach)
    widths = {"edge_width": edge_width, "label_width": label_width}
    make_module = partial(TreeScorer, make_link_scorer=make_link_scorer, dropout=dropout, **widths)
    shim, dims = TorchShim(make_module, learn_rate_scale), {"nO": None, "n_signals": None}
    return parser_model("tree_parser", tok2vec, shim, _sizes, mixed_precision, dims=dims)


@registry.architectures("spacy_sdp.TreeParser.v2")
def build_threaded_parser(
    tok2vec: Model[list[Doc], list[Floats2d]],
    edge_width: int = 192,
    label_width: int = 96,
    dropout: float = 0.2,
    link_width: int = 0,
    link_reach: int = 8,
    reply_width: int = 128,
    reply_window: int = 60,
    reply_rows: int = 8000,
    reply_dropout: float = 0.4,
    learn_rate_scale: float = 1.0,
    mixed_precision: bool = False,
) -> Model[Segmented, Tensor]:
    """As v1, but it finds EDUs itself, reads their signals, and links turns with a reply scorer.

    link_width, link_reach: the size of the scorer that joins a turn's sentences, and how many of
        them back it sees. With a width of 0, each hangs from the one before.
    reply_window: how many turns back a reply may reach.
    reply_rows: the size of the reply scorer's own table of hashed words.
    """
    if min(reply_window, reply_rows, link_reach) < 1 or link_width % 2 or reply_width % 2:
        raise SdpError(
            "reply_window, reply_rows and link_reach must be at least 1, and link_width and "
            "reply_width must be even."
        )
    links = partial(LinkScorer, width=link_width, window=1, reach=link_reach, dropout=reply_dropout)
    replies = {"width": reply_width, "window": reply_window, "rows": reply_rows}
    make_module = partial(
        ThreadedScorer,
        make_link_scorer=links if link_width else _no_scorer,
        make_reply_scorer=partial(ReplyScorer, dropout=reply_dropout, **replies),
        edge_width=edge_width,
        label_width=label_width,
        dropout=dropout,
        mixed_precision=mixed_precision,
    )
    return parser_model(
        "threaded_parser",
        tok2vec,
        TorchShim(make_module, learn_rate_scale),
        _threaded_sizes,
        mixed_precision,
        dims={"nO": None, "n_signals": None},
        attrs={"has_replies": True},
    )


def _no_scorer(*sizes: int) -> None:
    return None


def fixed_vectors(model: Model) -> FixedVectors | None:
    """The pre-trained word vectors that the encoder holds, if any."""
    embeds = (get_shim(node).module for node in model.walk() if node.name == "word_embed")
    return next((embed.vectors for embed in embeds), None)


def _threaded_sizes(model: Model, docs: Sequence[Doc]) -> dict[str, int]:
    vectors = fixed_vectors(model)
    return _sizes(model, docs) | {"vectors_width": vectors.table.shape[1] if vectors else 0}


def _sizes(model: Model, docs: Sequence[Doc]) -> dict[str, int]:
    return {"n_signals": model.get_dim("n_signals")}
