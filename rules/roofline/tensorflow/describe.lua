-- What several of TensorFlow's cost rules read from an op in the same way.
local free = require("families.free")
local operands = require("families.operands")

local describe = {}

---The value of a scalar input, if it is there and known.
---@param op opcost.Op
---@param i integer
---@return integer?
function describe.integer(op, i)
  local tensor = op:input(i)
  local value = tensor and tensor.value
  return value and math.tointeger(value[1])
end

---The variable or element that a handle holds; any other tensor is itself. Nil if a handle does not say.
---@param tensor opcost.Tensor
---@return opcost.Tensor?
function describe.held(tensor)
  if tensor.dtype ~= "resource" and tensor.dtype ~= "variant" then return tensor end
  local held = tensor.holds
  return held and held[1]
end

---The elements in one row of a tensor, that is, past its first `leading` dims.
---@param tensor opcost.Tensor
---@param leading integer? 1 by default
---@return integer
function describe.row(tensor, leading)
  local dims = operands.dims(tensor)
  return operands.span(dims, (leading or 1) + 1, #dims)
end

---Leaves the outputs from `first` on out of the work: scratch space whose size is the kernel's choice.
---@param op opcost.Op
---@param work opcost.Work
---@param first integer
---@return opcost.Work
function describe.without_scratch(op, work, first)
  local outputs, bytes = op.outputs, 0
  for i = 1, math.min(first - 1, #outputs) do bytes = bytes + outputs[i].bytes end
  work.written, work.output_bytes = bytes, bytes
  return work
end

---The work of a rule that passes on its first input, updated in place, if the op has an output at all.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
function describe.in_place(op, work)
  if op:output(1) then work.alias, work.launches = 1, work.launches or 1 end
  return work
end

---Each output is a view of the input in the same place.
---@param op opcost.Op
---@return opcost.Work
function describe.views(op)
  local sources = {}
  for i = 1, math.min(#op.inputs, #op.outputs) do sources[i] = i end
  return free.view(op, sources)
end

return describe
