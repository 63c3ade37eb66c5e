-- onnxruntime's fused activations and other elementwise ops.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local functions = require("families.functions")
local fused = require("ops.onnx.microsoft.fused")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of
local like_input = operands.like_input

rules:op("Gelu", functions.op("gelu", like_input))
rules:op("QuickGelu", functions.op("quick_gelu", like_input))
rules:op("BiasGelu", { shape = like_input, weight = p.add + p.gelu })
rules:op("ScaledSiLU", { shape = like_input, weight = p.multiply + p.swish })
rules:op("BiasAdd", { shape = like_input, weight = 2 * p.add })
rules:op("NGramRepeatBlock", { shape = function(op) return input(op, 2) end, weight = p.select })

rules:op("FastGelu", {
  shape = like_input,
  cost = function(op)
    if op:input(2) then return elementwise(op, p.add + p.gelu_tanh) end
    return functions.work(op, "gelu_tanh")
  end,
})

-- With a fourth input, the gate is first projected by those weights.
rules:op("GatedAdd", {
  shape = like_input,
  cost = function(op)
    local work = elementwise(op, p.multiply + p.add)
    local gate_weights = op:input(4)
    if gate_weights then work.macs = api.product(input(op, 3).elements, gate_weights:dim(-1)) end
    return work
  end,
})

---One half of the last dim gates the other.
---@param op opcost.Op
---@return shapes.Tensor
local function halved(op)
  local shape = operands.shape_at_least(op, 1)
  if shape then shape[#shape] = dims.divide(shape[#shape], 2, "the last dim") end
  return like(op, shape)
end

rules:op("BiasSplitGelu", { shape = halved, weight = 2 * p.add + p.gelu + p.multiply })

rules:op("SwiGLU", {
  shape = function(op)
    if op:input(2) then return like(op, operands.shape_at_least(op, 1)) end
    return halved(op)
  end,
  weight = p.clip + p.swish + p.add + 2 * p.multiply,
})

-- It adds a bias and a residual, and drops out unless its training_mode input is missing or false.
rules:op("BiasDropout", {
  shape = function(op) return input(op, 1), { dtype = "bool", shape = shape_of(op, 1) } end,
  cost = function(op)
    local weight = fused.adds(op, 2, 3)
    if op:input(5) and operands.known_scalar(op, 5) ~= 0 then weight = weight + p.dropout end
    return elementwise(op, weight)
  end,
})

rules:op({ "ComplexMul", "ComplexMulConj" }, {
  shape = function(op) return like(op, shapes.broadcast(shape_of(op, 1), shape_of(op, 2))) end,
  weight = 2 * p.multiply + p.add,
})

rules:op("GemmaRotaryEmbedding", {
  shape = function(op) return input(op, 2), input(op, 4) end,
  weight = 2 * (p.rotary + p.trig),
})

rules:op("MurmurHash3", {
  shape = function(op)
    local dtype = attribute.flag(op, "positive", true) and "uint32" or "int32"
    return { dtype = dtype, shape = shape_of(op, 1) }
  end,
  weight = p.hash,
})

rules:op("IsAllFinite", {
  shape = function() return { dtype = "bool", shape = {} } end,
  cost = function(op)
    local elements = 0
    for _, x in ipairs(op.inputs) do
      elements = api.sum(elements, x.elements)
    end
    return { ops = api.product(elements, p.compare + p.logic) }
  end,
})

return rules
