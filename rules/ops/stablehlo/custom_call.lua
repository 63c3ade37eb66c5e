-- Calls of code that is not in the file. common/targets.lua has those that are known.
local operands = require("ops.stablehlo.common.operands")
local target_called = require("ops.stablehlo.common.targets")

local rules = require("opcost.rules").new { dialect = "stablehlo", domain = "stablehlo" }

---@param op opcost.Op
---@return string
local function name_of(op) return tostring(operands.attr(op, "call_target_name")) end

---Where shapes are symbolic, some inputs state those of the results.
---@param op opcost.Op
---@return opcost.TensorSpec ...
local function stated_results(op)
  local results = { operands.as_declared(op) }
  for i, index in ipairs(operands.integers(op, "indices_of_shape_operands")) do
    if results[i] then results[i].shape = operands.stated_shape(op, index + 1, i) end
  end
  return table.unpack(results)
end

rules:op("custom_call", {
  shape = function(op)
    local target = target_called(name_of(op))
    if target and target.shape then return target.shape(op) end
    return stated_results(op)
  end,
  cost = function(op)
    local name = name_of(op)
    local target = target_called(name)
    if target then return target.cost(op) end
    return { inaccurate = ("the custom call '%s' is not known, so only its traffic counts"):format(name) }
  end,
})

return rules
