-- ONNX's constants, views, copies, gathers and scatters.
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local free = require("families.free")
local indexing = require("families.indexing")
local operands = require("families.operands")
local p = require("families.primitives")
local input = operands.input

local rules = require("opcost.rules").new { dialect = "onnx" }

rules:cost("Constant", function() return free.constant() end)
rules:cost({ "Shape", "Size" }, free.shape)
rules:cost({ "Reshape", "Flatten", "Squeeze", "Unsqueeze", "Identity", "BitCast" }, function(op)
  return free.view(op)
end)

-- With a stored shape the result never changes, which is how a file can have weights without holding them.
rules:cost("ConstantOfShape", function(op)
  return input(op, 1).weight and free.constant() or copy.fill(op)
end)

rules:cost({ "Range", "EyeLike", "ConstantFill" }, function(op) return copy.fill(op) end)
rules:cost("Transpose", function(op) return copy.transpose(op, op.attrs.perm and attribute.integers(op, "perm")) end)
rules:cost("Slice", function(op) return copy.slice(op) end)
rules:cost("Concat", function(op) return copy.along(op, "concat", attribute.integer(op, "axis", 1), #op.inputs) end)
rules:cost("Split", function(op) return copy.along(op, "split", attribute.integer(op, "axis", 0), #op.outputs) end)

for name, kind in pairs {
  Pad = "pad", Expand = "expand", Tile = "tile", ReverseSequence = "reverse", Trilu = "copy",
  DepthToSpace = "rearrange", SpaceToDepth = "rearrange",
} do
  rules:cost(name, function(op) return copy.whole(op, kind) end)
end

rules:cost("Gather", function(op) return indexing.along(op, input(op, 1), attribute.integer(op, "axis", 0)) end)
rules:cost("GatherElements", function(op) return indexing.gather(op, { table = input(op, 1) }) end)

---The elements that one index tuple names. The tuples run along the last dim of the indices.
---@param op opcost.Op
---@return integer
local function tuple_row(op)
  local dims = input(op, 1):dims()
  return operands.span(dims, math.max(attribute.integer(op, "batch_dims", 0), 0) + input(op, 2):dim(-1) + 1, #dims)
end

rules:cost({ "GatherND", "com.microsoft:GatherND" }, function(op)
  return indexing.gather(op, { table = input(op, 1), row = tuple_row(op) })
end)

local COMBINE = { add = p.add, mul = p.multiply, max = p.compare, min = p.compare }

rules:cost({ "Scatter", "ScatterElements", "ScatterND" }, function(op)
  return indexing.scatter(op, {
    table = input(op, 1),
    updates = input(op, 3),
    row = op.type == "ScatterND" and tuple_row(op) or 1,
    combine = COMBINE[op.attrs.reduction or "none"],
  })
end)

-- The op exists to update a key/value cache where it lies.
rules:cost("TensorScatter", function(op)
  local updates = input(op, 2)
  local _, length, inner = operands.extents(updates, attribute.integer(op, "axis", -2))
  local work = indexing.scatter(op, { table = input(op, 1), updates = updates, row = length * inner, in_place = true })
  work.alias = 1
  return work
end)

return rules
