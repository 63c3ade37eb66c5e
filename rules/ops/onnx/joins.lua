-- Ops that join tensors along an axis, or split one.
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---The attribute has been required since opset 4, but an op record may still leave it out.
---@param op opcost.Op
---@return integer
local function concat_axis(op)
  if op.opset < 4 or op.is_record then return attribute.integer(op, "axis", 1) end
  return attribute.integer(op, "axis")
end

rules:op("Concat", {
  shape = function(op, ctx)
    local parts = operands.inputs(op)
    local axis = concat_axis(op)
    local result = { dtype = parts[1].dtype, shape = layout.concat(parts, axis, ctx) }
    if values.count(result.shape) then result.value = require("shapes.fold").concat(parts, axis, result.shape) end
    return result
  end,
  cost = function(op) return copy.along(op, "concat", concat_axis(op), #op.inputs) end,
})

---@param op opcost.Op
---@return integer
local function split_axis(op) return attribute.integer(op, "axis", 0) end

---The length of one part of a Split that states no lengths.
---@param op opcost.Op
---@param dim integer
---@param taken integer by the parts before it
---@return integer
local function even_length(op, dim, taken)
  if op.opset < 18 then return dims.divide(dim, op.output_count, "cannot split evenly") end
  if dim < 0 then return -1 end
  -- The last part takes what is left.
  return math.min(dims.ceil_divide(dim, op.output_count), dim - taken)
end

---@param op opcost.Op
---@param dim integer
---@return integer[]
local function split_lengths(op, dim)
  local count = op.output_count
  local stated, given = operands.list(op, "split", 2)
  if stated and #stated == 0 then stated, given = nil, false end
  if stated and #stated ~= count then fail("there are %d lengths for %d outputs", #stated, count) end
  local lengths = {}
  local total = 0
  for i = 1, count do
    if given then
      lengths[i] = values.to_dim(operands.entry(stated, i))
    else
      lengths[i] = even_length(op, dim, total)
    end
    total = dims.add(total, lengths[i])
  end
  if dims.conflict(total, dim) then fail("cannot split a dim of %d into %s", dim, lengths) end
  return lengths
end

---@param x opcost.Tensor
---@param position integer
---@param first integer a dim
---@param length integer a dim
---@return opcost.TensorSpec
local function part_of(x, position, first, length)
  local part = { dtype = x.dtype, shape = shapes.with(x.shape, position, length) }
  if x.partial and first >= 0 and length >= 0 then
    local cut = { first = first, count = length, step = 1 }
    part.value = require("shapes.fold").slice(x, { [position] = cut })
  end
  return part
end

rules:op("Split", {
  shape = function(op)
    local x = input(op, 1)
    local position, dim = 1, -1
    if x.rank then
      position = shapes.axis(split_axis(op), x.rank)
      dim = x.shape[position]
    end
    local parts = {}
    local first = 0
    for i, length in ipairs(split_lengths(op, dim)) do
      parts[i] = part_of(x, position, first, length)
      first = dims.add(first, length)
    end
    return table.unpack(parts)
  end,
  cost = function(op) return copy.along(op, "split", split_axis(op), #op.outputs) end,
})

return rules
