-- The file in this folder that has each TensorFlow op.
return {
}
