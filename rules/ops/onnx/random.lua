-- Random tensors, and the identity matrix.
local algorithms = require("families.algorithms")
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local values = require("shapes.values")

local rules = api.new { dialect = "onnx" }
local input, output, shape_of = operands.input, operands.output, operands.shape_of

---@param op opcost.Op
---@return opcost.TensorSpec
local function stated_shape(op)
  return { dtype = attribute.dtype(op, "dtype", "float32"), shape = values.to_shape(attribute.integers(op, "shape")) }
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function input_shape(op)
  local x = input(op, 1)
  return { dtype = attribute.dtype(op, "dtype", x.dtype), shape = x.shape }
end

---Each value is drawn, scaled and shifted. An input gives only its shape.
---@param draw number operations
---@return fun(op: opcost.Op): opcost.Work
local function drawing(draw)
  return function(op)
    local work = elementwise(op, draw + p.multiply + p.add)
    work.read = 0
    return work
  end
end

rules:op("RandomUniform", { shape = stated_shape, cost = drawing(p.random) })
rules:op("RandomUniformLike", { shape = input_shape, cost = drawing(p.random) })
rules:op("RandomNormal", { shape = stated_shape, cost = drawing(p.random_normal) })
rules:op("RandomNormalLike", { shape = input_shape, cost = drawing(p.random_normal) })
rules:op("Bernoulli", { shape = input_shape, weight = p.random + p.compare })
rules:op("EyeLike", { shape = input_shape, cost = copy.fill })

rules:op("Multinomial", {
  shape = function(op)
    local rows = shape_of(op, 1, 2)[1]
    return { dtype = attribute.dtype(op, "dtype", "int32"), shape = { rows, attribute.count(op, "sample_size", 1) } }
  end,
  -- A running total of each row's probabilities, then a binary search for each sample.
  cost = function(op)
    local x = input(op, 1)
    local search_steps = algorithms.search_steps(x:dim(-1))
    local totals = api.product(x.elements, p.exp + p.add)
    local searches = api.product(output(op).elements, p.random + search_steps * p.compare)
    return { ops = api.sum(totals, searches) }
  end,
})

return rules
