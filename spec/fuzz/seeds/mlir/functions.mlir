#place = loc("model.py":3:4)
module attributes {tf.versions = {producer = 1000 : i32}} {
  func.func @main(%x: tensor<?x4xf32> {tf._user_specified_name = "x"}, %flag: tensor<i1>,
                  %v: tensor<!tf_type.resource<tensor<4x5xf32>>>) -> tensor<*xf32> {
    %to = "tf.Const"() <{value = dense<[-1, 4]> : tensor<2xi32>}> : () -> tensor<2xi32> loc(#place)
    %0 = "tf.Reshape"(%x, %to) : (tensor<?x4xf32>, tensor<2xi32>) -> tensor<?x4xf32>
    %w = "tf.ReadVariableOp"(%v) : (tensor<!tf_type.resource<tensor<4x5xf32>>>) -> tensor<4x5xf32>
    %1 = "tf.MatMul"(%0, %w) {transpose_a = false, shape = #tf_type.shape<?x5>} : (tensor<?x4xf32>, tensor<4x5xf32>) -> tensor<?x5xf32>
    %2 = "tf.IfRegion"(%flag) ({
      %3 = func.call @leak(%1) : (tensor<?x5xf32>) -> tensor<?x5xf32>
      "tf.Yield"(%3) : (tensor<?x5xf32>) -> ()
    }, {
      "tf.Yield"(%1) : (tensor<?x5xf32>) -> ()
    }) {is_stateless = true} : (tensor<i1>) -> tensor<*xf32>
    return %2 : tensor<*xf32>
  }
  func.func private @leak(%a: tensor<?x5xf32>) -> tensor<?x5xf32> {
    %c = "tf.Const"() {value = dense<"0x0000803F"> : tensor<1xf32>} : () -> tensor<1xf32>
    cf.br ^next(%a : tensor<?x5xf32>)
  ^next(%b: tensor<?x5xf32>):
    %0 = "tf.LeakyRelu"(%b) {alpha = 2.000000e-01 : f32} : (tensor<?x5xf32>) -> tensor<?x5xf32>
    return %0 : tensor<?x5xf32>
  }
}
