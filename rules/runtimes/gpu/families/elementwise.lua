-- Elementwise ops: at the speed of memory on contiguous operands, and of index arithmetic on broadcast or strided ones.
local card = require("cuda.card")
local count = require("families.elementwise")
local launch = require("runtimes.gpu.launch")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")

local rules = require("opcost.rules").new {}

local CASTS = { Cast = true, CastLike = true }
local SELECTS = { Where = true, Select = true, SelectV2 = true } -- their scalars are tensors on the device too

---The result is laid out like the first operand of its own size.
---@param op opcost.Op
---@param elements integer
---@return opcost.Tensor[] full the operands of that size, if any of them is a view
---@return integer[]? order of the result's dims, where it is not their own
---@return boolean mixed some full operand is not laid out like the result
local function arrange(op, elements)
  local full, strided = {}, false
  for _, input in ipairs(op.inputs) do
    if not input.absent and input.elements == elements then
      full[#full + 1], strided = input, strided or input.layout ~= nil
    end
  end
  if not strided then return {}, nil, false end
  local list, dims = strides.of(full[1])
  local order, mixed = strides.order(dims, list), false
  local dense = strides.layout(dims, strides.dense(dims, order))
  for _, input in ipairs(full) do
    list, dims = strides.of(input)
    mixed = mixed or #dims ~= #order or strides.layout(dims, list) ~= dense
  end
  return full, order, mixed
end

---A small whole power is a few multiplications.
---@param op opcost.Op
---@param weight number
---@return number
local function weight_of(op, weight)
  local exponent = op.type == "Pow" and op:input(2)
  return exponent and exponent.known and exponent.elements == 1 and math.min(weight, 2) or weight
end

---@param op opcost.Op
---@param work opcost.Work
---@param ctx opcost.Context
---@return opcost.Work
local function elementwise(op, work, ctx)
  local gpu, g, x, y = card.of(op, ctx), work.geometry, op:input(1), op:output(1)
  if work.family ~= "elementwise" or not y then return work end
  local full, order, mixed = arrange(op, g.elements)
  local loop = { elements = g.elements, bytes = y.bits / 8, operands = g.full + g.broadcast }
  loop.weight = weight_of(op, g.weight)
  -- Only the narrowing of float32 has a kernel of its own.
  local slow_cast = CASTS[op.type] and x and x.dtype ~= y.dtype and not (x.dtype == "float32" and y.bits == 16)
  local kernel
  if mixed or slow_cast or g.broadcast > 0 or SELECTS[op.type] and g.scalars > 0 then
    kernel = slow_cast and loops.cast(gpu, g.elements) or loops.strided(gpu, loop)
    for _, input in ipairs(full) do
      if input.rank == #order then loops.across(kernel, gpu, loops.view(input), order) end
    end
  else
    kernel = loops.vectorized(gpu, g.elements, loop.weight)
  end
  if order and #order == y.rank and y.elements == g.elements then
    work.layout = strides.layout(y:dims(), strides.dense(y:dims(), order))
  end
  return launch.main(work, gpu, kernel)
end

rules:family("elementwise", elementwise)
rules:per_element(function(op, weight, ctx) return elementwise(op, count(op, weight), ctx) end)

---Runs a chain as the one kernel that an exporter has spelt out in several ops.
---@param ops opcost.Op[]
---@param ctx opcost.Context
---@return opcost.Work|true
local function as_one(ops, ctx)
  local gpu, work = card.of(ops[1], ctx), ctx:cost(ops[1])
  if work.family ~= "elementwise" then return true end
  local g, weight = work.geometry, work.geometry.weight
  for i = 2, #ops do weight = weight + (ctx.weights[ops[i].type] or 1) end
  return launch.rescale(work, loops.vectorized(gpu, g.elements, g.weight), loops.vectorized(gpu, g.elements, weight))
end

---@param op opcost.Op
---@param tensor opcost.Tensor
---@return boolean
local function reads(op, tensor)
  return op.inputs[1] == tensor or op.inputs[2] == tensor
end

-- SiLU and hard swish: x times a function of x.
rules:fuse({ { "Sigmoid", "HardSigmoid" }, "Mul" }, function(ops, ctx)
  return reads(ops[2], ops[1].inputs[1]) and as_one(ops, ctx) or nil
end)

-- GELU before it had an op: x * (erf(x / sqrt(2)) + 1) / 2.
rules:fuse({ "Div", "Erf", "Add", "Mul", "Mul" }, function(ops, ctx)
  return (reads(ops[4], ops[1].inputs[1]) or reads(ops[5], ops[1].inputs[1])) and as_one(ops, ctx) or nil
end)

rules:fuse({ "Sqrt", "Reciprocal" }, as_one)

return rules
