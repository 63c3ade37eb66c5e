-- What handles hold. A tensor list holds one tensor that describes all its elements, and its value is its length.
-- That tensor has no dtype until something is written, so that a list takes its shape from what a loop puts in it.
local operands = require("shapes.tensorflow.operands")
local tensors = require("shapes.tensors")

local handles = {}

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

return handles
