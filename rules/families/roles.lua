-- An op's operands by role, so that nothing above the families needs to know where a dialect puts them.
-- A rule gives a family its tensors by role, as in `{ source = x, bias = b }`. The family moves them to
-- `geometry.operands`. The result is always the op's first output.
local roles = {}

-- For each family: the input that has each role if the rule does not say, or false if there is no usual one.
local USUAL = {
  product = { source = 1, weights = 2, bias = false },
  convolution = { source = 1, weights = 2, bias = false },
  attention = { query = 1, key = 2, value = 3, mask = false },
}
local ONLY_SOURCE = { source = 1 }

-- These stay in the geometry as flags.
local FLAGS = { bias = true, mask = true }

---Moves the tensors that a rule gave by role into `geometry.operands`.
---@param op opcost.Op
---@param family string
---@param geometry table
---@return table<string, opcost.Tensor?> operands
function roles.assign(op, family, geometry)
  local operands = {}
  for role, position in next, USUAL[family] or ONLY_SOURCE do
    local given = geometry[role]
    if type(given) == "userdata" then
      local present = not (given --[[@as opcost.Tensor]]).absent
      if present then operands[role] = given end
      geometry[role] = nil
      if FLAGS[role] then geometry[role] = present end
    elseif position then
      operands[role] = op:input(position)
    end
  end
  geometry.operands = operands
  return operands
end

---The inputs that are present, as a list.
---@param op opcost.Op
---@return opcost.Tensor[]
---@overload fun(node: opcost.GraphNode): opcost.GraphTensor[]
function roles.all_inputs(op)
  local present = {}
  for _, input in ipairs(op.inputs) do
    if not input.absent then present[#present + 1] = input end
  end
  return present
end

---An elementwise op's operands: the list of its inputs, of which the first is also the `source`. A power has its
---`exponent` too.
---@param op opcost.Op
---@param computes string? the function's canonical name
---@return table
function roles.elementwise(op, computes)
  local operands = roles.all_inputs(op) --[[@as table]]
  operands.source = operands[1]
  if computes == "power" then operands.exponent = operands[2] end
  return operands
end

---@param op opcost.Op
---@return opcost.Tensor? # nil for an op that works in place and returns nothing
function roles.result(op)
  return op:output(1)
end

---The input that an op's result is a view of.
---@param op opcost.Op
---@param work opcost.Work
---@return opcost.Tensor?
function roles.viewed(op, work)
  local position = work.alias
  if type(position) ~= "number" then return nil end
  return op:input(position)
end

---The inputs that an op writes its results into.
---@param op opcost.Op
---@param work opcost.Work
---@return table<integer, opcost.Tensor> # by output
function roles.overwritten(op, work)
  local targets = {}
  if type(work.alias) ~= "table" or work.launches == 0 then return targets end
  for output, position in next, work.alias --[[@as table]] do targets[output] = op:input(position) end
  return targets
end

return roles
