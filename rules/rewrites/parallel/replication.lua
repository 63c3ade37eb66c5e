-- In training, a whole tensor that enters divided work gets only a part of its gradient on each device. This finds
-- those tensors. A Replicate node then stands before their reader, and its backward pass is an all-reduce.
local stored = require("rewrites.common.stored")

---@param plan parallel.Plan
---@param takes_weights boolean they are inputs of the model
---@return table<opcost.GraphTensor, boolean> # the tensors that may have a gradient
local function find_learned(plan, takes_weights)
  local learned = {}
  for _, node in ipairs(plan.nodes) do
    local depends = false
    for _, input in ipairs(plan.reads[node]) do
      local is_weight_input = takes_weights and not input.producer
      if input.parameter or input.is_argument or is_weight_input then learned[input] = true end
      if learned[input] then depends = true end
    end
    for _, output in ipairs(node.outputs) do learned[output] = depends end
  end
  return learned
end

---The ops that get only a part of their whole inputs' gradients on one device. The views and casts that only they read
---are among them, so that the three projections of an attention share one all-reduce.
---@param plan parallel.Plan
---@return table<opcost.GraphNode, boolean>
local function find_partial_readers(plan)
  local partial = {}
  for i = #plan.nodes, 1, -1 do
    local node = plan.nodes[i]
    if plan.splits[node] then
      partial[node] = not plan.partial[node] and #node.inner == 0
    elseif (node.kind == "quantize" or stored.passed_on(node)) and #node.outputs == 1 then
      local result = node.outputs[1]
      partial[node] = result.is_read and not result.is_output
      for _, reader in ipairs(result.consumers) do
        if not partial[reader] and #plan.reads[reader] > 0 then partial[node] = false end
      end
    end
  end
  return partial
end

---@param graph opcost.EditableGraph
---@param plan parallel.Plan
---@return fun(node: opcost.GraphNode, input: opcost.GraphTensor): boolean # whether its gradient needs an all-reduce
return function(graph, plan)
  local learned = find_learned(plan, #graph:parameters() == 0)
  local partial = find_partial_readers(plan)
  return function(node, input)
    if not (partial[node] and learned[input]) then return false end
    local producer = input.producer
    local is_summed_earlier = partial[producer] and not plan.splits[producer]
    return not is_summed_earlier
  end
end
