-- How each result is used, which decides whether it is stored.

---How a tensor is used, directly and through views of it.
---@class inductor.Uses
---@field count integer places where Inductor's decomposed ops read it
---@field returned boolean the caller or another body reads it
---@field in_memory boolean one of those or a library does
---@field windowed boolean a pool reads it
---@field activated boolean an activation reads it, which is decomposed in float32

-- Activations whose formula has their input twice.
local READS_TWICE = { silu = true, gelu = true, gelu_tanh = true, hard_swish = true, mish = true }
local GATES = { sigmoid = true, hard_sigmoid = true } -- the first halves of those, where a file spells them out

---@param uses inductor.Uses changed in place
---@param consumer inductor.Op
local function add_use(uses, consumer)
  local computes = consumer.geometry.computes
  local reads_twice = READS_TWICE[computes] or consumer.form == "rescaling"
  uses.count = uses.count + (reads_twice and 2 or 1)
  if consumer.form == "extern" then uses.in_memory = true end
  if consumer.family == "pool" then uses.windowed = true end
  if READS_TWICE[computes] or GATES[computes] then uses.activated = true end
end

---@param uses inductor.Uses changed in place
---@param viewed inductor.Uses of a view of the tensor
local function add_uses_of_view(uses, viewed)
  uses.count = uses.count + viewed.count
  uses.returned = uses.returned or viewed.returned
  uses.in_memory = uses.in_memory or viewed.in_memory
  uses.windowed = uses.windowed or viewed.windowed
  uses.activated = uses.activated or viewed.activated
end

---Whether an op writes over an input or a weight, such as a cache. Other work in place is compiled as if it were not.
---@param node opcost.GraphNode
---@return boolean
local function updates_state(node)
  local target = node.overwritten
  while target and target.producer do target = target.producer.viewed end
  return target ~= nil
end

---@param ops inductor.Op[]
---@param known table<opcost.GraphTensor, inductor.Uses> of the results of later ops
---@param tensor opcost.GraphTensor
---@return inductor.Uses
local function uses_of(ops, known, tensor)
  local producer = ops[tensor.producer]
  local returned = tensor.is_output or updates_state(producer.node)
  local uses = { count = 0, returned = returned, in_memory = returned, windowed = false, activated = false }
  for _, node in ipairs(tensor.consumers) do
    local consumer = ops[node]
    local is_compiled_with_it = consumer and consumer.index > producer.index and node.owner == producer.node.owner
    if not is_compiled_with_it then
      uses.returned = true
      uses.in_memory = true
    elseif consumer.form == "view" and consumer.reads[tensor] then
      for _, view in ipairs(node.outputs) do add_uses_of_view(uses, known[view]) end
    elseif consumer.reads[tensor] then
      add_use(uses, consumer)
    end
  end
  return uses
end

---@param ops inductor.Op[]
---@return table<opcost.GraphTensor, inductor.Uses> # for every result
return function(ops)
  local known = {}
  for index = #ops, 1, -1 do
    for _, tensor in ipairs(ops[index].node.outputs) do known[tensor] = uses_of(ops, known, tensor) end
  end
  return known
end
