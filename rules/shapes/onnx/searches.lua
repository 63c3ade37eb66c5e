-- Ops whose output is as large as what they find in the data. That dim is unknown, unless the data is a small value.
local dims = require("shapes.dims")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape

---@param shape shapes.Shape
---@return opcost.TensorSpec
local function indices(shape) return { dtype = "int64", shape = shape } end

---The flat indices, from 0, of the elements that are not zero; nil if one is unknown.
---@param tensor opcost.Tensor
---@return integer[]?
local function nonzero(tensor)
  local value, found = operands.known(values.of(tensor)), {}
  for i, element in ipairs(value or {}) do
    if element ~= 0 then found[#found + 1] = i - 1 end
  end
  return value and found
end

rules:shape("NonZero", function(op)
  local x = input(op, 1)
  local found, rank = nonzero(x), x.rank
  -- Runtimes disagree on how many coordinates a scalar has.
  local result = indices { rank and rank > 0 and rank or -1, found and #found or -1 }
  result.value = rank == 1 and found or nil
  return result
end)

rules:shape("Compress", function(op)
  local found, shape, axis = nonzero(input(op, 2)), shape_of(op, 1), operands.integer(op, "axis", false)
  local count = found and #found or -1
  if not axis then return like(op, { count }) end
  return like(op, shape and shapes.with(shape, shapes.axis(axis, #shape), count))
end)

rules:shape("Unique", function(op)
  local shape, axis = shape_of(op, 1), operands.integer(op, "axis", false)
  if not axis then return like(op, { -1 }), indices { -1 }, indices { dims.product(shape) }, indices { -1 } end
  local position = shape and shapes.axis(axis, #shape) or 1
  local unique = like(op, shapes.with(shape, position, -1))
  return unique, indices { -1 }, indices { shape and shape[position] or -1 }, indices { -1 }
end)

rules:shape("com.microsoft:Unique", function(op)
  return like(op, { -1 }), indices(shape_of(op, 1, 1)), indices { -1 }
end)

rules:shape("NonMaxSuppression", function() return indices { -1, 3 } end)

rules:shape("StringNormalizer", function(op)
  local shape = shapes.at_least(shape_of(op, 1), 1, "input 1")
  return like(op, shape and operands.list(op, "stopwords", {})[1] and shapes.with(shape, #shape, -1) or shape)
end)

rules:shape({ "StringSplit", "com.microsoft:Tokenizer" }, function(op)
  return like(op, shapes.join(shape_of(op, 1), { -1 })), indices(shape_of(op, 1))
end)

return rules
