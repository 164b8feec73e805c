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
from spacy_sdp.dialogues.parser.network import TreeScorer
from spacy_sdp.ml.encoders.encoding import Segmented
from spacy_sdp.ml.parser_model import parser_model
from spacy_sdp.ml.shim import TorchShim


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


def _sizes(model: Model, docs: Sequence[Doc]) -> dict[str, int]:
    return {"n_signals": model.get_dim("n_signals")}
