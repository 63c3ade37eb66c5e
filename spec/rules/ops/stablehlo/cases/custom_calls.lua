local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.stablehlo.kit")

local X, SQUARE, CUBE = "f32[4,8]", "f32[6,6]", 6 * 6 * 6

---`row` has the inputs and attributes, and what is expected. The results are declared as `declares`, or else `gives`.
local function call(target, row)
  local attrs = kit.typed(row[2] or {}, table.unpack(row.declares or row.gives))
  attrs.call_target_name = target
  row[1], row[2], row[3] = "custom_call", row[1], attrs
  row.when, row.declares = "to " .. target, nil
  return row
end

local function settings(fields) return { backend_config = { fields = fields } } end

local TOP, OPEN_TOP = { "f32[4,4]", "i32[4,4]" }, { "f32[?,?]", "i32[?,?]" }
local ONES = "i32[2]={1,1}"

return kit.rows {
  call("my_kernel", { { X }, gives = { "f32[4]" }, ops = 0, read = 32 * 4, written = 4 * 4, marked = true }),
  call("shape_assertion", { { "bool[]={true}" }, gives = {}, ops = 0, read = 0 }),
  call("Sharding", { { X }, declares = { "f32[?,?]" }, gives = { X }, read = 0, written = 0 }),
  call("SPMDFullToShardShape", { { X }, gives = { "f32[2,8]" }, read = 0, written = 0 }),
  call("mhlo.erf", { { X }, gives = { X }, ops = 32 * cost.erf }),
  call("cpu_lgamma_ffi", { { X }, gives = { X }, ops = 32 * cost.special }),
  call("cu_threefry2x32_ffi", { { "u32[50]" }, gives = { "u32[50]", "u32[50]" }, ops = 100 * cost.random }),

  call("mhlo.topk", { { X }, settings { k = 4 }, declares = OPEN_TOP, gives = TOP, ops = 32 * 2 }),
  call("ApproxTopK", { { X }, settings { top_k = 4, reduction_dim = 1 }, declares = OPEN_TOP,
    gives = TOP, ops = 32 * 2 }),
  call("stablehlo.dynamic_top_k", { { X, "i32[]={4}" }, declares = OPEN_TOP, gives = TOP, ops = 32 * 2 }),
  call("stablehlo.dynamic_rng_bit_generator", { { "u64[2]", "i32[1]={50}" }, declares = { "u64[2]", "u32[?]" },
    gives = { "u64[2]", "u32[50]" }, ops = 50 * cost.random }),
  call("stablehlo.dynamic_reduce_window", { { X, "f32[]", "i32[2]={1,8}", ONES, ONES, ONES, "i32[2,2]={0,0,7,0}" },
    declares = { "f32[?,?]" }, gives = { X }, ops = 32 }),

  call("lapack_spotrf_ffi", { { SQUARE, "i32[2]={6,6}" }, { indices_of_shape_operands = { 1 } },
    declares = { "f32[?,?]" }, gives = { SQUARE }, ops = CUBE // 3 }),
  call("cusolver_getrf_ffi", { { SQUARE }, gives = { SQUARE }, ops = 2 * CUBE // 3 }),
  call("Qr", { { SQUARE }, gives = { SQUARE }, ops = 4 * CUBE // 3 }),
  call("lapack_dtrsm_ffi", { { SQUARE, "f32[6,2]" }, gives = { "f32[6,2]" }, ops = 2 * 36 }),
  call("cusolver_syevd_ffi", { { SQUARE }, gives = { SQUARE }, ops = 9 * CUBE }),
  call("lapack_sgesdd_ffi", { { SQUARE }, settings { mode = ("N"):byte() },
    gives = { "f32[6]" }, ops = 8 * CUBE // 3 }),
}
