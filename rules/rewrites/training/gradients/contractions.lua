-- Products, convolutions and recurrent layers.
local types = require("rewrites.training.types")
local views = require("rewrites.training.views")

local contractions = {}

local QUANTIZED_BITS = 8

---The gradient as a layer's backward products take it. A layer of 8-bit operands quantises it, once for both.
---@param step training.Step
---@param source opcost.GraphTensor
---@param weights opcost.GraphTensor
---@return opcost.GraphTensor
local function gradient_operand(step, source, weights)
  if source.bits ~= QUANTIZED_BITS or weights.bits ~= QUANTIZED_BITS then return step.gradient end
  return step:own("Quantize", { step.gradient }, nil, { dtype = source.dtype })
end

---An operand that was broadcast along the batch gets a gradient for each matrix, and those are summed.
---@param step training.Step
---@param role "source"|"weights"
---@param inputs opcost.GraphTensor[]
---@param sizes table the geometry of the product that gives its gradient
local function give_product(step, role, inputs, sizes)
  local result = step:gradient_type(role)
  local elements = math.max(types.count(result.shape or {}), 1)
  sizes.batch = step.geometry.batch
  local copies = math.min(sizes.batch * sizes.m * sizes.n // elements, sizes.batch)
  if copies > 1 and result.shape then result.shape = { copies, table.unpack(result.shape) } end
  local op = role == "source" and "MatMulGradInput" or "MatMulGradWeights"
  step:give(role, step:own(op, inputs, result, sizes))
end

---What a product saves of an operand. A batch of matrices that is not evenly spaced in memory is copied first: a part
---of a larger tensor, or one that is broadcast along other dims than the whole batch. So is an operand that an einsum
---reorders.
---@param step training.Step
---@param role "source"|"weights"
---@param matrix integer[] the dims of one of its matrices
---@return opcost.GraphTensor
local function saved_operand(step, role, matrix)
  local operand = step:input(role) --[[@as opcost.GraphTensor]]
  local batch = step.geometry.batch
  local is_view = operand.producer and operand.producer.viewed
  local repeats = is_view and views.repeats(operand) or 1
  if repeats > 1 and repeats ~= batch then return step:contiguous(role) end
  if step.geometry["reorders_" .. role] then return step:side_output(types.of(operand)) end
  if batch == 1 then return operand end
  local matrices = types.elements(operand) // math.max(types.count(matrix), 1)
  if matrices > 1 and matrices < batch then
    return step:side_output(types.shaped(operand, { batch, table.unpack(matrix) }))
  end
  if views.is_uneven_part(operand) then return step:contiguous(role) end
  return operand
end

---For C = A B, the gradient of A is G Bᵀ and that of B is Aᵀ G. Each is computed in the order that its tensor is
---stored in.
---@param step training.Step
function contractions.product(step)
  local geometry = step.geometry
  local m, n, k = geometry.m, geometry.n, geometry.k
  local a, b = step:input("source"), step:input("weights")
  if not (a and b) then return end
  local gradient = gradient_operand(step, a, b)
  local a_transposed = geometry.transpose_a
  local is_linear_weight = b.weight and not geometry.fixed_layout -- which PyTorch stores transposed
  local b_transposed = geometry.transpose_b or is_linear_weight
  if step:wants("weights") then a = saved_operand(step, "source", { m, k }) end
  if step:wants("source") then b = saved_operand(step, "weights", { k, n }) end

  if step:wants("source") and a_transposed then
    local sizes = { m = k, n = m, k = n, transpose_a = b_transposed, transpose_b = true }
    give_product(step, "source", { b, gradient }, sizes)
  elseif step:wants("source") then
    give_product(step, "source", { gradient, b }, { m = m, n = k, k = n, transpose_b = not b_transposed })
  end
  if step:wants("weights") and b_transposed then
    local sizes = { m = n, n = k, k = m, transpose_a = true, transpose_b = a_transposed }
    give_product(step, "weights", { gradient, a }, sizes)
  elseif step:wants("weights") then
    give_product(step, "weights", { a, gradient }, { m = k, n = n, k = m, transpose_a = not a_transposed })
  end
  step:give("bias", step.gradient)
end

---@param step training.Step
---@param op string
---@param pass string
---@param role "source"|"weights"
---@param inputs opcost.GraphTensor[]
local function give_convolution(step, op, pass, role, inputs)
  step.geometry.pass = pass
  step:give(role, step:own(op, inputs, step:gradient_type(role), step.geometry))
end

---A transposed convolution is an input gradient, so its own input gradient is a forward convolution.
---@param step training.Step
function contractions.convolution(step)
  local geometry = step.geometry
  local image, filter = step:input("source"), step:input("weights")
  local transposed = geometry.pass == "input_gradient"
  if not (image and filter) or geometry.pass == "filter_gradient" then return end
  geometry.bias, geometry.epilogue = false, 0
  local gradient = gradient_operand(step, image, filter)

  if step:wants("source") then -- PyTorch saves the image even if the filter is frozen
    local pass = transposed and "forward" or "input_gradient"
    give_convolution(step, "ConvGradInput", pass, "source", { gradient, filter, image })
  end
  if step:wants("weights") then
    local inputs = transposed and { gradient, image } or { image, gradient }
    give_convolution(step, "ConvGradFilter", "filter_gradient", "weights", inputs)
  end
  if step:wants("bias") then
    local rank, axes = #types.dims(gradient), {}
    local channels = geometry.channels_last and rank - 1 or rank - 1 - #geometry.kernel
    for axis = 0, rank - 1 do
      if axis ~= channels then table.insert(axes, axis) end
    end
    step:give("bias", step:aten("sum", { step.gradient }, step:gradient_type("bias"), { dim = axes }))
  end
end

---As in cuDNN: one pass back through time, and then one product for the weights. Every step's gates are saved.
---@param step training.Step
function contractions.recurrent(step)
  local geometry, source = step.geometry, step:input("source")
  local rows = geometry.steps * geometry.batch
  local units = geometry.directions * geometry.hidden_size * (geometry.repeats or 1)
  local gates = step:side_output(types.shaped(step.gradient, { rows, units, geometry.gates + 1 }))
  local spec = { op = "RecurrentGradInput", inputs = { source, step.gradient, gates }, attrs = geometry }
  spec.outputs = { step:gradient_type("source"), types.shaped(gates, { rows, units * geometry.gates }) }
  local weights, outputs = {}, {}
  for position, input in ipairs(step.inputs) do
    local is_source = position == step.positions.source
    if not is_source and types.is_float(input) then table.insert(spec.inputs, input) end
    if not is_source and step:wants(position) then
      table.insert(weights, position)
      table.insert(outputs, step:gradient_type(position))
    end
  end
  local source_gradient, gate_gradients = table.unpack(step:add(spec))
  step:give("source", source_gradient)
  if #weights == 0 then return end

  local m = units * geometry.gates
  local sizes = { m = m, n = step.node.macs // math.max(m * rows, 1), k = rows, transpose_a = true }
  local inputs = { gate_gradients, source, step.outputs[1] }
  local gradients = step:add { op = "RecurrentGradWeights", inputs = inputs, outputs = outputs, attrs = sizes }
  for i, position in ipairs(weights) do step:give(position, gradients[i]) end
end

return contractions
