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
      local present = not given.absent
      operands[role] = present and given or nil
      geometry[role] = FLAGS[role] and present or nil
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
function roles.all_inputs(op)
  local present = {}
  for _, input in ipairs(op.inputs) do
    if not input.absent then present[#present + 1] = input end
  end
  return present
end

---The operands of some work. A user's rule may give a geometry with none, and then they are the usual ones.
---@param op opcost.Op
---@param work opcost.Work
---@return table
function roles.of(op, work)
  local operands = work.geometry.operands
  if operands then return operands end
  if work.family == "elementwise" then return roles.all_inputs(op) end
  return roles.assign(op, work.family, {})
end

return roles
