-- Running totals along an axis.
local attribute = require("ops.onnx.common.attribute")
local operands = require("ops.onnx.common.operands")
local reduction = require("families.reduction")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---@param kind string as `families.reduction` names it
---@return fun(op: opcost.Op): opcost.Work
local function scan_cost(kind)
  return function(op)
    -- The counts are the same along any axis, so one that depends on data is taken as the last.
    local default = op:input(2) and -1 or 0
    local axis = attribute.integer(op, "axis", operands.known_scalar(op, 2) or default)
    return reduction.scan(op, kind, axis)
  end
end

rules:op("CumSum", {
  shape = function(op)
    local x = input(op, 1)
    if x.rank ~= 1 or attribute.flag(op, "exclusive") or attribute.flag(op, "reverse") then return x end
    local sums = values.of(x)
    if not sums then return x end
    local elements = require("shapes.elements")
    for i = 2, #sums do
      sums[i] = elements.cast(elements.add(sums[i - 1], sums[i]), x.dtype)
    end
    return { dtype = x.dtype, shape = x.shape, value = sums }
  end,
  cost = scan_cost("sum"),
})

rules:op("CumProd", { shape = operands.like_input, cost = scan_cost("product") })
rules:op("LogCumSumExp", { shape = operands.like_input, cost = scan_cost("log_sum_exp") })

return rules
