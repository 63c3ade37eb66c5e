-- In an autocast region the casts are not nodes. They show as operands whose dtype is not that of the op's result.
local operands = require("families.operands")
local p = require("families.primitives")
local policy = require("families.autocast")
local rules = require("opcost.rules")

local FLOATS = { float16 = true, bfloat16 = true, float32 = true }
local ROLES = { "source", "exponent", "weights", "bias", "query", "key", "value", "mask" }

---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Tensor? # the op's result, if autocast would cast the operands to its dtype
local function cast_target(op, work)
  local geometry = work.geometry
  if not (geometry and geometry.operands) then return nil end
  local class = policy.class_of(work.family, geometry.kind or geometry.computes)
  if not class or op.attrs.out_dtype or type(work.read) == "number" then return nil end
  local result = op:output(1)
  if not (result and FLOATS[result.dtype]) then return nil end
  if class == "float32" and result.dtype ~= "float32" then return nil end
  return result
end

---@param work opcost.Work
---@param role string
---@param result opcost.Tensor
local function cast_operand(work, role, result)
  local tensor = work.geometry.operands[role]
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

---An op on one of autocast's lists converts its operands first, each with a kernel of its own, and then computes in
---the result's dtype.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function autocast(op, work)
  local result = cast_target(op, work)
  if not result then return work end
  for _, role in ipairs(ROLES) do
    local tensor = work.geometry.operands[role]
    local differs = tensor and FLOATS[tensor.dtype] and tensor.dtype ~= result.dtype
    if differs and not policy.widens_itself(work.family, work.geometry.kind, tensor.dtype) then
      cast_operand(work, role, result)
    end
  end
  return work
end

return autocast
