-- The update, as PyTorch's default optimisers make it on a GPU: each operation is one kernel for many weights.
local types = require("rewrites.training.types")

local optimizers = { NAMES = { "sgd", "adamw" }, LIKE_WEIGHTS = "weights" }
optimizers.STATE_DTYPES = { optimizers.LIKE_WEIGHTS, "float32", "float16", "bfloat16", "int8" }

local MASTER_DTYPE = "float32"

-- The most tensors in one launch, by how many lists it takes; from ATen's MultiTensorApply.cuh.
local TENSORS_PER_LAUNCH = { 110, 64, 48, 36, 30 }

---Weights of one dtype. Each list has a tensor for each weight.
---@class training.Group
---@field graph opcost.EditableGraph
---@field weights opcost.GraphTensor[]
---@field gradients opcost.GraphTensor[]
---@field names string[] of the weights
---@field counter { nodes: integer } shared by all groups, for names
local Group = {}
Group.__index = Group

---@param graph opcost.EditableGraph
---@param counter { nodes: integer }
---@return training.Group
local function new_group(graph, counter)
  return setmetatable({ graph = graph, counter = counter, weights = {}, gradients = {}, names = {} }, Group)
end

---@param spec opcost.NewNode an op of ATen, unless it has a domain
---@return opcost.GraphTensor[]
function Group:add(spec)
  if not spec.domain then spec.dialect = "aten" end
  self.counter.nodes = self.counter.nodes + 1
  spec.name = ("update_%d"):format(self.counter.nodes)
  spec.phase = "update"
  spec.scope = false
  return self.graph:add(spec).outputs
end

---Runs one of PyTorch's ops on lists. One whose name ends in `_` works in place, on its first list at least.
---@param op string
---@param ... opcost.GraphTensor[]
---@return opcost.GraphTensor[] results
function Group:each(op, ...)
  local lists, results = { ... }, {}
  local in_place = op:find("_$") ~= nil
  local most = TENSORS_PER_LAUNCH[in_place and #lists or #lists + 1]
  for first = 1, #self.weights, most do
    local last = math.min(first + most - 1, #self.weights)
    local inputs, positions, outputs = {}, {}, {}
    for _, list in ipairs(lists) do table.move(list, first, last, #inputs + 1, inputs) end
    for i = 1, last - first + 1 do
      positions[i] = i
      if not in_place then outputs[i] = types.of(inputs[i]) end
    end
    local attrs = { _inputs = { fields = { self = positions } } }
    local made = self:add { op = op, inputs = inputs, outputs = outputs, attrs = attrs }
    table.move(made, 1, #made, first, results)
  end
  return results
end

---A tensor for each weight that lasts from step to step.
---@param word string
---@param dtype string one of STATE_DTYPES
---@return opcost.GraphTensor[]
function Group:state(word, dtype)
  local list = {}
  for i, gradient in ipairs(self.gradients) do
    local type = types.of(gradient)
    local buffer = { name = self.names[i] .. "_" .. word, dtype = dtype, shape = type.shape or {} }
    if dtype == optimizers.LIKE_WEIGHTS then buffer.dtype = type.dtype end
    list[i] = self.graph:add_buffer(buffer)
  end
  return list
end

---@type table<string, fun(group: training.Group, params: table)>
local UPDATES = {}

function UPDATES.sgd(group, params)
  local directions = group.gradients
  if params.momentum then directions = group:state("momentum", params.state) end
  if params.momentum and params.fused then
    group:each("_fused_sgd_", group.weights, group.gradients, directions)
    return
  end
  if params.momentum then
    group:each("_foreach_mul_", directions)
    group:each("_foreach_add_", directions, group.gradients)
  end
  group:each("_foreach_add_", group.weights, directions)
end

function UPDATES.adamw(group, params)
  local means, squares = group:state("exp_avg", params.state), group:state("exp_avg_sq", params.state)
  if params.fused then
    group:each("_fused_adamw_", group.weights, group.gradients, means, squares)
    return
  end
  group:each("_foreach_mul_", group.weights) -- weight decay
  group:each("_foreach_lerp_", means, group.gradients)
  group:each("_foreach_mul_", squares)
  group:each("_foreach_addcmul_", squares, group.gradients, group.gradients)
  local roots = group:each("_foreach_sqrt", squares)
  group:each("_foreach_div_", roots) -- bias correction
  group:each("_foreach_add_", roots) -- epsilon
  group:each("_foreach_addcdiv_", group.weights, means, roots)
end

---Widens the gradients, updates float32 copies of the weights, and narrows those into the weights.
---@param group training.Group
---@param update fun(group: training.Group, params: table)
---@param params table
local function update_masters(group, update, params)
  local masters = new_group(group.graph, group.counter)
  masters.names = group.names
  masters.weights = group:state("master", MASTER_DTYPE)
  for i, gradient in ipairs(group.gradients) do
    local wide = types.cast(gradient, MASTER_DTYPE)
    masters.gradients[i] = group:add({ op = "_to_copy", inputs = { gradient }, outputs = { wide } })[1]
  end
  update(masters, params)
  group:each("_foreach_copy_", group.weights, masters.weights)
end

---A variable's handle has no size, so the update takes a view of what it holds.
---@param group training.Group
---@param weight opcost.GraphTensor
---@return opcost.GraphTensor
local function value_of(group, weight)
  if weight.dtype ~= "resource" then return weight end
  return group:add({ op = "alias", inputs = { weight }, outputs = { types.of(weight) } })[1]
end

---@param graph opcost.EditableGraph
---@param updates training.Update[]
---@return training.Group[]
local function group_by_dtype(graph, updates)
  local groups, counter = {}, { nodes = 0 }
  for i = #updates, 1, -1 do
    local weight = updates[i].weight
    local dtype = types.of(weight).dtype --[[@as string]]
    if not groups[dtype] then
      groups[dtype] = new_group(graph, counter)
      table.insert(groups, groups[dtype])
    end
    local group = groups[dtype]
    table.insert(group.names, weight.name)
    table.insert(group.weights, value_of(group, weight))
    table.insert(group.gradients, updates[i].gradient)
  end
  return groups
end

---The gradients stay in memory until this.
---@param group training.Group
local function release_gradients(group)
  local most = TENSORS_PER_LAUNCH[1]
  for first = 1, #group.gradients, most do
    local inputs = table.move(group.gradients, first, first + most - 1, 1, {})
    group:add { op = "ZeroGrad", domain = "opcost", inputs = inputs, outputs = 0 }
  end
end

---@param graph opcost.EditableGraph
---@param updates training.Update[]
---@param params table
function optimizers.update(graph, updates, params)
  local update = UPDATES[params.optimizer]
  local groups = group_by_dtype(graph, updates)
  for _, group in ipairs(groups) do
    local bits = types.gradient_bits(types.of(group.weights[1]).dtype) or 0
    if params.master_weights and bits < types.gradient_bits(MASTER_DTYPE) then
      update_masters(group, update, params)
    else
      update(group, params)
    end
  end
  for _, group in ipairs(groups) do release_gradients(group) end
end

return optimizers
