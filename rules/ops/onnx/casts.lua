-- Changes of dtype.
local attribute = require("ops.onnx.common.attribute")
local free = require("families.free")
local functions = require("families.functions")
local operands = require("ops.onnx.common.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, output, shape_of = operands.input, operands.output, operands.shape_of

---@param op opcost.Op
---@param dtype string
---@return opcost.TensorSpec
local function cast_to(op, dtype)
  local x = input(op, 1)
  local result = { dtype = dtype, shape = x.shape }
  if x.partial then result.value = require("shapes.fold").cast(x, dtype) end
  return result
end

---@param op opcost.Op
---@return opcost.Work
local function cast_cost(op)
  if input(op, 1).dtype == output(op).dtype then return free.view(op) end
  return functions.work(op, "cast")
end

rules:op("Cast", {
  shape = function(op) return cast_to(op, attribute.dtype(op, "to")) end,
  cost = cast_cost,
})

rules:op("CastLike", {
  shape = function(op) return cast_to(op, input(op, 2).dtype) end,
  cost = function(op)
    local work = cast_cost(op)
    -- The second input gives only its dtype.
    if work.family == "elementwise" then work.read = input(op, 1).bytes end
    return work
  end,
})

rules:op("BitCast", {
  shape = function(op) return { dtype = attribute.dtype(op, "to"), shape = shape_of(op, 1) } end,
  cost = free.first_view,
})

return rules
