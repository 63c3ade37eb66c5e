-- ONNX's reductions, running totals, sorts and selections.
local attribute = require("shapes.onnx.operands")
local describe = require("roofline.onnx.describe")
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")
local reduction = require("families.reduction")
local input = operands.input

local rules = require("opcost.rules").new { dialect = "onnx" }

for name, kind in pairs {
  ReduceSum = "sum", ReduceMean = "mean", ReduceProd = "product", ReduceMax = "max", ReduceMin = "max",
  ReduceL1 = "l1", ReduceL2 = "l2", ReduceSumSquare = "sum_square",
  ReduceLogSum = "log_sum", ReduceLogSumExp = "log_sum_exp",
} do
  rules:cost(name, function(op)
    local axes, given = describe.list(op, "axes", 2)
    if given and not axes then return reduction.to_output(op, kind) end
    if axes and #axes > 0 then return reduction.over(op, kind, axes) end
    return reduction.over(op, kind, operands.flag(op, "noop_with_empty_axes") and {} or nil)
  end)
end

rules:cost({ "ArgMax", "ArgMin" }, function(op)
  return reduction.over(op, "arg", { attribute.integer(op, "axis", 0) })
end)

-- The counts are the same along any axis, so one that depends on data is taken as the last.
for name, kind in pairs { CumSum = "sum", CumProd = "product", LogCumSumExp = "log_sum_exp" } do
  rules:cost(name, function(op)
    local axis, given = describe.list(op, "axis", 2)
    return reduction.scan(op, kind, axis and axis[1] or given and -1 or 0)
  end)
end

rules:cost("TopK", function(op) return reduction.top(op, attribute.integer(op, "axis", -1)) end)

---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Work
local function sized_by_data(op, work)
  if not operands.output(op).known then work.inaccurate = "the size of the result depends on data" end
  return work
end

rules:cost({ "Unique", "com.microsoft:Unique" }, function(op)
  local axis = op.attrs.axis and attribute.integer(op, "axis")
  local outer, length, inner = operands.extents(input(op, 1), axis or 0, axis or -1)
  return sized_by_data(op, reduction.sort(op, outer * inner, length))
end)

rules:cost("NonZero", function(op) return sized_by_data(op, elementwise(op, p.filter, input(op, 1))) end)
rules:cost("Compress", function(op) return sized_by_data(op, elementwise(op, p.filter, input(op, 2))) end)
rules:cost("OneHot", function(op) return elementwise(op, p.compare + p.select) end)

-- An LU factorisation takes 2/3 n^3 operations, and an inverse three times as many.
for name, share in pairs { Det = 2 / 3, ["com.microsoft:Inverse"] = 2 } do
  rules:cost(name, free.on_shapes(function(op)
    local x = input(op, 1)
    return { ops = share * x.elements * x:dim(-1) }
  end))
end

return rules
