-- A product as PyTorch hands it to cuBLAS.
local cublas = require("cuda.cublas")
local recorded = require("families.recorded")
local sizes = require("cuda.sizes")
local strides = require("runtimes.gpu.strides")

local linear = {}

---A layer's weights are stored with k adjacent, unless the op or the file says how they lie.
---@param call gpu.Call
---@return boolean
local function k_adjacent(call)
  local geometry, weights = call.geometry, call.operands.weights
  if geometry.transpose_b or recorded.weights_transposed(call.op) then return true end
  if weights and (weights.strides or weights.layout) then
    local list = strides.of(weights)
    return list[#list - 1] == 1
  end
  return not geometry.fixed_layout and weights ~= nil and weights.weight
end

---@param call gpu.Call of the product family
---@param dtype string as the units see it
---@param bias boolean
---@return cuda.Kernel
function linear.kernel(call, dtype, bias)
  local geometry, bytes = call.geometry, call:element_bytes()
  ---@type cuda.Gemm
  local gemm = {
    batch = geometry.batch,
    m = geometry.m,
    n = geometry.n,
    k = geometry.k,
    dtype = dtype,
    element_bytes = bytes,
    bias = bias,
    k_adjacent = k_adjacent(call),
  }
  local source_row = geometry.transpose_a and gemm.m or gemm.k
  local weights_row = gemm.k_adjacent and gemm.k or gemm.n
  gemm.read_alignment = math.min(sizes.alignment(source_row, bytes), sizes.alignment(weights_row, bytes))
  return cublas.gemm(call.card, gemm)
end

return linear
