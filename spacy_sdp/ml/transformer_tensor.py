"""`Doc.tensor`: the `transformer_tensor` component, and its place in `.spacy` files."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import get_current_ops, to_numpy

from spacy_sdp.core import SdpError

NAME = "transformer_tensor"


@Language.factory(NAME, assigns=["doc.tensor"], default_config={"free": False})
def make_transformer_tensor(nlp: Language, name: str, free: bool) -> Callable[[Doc], Doc]:
    """Give each token the mean state of its pieces, over the layers that the transformer keeps.

    free: then keep only the last layer on the Doc. All of them take about 50 KB a word.
    """
    return partial(set_transformer_tensor, free=free)


def set_transformer_tensor(doc: Doc, free: bool = False) -> Doc:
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
    if free:
        doc._.trf_data = replace(doc._.trf_data, all_outputs=layers[-1:], last_layer_only=True)
    return doc


_KEY = "spacy_sdp.tensor"


def store_tensor(doc: Doc, tensor: Any) -> Doc:
    """A DocBin saves only the user data."""
    doc.user_data[_KEY] = to_numpy(tensor).astype("float16")
    return doc


def stored_tensor(doc: Doc) -> Any:
    return doc.user_data.get(_KEY)


def restore_tensor(doc: Doc, stored: Doc) -> Doc:
    """Give `doc` the tensor of a Doc with the same words, if that has one."""
    if (tensor := stored_tensor(stored)) is not None:
        ops: Any = get_current_ops()
        doc.tensor = ops.asarray2f(tensor.astype("float32"))
    return doc
