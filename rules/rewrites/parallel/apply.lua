-- Turns the graph into one device's part of it, as a plan says.
local cuts = require("rewrites.parallel.cuts")
local replication_test = require("rewrites.parallel.replication")

local SUFFIXES = { AllGather = "_all_gather", AllReduce = "_all_reduce", Replicate = "_replicate", Shard = "_shard" }

---@class parallel.Editor
---@field graph opcost.EditableGraph
---@field plan parallel.Plan
---@field made table<opcost.GraphTensor, table<string, opcost.GraphTensor>> by input and op, for later readers
local Editor = {}
Editor.__index = Editor

---Adds an op on a reader's input, unless an earlier reader in its body has the same.
---@param reader opcost.GraphNode
---@param tensor opcost.GraphTensor
---@param spec opcost.NewNode
---@return opcost.GraphTensor
function Editor:before(reader, tensor, spec)
  local shape = spec.outputs and spec.outputs[1].shape or {}
  local key = ("%s %d %s"):format(spec.op, reader.body, table.concat(shape, ","))
  local made = self.made[tensor] or {}
  self.made[tensor] = made
  if not made[key] then
    spec.domain = "opcost"
    spec.inputs = { tensor }
    spec.before = reader
    spec.name = tensor.name .. SUFFIXES[spec.op]
    made[key] = self.graph:add(spec).outputs[1]
  end
  return made[key]
end

---@param reader opcost.GraphNode
---@param tensor opcost.GraphTensor
---@param split parallel.Split
---@return opcost.GraphTensor
function Editor:shard(reader, tensor, split)
  local shape = tensor.shape or {}
  for axis, cut in next, split do shape[axis] = cut.size end
  return self:before(reader, tensor, { op = "Shard", outputs = { { dtype = tensor.dtype, shape = shape } } })
end

---@param tensor opcost.GraphTensor which has not been resized yet
---@return opcost.NewNode
function Editor:gathering(tensor)
  local divided_dim = next(self.plan:split_of(tensor) or {})
  local attrs = { devices = self.plan.devices, axis = divided_dim - 1 }
  return { op = "AllGather", attrs = attrs, outputs = { { dtype = tensor.dtype, shape = tensor.shape } } }
end

---@param node opcost.GraphNode
---@param old opcost.GraphTensor
---@param new opcost.GraphTensor
function Editor:replace_input(node, old, new)
  if old == new then return end
  for position, input in ipairs(node.inputs) do
    if input == old then self.graph:set_input(node, position, new) end
  end
end

---Gathers or shards each input of a node, where it is not divided as the node needs it.
---@param node opcost.GraphNode
---@param is_replicated fun(node: opcost.GraphNode, input: opcost.GraphTensor): boolean
function Editor:convert_inputs(node, is_replicated)
  local splits = self.plan.splits[node] or {}
  for _, input in ipairs(self.plan.reads[node]) do
    local written, read = self.plan:split_of(input), splits[input] -- its splits as it is made, and as it is needed
    local tensor = input
    if written and not read then tensor = self:before(node, tensor, self:gathering(input)) end
    if not written and is_replicated(node, input) then
      tensor = self:before(node, tensor, { op = "Replicate", attrs = { devices = self.plan.devices } })
    end
    if read and not written then tensor = self:shard(node, tensor, read) end
    self:replace_input(node, input, tensor)
  end
end

---@param node opcost.GraphNode
---@param spec opcost.NewNode
function Editor:after(node, spec)
  local result = node.outputs[1]
  spec.domain = "opcost"
  spec.inputs = { result }
  spec.after = node
  spec.name = (node.owner and result.name or node.name) .. SUFFIXES[spec.op] -- a body adds its own prefix
  self.graph:redirect(result, self.graph:add(spec).outputs[1])
end

---Where heads lie side by side in one dim, attributes count them.
---@param node opcost.GraphNode an attention
function Editor:recount_heads(node)
  local geometry = node.geometry --[[@as table]]
  local names = geometry.head_attributes
  local result = node.outputs[1]
  local dims = cuts.dims(result)
  local cut = self.plan.splits[node][result][#dims]
  if not cut then return end
  local heads = assert(cuts.scaled(cut, dims[#dims], geometry.heads))
  local attrs = { [names.heads] = heads.size }
  if names.kv_heads then attrs[names.kv_heads] = cuts.grouped(heads, geometry.heads, geometry.kv_heads).size end
  self.graph:set(node, { attrs = attrs })
end

---The sizes of packed weights are attributes too.
---@param node opcost.GraphNode a product
function Editor:restate_sizes(node)
  local names, splits = node.geometry.size_attributes, self.plan.splits[node]
  if not names then return end
  local attrs = {}
  for name, tensor in next, { [names.k] = node.source, [names.n] = node.outputs[1] } do
    local cut = splits[tensor] and splits[tensor][#cuts.dims(tensor)]
    attrs[name] = cut and cut.size
  end
  self.graph:set(node, { attrs = attrs })
end

---@param plan parallel.Plan
---@return { tensor: opcost.GraphTensor, shape: integer[] }[]
local function list_resizes(plan)
  local resizes, seen = {}, {}
  local function add(tensors)
    for _, tensor in ipairs(tensors) do
      local split = not (seen[tensor] or tensor.is_argument) and plan:split_of(tensor)
      if split then table.insert(resizes, { tensor = tensor, shape = cuts.local_shape(tensor, split) }) end
      seen[tensor] = true
    end
  end
  for _, node in ipairs(plan.nodes) do
    if plan.splits[node] then
      add(node.inputs)
      add(node.outputs)
    end
  end
  return resizes
end

---@param graph opcost.EditableGraph
---@param plan parallel.Plan
---@param trains boolean
return function(graph, plan, trains)
  local editor = setmetatable({ graph = graph, plan = plan, made = {} }, Editor)
  local is_replicated = trains and replication_test(graph, plan) or function() return false end
  local resizes = list_resizes(plan)
  for _, node in ipairs(plan.nodes) do
    local family = plan.splits[node] and node.family
    if family == "attention" then editor:recount_heads(node) end
    if family == "product" then editor:restate_sizes(node) end
    editor:convert_inputs(node, is_replicated)
  end
  for _, node in ipairs(plan.nodes) do
    if plan.partial[node] then
      editor:after(node, { op = "AllReduce", attrs = { devices = plan.devices } })
    elseif plan.heads[node] and not trains and node.outputs[1].is_output then
      editor:after(node, editor:gathering(node.outputs[1]))
    end
  end
  for _, resize in ipairs(resizes) do graph:resize(resize.tensor, resize.shape) end
end
