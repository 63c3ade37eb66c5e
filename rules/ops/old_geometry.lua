-- A rule written for release 1.0 gives a geometry without the fields that came later, such as operands by role. The
-- runtimes then read those facts from the op itself. This file does that for them, so that such rules keep their times.
local roles = require("families.roles")

local old_geometry = {}

---Fills in a geometry of one family.
---@alias ops.Completion { family: string, fill: fun(op: opcost.Op, geometry: table) }

---@param name string a canonical function
---@return ops.Completion
local function computing(name)
  local function fill(op, geometry)
    if geometry.computes then return end
    geometry.computes = name
    geometry.operands = roles.elementwise(op, name)
  end
  return { family = "elementwise", fill = fill }
end

---@param op opcost.Op
---@param geometry table
local function onnx_slice(op, geometry)
  local source, axes, steps = op:input(1), op:input(4), op:input(5)
  local rank = source and source.rank or 0
  if geometry.steps or rank == 0 or not (steps and steps.value) then return end
  local sliced_axes = axes and axes.value or {}
  geometry.steps = {}
  for i, step in ipairs(steps.value) do
    local axis = sliced_axes[i] or i - 1
    geometry.steps[axis % rank + 1] = step
  end
end

---@param op opcost.Op
---@param geometry table
local function gather(op, geometry)
  geometry.axis = geometry.axis or op.attrs.axis or 0
  geometry.operands.indices = geometry.operands.indices or op:input(2)
end

---@param op opcost.Op
---@param geometry table
local function onnx_attention(op, geometry)
  if geometry.mask and op.domain == "" then geometry.operands.mask = op:input(4) end
end

---@param op opcost.Op
---@param geometry table
local function max_pool(op, geometry)
  geometry.returns_indices = op:output(2) ~= nil
end

---@type table<string, table<string, ops.Completion>> by dialect, then by op type
local COMPLETIONS = {
  onnx = {
    Add = computing("add"),
    Cast = computing("cast"),
    CastLike = computing("cast"),
    Div = computing("divide"),
    Erf = computing("erf"),
    HardSigmoid = computing("hard_sigmoid"),
    Mul = computing("multiply"),
    Pow = computing("power"),
    Reciprocal = computing("reciprocal"),
    Sigmoid = computing("sigmoid"),
    Sqrt = computing("sqrt"),
    Where = computing("select"),
    Attention = { family = "attention", fill = onnx_attention },
    Gather = { family = "gather", fill = gather },
    Gemm = { family = "product", fill = function(_, geometry) geometry.fixed_layout = true end },
    MaxPool = { family = "pool", fill = max_pool },
    Pad = { family = "copy", fill = function(op, geometry) geometry.mode = geometry.mode or op.attrs.mode end },
    Slice = { family = "copy", fill = onnx_slice },
  },
  tensorflow = {
    Add = computing("add"),
    AddV2 = computing("add"),
    BiasAdd = computing("add"),
    Cast = computing("cast"),
    Div = computing("divide"),
    Erf = computing("erf"),
    Mul = computing("multiply"),
    Pow = computing("power"),
    Reciprocal = computing("reciprocal"),
    Select = computing("select"),
    SelectV2 = computing("select"),
    Sigmoid = computing("sigmoid"),
    Sqrt = computing("sqrt"),
    Gather = { family = "gather", fill = gather },
    MaxPoolWithArgmax = { family = "pool", fill = max_pool },
    Split = { family = "copy", fill = function(op, geometry) geometry.operands.source = op:input(2) end },
  },
}

---@param fields table
---@return table
local function copy_of(fields)
  local copy = {}
  for name, value in next, fields do copy[name] = value end
  return copy
end

---@param op opcost.Op
---@param family string
---@param geometry table
---@return table
local function usual_operands(op, family, geometry)
  if family == "elementwise" then return roles.elementwise(op, geometry.computes) end
  local operands = roles.assign(op, family, {})
  if geometry.kind == "concat" then operands.parts = roles.all_inputs(op) end
  return operands
end

---The work's geometry with all of today's fields. The rule's own table is not changed, since it may return it again.
---@param op opcost.Op
---@param work opcost.Work
---@return table geometry
function old_geometry.complete(op, work)
  local given, family = work.geometry, work.family --[[@as string]]
  if family == "elementwise" and given.computes and given.operands then return given end
  local completions = COMPLETIONS[op.dialect]
  local completion = completions and completions[op.type]
  local applies = completion and completion.family == family
  if given.operands and not applies then return given end

  local geometry = copy_of(given)
  geometry.operands = given.operands and copy_of(given.operands) or usual_operands(op, family, given)
  if applies then completion.fill(op, geometry) end
  return geometry
end

return old_geometry
