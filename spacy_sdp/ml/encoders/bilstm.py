"""The paper's BiLSTM, for the `encode` slot of `spacy.Tok2Vec.v2`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from spacy import registry
from thinc.api import Model, xp2torch
from thinc.types import Floats2d
from torch import nn

from spacy_sdp.core import SdpError
from spacy_sdp.ml.inference import threads
from spacy_sdp.ml.inference.compiling import compiled
from spacy_sdp.ml.inference.groups import SequenceGraph, SequenceProgram, Words
from spacy_sdp.ml.inference.lstm import bilstm
from spacy_sdp.ml.inference.rounding import output_limit
from spacy_sdp.ml.layers.batching import split_array
from spacy_sdp.ml.layers.lstm import BiLSTM
from spacy_sdp.ml.shim import TorchShim, get_shim, split_rows


@registry.architectures("spacy_sdp.BiLSTM.v1")
def build_bilstm(
    width: int, depth: int, dropout: float = 0.2, residual: bool = True
) -> Model[list[Floats2d], list[Floats2d]]:
    """Encode each sequence with `depth` layers. `width` counts both directions."""
    check_width(width)
    make_module = partial(BiLSTM, width=width, depth=depth, dropout=dropout, residual=residual)
    dims, shim = {"nI": None, "nO": width}, TorchShim(make_module)
    return Model("bilstm", _forward, init=_init, dims=dims, shims=[shim])


def check_width(width: int) -> None:
    if width % 2:
        raise SdpError(f"A BiLSTM's width counts both directions, so it can't be odd ({width}).")


def _init(model: Model, X: list[Floats2d] | None = None, Y: Any = None) -> None:
    if X:
        model.set_dim("nI", X[0].shape[1], force=True)
    get_shim(model).build(input_width=model.get_dim("nI"))


def compile_bilstm(
    lstm: BiLSTM, below: nn.Module | None = None, *, int8: bool = True
) -> SequenceProgram:
    """From sequences to their states.

    below: the layer that makes the inputs. It is faster if that tells their limit.
    """
    limit = output_limit(below)
    graph = SequenceGraph(alone=int8 and not limit)
    return graph.compile(*graph.by_groups(lambda group: [bilstm(group, lstm, limit, int8=int8)]))


def run_program(program: SequenceProgram, words: Words, lengths: Sequence[int]) -> Any:
    """Share concatenated sequences among threads, for a program with one output."""
    shares = threads.shares(list(filter(None, lengths)))
    tasks = (program.task(words[share.words], share.lengths) for share in shares)
    return threads.join(threads.start(tasks, len(words)))[0]


def _forward(model: Model, X: list[Floats2d], is_train: bool) -> tuple[list[Floats2d], Callable]:
    lengths = [len(sequence) for sequence in X]
    lstm = get_shim(model).module
    if not is_train and any(lengths) and (program := compiled(lstm, compile_bilstm)):
        output = run_program(program, Words.of(model.ops.xp.concatenate(X)), lengths)
        return split_array(output, lengths), lambda dY: X
    return run_on_sequences(model, X, is_train)


def run_on_sequences(
    model: Model, X: list[Floats2d], is_train: bool
) -> tuple[list[Floats2d], Callable]:
    """The forward pass of a module that takes concatenated sequences and their lengths."""
    lengths = [len(sequence) for sequence in X]
    if not any(lengths):
        return [model.ops.alloc2f(0, model.get_dim("nO")) for _ in X], lambda dY: X
    shim, xp = get_shim(model), model.ops.xp
    words = xp2torch(xp.concatenate(X), requires_grad=is_train, device=shim.device)
    output, backprop = shim.run(words, lengths, is_train=is_train)

    def backprop_bilstm(dY: list[Floats2d]) -> list[Floats2d]:
        d_words, _ = backprop([output], [xp2torch(xp.concatenate(dY), device=shim.device)])
        return split_rows(d_words, lengths)

    return split_rows(output, lengths), backprop_bilstm
