-- Only PyTorch's files tell parameters from constants. In the others, a constant is known by its use.
local stored = require("rewrites.common.stored")
local types = require("rewrites.training.types")
local function_of = require("rewrites.common.nodes").function_of

local IMAGE_RANK = 4
local MOST_COLOUR_CHANNELS = 4
local MOST_NODES = 24 -- between a table of frequencies and its sine
local LONGEST_CHAIN = 10 -- of the views and copies between a table of sines and its use
local WAVES = { sin = true, cos = true }

---Adds the parameters that a tensor is computed from.
---@param tensor opcost.GraphTensor
---@param found table<opcost.GraphTensor, boolean>
---@param budget integer how many more nodes may be searched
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
  if find_sources(node.source, found, MOST_NODES) < 0 then return end
  for weight in next, found do fixed[weight] = true end
end

---The mean and deviation by which a model normalises its input image.
---@param image opcost.GraphTensor
---@param fixed table<opcost.GraphTensor, boolean>
local function mark_image_statistics(image, fixed)
  local node = image.sole_consumer
  while node and node.family == "elementwise" and image.rank == IMAGE_RANK do
    for _, input in ipairs(node.inputs) do
      local is_per_channel = input.elements <= MOST_COLOUR_CHANNELS and input.elements < image.elements
      if input.parameter and not is_per_channel then return end
      if input.parameter then fixed[input] = true end
    end
    node = node.outputs[1].sole_consumer
  end
end

---How many larger tensors a tensor scales, through views, slices and copies of it.
---@param tensor opcost.GraphTensor
---@param depth integer how many nodes may lie between
---@return number # minus infinity if it has any other use
local function count_multiplications(tensor, depth)
  local count = 0
  for _, reader in ipairs(tensor.consumers) do
    local moves_it = reader.family == "copy" or reader.family == "gather" or stored.passed_on(reader) == tensor
    if function_of(reader) == "multiply" and reader.outputs[1].elements > tensor.elements then
      count = count + 1
    elseif depth > 0 and moves_it then
      for _, output in ipairs(reader.outputs) do count = count + count_multiplications(output, depth - 1) end
    elseif reader.family ~= "shape" then
      return -math.huge
    end
  end
  return count
end

---The sines and cosines of a rotary embedding: a matrix whose only use is to scale several tensors element by element.
---@param weight opcost.GraphTensor
---@return boolean
local function is_rotary_table(weight)
  local long_dims = 0
  for _, dim in ipairs(types.dims(weight)) do
    if dim > 1 then long_dims = long_dims + 1 end
  end
  return long_dims > 1 and count_multiplications(weight, LONGEST_CHAIN) > 1
end

---@param graph opcost.EditableGraph
---@param nodes opcost.GraphNode[]
---@return table<opcost.GraphTensor, boolean> # the parameters that are likely to be constants
return function(graph, nodes)
  local fixed = {}
  for _, node in ipairs(nodes) do
    if node.dialect == "aten" then return {} end
    if WAVES[function_of(node)] then mark_frequencies(node, fixed) end
  end
  for _, input in ipairs(graph:inputs()) do mark_image_statistics(input, fixed) end
  for _, weight in ipairs(graph:parameters()) do
    local is_number = weight.rank == 0 and weight.dtype ~= "resource"
    if is_number or is_rotary_table(weight) then fixed[weight] = true end
  end
  return fixed
end
