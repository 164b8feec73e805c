"""Fast prediction on a CPU: trained layers as ONNX Runtime programs, made from their weights."""
