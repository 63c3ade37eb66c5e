-- Datasets, iterators and queues. A batch from an input pipeline is an input of the model, free like a Placeholder.
local calls = require("ops.tensorflow.common.calls")
local costs = require("ops.tensorflow.common.costs")
local fail = require("shapes.fail")
local free = require("families.free")
local lengths = require("ops.tensorflow.common.dataset_lengths")
local loops = require("shapes.loops")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local tensors = require("shapes.tensors")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local scalar_of = operands.scalar_of

for op_type, length_of in pairs(lengths.RULES) do
  rules:op(op_type, {
    shape = function(op)
      local length = length_of(op)
      return { dtype = "variant", shape = {}, value = length and { length } }
    end,
    cost = free.control,
  })
end

rules:op({
  "TFRecordDataset", "TextLineDataset", "FilterDataset", "FlatMapDataset", "InterleaveDataset",
  "ParallelInterleaveDatasetV4", "IteratorGetNextAsOptional", "MutexLock",
}, { shape = scalar_of("variant"), cost = free.control })

rules:op({
  "Iterator", "IteratorV2", "OneShotIterator", "IteratorFromStringHandleV2", "DummySeedGenerator", "DummyMemoryCache",
  "AnonymousIteratorV3", "MutexV2",
}, { shape = scalar_of("resource"), cost = free.control })

rules:op("IteratorToStringHandle", { shape = scalar_of("string"), cost = free.control })
rules:op({ "MakeIterator", "ConsumeMutexLock" }, { shape = operands.nothing, cost = free.control })

---@param op opcost.Op
---@return opcost.TensorSpec[]
local function declared_results(op) return operands.declared(op.attrs.output_types, op.attrs.output_shapes) end

rules:op({ "IteratorGetNext", "IteratorGetNextSync" }, {
  shape = function(op) return table.unpack(declared_results(op)) end,
  cost = free.control,
})

---The components of an element, with that many rows where the dataset leaves their number open.
---@param declared opcost.Tensor[]
---@param rows integer?
---@param certain boolean?
---@return opcost.TensorSpec[]
local function element_of(declared, rows, certain)
  local element = {}
  for i, tensor in ipairs(declared) do
    local shape = tensor.shape
    element[i] = tensor:copy()
    if rows and shape and shape[1] and shape[1] < 0 then
      local batch = { dtype = tensor.dtype, shape = shapes.with(shape, 1, rows) }
      element[i] = certain and batch or tensors.assuming(tensor, batch)
    end
  end
  return element
end

---The op takes the dataset, the first state and what the function captures. The function takes the state, an element
---of the dataset and what it captures.
---@param op opcost.Op
---@param ctx opcost.Context
---@return shapes.Tensor ...
local function reduce(op, ctx)
  local reducer = calls.graph_of(op, "f")
  local state_count = #declared_results(op)
  local captured = shapes.sub(op.inputs, state_count + 2)
  local last_component = #reducer.inputs - #captured
  if #op.inputs <= state_count or last_component < state_count then
    fail("the inputs do not fit the function '%s'", reducer.name)
  end
  local components = shapes.sub(reducer.inputs, state_count + 1, last_component)

  local function run(initial, element, trips, guess, first_trip)
    local function arguments(state) return shapes.join(state, element, captured) end
    local function step(state) return calls.completed(op, ctx:infer(reducer, arguments(state))) end
    local loop = { initial = initial, step = step, body = reducer, arguments = arguments, limit = 1, first_trip = first_trip }
    return loops.enter(ctx, loop, loops.settle(initial, step), trips, guess)
  end

  local state = calls.completed(op, shapes.sub(op.inputs, 2, state_count + 1))
  local length = lengths.of(op, 1)
  local batches = lengths.batches(op, 1)
  local element = element_of(components, batches.rows, batches.last_rows ~= nil)
  if not length then
    state = run(state, element, 1, "the length of the dataset is unknown, so one element counts")
  elseif length > 0 and batches.last_rows and batches.last_rows ~= batches.rows then
    state = run(state, element, length - 1)
    state = run(state, element_of(components, batches.last_rows, true), 1, nil, length)
  else
    state = run(state, element, length)
  end
  return table.unpack(state, 1, state_count)
end

rules:op("ReduceDataset", { shape = reduce, cost = calls.cost("f") })

rules:op({ "FIFOQueueV2", "PaddingFIFOQueueV2", "RandomShuffleQueueV2" }, {
  shape = function(op)
    local components = operands.declared(op.attrs.component_types, op.attrs.shapes)
    return { dtype = "resource", shape = {}, holds = components }
  end,
  cost = free.control,
})

---The components of the queue in the first input, each after those leading dims.
---@param op opcost.Op
---@param batch integer[]
---@return opcost.TensorSpec ...
local function dequeued(op, batch)
  local results = operands.declared(op.attrs.component_types, input(op, 1).holds)
  for _, result in ipairs(results) do
    result.shape = shapes.join(batch, result.shape)
  end
  return table.unpack(results)
end

rules:op("QueueDequeueV2", { shape = function(op) return dequeued(op, {}) end, cost = free.control })
rules:op("QueueDequeueUpToV2", { shape = function(op) return dequeued(op, { -1 }) end, cost = free.control })

rules:op("QueueDequeueManyV2", {
  shape = function(op) return dequeued(op, { operands.dim(op, 2) }) end,
  cost = free.control,
})

rules:op("QueueSizeV2", { shape = scalar_of("int32"), cost = free.control })
rules:op({ "QueueEnqueueV2", "QueueCloseV2" }, { shape = operands.nothing, cost = free.control })
rules:op("QueueEnqueueManyV2", { shape = operands.nothing, cost = costs.traffic_only() })

return rules
