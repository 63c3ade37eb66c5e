-- What brings data in and out: strings, lookup tables, example parsers, datasets, queues, files and summaries.
local dims = require("shapes.dims")
local handles = require("shapes.tensorflow.handles")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input, retyped, scalar_of = operands.input, operands.retyped, operands.scalar_of

local rules = require("shapes.tensorflow.unmoved")()

rules:shape({
  "HashTableV2", "AnonymousHashTable", "MutableHashTableV2", "MutableHashTableOfTensorsV2", "MutableDenseHashTableV2",
}, function(op)
  local entry = { dtype = op.attrs.value_dtype, shape = operands.shape_attr(op, "value_shape") or {} }
  return { dtype = "resource", shape = {}, holds = { entry } }
end)

-- The first version's handle is the table's container and name.
rules:shape({ "HashTable", "MutableHashTable" }, function() return { dtype = "string", shape = { 2 } } end)

-- Where the handle does not say what an entry is, a scalar default does.
rules:shape({ "LookupTableFind", "LookupTableFindV2" }, function(op)
  local default = input(op, 3)
  local entry = handles.held(input(op, 1)).shape or default.rank == 0 and {} or nil
  return { dtype = default.dtype, shape = shapes.join(operands.shape(op, 2), entry) }
end)

rules:shape({ "LookupTableSize", "LookupTableSizeV2" }, scalar_of("int64"))

rules:shape("LookupTableExportV2", function(op)
  local entries = shapes.join({ -1 }, handles.held(input(op, 1)).shape)
  return { dtype = op.attrs.Tkeys, shape = { -1 } }, { dtype = op.attrs.Tvalues, shape = entries }
end, { outputs = { "keys", "values" } })

rules:shape({
  "InitializeTable", "InitializeTableV2", "InitializeTableFromTextFile", "InitializeTableFromTextFileV2",
  "LookupTableImportV2", "LookupTableInsertV2", "LookupTableRemoveV2",
}, operands.nothing)

rules:shape({
  "AsString", "StringLower", "StringUpper", "StringStrip", "RegexReplace", "StaticRegexReplace", "EncodeBase64",
  "DecodeBase64", "DecodeCompressed", "DecodeJSONExample", "UnicodeTranscode",
}, retyped("string"))

rules:shape({
  "StringToHashBucket", "StringToHashBucketFast", "StringToHashBucketStrong", "_TensorToHashBucketFast",
}, retyped("int64"))

rules:shape({ "RegexFullMatch", "StaticRegexFullMatch" }, retyped("bool"))
rules:shape({ "StringLength", "UnicodeScript" }, retyped("int32"))
rules:shape("StringToNumber", operands.retyped_by("out_type"), { defaults = { out_type = "float32" } })

rules:shape({ "StringJoin", "Substr" }, function(op)
  return { dtype = "string", shape = shapes.broadcast_all(operands.inputs(op)) }
end)

-- A fingerprint has 8 bytes.
rules:shape("Fingerprint", function(op)
  return { dtype = "uint8", shape = shapes.join(shapes.sub(operands.at_least(op, 1, 1), 1, 1) or { -1 }, { 8 }) }
end)

rules:shape({ "DecodeRaw", "DecodePaddedRaw" }, function(op)
  local dtype = op.attrs.out_type
  local bits = operands.bits(dtype)
  local length = op:input(2) and bits and dims.floor_divide(dims.multiply(operands.dim(op, 2), 8), bits) or -1
  return { dtype = dtype, shape = shapes.join(operands.shape(op, 1), { length }) }
end)

rules:shape("DecodeCSV", function(op)
  local columns = {}
  for i, default in ipairs(operands.inputs(op, 2)) do
    columns[i] = { dtype = default.dtype, shape_of = input(op, 1) }
  end
  return table.unpack(columns)
end)

rules:shape("ParseTensor", function(op) return { dtype = op.attrs.out_type } end)

rules:shape({
  "StringFormat", "SerializeTensor", "ReadFile", "ScalarSummary", "HistogramSummary", "ImageSummary", "AudioSummaryV2",
  "TensorSummaryV2", "MergeSummary", "IteratorToStringHandle",
}, scalar_of("string"))

rules:shape("Timestamp", scalar_of("float64"))

rules:shape({
  "TensorDataset", "TensorSliceDataset", "RangeDataset", "TFRecordDataset", "TextLineDataset", "MapDataset",
  "ParallelMapDatasetV2", "FilterDataset", "FlatMapDataset", "InterleaveDataset", "ParallelInterleaveDatasetV4",
  "BatchDatasetV2", "PaddedBatchDatasetV2", "ShuffleDataset", "ShuffleDatasetV3", "RepeatDataset", "TakeDataset",
  "SkipDataset", "ShardDataset", "ZipDataset", "CacheDatasetV2", "PrefetchDataset", "OptionsDataset", "ModelDataset",
  "OptimizeDatasetV2", "FinalizeDataset", "IteratorGetNextAsOptional", "MutexLock",
}, scalar_of("variant"))

rules:shape({
  "Iterator", "IteratorV2", "OneShotIterator", "IteratorFromStringHandleV2", "DummySeedGenerator", "DummyMemoryCache",
  "AnonymousIteratorV3", "MutexV2", "SummaryWriter",
}, scalar_of("resource"))

rules:shape({ "IteratorGetNext", "IteratorGetNextSync" }, function(op)
  return table.unpack(operands.declared(op.attrs.output_types, op.attrs.output_shapes))
end)

rules:shape({ "FIFOQueueV2", "PaddingFIFOQueueV2", "RandomShuffleQueueV2" }, function(op)
  return { dtype = "resource", shape = {}, holds = operands.declared(op.attrs.component_types, op.attrs.shapes) }
end)

rules:shape({ "QueueDequeueV2", "QueueDequeueManyV2", "QueueDequeueUpToV2" }, function(op)
  local results = operands.declared(op.attrs.component_types, input(op, 1).holds)
  local batch = op.type == "QueueDequeueV2" and {} or { op.type == "QueueDequeueManyV2" and operands.dim(op, 2) or -1 }
  for _, result in ipairs(results) do
    result.shape = shapes.join(batch, result.shape)
  end
  return table.unpack(results)
end)

rules:shape("QueueSizeV2", scalar_of("int32"))
rules:shape({ "PyFunc", "PyFuncStateless", "EagerPyFunc" }, function(op)
  return table.unpack(operands.declared(op.attrs.Tout))
end)
rules:shape({ "Recv", "_Recv", "_HostRecv" }, function(op) return { dtype = op.attrs.tensor_type } end)

rules:shape({
  "MakeIterator", "QueueEnqueueV2", "QueueEnqueueManyV2", "QueueCloseV2", "ConsumeMutexLock", "WriteFile",
  "WriteSummary", "WriteScalarSummary", "Send", "_Send", "_HostSend", "_Retval",
}, operands.nothing)

return rules.set
