-- The operands of attention, whose heads are a dim of their own or are packed into the last one.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local fail = require("shapes.fail")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")

local input, shape_of = operands.input, operands.shape_of

local heads = {}

---@class onnx.Heads
---@field batch integer
---@field count integer
---@field length integer
---@field size integer of one head

---For a shape rule: reads an input of [batch, heads, length, size] or of [batch, length, heads x size].
---@param op opcost.Op
---@param i integer
---@param name string of the attribute that counts packed heads
---@return onnx.Heads
function heads.of(op, i, name)
  local shape = shape_of(op, i)
  if not shape then return { batch = -1, count = attribute.count(op, name, -1), length = -1, size = -1 } end
  if #shape == 4 then return { batch = shape[1], count = shape[2], length = shape[3], size = shape[4] } end
  if #shape ~= 3 then fail("input %d: rank 3 or 4 expected, got %s", i, shape) end
  local count = attribute.count(op, name)
  local size = dims.divide(shape[3], count, "input " .. i .. " does not fall into heads")
  return { batch = shape[1], count = count, length = shape[2], size = size }
end

---The same for a cost rule, in which an unknown dim is a marked guess.
---@param op opcost.Op
---@param i integer
---@param name string
---@return onnx.Heads
function heads.measured(op, i, name)
  local x = input(op, i)
  if x.rank ~= 3 then
    local sizes = measure.dims(x, 4)
    return { batch = sizes[1], count = sizes[2], length = sizes[3], size = sizes[4] }
  end
  local count = attribute.count(op, name)
  return { batch = x:dim(1), count = count, length = x:dim(2), size = measure.share(x:dim(3), count) }
end

---The shape of a cache of keys or values, once the new ones follow those of an optional input.
---@param op opcost.Op
---@param new onnx.Heads
---@param past integer the input
---@return integer[]
function heads.cache(op, new, past)
  if not op:input(past) then return { new.batch, new.count, new.length, new.size } end
  local old = shape_of(op, past, 4)
  if dims.conflict(old[2], new.count) or dims.conflict(old[4], new.size) then
    fail("the cache %s does not hold %d heads of %d", old, new.count, new.size)
  end
  return {
    dims.merge(new.batch, old[1]),
    dims.merge(new.count, old[2]),
    dims.add(old[3], new.length),
    dims.merge(new.size, old[4]),
  }
end

return heads
