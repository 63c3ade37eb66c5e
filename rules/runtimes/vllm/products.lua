-- Linear layers. Those that read one input, such as the projections of queries, keys and values, are one product.
local Call = require("runtimes.gpu.call")
local cublas = require("cuda.cublas")
local cutlass = require("cuda.cutlass")
local kernels = require("cuda.kernels")
local records = require("runtimes.vllm.records")
local FLOAT16 = require("cuda.hardware").FLOAT16

local rules = require("opcost.rules").new {}

local RECORD_WEIGHT_SETS = 6 -- that the measuring loop takes in turn

---@param geometry table of a product
---@return boolean
local function is_layer(geometry)
  local source, weights = geometry.operands.source, geometry.operands.weights
  return source ~= nil and weights ~= nil and geometry.batch == 1 and weights.weight
end

---@param call gpu.Call
---@return integer columns of all the layers that read its source
---@return boolean is_first of them
local function merged_columns(call)
  local source = call.operands.source
  local producer, output = call.op:producer(source.position)
  if not producer then return call.geometry.n, true end
  local columns, first_name = 0, nil
  for _, reader in ipairs(producer:consumers(output)) do
    local work = call.ctx:base(reader)
    local geometry = work.geometry
    local joins = work.family == "product" and is_layer(geometry) and geometry.operands.source == source
    if joins and geometry.operands.weights.dtype == call.operands.weights.dtype then
      columns = columns + geometry.n
      first_name = first_name or reader.name
    end
  end
  return columns, first_name == call.op.name
end

---The 8-bit dtype that the matrix units multiply in, if they do. Float8 weights have their input quantised to match.
---@param call gpu.Call
---@return string?
local function quantized_dtype(call)
  local source, weights = call.operands.source, call.operands.weights
  if weights.bits ~= 8 then return nil end
  if not (source.bits == 8 or weights.dtype:find("^float")) then return nil end
  if call.card:units(weights.dtype).unit ~= "matrix" then return nil end
  return weights.dtype
end

---@param call gpu.Call
---@param columns integer
---@return cuda.Kernel
local function kernel_of(call, columns)
  local geometry = call.geometry
  local gemm = { batch = geometry.batch, m = geometry.m, n = columns, k = geometry.k, k_adjacent = true }
  local dtype = quantized_dtype(call)
  if dtype then
    gemm.dtype, gemm.element_bytes = dtype, 1
    return cutlass.gemm(call.card, gemm)
  end
  gemm.bias = geometry.bias
  gemm.dtype, gemm.element_bytes = call:product_dtype(false), call:element_bytes()
  if gemm.element_bytes < FLOAT16 then -- a card without such units widens the weights as it loads them
    gemm.dtype, gemm.element_bytes = "float16", FLOAT16
  end
  return cublas.gemm(call.card, gemm)
end

---@param call gpu.Call
local function quantize_source(call)
  local source, geometry = call.operands.source, call.geometry
  if source.bits <= 8 or not quantized_dtype(call) then return end
  local kernel = cutlass.quantize(call.card, source.elements / math.max(geometry.k, 1), geometry.k)
  call:before(kernels.moving(kernel, kernel.name, source.bytes, source.elements))
  call:read(source, source.elements)
  call:scratch(source.elements)
end

---Each of the merged layers has the time of its own columns, and the first has that of starting the kernel.
---@param call gpu.Call
---@param columns integer of all of them
---@param is_first boolean
local function start_layer(call, columns, is_first)
  local kernel = kernel_of(call, columns)
  local share = call.geometry.n / math.max(columns, 1)
  kernel.compute_ns = kernel.compute_ns * share
  kernel.stall_ns = kernel.stall_ns * share

  call:restart()
  if is_first then
    quantize_source(call)
  else
    kernel.overhead_ns = 0
    call.work.launches = 0
  end
  call:main(kernel)
  call.work.memory_efficiency = call.card.params.product_bandwidth_share
  if call.operands.weights.bits <= 8 and not quantized_dtype(call) then
    call.work.uncalibrated = "vLLM's kernels that widen quantised weights were not measured"
  end
end

rules:family("product", Call.rule(function(call)
  local source, weights = call.operands.source, call.operands.weights
  if not (source and weights and call.result) then return end
  if call.op.is_record then
    start_layer(call, call.geometry.n, true)
    records.keep_in_cache(call, RECORD_WEIGHT_SETS * 1.0 * weights.bytes + source.bytes + call.result.bytes)
  elseif is_layer(call.geometry) then
    start_layer(call, merged_columns(call))
  end
end))

return rules
