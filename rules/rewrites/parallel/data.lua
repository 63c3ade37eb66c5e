-- Data parallelism, as PyTorch's DistributedDataParallel runs it: finished gradients gather in buckets, and each bucket
-- is reduced on the links while the backward pass goes on. With `shard`, each device updates a part of each weight.
local ceil_divide = require("shapes.dims").ceil_divide
local cuts = require("rewrites.parallel.cuts")

local MIB = 1 << 20
local FIRST_BUCKET_BYTES = MIB -- DistributedDataParallel's, so that the links start early
local STREAM = "links"

---@class parallel.Bucket
---@field gradients opcost.GraphTensor[]
---@field weights opcost.GraphTensor[]
---@field bytes integer
---@field last opcost.GraphNode that finishes a gradient of it

---@param nodes opcost.GraphNode[]
---@param full_bytes number
---@return parallel.Bucket[] # each of one dtype
local function fill_buckets(nodes, full_bytes)
  local buckets, open = {}, {}
  for _, node in ipairs(nodes) do
    if node.type == "AccumulateGrad" and node.domain == "opcost" then
      local gradient = node.outputs[1]
      if not open[gradient.dtype] then
        open[gradient.dtype] = { gradients = {}, weights = {}, bytes = 0 }
        table.insert(buckets, open[gradient.dtype])
      end
      local bucket = open[gradient.dtype]
      table.insert(bucket.gradients, gradient)
      table.insert(bucket.weights, node.inputs[2])
      bucket.bytes = bucket.bytes + gradient.bytes
      bucket.last = node
      local limit = bucket == buckets[1] and math.min(FIRST_BUCKET_BYTES, full_bytes) or full_bytes
      if bucket.bytes >= limit then open[gradient.dtype] = nil end
    end
  end
  return buckets
end

---The longest dim is divided, and padded if need be.
---@param tensor opcost.GraphTensor
---@param devices integer
---@return opcost.TensorSpec
local function part_of(tensor, devices)
  local shape, longest = { table.unpack(cuts.dims(tensor)) }, 1
  for axis, dim in ipairs(shape) do
    if dim > shape[longest] then longest = axis end
  end
  if shape[longest] then shape[longest] = ceil_divide(shape[longest], devices) end
  return { dtype = tensor.holds and tensor.holds[1].dtype or tensor.dtype, shape = shape }
end

---@param graph opcost.EditableGraph
---@param params table
---@param spec opcost.NewNode
---@return opcost.GraphTensor[]
local function add_collective(graph, params, spec)
  spec.domain = "opcost"
  spec.scope = false
  spec.attrs = { devices = params.data, stride = params.tensor }
  return graph:add(spec).outputs
end

---@param graph opcost.EditableGraph
---@param bucket parallel.Bucket
---@param number integer
---@param params table
local function reduce(graph, bucket, number, params)
  local outputs = {}
  for i, gradient in ipairs(bucket.gradients) do
    outputs[i] = params.shard and part_of(gradient, params.data) or gradient
  end
  local reduced = add_collective(graph, params, {
    op = params.shard and "ReduceScatter" or "AllReduce",
    name = ("reduce_gradients_%d"):format(number),
    inputs = bucket.gradients,
    outputs = outputs,
    after = bucket.last,
    phase = "backward",
    stream = params.overlap and STREAM,
  })
  for i, gradient in ipairs(bucket.gradients) do graph:redirect(gradient, reduced[i]) end
end

---Has the update work on one device's part of every weight, and keep only that part's state.
---@param graph opcost.EditableGraph
---@param updates opcost.GraphNode[]
---@param buckets parallel.Bucket[]
---@param devices integer
---@return table<opcost.GraphTensor, opcost.GraphTensor> # by weight: its part
local function shard_update(graph, updates, buckets, devices)
  local parts, resized = {}, {}
  for _, bucket in ipairs(buckets) do
    for _, weight in ipairs(bucket.weights) do
      local shard = graph:add {
        op = "Shard",
        domain = "opcost",
        name = weight.name .. "_shard",
        inputs = { weight },
        outputs = { part_of(weight, devices) },
        before = updates[1],
        phase = "update",
      }
      parts[weight] = shard.outputs[1]
    end
  end
  for _, node in ipairs(updates) do
    for position, input in ipairs(node.inputs) do
      local is_state = not (parts[input] or input.producer)
      if parts[input] then graph:set_input(node, position, parts[input]) end
      if is_state and not resized[input] then
        resized[input] = true
        graph:resize(input, part_of(input, devices).shape)
      end
    end
    for _, output in ipairs(node.outputs) do graph:resize(output, part_of(output, devices).shape) end
  end
  for _, bucket in ipairs(buckets) do -- so that the readers of the parts keep their outputs
    for _, weight in ipairs(bucket.weights) do graph:resize(parts[weight], cuts.dims(parts[weight])) end
  end
  return parts
end

---@param graph opcost.EditableGraph
---@param bucket parallel.Bucket
---@param number integer
---@param parts table<opcost.GraphTensor, opcost.GraphTensor>
---@param params table
local function gather_weights(graph, bucket, number, parts, params)
  local inputs, outputs = {}, {}
  for i, weight in ipairs(bucket.weights) do
    inputs[i] = parts[weight]
    outputs[i] = { dtype = parts[weight].dtype, shape = cuts.dims(weight) }
  end
  local name = ("gather_weights_%d"):format(number)
  add_collective(graph, params, { op = "AllGather", name = name, inputs = inputs, outputs = outputs, phase = "update" })
end

---@type opcost.RewriteFunction
return function(graph, params)
  local nodes, updates = graph:nodes(), {}
  local buckets = fill_buckets(nodes, params.bucket_mib * MIB)
  graph:note(("The figures are those of one of %d replicas, each with inputs of this size."):format(params.data))
  if #buckets == 0 then return graph:note("The replicas exchange nothing, since only --train adds gradients.") end

  for number, bucket in ipairs(buckets) do reduce(graph, bucket, number, params) end
  if not params.shard then return end
  for _, node in ipairs(nodes) do
    if node.phase == "update" then table.insert(updates, node) end
  end
  local parts = shard_update(graph, updates, buckets, params.data)
  for number, bucket in ipairs(buckets) do gather_weights(graph, bucket, number, parts, params) end
end
