-- The heads of onnxruntime's attention ops in which several queries share a key. With no second input, the first
-- holds the keys and the values too.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local operands = require("ops.onnx.common.operands")

local shape_of = operands.shape_of

local groups = {}

---@param op opcost.Op
---@return integer heads, integer kv_heads
---@return integer in_first_input how many heads of any kind the first input holds
function groups.heads(op)
  local heads = attribute.count(op, "num_heads")
  local kv_heads = attribute.count(op, "kv_num_heads")
  if op:input(2) then return heads, kv_heads, heads end
  return heads, kv_heads, dims.add(heads, dims.multiply(2, kv_heads))
end

---@param op opcost.Op
---@param rank integer of the first input
---@return integer[] shape of the result
---@return integer head_size
function groups.result_shape(op, rank)
  local shape = shape_of(op, 1, rank)
  local heads, _, in_first_input = groups.heads(op)
  local head_size = dims.divide(shape[rank], in_first_input, "input 1 does not fall into heads")
  shape[rank] = dims.multiply(heads, head_size)
  return shape, head_size
end

return groups
