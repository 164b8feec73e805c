"""Runs a curated transformer's RoBERTa without padding, and in low precision if so asked."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import torch
from spacy import registry
from thinc.api import Model
from torch import Tensor, nn

from spacy_sdp.ml.low_precision import low_precision_linear
from spacy_sdp.ml.segments import chunks

_STRIDED = "spacy-curated-transformers.WithStridedSpans.v1"
_CHUNK_PIECES = 512  # enough for fast products, and few enough to stay in the CPU's cache

Project = Callable[[nn.Linear, Tensor], Tensor]


@registry.architectures("spacy_sdp.PackedSpans.v1")
def build_packed_spans(
    stride: int = 96, window: int = 128, batch_size: int = 384, low_precision: bool = False
) -> Callable[[Model], Model]:
    """A RoBERTa's `with_spans`, as `WithStridedSpans` is, that pads nothing to predict on a CPU.

    stride: the pieces from one span's start to the next one's.
    window: the most pieces in a span.
    batch_size: the most spans that go to the transformer at once.
    low_precision: predict in bfloat16 on a CPU that has it, and with int8 on another x86 one.
    """
    strided = registry.architectures.get(_STRIDED)

    def with_spans(transformer: Model) -> Model:
        # Saved weights fit either architecture, since the layers and attributes are the same.
        attrs = strided(stride, window, batch_size)(transformer).attrs
        forward = partial(_forward, low_precision=low_precision)
        return Model("with_strided_spans", forward, init=_init, layers=[transformer], attrs=attrs)

    return with_spans


def encode(encoder: Any, spans: Sequence[Tensor], project: Project) -> list[Tensor]:
    """The states of the embeddings and of each layer, with one span's rows after another's."""
    lengths = [len(span) for span in spans]
    states = [torch.cat([encoder.embeddings(span[None])[0] for span in spans])]
    for layer in encoder.layers:
        projections = project(layer.mha.input, states[-1]).split(lengths)
        attended = torch.cat([_attend(each, layer.mha.num_heads) for each in projections])
        mixed = layer.attn_output_layernorm(states[-1] + project(layer.mha.output, attended))
        hidden = layer.ffn.activation(project(layer.ffn.intermediate, mixed))
        states.append(layer.ffn_output_layernorm(mixed + project(layer.ffn.output, hidden)))
    return states


def _attend(projections: Tensor, n_heads: int) -> Tensor:
    """One span's queries, keys and values, (pieces, 3 * width), to (pieces, width)."""
    by_head = projections.view(1, len(projections), 3, n_heads, -1).permute(2, 0, 3, 1, 4)
    return nn.functional.scaled_dot_product_attention(*by_head)[0].transpose(0, 1).flatten(1)


def _strided(model: Model, transformer: Model) -> Model:
    return registry.architectures.get(_STRIDED)(**model.attrs)(transformer)


def _init(model: Model, X: Any = None, Y: Any = None) -> None:
    _strided(model, model.layers[0]).initialize(X, Y)


def _forward(model: Model, X: Any, is_train: bool, *, low_precision: bool) -> Any:
    (transformer,) = model.layers
    if not is_train and model.ops.device_type == "cpu":
        project = low_precision_linear if low_precision else nn.Linear.__call__
        transformer = Model("packed", partial(_predict, project=project), layers=[transformer])
    return _strided(model, transformer)(X, is_train)


@torch.no_grad()
def _predict(model: Model, spans: Any, is_train: bool, *, project: Project) -> Any:
    from spacy_curated_transformers.models.output import TransformerModelOutput

    transformer: Any = model.layers[0]
    encoder = transformer.shims[0]._model.curated_encoder
    encoder.embeddings.eval()  # Thinc's shim turns dropout on again to train
    last_only = not transformer.attrs["_all_layer_outputs"]
    outputs: list[Any] = []
    for chunk in chunks(spans, _CHUNK_PIECES):
        states = encode(encoder, [torch.tensor(span).long() for span in chunk], project)
        lengths = [len(span) for span in chunk]
        layers = [layer.split(lengths) for layer in (states[-1:] if last_only else states)]
        outputs += ([layer.numpy() for layer in span] for span in zip(*layers, strict=True))
    return TransformerModelOutput(outputs=outputs, last_layer_only=last_only), None
