-- The `axes` of an op, which old opsets give as an attribute and new ones as an input.
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")

local axis_lists = {}

---@class onnx.Axes
---@field given boolean
---@field known integer[]? the axes, unless they are not given or one depends on data
---@field count integer? how many there are, if that is known

---@param op opcost.Op
---@param i integer the input that may hold the axes
---@return onnx.Axes
function axis_lists.read(op, i)
  local list, given = operands.list(op, "axes", i)
  return { given = given, known = operands.known(list), count = list and #list }
end

---The positions of the dims to which an op's other lists apply; nil if they are not known.
---@param op opcost.Op
---@param i integer the input that may hold the axes
---@param rank integer
---@param leading integer? without axes, the lists apply to this many leading dims
---@return integer[]?
function axis_lists.positions(op, i, rank, leading)
  local axes = axis_lists.read(op, i)
  local positions = {}
  if axes.known then
    for j, axis in ipairs(axes.known) do
      positions[j] = shapes.axis(axis, rank)
    end
    return positions
  end
  if axes.given or not leading then return nil end
  for j = 1, leading do
    positions[j] = shapes.axis(j - 1, rank)
  end
  return positions
end

return axis_lists
