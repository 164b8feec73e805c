"""The file of pre-trained weights: a graph parser's encoder and network, with their vocabularies.

Format 1, from the paper's objective, has one GNN. Format 2 has any number of networks over one
encoder, in half precision. Of the encoder's word vectors it has only enough to recognize them.
Its first network also has its other weights and the relations that they predict, to repair trees.
"""

from collections.abc import Iterator, Mapping, Sequence
from copy import deepcopy
from pathlib import Path
from typing import Any, Literal

import safetensors.torch
import srsly
import torch
from thinc.api import Model
from torch import Tensor

from spacy_sdp.core import FormatError, SdpError
from spacy_sdp.files.streams import atomic_binary_output
from spacy_sdp.ml.shim import TorchShim, get_shim

Transfer = Literal["gnn", "encoder"]
Parts = Mapping[str, tuple[str, ...]]  # for each transfer, how its tensors' names start

FILE_NAME = "weights.bin"
_FORMAT_VERSION = 2
_BUNDLED = Path(__file__).parents[2] / "pipelines"
_PARTS = {"gnn": ("gnn.",), "encoder": ("gnn.", "root", "draft_scorer.")}
# Format 2 adds what doesn't depend on the labels: the projections, and the features of paths.
_PROJECTIONS = (
    f"{kind}_scorer.{end}." for kind in ("edge", "label") for end in ("head", "dependent")
)
_PARTS_2 = _PARTS | {
    "encoder": (
        *_PARTS["encoder"],
        *_PROJECTIONS,
        "paths.words.",
        "paths.relations.",
        "paths.shapes.",
    )
}
_SHOWN_DIFFERENCES = 4


class UnfitWeights(SdpError):
    """Weights of another model than the one that was to take them."""


def save_pretrained(model: Model, path: Path) -> None:
    encoder = model.get_ref("tok2vec").to_bytes()
    _write({"format_version": 1, **_network(model, _PARTS), "encoder": encoder}, path)


def save_networks(models: Sequence[Model], relations: Sequence[int], path: Path) -> None:
    encoder = models[0].get_ref("tok2vec").copy()
    for shim in _torch_shims(encoder):
        if vectors := getattr(shim.module, "vectors", None):
            shim.module.vectors = vectors.sample()
            shim.cfg = {"vectors_shape": (0, *shim.module.vectors.table.shape)}
        shim.module.half()
    networks = [_network(model, _PARTS_2, torch.float16) for model in models]
    taken, whole = _state(models[0], _PARTS_2["encoder"]), _state(models[0], ("",))
    rest = {name: whole[name].to("cpu", torch.float16) for name in whole if name not in taken}
    networks[0]["repair"] = {"rest": safetensors.torch.save(rest), "relations": list(relations)}
    _write({"format_version": 2, "networks": networks, "encoder": encoder.to_bytes()}, path)


def find_pretrained(name: str | Path) -> Path:
    """The file of bundled weights, or that of a pre-training run's folder."""
    path = Path(name)
    if str(name).isidentifier() and (_BUNDLED / name / FILE_NAME).is_file():
        path = _BUNDLED / name
    return path / FILE_NAME if path.is_dir() else path


def require_pretrained(name: str | Path) -> Path:
    if not (path := find_pretrained(name)).is_file():
        raise SdpError(f"There are no pre-trained weights at {path}. Run spacy-sdp pretrain first.")
    return path


def load_pretrained(model: Model, path: str | Path, transfer: Transfer) -> None:
    """Put the weights into an initialized model, which an error leaves as it was."""
    if transfer not in _PARTS:
        raise SdpError(f"transfer must be 'gnn' or 'encoder', not {transfer!r}.")
    saved = _read(require_pretrained(path))
    parts = _PARTS_2 if "networks" in saved else _PARTS
    needed = _layout(model, transfer, parts)
    networks = saved.get("networks", [saved])
    fits = ((list(_compare(each["layouts"][transfer], needed)), each) for each in networks)
    differences, network = min(fits, key=lambda fit: len(fit[0]))
    if differences:
        shown = "; ".join(differences[:_SHOWN_DIFFERENCES])
        n_more = len(differences) - _SHOWN_DIFFERENCES
        raise UnfitWeights(
            f"The weights in {path} don't fit the model: {shown}"
            f"{f'; and {n_more} more' if n_more > 0 else ''}. Use the settings of pre-training."
        )
    repairer = model.attrs.get("repairer")
    if callable(repairer) and (transfer != "encoder" or not _repairs(network, model)):
        raise UnfitWeights(
            f"The weights in {path} can't repair trees. That takes transfer = 'encoder', and the "
            "main network of pre-training with objective = 'heads', with the same scorers."
        )
    if transfer == "encoder":
        tok2vec, data = model.get_ref("tok2vec"), saved["encoder"]
        tok2vec.from_bytes(_with_own_vectors(tok2vec, data, path) if "networks" in saved else data)
    state = safetensors.torch.load(network["scorer"])
    wanted = {name: state[name] for name in _state(model, parts[transfer])}
    get_shim(model).module.load_state_dict(wanted, strict=False)
    if network["relations"] and "relations" in model.attrs:
        model.attrs["relations"].assign(network["relations"])
    if callable(repairer):
        rest = safetensors.torch.load(network["repair"]["rest"])
        repairer.fill(model, state | rest, network["repair"]["relations"])


def _repairs(network: dict[str, Any], model: Model) -> bool:
    """Whether the network was saved whole, and has the model's kinds of scorers."""
    if "repair" not in network:
        return False
    rest, own = safetensors.torch.load(network["repair"]["rest"]), _state(model, ("",))
    by_label = ("label_scorer.", "paths.output.")  # their first axis is the labels'
    return all(
        each.shape[name.startswith(by_label) :] == own[name].shape[name.startswith(by_label) :]
        for name, each in rest.items()
    )


def _with_own_vectors(tok2vec: Model, data: bytes, path: str | Path) -> bytes:
    """The saved encoder, with the model's word vectors in place of its sample of them."""
    saved = tok2vec.copy().from_bytes(data)
    for own, shim in zip(_torch_shims(tok2vec), _torch_shims(saved), strict=True):
        if sample := getattr(shim.module, "vectors", None):
            shim.module.vectors, shim.cfg = deepcopy(own.module.vectors), own.cfg
            if not shim.module.vectors.turn_to(sample):
                raise UnfitWeights(
                    f"The weights in {path} were pre-trained with other word vectors. Set "
                    "paths.vectors as it was then; for en_gnn, to en_core_web_md."
                )
    return saved.to_bytes()


def _torch_shims(model: Model) -> list[TorchShim]:
    return [shim for node in model.walk() for shim in node.shims if type(shim) is TorchShim]


def _network(model: Model, parts: Parts, dtype: torch.dtype = torch.float32) -> dict[str, Any]:
    state = {name: each.to("cpu", dtype) for name, each in _state(model, parts["encoder"]).items()}
    relations = model.attrs.get("relations")
    return {
        "layouts": {transfer: _layout(model, transfer, parts) for transfer in parts},
        "scorer": safetensors.torch.save(state),
        "relations": list(relations.rows) if relations else None,
    }


def _write(saved: dict[str, Any], path: Path) -> None:
    with atomic_binary_output(path) as output:
        output.write(srsly.msgpack_dumps(saved))


def _read(path: Path) -> Any:
    try:
        saved = srsly.msgpack_loads(path.read_bytes())
        version, _ = saved["format_version"], saved["encoder"]
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError("not weights from spacy-sdp pretrain, or damaged ones", path) from error
    if version > _FORMAT_VERSION:
        raise FormatError(f"has the newer format {version}; upgrade spacy-sdp", path)
    return saved


def _state(model: Model, prefixes: tuple[str, ...]) -> dict[str, Tensor]:
    state = get_shim(model).module.state_dict()
    return {name: each for name, each in state.items() if name.startswith(prefixes)}


def _layout(model: Model, transfer: str, parts: Parts) -> dict[str, str]:
    """What must agree for weights to fit, by name."""
    gnn = get_shim(model).module.gnn
    layout = {"the GNN": gnn.description} if gnn else {}
    tensors: dict[str, Any] = _state(model, parts[transfer])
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
