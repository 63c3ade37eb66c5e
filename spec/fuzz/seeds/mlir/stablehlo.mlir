#x = loc("x")
!s = tensor<f32>
!m = tensor<4x4xf32>
module @jit_f attributes {mhlo.num_partitions = 2 : i32} {
  sdy.mesh @mesh = <["d"=2]>
  func.func public @main(%x: tensor<?x6x4xf32> loc(#x), %w: tensor<3x4x4xf32>, %m: !m, %i: tensor<2x1xi32>) -> !m {
    %zero = stablehlo.constant dense<0> : tensor<i32>
    %s = stablehlo.constant dense<0.000000e+00> : !s
    %n = stablehlo.get_dimension_size %x, dim = 0 : (tensor<?x6x4xf32>) -> tensor<i32>
    %ok = stablehlo.compare GE, %n, %zero, SIGNED : (tensor<i32>, tensor<i32>) -> tensor<i1>
    stablehlo.custom_call @shape_assertion(%ok) {error_message = "polymorphic shapes specifications: args[0].shape = (b, 6, 4)."} : (tensor<i1>) -> ()
    %0 = stablehlo.convolution(%x, %w) dim_numbers = [b, 0, f]x[0, i, o]->[b, 0, f], window = {stride = [1], pad = [[0, 0]]} {batch_group_count = 1 : i64, feature_group_count = 1 : i64} : (tensor<?x6x4xf32>, tensor<3x4x4xf32>) -> tensor<?x4x4xf32> loc(#conv)
    %1 = stablehlo.reduce(%0 init: %s) applies stablehlo.add across dimensions = [0] : (tensor<?x4x4xf32>, !s) -> !m
    %2:2 = stablehlo.while(%k = %zero, %a = %1) : tensor<i32>, !m
    cond {
      %end = stablehlo.constant dense<5> : tensor<i32>
      %go = stablehlo.compare LT, %k, %end : (tensor<i32>, tensor<i32>) -> tensor<i1>
      stablehlo.return %go : tensor<i1>
    } do {
      %one = stablehlo.constant dense<1> : tensor<i32>
      %next = stablehlo.add %k, %one : tensor<i32>
      %p = stablehlo.dot_general %a, %m, contracting_dims = [1] x [0], precision = [DEFAULT, DEFAULT] : (!m, !m) -> !m
      stablehlo.return %next, %p : tensor<i32>, !m
    }
    %3 = "stablehlo.gather"(%2#1, %i) <{dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 4>}> : (!m, tensor<2x1xi32>) -> tensor<2x4xf32>
    %4 = stablehlo.slice %3 [0:2, 0:4:2] : (tensor<2x4xf32>) -> tensor<2x2xf32>
    %5 = stablehlo.pad %4, %s, low = [0, 1], high = [1, 1], interior = [1, 0] : (tensor<2x2xf32>, !s) -> !m
    %6 = sdy.manual_computation(%5) in_shardings=[<@mesh, [{"d"}, {}]>] out_shardings=[<@mesh, [{}, {}]>] manual_axes={"d"} (%part: tensor<2x4xf32>) {
      %all = "stablehlo.all_gather"(%part) <{all_gather_dim = 0 : i64, replica_groups = dense<[[0, 1]]> : tensor<1x2xi64>}> : (tensor<2x4xf32>) -> !m
      sdy.return %all : !m
    } : (!m) -> !m
    return %6 : !m
  }
}
#file = loc("model.py":3:4 to :9)
#conv = loc("jit(f)/jvp(Model)/Conv_0/conv_general_dilated"(callsite(#file at fused[#x, #file])))
