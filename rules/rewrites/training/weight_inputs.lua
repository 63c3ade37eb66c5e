-- A graph that takes its weights as inputs, as JAX's do. An input's use tells whether it is a weight.
local name_list = require("rewrites.common.name_list")
local stored = require("rewrites.common.stored")
local types = require("rewrites.training.types")
local outermost = require("rewrites.common.tensors").outermost
local LAYER_FAMILIES = require("rewrites.common.nodes").LAYER_FAMILIES

local weight_inputs = {}

local MOST_NAMES = 4 -- in a note
local SCALAR = {} -- the origin of what is made from one number

---By tensor: the input that it is a moved, cast or scaled form of, or SCALAR.
---@alias training.Origins table<opcost.GraphTensor, table>

---@param origins training.Origins
---@param tensor? opcost.GraphTensor
---@return table?
local function origin_of(origins, tensor)
  if not tensor then return nil end
  tensor = outermost(tensor)
  if not origins[tensor] and tensor.elements == 1 then return SCALAR end
  return origins[tensor]
end

---@param origins training.Origins
---@param node opcost.GraphNode
---@return table? # the origin of its results
local function follow(origins, node)
  if node.family ~= "elementwise" then return origin_of(origins, stored.passed_on(node)) end
  local found = SCALAR ---@type table?
  for _, input in ipairs(node.inputs) do
    local origin = origin_of(origins, input)
    if origin ~= SCALAR and found ~= SCALAR then return nil end
    if origin ~= SCALAR then found = origin end
  end
  return found
end

---The operands that a node uses as it would a weight: a layer's own, a table, or what is broadcast over a batch.
---@param origins training.Origins
---@param node opcost.GraphNode
---@return opcost.GraphTensor[]
local function weight_operands(origins, node)
  local family = node.family
  if family == "gather" then return { node.source } end
  if LAYER_FAMILIES[family] then
    local operands = node.operands
    local weights = origin_of(origins, operands.weights) and operands.weights or operands.source
    return { weights, operands.bias }
  end
  local result = node:output(1)
  local may_broadcast = family == "elementwise" or family == "normalization" or node.kind == "expand"
  if not (result and may_broadcast) then return {} end
  local smaller = {}
  for _, input in ipairs(node.inputs) do
    if input.elements < result.elements then table.insert(smaller, input) end
  end
  return smaller
end

---@param inputs opcost.GraphTensor[]
---@param nodes opcost.GraphNode[]
---@return table<opcost.GraphTensor, boolean>
local function used_as_weights(inputs, nodes)
  local origins, used = {}, {}
  for _, input in ipairs(inputs) do origins[input] = input end
  for _, node in ipairs(nodes) do
    for _, operand in ipairs(weight_operands(origins, node)) do used[origin_of(origins, operand) or SCALAR] = true end
    local origin = follow(origins, node)
    for _, output in ipairs(node.outputs) do origins[output] = origin end
  end
  return used
end

---@param graph opcost.EditableGraph
---@param weights integer
---@param data string[] names
local function note_choice(graph, weights, data)
  local names = data[1] and name_list(data, MOST_NAMES) or "none"
  local text = "The graph takes its weights as inputs: %d count as weights by their use, and as data: %s. "
    .. "The training parameter data=NAME+NAME names the data instead."
  graph:note(text:format(weights, names))
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param data? rewrites.Patterns the inputs that are no weights
---@return opcost.GraphTensor[] # the inputs that are weights
function weight_inputs.find(graph, nodes, data)
  local is_jax = nodes[1] and nodes[#nodes].dialect == "stablehlo"
  if not (data or is_jax or #graph:parameters() == 0) then return {} end
  local inputs, weights, others = graph:inputs(), {}, {}
  local used = data and {} or used_as_weights(inputs, nodes)
  for _, input in ipairs(inputs) do
    local is_weight = used[input]
    if data then is_weight = not data:match(input.name) end
    if is_weight and types.is_float(input) and input.known then
      table.insert(weights, input)
    else
      table.insert(others, input.name)
    end
  end
  if data then
    data:check_used()
  elseif weights[1] then
    note_choice(graph, #weights, others)
  end
  return weights
end

---Stores them, so that they count as parameters and not as saved activations.
---@param graph opcost.EditableGraph
---@param inputs opcost.GraphTensor[]
function weight_inputs.make_weights(graph, inputs)
  for _, input in ipairs(inputs) do
    if input.dtype ~= "resource" then
      local weight = graph:add_weight { name = input.name .. "_stored", dtype = input.dtype, shape = input.shape }
      graph:redirect(input, weight)
    end
  end
end

return weight_inputs
