-- Ops that reduce along axes.
local attribute = require("ops.onnx.common.attribute")
local axis_lists = require("ops.onnx.common.axis_lists")
local layout = require("shapes.layout")
local operands = require("ops.onnx.common.operands")
local reduction = require("families.reduction")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

---@param op opcost.Op
---@return boolean
local function keeps_dims(op) return attribute.flag(op, "keepdims", true) end

---The axes to reduce. Without any, `known` is nil for all of them or empty for none.
---@param op opcost.Op
---@return onnx.Axes axes, boolean depend_on_data
local function reduced_axes(op)
  -- An op record may write one axis without a list around it.
  local single = op.is_record and math.tointeger(op.attrs.axes)
  if single then return { given = true, known = { single }, count = 1 }, false end
  local axes = axis_lists.read(op, 2)
  if axes.given and not axes.known then return axes, true end
  local names_none = not axes.given or axes.count == 0
  if names_none then axes.known = attribute.flag(op, "noop_with_empty_axes") and {} or nil end
  return axes, false
end

---@param kind string as `families.reduction` names it
---@param operation string? of `shapes.elements`, if the result's value is computed
---@param empty integer? what no elements reduce to
---@return opcost.OpRules
local function reduce(kind, operation, empty)
  return {
    shape = function(op)
      local x = input(op, 1)
      local axes, depend_on_data = reduced_axes(op)
      if depend_on_data then return like(op, layout.reduce_somewhere(x.shape, axes.count, keeps_dims(op))) end
      local result = like(op, layout.reduce(x.shape, axes.known, keeps_dims(op)))
      if operation and values.count(x.shape) then
        local combine = require("shapes.elements")[operation]
        result.value = require("shapes.fold").reduce(combine, x, axes.known, empty)
      end
      return result
    end,
    cost = function(op)
      local axes, depend_on_data = reduced_axes(op)
      if depend_on_data then return reduction.to_output(op, kind) end
      return reduction.over(op, kind, axes.known)
    end,
  }
end

rules:op("ReduceSum", reduce("sum", "add", 0))
rules:op("ReduceProd", reduce("product", "multiply", 1))
rules:op("ReduceMax", reduce("max", "max"))
rules:op("ReduceMin", reduce("max", "min"))
rules:op("ReduceMean", reduce("mean"))
rules:op("ReduceL1", reduce("l1"))
rules:op("ReduceL2", reduce("l2"))
rules:op("ReduceSumSquare", reduce("sum_square"))
rules:op("ReduceLogSum", reduce("log_sum"))
rules:op("ReduceLogSumExp", reduce("log_sum_exp"))

---@param op opcost.Op
---@return integer[]
local function searched_axes(op) return { attribute.integer(op, "axis", 0) } end

rules:op({ "ArgMax", "ArgMin" }, {
  shape = function(op)
    return { dtype = "int64", shape = layout.reduce(shape_of(op, 1), searched_axes(op), keeps_dims(op)) }
  end,
  cost = function(op) return reduction.over(op, "arg", searched_axes(op)) end,
})

return rules
