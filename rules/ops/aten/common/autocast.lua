-- The casts of autocast are not nodes. They show as operands whose dtype is not that of the op's result.
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")

local FLOATS = { float16 = true, bfloat16 = true, float32 = true }
local ROLES = { "source", "weights", "bias", "query", "key", "value", "mask" }

---Converts the operands first, each with a kernel of its own, and then computes in the result's dtype.
---@param op opcost.Op
---@param work opcost.Work of a family that gives its operands by role
---@return opcost.Work
local function autocast(op, work)
  local result = operands.output(op)
  local by_role = work.geometry and work.geometry.operands
  if not (by_role and FLOATS[result.dtype]) or op.attrs.out_dtype or work.read then return work end
  for _, role in ipairs(ROLES) do
    local tensor = by_role[role]
    if tensor and FLOATS[tensor.dtype] and tensor.dtype ~= result.dtype then
      local bytes = operands.bytes(result, tensor.elements)
      work.kernels = work.kernels or {}
      table.insert(work.kernels, { name = "cast " .. role, before = true, read = tensor.bytes, written = bytes })
      work.read = work.read or {}
      work.read[tensor.position] = bytes
      work.workspace_bytes = rules.sum(work.workspace_bytes or 0, bytes)
      work.ops = rules.sum(work.ops or 0, rules.product(tensor.elements, p.convert))
      work.dtype = result.dtype
      work.geometry.dtype = result.dtype
      work.geometry.element_bits = result.bits
    end
  end
  return work
end

return autocast
