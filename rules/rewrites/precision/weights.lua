-- Stores the weights of layers in a narrower dtype. A weight that another kind of op reads too must stay as it is.
local stored = require("rewrites.common.stored")
local tensors = require("rewrites.common.tensors")

---@alias precision.Arguments table<opcost.GraphTensor, opcost.GraphTensor[]> by tensor: the inputs of bodies that it is

---@param owner opcost.GraphNode a loop or a branch
---@return precision.Arguments
local function arguments_of(owner)
  local arguments, seen = {}, {}
  for _, node in ipairs(owner.inner) do
    local is_nested = node.owner ~= owner
    for _, input in ipairs(node.inputs) do
      local outer = input.outer
      if outer and not (is_nested or seen[input]) then
        seen[input] = true
        arguments[outer] = arguments[outer] or {}
        table.insert(arguments[outer], input)
      end
    end
  end
  return arguments
end

---Whether a loop may put another tensor in this input's place for its next trip.
---@param argument opcost.GraphTensor
---@param owner opcost.GraphNode
---@return boolean
local function may_be_replaced(argument, owner)
  if argument.is_output then return false end
  for _, output in ipairs(owner.outputs) do
    local has_same_dims = tensors.same_dims(output.shape or {}, argument.shape or {})
    if has_same_dims and output.dtype == argument.dtype then return true end
  end
  return false
end

---What may read a weight that is stored in a narrower dtype.
---@class precision.Readers
---@field layers table<opcost.GraphNode, rewrites.Layer>
---@field arguments table<opcost.GraphNode, precision.Arguments> by owner
local Readers = {}
Readers.__index = Readers

---The further forms that a reader makes of a weight.
---@param reader opcost.GraphNode
---@param form opcost.GraphTensor
---@return opcost.GraphTensor[]? # nil if the reader needs the weight as it is
function Readers:forms_made_by(reader, form)
  if stored.passed_on(reader) == form then return reader.outputs end
  if reader.family == "shape" then return {} end
  local layer = self.layers[reader]
  if layer then
    local operands = reader.operands
    local only_as_weights = operands[layer.weights_role] == form and operands[layer.input_role] ~= form
    return only_as_weights and {} or nil
  end
  self.arguments[reader] = self.arguments[reader] or arguments_of(reader)
  local arguments = self.arguments[reader][form]
  for _, argument in ipairs(arguments or {}) do
    if may_be_replaced(argument, reader) then return nil end
  end
  return arguments
end

---A weight with its transposes and other forms, if nothing but the layers reads their values.
---@param weight opcost.GraphTensor
---@return opcost.GraphTensor[]?
function Readers:forms_of(weight)
  local forms = { weight }
  for _, form in ipairs(forms) do
    if form.is_output and not (form.is_argument or form.holds) then return nil end
    for _, reader in ipairs(form.consumers) do
      local made = self:forms_made_by(reader, form)
      if not made then return nil end
      table.move(made, 1, #made, #forms + 1, forms)
    end
  end
  return forms
end

---@param graph opcost.EditableGraph
---@param form opcost.GraphTensor perhaps the handle of a variable
---@param dtype string
local function set_dtype(graph, form, dtype)
  if form.absent or form.is_argument then return end
  local holds = form.holds
  if not holds then return graph:set(form, { dtype = dtype }) end
  holds[1].dtype = dtype
  graph:set(form, { holds = holds })
end

---@param graph opcost.EditableGraph
---@param dtype string
---@param layers rewrites.Layer[]
---@return fun(weight: opcost.GraphTensor): boolean # stores a weight in that dtype, if it can be
return function(graph, dtype, layers)
  local readers = setmetatable({ layers = {}, arguments = {} }, Readers)
  for _, layer in ipairs(layers) do readers.layers[layer.node] = layer end
  local is_stored = {}
  return function(weight)
    if is_stored[weight] == nil then
      local forms = readers:forms_of(weight)
      is_stored[weight] = forms ~= nil
      for _, form in ipairs(forms or {}) do set_dtype(graph, form, dtype) end
    end
    return is_stored[weight]
  end
end
