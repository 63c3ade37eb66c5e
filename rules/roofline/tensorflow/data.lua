-- What brings data in and out: lookup tables, strings, parsers, datasets, queues, checkpoints and summaries.
local elementwise = require("families.elementwise")
local free = require("families.free")
local indexing = require("families.indexing")
local operands = require("families.operands")
local p = require("families.primitives")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---Operations for each element that a table finds or stores. The keys are the second input.
---@param op opcost.Op
---@param ctx opcost.Context
---@return number
local function probe_weight(op, ctx)
  return ctx.params.lookup_scale * (input(op, 2).dtype == "string" and ctx.params.string_key_scale or 1)
end

rules:cost({ "LookupTableFind", "LookupTableFindV2" }, function(op, ctx)
  local found = operands.output(op)
  local row = math.max(operands.share(found.elements, input(op, 2).elements), 1)
  return indexing.gather(op, { table = found, row = row, weight = probe_weight(op, ctx) })
end)

rules:cost({
  "InitializeTable", "InitializeTableV2", "LookupTableImportV2", "LookupTableInsertV2", "LookupTableRemoveV2",
}, function(op, ctx) return elementwise(op, probe_weight(op, ctx), op:input(3) or input(op, 2)) end)

rules:cost({
  "HashTable", "HashTableV2", "AnonymousHashTable", "MutableHashTable", "MutableHashTableV2",
  "MutableHashTableOfTensorsV2", "MutableDenseHashTableV2", "LookupTableSize", "LookupTableSizeV2",
  "TensorDataset", "TensorSliceDataset", "RangeDataset", "TFRecordDataset", "TextLineDataset", "MapDataset",
  "ParallelMapDatasetV2", "FilterDataset", "FlatMapDataset", "InterleaveDataset", "ParallelInterleaveDatasetV4",
  "BatchDatasetV2", "PaddedBatchDatasetV2", "ShuffleDataset", "ShuffleDatasetV3", "RepeatDataset", "TakeDataset",
  "SkipDataset", "ShardDataset", "ZipDataset", "CacheDatasetV2", "PrefetchDataset", "OptionsDataset", "ModelDataset",
  "OptimizeDatasetV2", "FinalizeDataset", "Iterator", "IteratorV2", "OneShotIterator", "AnonymousIteratorV3",
  "IteratorFromStringHandleV2", "IteratorToStringHandle", "MakeIterator", "DummySeedGenerator", "DummyMemoryCache",
  "FIFOQueueV2", "PaddingFIFOQueueV2", "RandomShuffleQueueV2", "QueueSizeV2", "QueueCloseV2", "QueueEnqueueV2",
  "MutexV2", "MutexLock", "ConsumeMutexLock", "SummaryWriter", "Timestamp", "ShardedFilename", "ShardedFilespec",
}, free.control)

-- A batch from an input pipeline is an input of the model, like a Placeholder.
rules:cost({
  "IteratorGetNext", "IteratorGetNextSync", "IteratorGetNextAsOptional", "QueueDequeueV2", "QueueDequeueManyV2",
  "QueueDequeueUpToV2",
}, free.control)

---Ops whose time depends on what no graph states. Their traffic counts, and they are marked.
---@param reason string
---@param ops string[]
local function guesses(reason, ops)
  rules:cost(ops, function() return { inaccurate = reason } end)
end

guesses("the time of reading or writing a file is not counted", {
  "Save", "SaveSlices", "SaveV2", "Restore", "RestoreSlice", "RestoreV2", "MergeV2Checkpoints", "ReadFile", "WriteFile",
  "InitializeTableFromTextFile", "InitializeTableFromTextFileV2", "WriteSummary", "WriteScalarSummary",
})

guesses("the time of decoding or encoding depends on the data, and is not counted", {
  "DecodeJpeg", "DecodeAndCropJpeg", "DecodePng", "DecodeBmp", "DecodeGif", "DecodeImage", "ExtractJpegShape",
  "EncodeJpeg", "EncodeJpegVariableQuality", "EncodePng", "DecodeWav", "EncodeWav", "DecodeCompressed", "DecodeCSV",
  "DecodeJSONExample", "ParseExample", "ParseExampleV2", "ParseSingleExample", "ParseSequenceExample",
  "ParseSequenceExampleV2", "ParseSingleSequenceExample", "ParseTensor", "SerializeTensor", "ImageSummary",
  "AudioSummaryV2",
})

guesses("the time of Python code is not counted", { "PyFunc", "PyFuncStateless", "EagerPyFunc" })
guesses("the time on the link between devices is not counted", {
  "Send", "Recv", "_Send", "_Recv", "_HostSend", "_HostRecv",
})

rules:cost({
  "ScalarSummary", "HistogramSummary", "TensorSummaryV2", "MergeSummary", "QueueEnqueueManyV2", "LookupTableExportV2",
}, function() return {} end)

-- A string's length is data, so each counts as a short one.
rules:cost({
  "AsString", "StringLower", "StringUpper", "StringStrip", "StringLength", "StringToNumber", "StringJoin", "Substr",
  "StringFormat", "RegexReplace", "StaticRegexReplace", "RegexFullMatch", "StaticRegexFullMatch", "EncodeBase64",
  "DecodeBase64", "StringToHashBucket", "StringToHashBucketFast", "StringToHashBucketStrong", "_TensorToHashBucketFast",
  "Fingerprint", "DecodeRaw", "DecodePaddedRaw", "ReduceJoin", "UnsortedSegmentJoin", "StringSplit", "StringSplitV2",
  "StringNGrams", "UnicodeDecode", "UnicodeEncode", "UnicodeTranscode", "UnicodeScript",
}, function(op) return elementwise(op, p.hash, op:input(1)) end)

return rules.set
