-- Softmax and its kin.
local attribute = require("ops.onnx.common.attribute")
local fail = require("shapes.fail")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input = operands.input

---The first and the last axis of a row. Before opset 13 a row is everything from the axis on.
---@param op opcost.Op
---@return integer first, integer last
local function row_axes(op)
  if op.opset >= 13 then
    local axis = attribute.integer(op, "axis", -1)
    return axis, axis
  end
  local default = input(op, 1).rank == 1 and 0 or 1
  return attribute.integer(op, "axis", default), -1
end

---@param op opcost.Op
---@return opcost.Tensor
local function shape_rule(op)
  local x = input(op, 1)
  local axis = row_axes(op)
  local rank = x.rank
  if not rank or not op.attrs.axis then return x end
  -- Before opset 11 the axis splits the dims in two, and may lie after the last.
  local last_allowed = op.opset < 11 and rank or rank - 1
  if axis < -math.max(rank, 1) or axis > last_allowed then fail("axis %d is out of range for %s", axis, x.shape) end
  return x
end

---@param kind string
---@return opcost.OpRules
local function softmax(kind)
  return { shape = shape_rule, cost = function(op) return normalization.over(op, kind, row_axes(op)) end }
end

rules:op("Softmax", softmax("softmax"))
rules:op("LogSoftmax", softmax("log_softmax"))
rules:op("Hardmax", softmax("hardmax"))

return rules
