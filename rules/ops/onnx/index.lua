-- The file in this folder that has each ONNX op.
return {
}
