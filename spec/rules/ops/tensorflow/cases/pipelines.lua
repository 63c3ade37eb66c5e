-- What brings data in and out: datasets, iterators, queues, files, summaries and other devices.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local free, graph, merge, node = kit.free, kit.graph, kit.merge, kit.node

local X, TEXT, COUNT = "f32[2,3]", "string[]", "i64[]"
local DATASET, HANDLE = "variant[]", "resource[]"

local SHAPES = { output_shapes = { kit.tensor(X) } }
local ELEMENT = merge(SHAPES, { output_types = { "float32" } })

local NEGATE = graph({ "x: " .. X }, { "y = Neg(x)" }, { "y" })
local KEEP_ALL = graph({ "x: " .. X }, { kit.const("keep", "bool[]={1}") }, { "keep" })
local ROWS_OF = graph({ "x: f32[5,2,3]" }, { node("rows = TensorSliceDataset(x)", SHAPES) }, { "rows" })
local SOURCE = graph({}, { kit.const("x", X), node("one = TensorDataset(x)", SHAPES) }, { "one" })

---A dataset does its work when an iterator asks for it, which is outside the model.
local function dataset(ops, inputs, attrs)
  return free { ops, inputs, merge(ELEMENT, attrs or {}), gives = { DATASET } }
end

local QUEUE = { component_types = { "float32" }, shapes = { kit.tensor(X) } }

local function dequeue(op, arguments, result)
  local nodes = {
    node("queue = FIFOQueueV2()", QUEUE),
    kit.const("batch", "f32[5,2,3]"),
    "QueueEnqueueManyV2(queue, batch)",
    kit.const("count", "i32[]={5}"),
    node(("y = %s(%s)"):format(op, arguments), { component_types = QUEUE.component_types }),
  }
  return free { op, graph = graph({}, nodes, { "y" }), gives = { result } }
end

---An op whose time is spent outside the graph, and is not counted.
local function outside(ops, inputs, attrs, gives)
  return { ops, inputs, attrs, gives = gives, ops = 0, marked = true }
end

local LINK = { tensor_name = "x", send_device = "/CPU:0", send_device_incarnation = 1, recv_device = "/CPU:1" }

return kit.rows {
  free { "TensorDataset", { X }, SHAPES, gives = { DATASET } },
  free { "TensorSliceDataset", { "f32[5,2,3]" }, SHAPES, gives = { DATASET } },
  free { { "TFRecordDataset", "TextLineDataset" }, { "string[2]", TEXT, COUNT }, gives = { DATASET } },
  free { "PaddedBatchDatasetV2", { DATASET, COUNT, "i64[2]", "f32[]", "bool[]" }, SHAPES, gives = { DATASET } },
  dataset("RangeDataset", { COUNT, COUNT, COUNT }),
  dataset("MapDataset", { DATASET }, { f = NEGATE }),
  dataset("ParallelMapDatasetV2", { DATASET, COUNT }, { f = NEGATE }),
  dataset("FilterDataset", { DATASET }, { predicate = KEEP_ALL }),
  dataset("FlatMapDataset", { DATASET }, { f = ROWS_OF }),
  dataset("InterleaveDataset", { DATASET, COUNT, COUNT }, { f = ROWS_OF }),
  dataset("ParallelInterleaveDatasetV4", { DATASET, COUNT, COUNT, COUNT, COUNT, COUNT }, { f = ROWS_OF }),
  dataset("BatchDatasetV2", { DATASET, COUNT, "bool[]" }),
  dataset("ShuffleDataset", { DATASET, COUNT, COUNT, COUNT }),
  dataset("ShuffleDatasetV3", { DATASET, COUNT, COUNT, COUNT, HANDLE }),
  dataset({ "RepeatDataset", "TakeDataset", "SkipDataset", "PrefetchDataset" }, { DATASET, COUNT }),
  dataset("ShardDataset", { DATASET, COUNT, COUNT }),
  dataset("ZipDataset", { DATASET, DATASET }),
  dataset("CacheDatasetV2", { DATASET, TEXT, HANDLE }),
  dataset("OptionsDataset", { DATASET }, { serialized_options = "" }),
  dataset({ "ModelDataset", "FinalizeDataset" }, { DATASET }),
  dataset("OptimizeDatasetV2", { DATASET, "string[1]", "string[1]", "string[1]" }),

  free { { "Iterator", "IteratorV2" }, {}, merge(ELEMENT, { shared_name = "", container = "" }), gives = { HANDLE } },
  free { "AnonymousIteratorV3", {}, ELEMENT, gives = { HANDLE } },
  free { "OneShotIterator", {}, merge(ELEMENT, { dataset_factory = SOURCE }), gives = { HANDLE } },
  free { "IteratorFromStringHandleV2", { TEXT }, gives = { HANDLE } },
  free { "IteratorToStringHandle", { HANDLE }, gives = { TEXT } },
  free { "MakeIterator", { DATASET, HANDLE }, gives = {} },
  free { { "IteratorGetNext", "IteratorGetNextSync" }, { HANDLE }, ELEMENT, gives = { X } },
  free { "IteratorGetNextAsOptional", { HANDLE }, ELEMENT, gives = { "variant[]" } },
  free { { "DummySeedGenerator", "DummyMemoryCache", "MutexV2", "SummaryWriter" }, {}, gives = { HANDLE } },
  free { "MutexLock", { HANDLE }, gives = { "variant[]" } },
  free { "ConsumeMutexLock", { "variant[]" }, gives = {} },
  free { "Timestamp", {}, gives = { "f64[]" } },

  free { { "FIFOQueueV2", "PaddingFIFOQueueV2", "RandomShuffleQueueV2" }, {}, QUEUE, gives = { HANDLE } },
  free { "QueueSizeV2", { HANDLE }, gives = { "i32[]" } },
  free { "QueueCloseV2", { HANDLE }, gives = {} },
  free { "QueueEnqueueV2", { HANDLE, X }, gives = {} },
  { "QueueEnqueueManyV2", { HANDLE, "f32[5,2,3]" }, gives = {}, ops = 0, read = 30 * 4 },
  dequeue("QueueDequeueV2", "queue", X),
  dequeue("QueueDequeueManyV2", "queue, count", "f32[5,2,3]"),
  dequeue("QueueDequeueUpToV2", "queue, count", "f32[?,2,3]"),

  { "ScalarSummary", { TEXT, "f32[]" }, gives = { TEXT }, ops = 0 },
  { "HistogramSummary", { TEXT, X }, gives = { TEXT }, ops = 0 },
  { "TensorSummaryV2", { TEXT, X, TEXT }, gives = { TEXT }, ops = 0 },
  { "MergeSummary", { TEXT, TEXT }, gives = { TEXT }, ops = 0 },
  outside("ImageSummary", { TEXT, "f32[1,4,5,3]" }, {}, { TEXT }),
  outside("AudioSummaryV2", { TEXT, "f32[1,100]", "f32[]" }, {}, { TEXT }),
  outside("WriteSummary", { HANDLE, COUNT, X, TEXT, TEXT }, {}, {}),
  outside("WriteScalarSummary", { HANDLE, COUNT, TEXT, "f32[]" }, {}, {}),

  outside("ReadFile", { TEXT }, {}, { TEXT }),
  outside("WriteFile", { TEXT, TEXT }, {}, {}),
  outside({ "PyFunc", "PyFuncStateless", "EagerPyFunc" }, { X }, { token = "f", Tout = { "int64" } }, { "i64[*]" }),
  outside({ "Send", "_Send", "_HostSend" }, { X }, LINK, {}),
  outside({ "Recv", "_Recv", "_HostRecv" }, {}, merge(LINK, { tensor_type = "float32" }), { "f32[*]" }),
}
