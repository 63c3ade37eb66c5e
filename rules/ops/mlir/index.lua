-- The file in this folder that has each MLIR op.
return {
}
