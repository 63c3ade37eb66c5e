local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.stablehlo.kit")
local spec = require("opcost.spec")

local typed = kit.typed
local X, BYTES = "f32[4,6]", 24 * 4

local function free(ops, inputs, attrs, ...)
  return { ops, inputs, attrs, gives = { ... }, ops = 0, read = 0, written = 0 }
end

local function moving(ops, inputs, attrs, result, read, written)
  return { ops, inputs, attrs, gives = { result }, ops = 0, read = read, written = written }
end

local ROWS = { offset_dims = { 1 }, collapsed_slice_dims = { 0 }, start_index_map = { 0 }, index_vector_dim = 1 }
local WHOLE_ROWS = { offset_dims = { 1 }, collapsed_slice_dims = { 0 }, start_index_map = { 0 }, index_vector_dim = 1,
  slice_sizes = { 1, 6 } }
local ONE_FROM_EACH_ROW = { collapsed_slice_dims = { 1 }, operand_batching_dims = { 0 }, start_index_map = { 1 },
  start_indices_batching_dims = { 0 }, index_vector_dim = 2, slice_sizes = { 1, 1 } }

local SLICE_AT_DATA = kit.main [[
  %start = stablehlo.broadcast_in_dim %i, dims = [] : (!i) -> tensor<2xi32>
  %size = stablehlo.constant dense<3> : tensor<2xi32>
  %step = stablehlo.constant dense<1> : tensor<2xi32>
  %limit = stablehlo.add %start, %size : tensor<2xi32>
  %y = stablehlo.real_dynamic_slice %x, %start, %limit, %step : !open]]

local function scatter(body)
  return kit.main(([[
    %%at = stablehlo.iota dim = 0 : tensor<4x1xi32>
    %%y = "stablehlo.scatter"(%%x, %%at, %%x) <{scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [1],
        inserted_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 1>}> ({
    ^bb0(%%old: !s, %%new: !s):
      %s
    }) : (!m, tensor<4x1xi32>, !m) -> !open]]):format(body))
end

return kit.rows {
  free({ "constant", "chlo:constant", "sdy:constant" }, {}, { value = spec.tensor("i32[2]={3,4}") }, "i32[2]={3,4}"),
  moving("chlo:constant_like", { X }, { value = 1.5 }, X, 0, BYTES),
  moving("iota", {}, typed({ iota_dimension = 1 }, X), X, 0, BYTES),
  free("dynamic_iota", { "i32[1]={3}" }, typed({ iota_dimension = 0 }, "i32[?]"), "i32[3]={0,1,2}"),
  { "rng", { "f32[]", "f32[]", "i64[2]={4,6}" }, { rng_distribution = "UNIFORM" },
    gives = { X }, ops = 24 * (cost.random + 2) },
  { "rng_bit_generator", { "u64[2]" }, typed({}, "u64[2]", "u32[4,6]"),
    gives = { "u64[2]", "u32[4,6]" }, ops = 24 * cost.random },

  free("reshape", { X }, typed({}, "f32[3,8]"), "f32[3,8]"),
  free("dynamic_reshape", { X, "i32[2]={3,8}" }, typed({}, "f32[?,?]"), "f32[3,8]"),
  free("bitcast_convert", { X }, typed({}, "u8[?,?,4]"), "u8[4,6,4]"),
  free("get_dimension_size", { X }, { dimension = 1 }, "i32[]={6}"),
  free("set_dimension_size", { X, "i32[]={3}" }, { dimension = 0 }, "f32[3,6]"),
  free("optimization_barrier", { X, "i32[]={3}" }, {}, X, "i32[]={3}"),
  free("tuple", { X, "i32[]" }, {}, "sequence[]<f32[4,6]; i32[]>"),
  free("get_tuple_element", { "sequence[]<i32[]; f32[4,6]>" }, { index = 1 }, X),

  moving("transpose", { X }, { permutation = { 1, 0 } }, "f32[6,4]", BYTES, BYTES),
  moving("reverse", { X }, { dimensions = { 0 } }, X, BYTES, BYTES),
  moving("broadcast", { "f32[6]" }, { broadcast_sizes = { 4 } }, X, 6 * 4, BYTES),
  moving("broadcast_in_dim", { "f32[4]" }, typed({ broadcast_dimensions = { 0 } }, X), X, 4 * 4, BYTES),
  moving("dynamic_broadcast_in_dim", { "f32[6]", "i32[2]={4,6}" }, { broadcast_dimensions = { 1 } }, X,
    6 * 4 + 8, BYTES),
  moving("concatenate", { X, "f32[4,2]" }, { dimension = 1 }, "f32[4,8]", 32 * 4, 32 * 4),

  -- Rows 0 and 2, and columns 1 to 3.
  moving("slice", { X }, { start_indices = { 0, 1 }, limit_indices = { 4, 4 }, strides = { 2, 1 } },
    "f32[2,3]", 24, 24),
  moving("real_dynamic_slice", { X, "i32[2]={0,1}", "i32[2]={4,4}", "i32[2]={2,1}" }, {}, "f32[2,3]", 24, 24),
  { "real_dynamic_slice", text = SLICE_AT_DATA, when = "at data", gives = { "f32[3,3]" }, read = 9 * 4 },
  moving("dynamic_slice", { X, "i32[]", "i32[]" }, { slice_sizes = { 2, 3 } }, "f32[2,3]", 24, 24),
  { "dynamic_slice", { "i32[3]={7,8,9}", "i32[]={5}" }, { slice_sizes = { 2 } }, when = "past the end",
    gives = { "i32[2]={8,9}" }, read = 0 },
  { "dynamic_update_slice", { X, "f32[1,6]", "i32[]", "i32[]" }, gives = { X }, ops = 6, read = 24, written = 24 },

  -- 4 rows have 3 gaps, and a negative pad cuts.
  moving("pad", { X, "f32[]" }, { edge_padding_low = { 1, -2 }, edge_padding_high = { 0, 1 },
    interior_padding = { 1, 0 } },
    "f32[8,5]", BYTES + 4, 40 * 4),
  { "dynamic_pad", { X, "f32[]", "i32[2]={1,-2}", "i32[2]={0,1}", "i32[2]={1,0}" },
    gives = { "f32[8,5]" }, written = 40 * 4 },

  { "gather", { X, "i32[3,1]" }, WHOLE_ROWS, gives = { "f32[3,6]" }, ops = 18, read = 18 * 4, written = 18 * 4 },
  { "gather", { X, "i32[4,2,1]" }, ONE_FROM_EACH_ROW, when = "with a batch", gives = { "f32[4,2]" }, ops = 8 },
  { "dynamic_gather", { X, "i32[3]", "i32[2]={1,6}" }, ROWS, gives = { "f32[3,6]" }, ops = 18, read = 18 * 4 },
  { "torch_index_select", { X, "i32[3]" }, { dim = 1 }, gives = { "f32[4,3]" }, ops = 12, read = 12 * 4 },
  { "scatter", text = scatter("stablehlo.return %new : !s"), gives = { "f32[4,4]" }, ops = 16, written = 16 * 4 },
  { "scatter", text = scatter("%sum = stablehlo.add %old, %new : !s\n stablehlo.return %sum : !s"), when = "that adds",
    gives = { "f32[4,4]" }, ops = 16 * 2 },
}
