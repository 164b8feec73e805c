"""The file of pre-trained weights: a graph parser's GNN and encoder, with their vocabularies."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import srsly
from thinc.api import Model
from torch import Tensor

from spacy_sdp.core import FormatError, SdpError
from spacy_sdp.files.streams import atomic_binary_output
from spacy_sdp.ml.shim import TorchShim, get_shim

Transfer = Literal["gnn", "encoder"]

FILE_NAME = "weights.bin"
_FORMAT_VERSION = 1
_SCORER_PARTS = {"gnn": ("gnn.",), "encoder": ("gnn.", "root", "draft_scorer.")}
_SHOWN_DIFFERENCES = 4


def save_pretrained(model: Model, path: Path) -> None:
    state = {name: each.cpu() for name, each in _scorer_state(model, "encoder").items()}
    relations = model.attrs.get("relations")
    saved = {
        "format_version": _FORMAT_VERSION,
        "layouts": {transfer: _layout(model, transfer) for transfer in _SCORER_PARTS},
        "scorer": safetensors.torch.save(state),
        "relations": list(relations.rows) if relations else None,
        "encoder": model.get_ref("tok2vec").to_bytes(),
    }
    with atomic_binary_output(path) as output:
        output.write(srsly.msgpack_dumps(saved))


def load_pretrained(model: Model, path: Path, transfer: Transfer) -> None:
    """Put the weights into an initialized model, which an error leaves as it was."""
    if transfer not in _SCORER_PARTS:
        raise SdpError(f"transfer must be 'gnn' or 'encoder', not {transfer!r}.")
    saved = _read(path / FILE_NAME if path.is_dir() else path)
    if differences := list(_compare(saved["layouts"][transfer], _layout(model, transfer))):
        shown = "; ".join(differences[:_SHOWN_DIFFERENCES])
        n_more = len(differences) - _SHOWN_DIFFERENCES
        raise SdpError(
            f"The weights in {path} don't fit the model: {shown}"
            f"{f'; and {n_more} more' if n_more > 0 else ''}. Use the settings of pre-training."
        )
    state = safetensors.torch.load(saved["scorer"])
    wanted = {name: state[name] for name in _scorer_state(model, transfer)}
    get_shim(model).module.load_state_dict(wanted, strict=False)
    if saved["relations"] and "relations" in model.attrs:
        model.attrs["relations"].assign(saved["relations"])
    if transfer == "encoder":
        model.get_ref("tok2vec").from_bytes(saved["encoder"])


def _read(path: Path) -> Any:
    if not path.is_file():
        raise SdpError(f"There are no pre-trained weights at {path}. Run spacy-sdp pretrain first.")
    try:
        saved = srsly.msgpack_loads(path.read_bytes())
        version, _ = saved["format_version"], saved["layouts"]
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError("not weights from spacy-sdp pretrain, or damaged ones", path) from error
    if version > _FORMAT_VERSION:
        raise FormatError(f"has the newer format {version}; upgrade spacy-sdp", path)
    return saved


def _scorer_state(model: Model, transfer: str) -> dict[str, Tensor]:
    state = get_shim(model).module.state_dict()
    return {name: each for name, each in state.items() if name.startswith(_SCORER_PARTS[transfer])}


def _layout(model: Model, transfer: str) -> dict[str, str]:
    """What must agree for weights to fit, by name."""
    gnn = get_shim(model).module.gnn
    layout = {"the GNN": gnn.description} if gnn else {}
    tensors: dict[str, Any] = _scorer_state(model, transfer)
    for number, node in enumerate(model.get_ref("tok2vec").walk() if transfer == "encoder" else []):
        name = f"encoder layer {number}"
        layout[name] = " ".join([node.name, *map(str, node.attrs.get("columns", ()))])
        tensors |= {
            f"{name}, {p}": node.get_param(p) for p in node.param_names if node.has_param(p)
        }
        for shim in node.shims:
            if isinstance(shim, TorchShim):
                tensors |= {f"{name}, {p}": each for p, each in shim.module.named_parameters()}
    return layout | {name: "×".join(map(str, each.shape)) for name, each in tensors.items()}


def _compare(saved: dict[str, str], needed: dict[str, str]) -> Iterator[str]:
    for name in needed | saved:
        if saved.get(name) != needed.get(name):
            there, here = saved.get(name, "absent"), needed.get(name, "absent")
            yield f"{name} is {there} there and {here} here"
