func.func @main(%x: tensor<8xf32>) -> tensor<8xf32> {
  tf_executor.graph {
    %done = tf_executor.island wraps "tf.NoOp"() : () -> ()
  }
  return %x : tensor<8xf32>
}
