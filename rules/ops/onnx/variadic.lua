-- Ops that combine any number of inputs, element by element.
local free = require("families.free")
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")
local pointwise = require("ops.onnx.common.pointwise")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "onnx" }

local MOST_FOLDED_INPUTS = 3 -- as many as `fold.map` takes

---@param name string of an operation on two elements
---@return onnx.Operation
local function from_the_left(name)
  return function(_, elements)
    local combine = elements[name]
    return function(x, y, z)
      local result = x
      if y then result = combine(result, y) end
      if z then result = combine(result, z) end
      return result
    end
  end
end

---@param operation onnx.Operation? nil if the result's value is not computed
---@return fun(op: opcost.Op): opcost.TensorSpec
local function broadcast_all(operation)
  return function(op)
    local all = operands.inputs(op)
    local result = { dtype = all[1].dtype, shape = shapes.broadcast_all(all) }
    if #all > MOST_FOLDED_INPUTS then return result end
    return pointwise.with_value(op, operation, all, result)
  end
end

---@param name string of the function that is applied once for each input after the first
---@return fun(op: opcost.Op): opcost.Work
local function pairwise(name)
  return function(op)
    if #op.inputs == 1 then return free.view(op) end
    return functions.work(op, name, math.max(#op.inputs - 1, 0))
  end
end

rules:op("Sum", { shape = broadcast_all(from_the_left("add")), cost = pairwise("add") })
rules:op("Max", { shape = broadcast_all(from_the_left("max")), cost = pairwise("maximum") })
rules:op("Min", { shape = broadcast_all(from_the_left("min")), cost = pairwise("minimum") })

rules:op("Mean", {
  shape = broadcast_all(),
  cost = function(op)
    if #op.inputs == 1 then return free.view(op) end
    return functions.work(op, "mean", math.max(#op.inputs, 1))
  end,
})

return rules
