-- An op's operands by role, so that nothing above the families needs to know where a dialect puts them.
-- A rule gives a family its tensors by role, as in `{ source = x, bias = b }`. The family moves them to
-- `geometry.operands`. The result is always the op's first output.
local unpack = table.unpack

local roles = {}

---Takes the tensor of a role out of a geometry.
---@param op opcost.Op
---@param geometry table
---@param role string
---@param usual integer the input that has the role if the rule does not say
---@return opcost.Tensor?
local function take(op, geometry, role, usual)
  local given = geometry[role]
  if not given or type(given) ~= "userdata" then return op:input(usual) end
  ---@cast given opcost.Tensor
  geometry[role] = nil
  if given.absent then return nil end
  return given
end

---Takes the tensor of an optional role out of a geometry, and leaves a flag in its place.
---@param geometry table
---@param role string
---@return opcost.Tensor?
local function take_optional(geometry, role)
  local given = geometry[role]
  if not given or type(given) ~= "userdata" then return nil end
  ---@cast given opcost.Tensor
  local present = not given.absent
  geometry[role] = present
  return present and given or nil
end

---Moves the tensors that a rule gave by role into `geometry.operands`.
---@param op opcost.Op
---@param family string
---@param geometry table
---@return table<string, opcost.Tensor?> operands
function roles.assign(op, family, geometry)
  local operands
  if family == "product" or family == "convolution" then
    operands = {
      source = take(op, geometry, "source", 1),
      weights = take(op, geometry, "weights", 2),
      bias = take_optional(geometry, "bias"),
    }
  elseif family == "attention" then
    operands = {
      query = take(op, geometry, "query", 1),
      key = take(op, geometry, "key", 2),
      value = take(op, geometry, "value", 3),
      mask = take_optional(geometry, "mask"),
    }
  else
    operands = { source = take(op, geometry, "source", 1) }
  end
  geometry.operands = operands
  return operands
end

---@param tensors opcost.Tensor[]
---@return boolean
local function any_absent(tensors)
  for i = 1, #tensors do
    if tensors[i].absent then return true end
  end
  return false
end

---The inputs that are present. The list may be `op.inputs` itself, so a caller must not change it.
---@param op opcost.Op
---@return opcost.Tensor[]
---@overload fun(node: opcost.GraphNode): opcost.GraphTensor[]
function roles.all_inputs(op)
  local inputs = op.inputs
  if not any_absent(inputs) then return inputs end
  local present = {}
  for _, input in ipairs(inputs) do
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
  local inputs = roles.all_inputs(op)
  local operands = { source = inputs[1], unpack(inputs) }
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
