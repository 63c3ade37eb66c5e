-- Which weights are trained.
local Patterns = require("rewrites.common.patterns")
local types = require("rewrites.training.types")

local MOST_COLOUR_CHANNELS = 4
local LONGEST_CHAIN = 12 -- of the nodes between a table of frequencies and its sine
local WAVES = { sin = true, cos = true }

---@param node opcost.GraphNode
---@return string?
local function function_of(node)
  if node.family ~= "elementwise" then return nil end
  return node.geometry.computes
end

---Adds the parameters that a tensor is computed from.
---@param tensor opcost.GraphTensor
---@param found table<opcost.GraphTensor, boolean>
---@param budget integer how many nodes may still be visited
---@return integer budget what is left; negative if the search was cut off
local function find_sources(tensor, found, budget)
  if not types.is_float(tensor) then return budget end
  local producer = tensor.producer
  if tensor.parameter then
    if tensor.rank ~= 0 then found[tensor] = true end
    return budget
  end
  if not producer then return -1 end -- a model input: the angles depend on data
  for _, input in ipairs(producer.inputs) do
    if budget <= 0 then return -1 end
    budget = find_sources(input, found, budget - 1)
  end
  return budget
end

---The frequencies of a rotary or sinusoidal embedding: weights whose product with positions goes into a sine.
---@param node opcost.GraphNode a sine or a cosine
---@param fixed table<opcost.GraphTensor, boolean>
local function mark_frequencies(node, fixed)
  local found = {}
  if find_sources(node.operands.source, found, 2 * LONGEST_CHAIN) < 0 then return end
  for weight in next, found do fixed[weight] = true end
end

---The mean and deviation by which a model normalises its input image.
---@param image opcost.GraphTensor
---@param fixed table<opcost.GraphTensor, boolean>
local function mark_image_statistics(image, fixed)
  while #image.consumers == 1 and image.consumers[1].family == "elementwise" do
    local node = image.consumers[1]
    for _, input in ipairs(node.inputs) do
      if input.parameter and input.elements <= MOST_COLOUR_CHANNELS then fixed[input] = true end
    end
    image = node.outputs[1]
  end
end

---Only PyTorch's files tell parameters from constants. In the others, these are taken to be constants.
---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@return table<opcost.GraphTensor, boolean>
local function likely_constants(graph, nodes)
  local fixed = {}
  for _, node in ipairs(nodes) do
    if node.dialect == "aten" then return {} end
    if WAVES[function_of(node)] then mark_frequencies(node, fixed) end
  end
  for _, input in ipairs(graph:inputs()) do mark_image_statistics(input, fixed) end
  for _, weight in ipairs(graph:parameters()) do
    if weight.rank == 0 and weight.dtype ~= "resource" then fixed[weight] = true end
  end
  return fixed
end

---@param weight opcost.GraphTensor
---@param patterns rewrites.Patterns
---@return boolean # its name matches, or the scope of a node that reads it
local function is_named(weight, patterns)
  local named = patterns:match(weight.name) ~= nil
  for _, reader in ipairs(weight.consumers) do
    if patterns:match(reader.scope) then named = true end
  end
  return named
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@param params table
---@return table<opcost.GraphTensor, boolean>
return function(graph, nodes, params)
  local frozen, only = Patterns.parse("frozen", params.frozen), Patterns.parse("only", params.only)
  local fixed = likely_constants(graph, nodes)
  local trained = {}
  for _, weight in ipairs(graph:parameters()) do
    local is_frozen = frozen and is_named(weight, frozen)
    local is_left_out = only and not is_named(weight, only)
    if not types.is_float(weight) then
      graph:note("Weights that are stored as integers are not trained.")
    elseif not (is_frozen or is_left_out or fixed[weight]) then
      trained[weight] = true
    end
  end
  if frozen then frozen:check_used() end
  if only then only:check_used() end
  return trained
end
