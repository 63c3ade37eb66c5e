-- Datasets, iterators and queues. A batch from an input pipeline is an input of the model, free like a Placeholder.
local costs = require("ops.tensorflow.common.costs")
local free = require("families.free")
local lengths = require("ops.tensorflow.common.dataset_lengths")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local scalar_of = operands.scalar_of

for op_type, length_of in pairs(lengths.RULES) do
  rules:op(op_type, { shape = function(op) return lengths.handle(length_of(op)) end, cost = free.control })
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
