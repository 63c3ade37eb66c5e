-- Matrix products, and the recurrent layers that are made of them. Float32 ones use TF32 only where a record says so.
local card = require("cuda.card")
local gemm = require("cuda.gemm")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")
local times = require("opcost.rules").product

local rules = require("opcost.rules").new {}

---cuBLAS takes a view whose rows or columns are adjacent and whose matrices are evenly spaced.
---@param tensor opcost.Tensor?
---@return boolean
local function needs_copy(tensor)
  if not (tensor and tensor.layout) or tensor.weight then return false end
  local list, dims = strides.of(tensor)
  local rank = #dims
  if rank < 2 then return false end
  if list[rank] ~= 1 and list[rank - 1] ~= 1 then return true end
  local batch = table.move(dims, 1, rank - 2, 1, {})
  return not strides.reshape(batch, list, { times(batch) })
end

---@param gpu gpu.Card
---@param op opcost.Op
---@param g table
---@param dtype string
---@param bias boolean
---@return gpu.Kernel
local function kernel_of(gpu, op, g, dtype, bias)
  local bytes, b = card.element_bytes(op), op:input(2)
  -- A layer's weights are stored with k adjacent, however the model file has them.
  local k_adjacent = g.transpose_b or op.attrs["record.layout"] == "B_transposed"
    or op.type ~= "Gemm" and b and b.weight
  local reads, writes = gemm.alignment(g.k, bytes), gemm.alignment(g.n, bytes)
  return gemm.kernel(gpu, {
    batch = g.batch, m = g.m, n = g.n, k = g.k, dtype = dtype, bytes = bytes, bias = bias, k_adjacent = k_adjacent,
    reads = k_adjacent and reads or math.min(reads, writes), writes = writes,
  })
end

rules:family("product", function(op, work, ctx)
  local gpu, g = card.of(op, ctx), work.geometry
  launch.main(work, gpu, kernel_of(gpu, op, g, card.dtype(op, work, false), g.bias))
  work.memory_efficiency = gpu.params.product_bandwidth_share
  for i = 1, 2 do
    if needs_copy(op:input(i)) then loops.make_contiguous(work, gpu, op:input(i)) end
  end
  return work
end)

-- A linear layer adds its bias as it writes its results, unless its input is a view.
rules:fuse({ "MatMul", { "Add", "AddV2", "BiasAdd" } }, function(ops, ctx)
  local matmul, add = ops[1], ops[2]
  local bias = add.inputs[add.inputs[1] == matmul.outputs[1] and 2 or 1]
  local x, weights = matmul:input(1), matmul:input(2)
  if not (x and weights and bias) or x.layout or weights.rank ~= 2 or bias.rank ~= 1 then return nil end
  local gpu, work = card.of(matmul, ctx), ctx:cost(matmul)
  if work.family ~= "product" then return true end
  local g, dtype = work.geometry, work.dtype or x.dtype
  return launch.rescale(work, kernel_of(gpu, matmul, g, dtype, false), kernel_of(gpu, matmul, g, dtype, true))
end)

-- One product takes the inputs of every step; each step then takes a product of the state and a loop over the gates.
rules:family("recurrent", function(op, work, ctx)
  local gpu, g, bytes = card.of(op, ctx), work.geometry, card.element_bytes(op)
  local gates, steps = g.gates * g.hidden_size, g.steps * g.directions
  local function gate_product(m, k)
    return gemm.kernel(gpu, {
      batch = 1, m = m, n = gates, k = k, dtype = card.dtype(op, work, true), bytes = bytes,
      reads = gemm.alignment(k, bytes), writes = gemm.alignment(gates, bytes),
    })
  end
  local state_bytes = 1.0 * g.batch * gates * bytes
  local step = launch.pass(gate_product(g.batch, g.hidden_size), 1.0 * gates * g.hidden_size * bytes, state_bytes)
  local kernel = gate_product(steps * g.batch, g.input_size)
  kernel.busy_ns = kernel.busy_ns + steps * launch.time(gpu, step)
  work.launches = 1 + steps
  local cell = loops.strided(gpu, { elements = g.batch * gates, bytes = bytes, operands = 2 })
  launch.also(work, gpu, launch.pass(cell, 2 * state_bytes, state_bytes / g.gates), steps)
  return launch.main(work, gpu, kernel)
end)

return rules
