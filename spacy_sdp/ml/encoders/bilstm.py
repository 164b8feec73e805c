"""The paper's BiLSTM, for the `encode` slot of `spacy.Tok2Vec.v2`."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy
from spacy import registry
from thinc.api import Model, xp2torch
from thinc.types import Floats2d
from torch import nn

from spacy_sdp.core import SdpError
from spacy_sdp.ml.inference import threads
from spacy_sdp.ml.inference.compiling import compiled
from spacy_sdp.ml.inference.groups import Group, SequenceGraph
from spacy_sdp.ml.inference.lstm import bilstm
from spacy_sdp.ml.inference.program import Program, Value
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
    return Model("bilstm", run_compiled, init=_init, dims=dims, shims=[shim])


def check_width(width: int) -> None:
    if width % 2:
        raise SdpError(f"A BiLSTM's width counts both directions, so it can't be odd ({width}).")


def _init(model: Model, X: list[Floats2d] | None = None, Y: Any = None) -> None:
    if X:
        model.set_dim("nI", X[0].shape[1], force=True)
    get_shim(model).build(input_width=model.get_dim("nI"))


def compile_bilstm(lstm: BiLSTM, below: nn.Module | None = None, *, int8: bool = True) -> Program:
    """From concatenated sequences and their lengths, none of them 0, to their states.

    below: the layer that makes the inputs. It is faster if that tells their limit.
    """
    graph, limit = SequenceGraph(), output_limit(below)

    def encode(group: Group) -> list[Value]:
        return [bilstm(group, lstm, limit, int8=int8)]

    return graph.compile(*graph.by_groups(encode, alone=int8 and not limit))


def run_program(program: Program, X: Sequence[Any]) -> list[Floats2d]:
    """Share sequences among threads, for a program with the inputs of `compile_bilstm`'s.

    At least one sequence must have words. Copies, which chats have many of, run once.
    """
    firsts: dict[bytes, int] = {}
    sources = [firsts.setdefault(sequence.tobytes(), index) for index, sequence in enumerate(X)]
    X = [sequence if sources[index] == index else sequence[:0] for index, sequence in enumerate(X)]
    lengths = [len(sequence) for sequence in X]
    filled, sizes = [sequence for sequence in X if len(sequence)], list(filter(None, lengths))
    tasks = (
        partial(program, numpy.concatenate(filled[share]), sizes[share])
        for share in threads.shares(sizes)
    )
    outputs = [output for (output,) in threads.start(tasks, sum(sizes))]
    found = split_array(numpy.concatenate(outputs), lengths)
    return [found[source] for source in sources]


def run_compiled(
    model: Model, X: list[Floats2d], is_train: bool, make: Callable[..., Program] = compile_bilstm
) -> tuple[list[Floats2d], Callable]:
    """As `run_on_sequences`, but where it can, it predicts with the program that `make` gives."""
    predicts = not is_train and any(map(len, X))
    if predicts and (program := compiled(get_shim(model).module, make)):
        return run_program(program, X), lambda dY: X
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
