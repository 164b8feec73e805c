"""The `transformer_tensor` component."""

from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import get_current_ops

from spacy_sdp.core.errors import SdpError

NAME = "transformer_tensor"


@Language.component(NAME, assigns=["doc.tensor"])
def set_transformer_tensor(doc: Doc) -> Doc:
    """Give each token the mean state of its pieces, over the layers that the transformer keeps."""
    if not len(doc):
        return doc
    output = getattr(doc._, "trf_data", None)
    if not hasattr(output, "all_outputs"):
        raise SdpError(f"'{NAME}' needs a curated_transformer before it, as in en_core_web_trf.")
    ops: Any = get_current_ops()
    layers = doc._.trf_data.all_outputs
    states: Any = sum(layer.dataXd for layer in layers) / len(layers)
    if len(states):
        doc.tensor = ops.reduce_mean(ops.asarray2f(states), ops.asarray1i(layers[0].lengths))
    else:  # whitespace has no pieces
        doc.tensor = ops.alloc2f(len(doc), states.shape[1])
    return doc
