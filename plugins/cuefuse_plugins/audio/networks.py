"""Opens the small ONNX networks that listen to sound."""

from pathlib import Path
from typing import Any


def network(path: Path) -> Any:
    """An ONNX Runtime session on one thread: these networks are recurrent, and gain nothing from more."""
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
