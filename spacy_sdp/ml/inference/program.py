"""Builds a graph of ONNX operators, and runs it."""

import os
from collections.abc import Callable, Iterator, Mapping
from itertools import count
from typing import Any

import numpy
from torch import Tensor

from spacy_sdp.ml.inference import onnx_format

Value = str  # the name of a tensor in a graph
Program = Callable[..., list[Any]]  # from an array for each input, to one for each output


class Graph:
    """Operators are as at https://onnx.ai/onnx/operators."""

    def __init__(self, names: Iterator[str] | None = None) -> None:
        self._names = names or map(str, count())
        self._inputs: dict[Value, str] = {}
        self._nodes: list[bytes] = []
        self._tensors: list[bytes] = []

    def input(self, dtype: str = "float32") -> Value:
        name = next(self._names)
        self._inputs[name] = dtype
        return name

    def op(self, operator: str, *inputs: Any, **attributes: Any) -> Value:
        """An input is a Value, a constant, or None for one that is left out."""
        return self.ops(1, operator, *inputs, **attributes)[0]

    def ops(self, n_outputs: int, operator: str, *inputs: Any, **attributes: Any) -> list[Value]:
        outputs = [next(self._names) for _ in range(n_outputs)]
        values = [self._value(each) for each in inputs]
        self._nodes.append(onnx_format.node(operator, values, outputs, attributes))
        return outputs

    def each(
        self, body: Callable[..., dict[Value, str]], sizes: Value, *columns: Value
    ) -> list[Value]:
        """Cut columns of int64 into runs of these sizes, and concatenate what `body` makes of each.

        `body` takes a Graph and a run of each column, and gives Values with their types.
        """
        inner = Graph(self._names)
        outputs = body(inner, *(inner.input("int64") for _ in columns))
        runs = [self.op("SplitToSequence", each, sizes) for each in columns]
        results = self.ops(len(outputs), "SequenceMap", *runs, body=inner._write(outputs))
        return [self.op("ConcatFromSequence", each, axis=0) for each in results]

    def compile(self, *outputs: Value) -> Program:
        """A program works in its caller's thread, without the GIL. Threads may share it, and a
        forked child may use it."""
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # or it reports its use to Microsoft
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_cpu_mem_arena = options.enable_mem_pattern = False  # they keep the peak
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.log_severity_level = 3
        model = onnx_format.model(self._write(dict.fromkeys(outputs)))
        session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        inputs = self._inputs

        def run(*arrays: Any) -> list[Any]:
            given = zip(inputs.items(), arrays, strict=True)
            return session.run(outputs, {n: numpy.asarray(a, dtype) for (n, dtype), a in given})

        return run

    def _value(self, given: Any) -> Value:
        if given is None or isinstance(given, str):
            return given or ""
        values = given.detach().numpy() if isinstance(given, Tensor) else numpy.asarray(given)
        name = next(self._names)
        self._tensors.append(onnx_format.tensor(name, values))
        return name

    def _write(self, outputs: Mapping[Value, str | None]) -> bytes:
        inputs = [onnx_format.variable(*each) for each in self._inputs.items()]
        results = [onnx_format.variable(*each) for each in outputs.items()]
        return onnx_format.graph(self._nodes, self._tensors, inputs, results)
