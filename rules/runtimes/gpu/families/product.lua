-- Matrix products, and the recurrent layers that are made of them. Float32 products use TF32 only where a record says
-- so; recurrent layers run in cuDNN, and use it by default.
local Call = require("runtimes.gpu.call")
local cublas = require("cuda.cublas")
local kernels = require("cuda.kernels")
local linear = require("runtimes.gpu.linear")
local loops = require("cuda.loops")
local product = require("opcost.rules").product
local shapes = require("shapes.shapes")
local strides = require("runtimes.gpu.strides")
local views = require("runtimes.gpu.views")

local rules = require("opcost.rules").new {}

---cuBLAS takes a view whose rows or columns are adjacent and whose matrices are evenly spaced.
---@param tensor opcost.Tensor
---@return boolean
local function needs_copy(tensor)
  if not strides.is_strided(tensor) then return false end
  local list, dims = strides.of(tensor)
  local rank = #dims
  if rank < 2 then return false end
  if list[rank] ~= 1 and list[rank - 1] ~= 1 then return true end
  local batch_dims = shapes.sub(dims, 1, rank - 2)
  return not strides.reshape(batch_dims, list, { product(batch_dims) })
end

---Brings an operand into a form that cuBLAS takes. One that is broadcast along only some of the batch's dims has no
---even spacing, so its matrices are repeated in memory.
---@param call gpu.Call
---@param tensor opcost.Tensor?
---@param matrix_elements number
local function prepare(call, tensor, matrix_elements)
  if not tensor or tensor.weight then return end
  local elements = 1.0 * call.geometry.batch * matrix_elements
  if tensor.elements > matrix_elements and tensor.elements < elements then
    local bytes = elements * tensor.bits / 8
    local copy = loops.strided(call.card, { elements = elements, element_bytes = tensor.bits / 8 })
    call:before(kernels.moving(copy, "repeat matrices", tensor.bytes, bytes))
    call:scratch(bytes)
    local has_total = type(call.work.read) == "number"
    if not has_total then call:read(tensor, bytes) end
  elseif needs_copy(tensor) then
    views.make_contiguous(call, tensor)
  end
end

---A linear layer takes its bias along only if it can see its source as one matrix.
---@param call gpu.Call
---@return boolean
local function adds_bias_afterwards(call)
  local source = call.operands.source
  return call.geometry.batch == 1 and strides.is_strided(source) and source.rank > 2
end

rules:family("product", Call.rule(function(call)
  local geometry = call.geometry
  prepare(call, call.operands.source, 1.0 * geometry.m * geometry.k)
  prepare(call, call.operands.weights, 1.0 * geometry.k * geometry.n)
  local fuses_bias = call.geometry.bias and not adds_bias_afterwards(call)
  call:main(linear.kernel(call, call:product_dtype(false), fuses_bias))
  if not fuses_bias then call:add_bias() end
  call.work.memory_efficiency = call.card.params.product_bandwidth_share
end))

-- One product takes the inputs of every step; each step then takes a product of the state and a loop over the gates.
rules:family("recurrent", Call.rule(function(call)
  local card, geometry, bytes = call.card, call.geometry, call:element_bytes()
  local dtype = call:product_dtype(true)
  local units = geometry.gates * geometry.hidden_size
  local steps = geometry.steps * geometry.directions
  local function into_gates(rows, depth)
    return cublas.gemm(card, { batch = 1, m = rows, n = units, k = depth, dtype = dtype, element_bytes = bytes })
  end
  call:main(into_gates(steps * geometry.batch, geometry.input_size))

  local weight_bytes = 1.0 * units * geometry.hidden_size * bytes
  local gate_bytes = 1.0 * geometry.batch * units * bytes
  local state_product = into_gates(geometry.batch, geometry.hidden_size)
  call:after(kernels.moving(state_product, "state product", weight_bytes, gate_bytes), steps)

  local cell = loops.strided(card, { elements = geometry.batch * units, element_bytes = bytes, operands = 2 })
  call:after(kernels.moving(cell, "cell", 2 * gate_bytes, gate_bytes / geometry.gates), steps)
end))

return rules
