"""The few messages of ONNX's file format that a program needs.

The `onnx` package writes them too, but importing it adds a fifth to a pipeline's start-up.
The numbers are those of the fields in its `onnx.proto`.
"""

import struct
from typing import Any

import numpy

_IR_VERSION = 10
_OPSETS = {"": 21, "com.microsoft": 1}
_TYPES = {"float32": 1, "uint8": 2, "int8": 3, "int32": 6, "int64": 7, "bool": 9, "float64": 11}
FLOAT, INT32 = _TYPES["float32"], _TYPES["int32"]
_ATTRIBUTES = {float: (1, 2), int: (2, 3), str: (3, 4), bytes: (5, 6), list: (7, 8)}  # type, field


def model(graph: bytes) -> bytes:
    return _message(
        {1: _IR_VERSION, 7: graph, 8: [_message({1: d, 2: v}) for d, v in _OPSETS.items()]}
    )


def graph(
    nodes: list[bytes], tensors: list[bytes], inputs: list[bytes], outputs: list[bytes]
) -> bytes:
    return _message({1: nodes, 2: "graph", 5: tensors, 11: inputs, 12: outputs})


def node(operator: str, inputs: list[str], outputs: list[str], attributes: dict[str, Any]) -> bytes:
    """An attribute is a number, a string, a graph or a list of integers."""
    domain, _, name = operator.rpartition(".")
    written = [_attribute(*each) for each in attributes.items()]
    return _message({1: inputs, 2: outputs, 4: name, 5: written, 7: domain})


def tensor(name: str, values: numpy.ndarray) -> bytes:
    data = values.astype(values.dtype.newbyteorder("<"), copy=False).tobytes()
    return _message({1: list(values.shape), 2: _TYPES[values.dtype.name], 8: name, 9: data})


def variable(name: str, dtype: str | None = None) -> bytes:
    """A tensor of any shape. The type of a program's output can be inferred."""
    return _message({1: name, 2: _message({1: _message({1: _TYPES[dtype]})}) if dtype else []})


def _attribute(name: str, value: Any) -> bytes:
    kind, field = _ATTRIBUTES[type(value)]
    return _message({1: name, field: value, 20: kind})


def _message(fields: dict[int, Any]) -> bytes:
    """In the wire format of Protocol Buffers. A list is a repeated field."""
    parts: list[bytes] = []
    for number, values in fields.items():
        for value in values if isinstance(values, list) else [values]:
            if isinstance(value, int):
                parts += _varint(number << 3), _varint(value % 2**64)
            elif isinstance(value, float):
                parts += _varint(number << 3 | 5), struct.pack("<f", value)
            else:
                data = value.encode() if isinstance(value, str) else value
                parts += _varint(number << 3 | 2), _varint(len(data)), data
    return b"".join(parts)


def _varint(number: int) -> bytes:
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + _varint(number >> 7)
