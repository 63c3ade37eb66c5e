-- Strided slices.
local axis_lists = require("ops.onnx.common.axis_lists")
local copy = require("families.copy")
local fail = require("shapes.fail")
local operands = require("ops.onnx.common.operands")
local shapes = require("shapes.shapes")
local slices = require("shapes.slices")

local rules = require("opcost.rules").new { dialect = "onnx" }
local input, like = operands.input, operands.like

local STARTS, ENDS, AXES, STEPS = 2, 3, 4, 5 -- the inputs, from opset 10

---The dims that are sliced, and the step along each.
---@param op opcost.Op
---@param rank integer
---@param count integer? how many dims are sliced, if the bounds tell
---@return integer[]? positions nil if they are not known
---@return shapes.Element[] steps
local function read_steps(op, rank, count)
  local stated, given = operands.list(op, "steps", STEPS)
  local positions = axis_lists.positions(op, AXES, rank, count or stated and #stated)
  if not positions then return nil, {} end
  if stated and #stated ~= #positions then fail("the starts, ends, axes and steps differ in length") end
  local steps = {}
  for j = 1, #positions do
    steps[j] = given and operands.entry(stated, j) or 1
  end
  return positions, steps
end

---A start before the first element is the first element. In Python, a slice that goes backwards from there is empty.
---@param start shapes.Element
---@param dim integer
---@return shapes.Element
local function clamped_start(start, dim)
  if type(start) == "number" and dim > 0 and start < -dim then return 0 end
  return start
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function slice_shape(op)
  local x = input(op, 1)
  local starts, has_starts = operands.list(op, "starts", STARTS)
  local ends, has_ends = operands.list(op, "ends", ENDS)
  if not (has_starts and has_ends) then fail("the starts or the ends are missing") end
  local shape = x.shape
  if not shape then return like(op, nil) end

  local bounds = starts or ends
  local positions, steps = read_steps(op, #shape, bounds and #bounds)
  if not positions then return like(op, shapes.filled(#shape)) end
  if (starts and #starts ~= #positions) or (ends and #ends ~= #positions) then
    fail("the starts, ends, axes and steps differ in length")
  end
  local cuts = {}
  for j, position in ipairs(positions) do
    if cuts[position] then fail("axis %d is sliced twice", position - 1) end
    local start = clamped_start(operands.entry(starts, j), shape[position])
    cuts[position] = slices.of(shape[position], start, operands.entry(ends, j), steps[j])
    shape[position] = cuts[position].count
  end
  local result = like(op, shape)
  if x.partial then result.value = require("shapes.fold").slice(x, cuts) end
  return result
end

---The step along each dim of the input. One that depends on data counts as 1.
---@param op opcost.Op
---@return integer[]?
local function steps_by_dim(op)
  local rank = input(op, 1).rank
  if not rank then return nil end
  local by_dim = shapes.filled(rank, 1) ---@cast by_dim -nil
  if not op:input(STEPS) then return by_dim end
  local positions, steps = read_steps(op, rank)
  for j, position in ipairs(positions or {}) do
    by_dim[position] = math.tointeger(steps[j]) or 1
  end
  return by_dim
end

-- DynamicSlice is an experimental op of early opsets.
rules:op({ "Slice", "DynamicSlice" }, {
  shape = slice_shape,
  cost = function(op) return copy.slice(op, { steps = steps_by_dim(op) }) end,
})

return rules
