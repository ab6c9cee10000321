"""Builds small ONNX networks for tests."""

import numpy as np
import onnx
from onnx import numpy_helper, parser

HEADER = '<ir_version: 9, opset_import: ["": 17]>'
PEAK = "net (float[1, n] x) => (float[1, 2] y) { top = ReduceMax<axes=[1]>(x) y = MatMul(top, gains) }"


def network(graph=PEAK):
    model = parser.parse_model(HEADER + graph)
    model.graph.initializer.append(numpy_helper.from_array(np.array([[1, 10]], np.float32), "gains"))
    return model


def write_network(path, graph=PEAK, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    onnx.save(network(graph), path, **options)
    return path
