"""`Doc.tensor` in `.spacy` files, which save only the user data."""

from typing import Any

from spacy.tokens import Doc
from thinc.api import get_current_ops, to_numpy

_KEY = "spacy_sdp.tensor"


def store_tensor(doc: Doc, tensor: Any) -> Doc:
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
