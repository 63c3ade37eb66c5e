-- Chooses what to divide, as Megatron-LM does. A block's exits are divided by rows. The demand for a part of their
-- inputs goes back to the layers before the block, which are thus divided by columns, and on to weights and caches.
local Plan = require("rewrites.parallel.plan")
local blocks = require("rewrites.parallel.blocks")
local cuts = require("rewrites.parallel.cuts")
local labels_of = require("rewrites.parallel.labels")
local tensors = require("rewrites.common.tensors")
local vocabulary = require("rewrites.parallel.vocabulary")

local CONVERSIONS = { cast = true, quantize = true, dequantize = true }

---@param labels (string|integer)[]
---@return table<string|integer, integer> # by label: its dim
local function axes_of(labels)
  local axes = {}
  for axis, label in ipairs(labels) do axes[label] = axis end
  return axes
end

---@param layer parallel.Layer
---@param devices integer
---@return parallel.Splits?
local function by_packed_rows(layer, devices)
  local dims = cuts.dims(layer.input)
  local cut = cuts.even(dims[#dims], devices)
  local splits = { [layer.input] = { [#dims] = cut } }
  if cut and cuts.divide_packed(splits, layer.node, cuts.ROWS, cut, dims[#dims]) then return splits end
end

---Cuts the first dim that a layer sums over: that of the heads, where there are two.
---@param layer parallel.Layer
---@param devices integer
---@return parallel.Splits?
local function by_rows(layer, devices)
  if layer.node.geometry.size_attributes then return by_packed_rows(layer, devices) end
  local labels = labels_of(layer.node)
  if not labels then return nil end
  local in_weights, in_result = axes_of(labels[layer.weights_role]), axes_of(labels.result)
  local dims, weights = cuts.dims(layer.input), layer.node.operands[layer.weights_role]
  for axis, label in ipairs(labels[layer.input_role]) do
    if in_weights[label] and not in_result[label] and dims[axis] > 1 then
      local cut = cuts.even(dims[axis], devices)
      return cut and { [layer.input] = { [axis] = cut }, [weights] = { [in_weights[label]] = cut } }
    end
  end
end

---Two layers with nothing between them are the factors of one, as in a low-rank adapter.
---@param plan parallel.Plan
---@param block parallel.Block
---@return boolean
local function computes_something(plan, block)
  for _, node in ipairs(block.nodes) do
    local family = node.family
    local only_moves = family == "view" or family == "copy"
    if not (plan.layers[node] or only_moves or CONVERSIONS[node.kind]) then return true end
  end
  return false
end

---@param block parallel.Block
---@return table<opcost.GraphNode, boolean> # its exits, and the nodes that lead to one
local function leading_to_exits(block)
  local leads = {}
  for _, exit in ipairs(block.exits) do leads[exit.node] = true end
  for i = #block.nodes, 1, -1 do
    local node = block.nodes[i]
    for _, output in ipairs(node.outputs) do
      for _, reader in ipairs(output.consumers) do leads[node] = leads[node] or leads[reader] end
    end
  end
  return leads
end

---@param plan parallel.Plan
---@param block parallel.Block
---@return parallel.Layer[]? # the layers that the demand has reached; nil if there is none, or an exit is not served
---@return opcost.GraphNode? obstacle
local function try_block(plan, block)
  for _, exit in ipairs(block.exits) do
    plan.splits[exit.node] = by_rows(exit, plan.devices)
    exit.divided = "rows"
    if not plan.splits[exit.node] then return nil, exit.node end
  end
  local leads, reached, obstacle = leading_to_exits(block), {}, nil
  for i = #block.nodes, 1, -1 do
    local node = block.nodes[i]
    local layer = plan.layers[node]
    if not plan:follow_demand(node, leads) and not layer then obstacle = obstacle or node end
    if layer and plan.splits[node] and not layer.divided then table.insert(reached, layer) end
  end
  for _, exit in ipairs(block.exits) do
    if not plan:split_of(exit.input) then return nil, obstacle end
  end
  if #reached == 0 then return nil, obstacle end
  return reached, obstacle
end

---@param plan parallel.Plan
---@param block parallel.Block
local function undo_block(plan, block)
  for _, exit in ipairs(block.exits) do plan.splits[exit.node], exit.divided = nil, nil end
  for _, node in ipairs(block.nodes) do
    local layer = plan.layers[node]
    if not (layer and layer.divided) then plan.splits[node] = nil end
  end
end

---@param plan parallel.Plan
---@param block parallel.Block
local function divide_block(plan, block)
  for _, exit in ipairs(block.exits) do
    if exit.divided then return end
  end
  if not computes_something(plan, block) then return end
  local reached, obstacle = try_block(plan, block)
  plan.obstacle = plan.obstacle or obstacle
  if not reached then return undo_block(plan, block) end
  for _, layer in ipairs(reached) do layer.divided = "columns" end
  for _, exit in ipairs(block.exits) do plan.partial[exit.node] = true end
  for _, node in ipairs(block.nodes) do plan:follow_inputs(node) end
  -- The demand may have stopped short of a wide layer, as it does at a normalisation of all the heads together.
  for _, node in ipairs(block.nodes) do
    local layer = plan.layers[node]
    if layer and not layer.divided then plan:divide_columns(layer, node.geometry.k) end
  end
end

---@param owner opcost.GraphNode
---@param argument opcost.GraphTensor of its body
---@return boolean # the loop hands it on unchanged, and nothing after the loop can be reading it
local function is_invariant(owner, argument)
  local dims = cuts.dims(argument)
  for _, output in ipairs(owner.outputs) do
    if output.is_read and tensors.same_dims(cuts.dims(output), dims) then return false end
  end
  return argument.is_output and tensors.same_dims(dims, cuts.dims(argument.outer))
end

---@param plan parallel.Plan
---@param owner opcost.GraphNode
---@return table<opcost.GraphTensor, opcost.GraphTensor|false> # by what the owner passes: the input of a body that is
---read for it, or false if several are
local function find_arguments(plan, owner)
  local arguments = {}
  for _, node in ipairs(owner.inner) do
    for _, input in ipairs(plan.reads[node]) do
      local outer = input.is_argument and input.outer
      if outer then
        local is_only = arguments[outer] == nil or arguments[outer] == input
        arguments[outer] = is_only and input
      end
    end
  end
  return arguments
end

---The stacked weights of a scan are divided as its body asks.
---@param plan parallel.Plan
---@param owner opcost.GraphNode
local function divide_arguments(plan, owner)
  local splits = {}
  for outer, argument in next, find_arguments(plan, owner) do
    local split = argument and is_invariant(owner, argument) and plan:agreed(argument)
    if argument and split then
      splits[outer] = split
      plan.sources[argument] = split
    end
  end
  plan.splits[owner] = next(splits) and splits
end

---Passes the demand on through what is in no block.
---@param plan parallel.Plan
---@param nodes opcost.GraphNode[]
---@param owner? opcost.GraphNode of the body that is meant
local function divide_upstream(plan, nodes, owner)
  for i = #nodes, 1, -1 do
    local node = nodes[i]
    if node.owner == owner then
      local inner = node.inner
      if #inner > 0 then
        divide_upstream(plan, inner, node)
        divide_arguments(plan, node)
      elseif not (plan.splits[node] or plan.block_of[node.outputs[1]]) then
        plan:follow_demand(node)
      end
    end
  end
end

---Divides the weights and the inputs of the model as their readers agree.
---@param plan parallel.Plan
local function divide_sources(plan)
  local seen = {}
  for _, node in ipairs(plan.nodes) do
    if plan.splits[node] then
      for _, input in ipairs(node.inputs) do
        if not (seen[input] or input.producer or input.is_argument) then plan.sources[input] = plan:agreed(input) end
        seen[input] = true
      end
    end
  end
end

---@param graph opcost.EditableGraph
---@param devices integer
---@param options { vocabulary: boolean, trains: boolean }
---@return parallel.Plan
return function(graph, devices, options)
  local plan = Plan.new(blocks.find(graph), devices)
  for _, block in ipairs(plan.blocks) do
    if #block.exits > 0 then divide_block(plan, block) end
  end
  local lookups = options.vocabulary and vocabulary.divide(plan, options.trains) or {}
  divide_upstream(plan, plan.nodes)
  divide_sources(plan)
  vocabulary.confirm(plan, lookups)
  return plan
end
