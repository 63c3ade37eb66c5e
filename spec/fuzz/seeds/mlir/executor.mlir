func.func @main(%x: tensor<8xf32>, %p: tensor<i1>) -> tensor<8xf32> {
  %0 = tf_executor.graph {
    %a, %done = tf_executor.island wraps "tf.Relu"(%x) : (tensor<8xf32>) -> tensor<8xf32>
    %s:3 = tf_executor.Switch %a, %p : tensor<8xf32>
    %m:3 = tf_executor.Merge %s#0, %s#1 : tensor<8xf32>
    tf_executor.fetch %m#0, %done : tensor<8xf32>, !tf_executor.control
  }
  return %0 : tensor<8xf32>
}
