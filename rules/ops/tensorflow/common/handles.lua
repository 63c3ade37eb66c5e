-- What handles hold. A tensor list holds one tensor that describes all its elements, and its value is its length.
-- That tensor has no dtype until something is written, so that a list takes its shape from what a loop puts in it.
local operands = require("ops.tensorflow.common.operands")
local tensors = require("shapes.tensors")

local handles = {}

---A description of what a handle holds, which is empty if the handle does not say.
---@param handle opcost.Tensor|opcost.TensorSpec
---@return opcost.TensorSpec
function handles.held(handle) return tensors.plain(handle.holds and handle.holds[1]) end

---The variable behind a resource input. The op's `dtype` stands in where the handle does not say.
---@param op opcost.Op
---@param i integer
---@return opcost.TensorSpec
function handles.variable(op, i)
  local held = handles.held(operands.input(op, i))
  return { dtype = op.attrs.dtype or held.dtype, shape = held.shape, holds = held.holds }
end

---The variable or element that a handle holds; any other tensor is itself. Nil if a handle does not say.
---@param tensor opcost.Tensor
---@return opcost.Tensor?
function handles.contents(tensor)
  if tensor.dtype ~= "resource" and tensor.dtype ~= "variant" then return tensor end
  local held = tensor.holds
  return held and held[1]
end

---The table in the first input. If its size is not known, `stand_in` takes its place: no figure depends on that size.
---@param op opcost.Op
---@param stand_in opcost.Tensor
---@return opcost.Tensor
function handles.table_or(op, stand_in)
  local source = handles.contents(operands.input(op, 1))
  if source and source.known then return source end
  return stand_in
end

return handles
