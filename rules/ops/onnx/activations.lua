-- Activation functions, and dropout.
local attribute = require("ops.onnx.common.attribute")
local free = require("families.free")
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")
local pointwise = require("ops.onnx.common.pointwise")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input
local like_input = operands.like_input

rules:op("Relu", functions.op("relu", pointwise.unary("relu")))
rules:op("LeakyRelu", functions.op("leaky_relu", like_input))
rules:op("PRelu", functions.op("prelu", like_input))
rules:op("ThresholdedRelu", functions.op("thresholded_relu", like_input))
rules:op("Elu", functions.op("elu", like_input))
rules:op("Selu", functions.op("selu", like_input))
rules:op("Celu", functions.op("celu", like_input))
rules:op("Tanh", functions.op("tanh", like_input))
rules:op("Sigmoid", functions.op("sigmoid", like_input))
rules:op("HardSigmoid", functions.op("hard_sigmoid", like_input))
rules:op("HardSwish", functions.op("hard_swish", like_input))
rules:op("Swish", functions.op("silu", like_input))
rules:op("Mish", functions.op("mish", like_input))
rules:op("Softplus", functions.op("softplus", like_input))
rules:op("Softsign", functions.op("softsign", like_input))
rules:op("Shrink", functions.op("shrink", like_input))
rules:op("SwiGLU", functions.op("swiglu", pointwise.binary()))

---@param exact string the function's name
---@param approximate string its name with the tanh approximation
---@return fun(op: opcost.Op): opcost.Work
local function gelu_cost(exact, approximate)
  return function(op)
    if op.attrs.approximate == "tanh" then return functions.work(op, approximate) end
    return functions.work(op, exact)
  end
end

rules:op("Gelu", { shape = like_input, cost = gelu_cost("gelu", "gelu_tanh") })
rules:op("GeGLU", { shape = pointwise.binary(), cost = gelu_cost("geglu", "geglu_tanh") })

---@param op opcost.Op
---@param name string of the attribute that old opsets use
---@param i integer the input that new ones use
---@return shapes.Element?
local function clip_bound(op, name, i)
  if op:input(i) then return operands.scalar(op, i) end
  return attribute.number(op, name, attribute.OPTIONAL)
end

rules:op("Clip", functions.op("clip", pointwise.unary(function(op, elements)
  local low = clip_bound(op, "min", 2)
  local high = clip_bound(op, "max", 3)
  return function(x)
    if low then x = elements.max(x, low) end
    if high then x = elements.min(x, high) end
    return x
  end
end)))

rules:op("Dropout", {
  shape = function(op)
    local x = input(op, 1)
    local mask_dtype = op.opset >= 10 and "bool" or x.dtype
    return x, { dtype = mask_dtype, shape = x.shape }
  end,
  -- It acts only where its training_mode input is true.
  cost = function(op)
    local training = operands.known_scalar(op, 3)
    if not op:input(3) or training == 0 then return free.flagged_view(op, "idle_dropout") end
    local work = functions.work(op, "dropout")
    if not training then work.inaccurate = "training_mode depends on data, and counts as true" end
    return work
  end,
})

return rules
