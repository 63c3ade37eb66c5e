-- The common ops that work element by element. Those that models compute sizes with also fold small values.
local broadcasting = require("ops.tensorflow.common.broadcasting")
local elements = require("shapes.elements")
local fold = require("shapes.fold")
local formats = require("ops.tensorflow.common.formats")
local free = require("families.free")
local functions = require("families.functions")
local operands = require("ops.tensorflow.common.operands")

local input, like, output = operands.input, operands.like, operands.output

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local unchanged = operands.same_as(1)

rules:op({ "Add", "AddV2" }, functions.op("add", broadcasting(2, elements.add)))
rules:op("Sub", functions.op("subtract", broadcasting(2, elements.subtract)))
rules:op("Mul", functions.op("multiply", broadcasting(2, elements.multiply)))
rules:op({ "Div", "RealDiv" }, functions.op("divide", broadcasting(2, elements.divide)))
rules:op("TruncateDiv", functions.op("truncate_divide", broadcasting(2, elements.divide)))
rules:op("FloorDiv", functions.op("floor_divide", broadcasting(2, elements.floor_divide)))
rules:op("FloorMod", functions.op("modulo", broadcasting(2, elements.modulo)))
rules:op({ "Mod", "TruncateMod" }, functions.op("modulo", broadcasting(2, elements.remainder)))
rules:op("Pow", functions.op("power", broadcasting(2, elements.power)))
rules:op("Maximum", functions.op("maximum", broadcasting(2, elements.max)))
rules:op("Minimum", functions.op("minimum", broadcasting(2, elements.min)))
rules:op("SquaredDifference", functions.op("squared_difference", broadcasting(2)))

---@param x shapes.Element
---@return shapes.Element
local function square(x) return elements.multiply(x, x) end

rules:op("Neg", functions.op("negate", broadcasting(1, elements.negate)))
rules:op("Abs", functions.op("abs", broadcasting(1, elements.abs)))
rules:op("Sign", functions.op("sign", broadcasting(1, elements.sign)))
rules:op("Floor", functions.op("floor", broadcasting(1, elements.floor)))
rules:op("Ceil", functions.op("ceil", broadcasting(1, elements.ceil)))
rules:op({ "Round", "Rint" }, functions.op("round", broadcasting(1, elements.round)))
rules:op("Sqrt", functions.op("sqrt", broadcasting(1, elements.sqrt)))
rules:op("Square", functions.op("square", broadcasting(1, square)))
rules:op({ "Reciprocal", "Inv" }, functions.op("reciprocal", broadcasting(1, elements.reciprocal)))

rules:op("Rsqrt", functions.op("rsqrt", unchanged))
rules:op("Exp", functions.op("exp", unchanged))
rules:op("Log", functions.op("log", unchanged))
rules:op("Erf", functions.op("erf", unchanged))
rules:op("Erfc", functions.op("erfc", unchanged))
rules:op("ClipByValue", functions.op("clip", unchanged))
rules:op("Relu", functions.op("relu", unchanged))
rules:op("Relu6", functions.op("relu6", unchanged))
rules:op("LeakyRelu", functions.op("leaky_relu", unchanged))
rules:op("Elu", functions.op("elu", unchanged))
rules:op("Selu", functions.op("selu", unchanged))
rules:op("Sigmoid", functions.op("sigmoid", unchanged))
rules:op("Tanh", functions.op("tanh", unchanged))
rules:op("Softplus", functions.op("softplus", unchanged))
rules:op("Softsign", functions.op("softsign", unchanged))

---@param op opcost.Op
---@return opcost.TensorSpec
local function bias_add_shape(op)
  local shape = operands.at_least(op, 1, 1)
  if shape then
    local channel = formats.channel(op, #shape)
    shape[channel] = operands.fitting(op, 2, { shape[channel] })[1]
  end
  return like(op, shape)
end

rules:op({ "BiasAdd", "BiasAddV1" }, functions.op("add", bias_add_shape, formats.IMAGES))

rules:op({ "AddN", "AccumulateNV2" }, {
  shape = operands.same_as_all,
  cost = function(op)
    local additions = math.max(#op.inputs - 1, 0)
    return functions.work(op, "add", additions)
  end,
})

rules:op({ "Cast", "_HostCast" }, {
  shape = function(op)
    local x = input(op, 1)
    local dtype = op.attrs.DstT
    return { dtype = dtype, shape_of = x, holds = x.holds, value = dtype and fold.cast(x, dtype) }
  end,
  cost = function(op)
    if input(op, 1).dtype == output(op).dtype then return free.view(op) end
    return functions.work(op, "cast")
  end,
})

return rules
