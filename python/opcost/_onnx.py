"""An ONNX ModelProto, without its weights."""

import math
from typing import Any

import onnx
from google.protobuf.message import Message

from ._models import Model

_LARGEST_KEPT = 1024  # elements. The engine reads no larger tensor: OC_MAX_INDEX_VALUES in src/base/limits.h

# The messages that may hold a tensor. Any other is copied whole.
_HOLDERS = (
    onnx.ModelProto,
    onnx.GraphProto,
    onnx.FunctionProto,
    onnx.NodeProto,
    onnx.AttributeProto,
    onnx.SparseTensorProto,
    onnx.TrainingInfoProto,
)


def _copy_without_weights(source: Any, copy: Any) -> None:
    if isinstance(source, onnx.TensorProto) and math.prod(source.dims) > _LARGEST_KEPT:
        copy.MergeFrom(onnx.TensorProto(name=source.name, dims=source.dims, data_type=source.data_type))
        return
    if not isinstance(source, _HOLDERS):
        copy.CopyFrom(source)
        return
    copy.SetInParent()
    for field, value in source.ListFields():
        if isinstance(value, Message):
            _copy_without_weights(value, getattr(copy, field.name))
        elif field.message_type is not None:
            for item in value:
                _copy_without_weights(item, getattr(copy, field.name).add())
        elif isinstance(value, (str, bytes, int, float)):
            setattr(copy, field.name, value)
        else:
            getattr(copy, field.name).extend(value)


def from_proto(model: onnx.ModelProto) -> Model:
    copy = onnx.ModelProto()
    _copy_without_weights(model, copy)
    return Model(model.graph.name or "model", copy.SerializeToString())
