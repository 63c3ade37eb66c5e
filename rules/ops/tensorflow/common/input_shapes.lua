-- The shapes that TensorFlow requires of an op's inputs, where the op's shape rule has no use for them: axes, seeds,
-- bounds and the like. An input whose shape is open learns it from here.
local operands = require("ops.tensorflow.common.operands")

local ANY, SCALAR, VECTOR, PAIR = false, {}, { -1 }, { 2 }
local MATRIX, IMAGES = { -1, -1 }, { -1, -1, -1, -1 }

local patterns_of = {} ---@type table<string, (integer[]|false)[]>

---@param patterns (integer[]|false)[] for the first inputs, in order
---@param ops string[]
local function expect(patterns, ops)
  for _, name in ipairs(ops) do
    patterns_of[name] = patterns
  end
end

expect({ MATRIX }, { "LSTMBlockCellGrad" })
expect({ PAIR }, {
  "LookupTableFind", "LookupTableSize", "StackCloseV2", "StatelessRandomGetKeyCounter",
  "StatelessRandomGetKeyCounterAlg", "TensorArrayCloseV3", "TensorArrayGradV3", "TensorArrayGradWithShape",
  "TensorArraySizeV3",
})
expect({ SCALAR }, {
  "Concat", "CountUpTo", "DecodeAndCropJpeg", "DecodeBmp", "DecodeGif", "DecodeImage", "DecodeJpeg", "DecodePng",
  "DecodeWav", "ExtractJpegShape", "IteratorGetNext", "IteratorGetNextSync", "LookupTableFindV2", "LookupTableInsertV2",
  "LookupTableRemoveV2", "LookupTableSizeV2", "LoopCond", "OptionalGetValue", "ReadFile", "RefSelect", "TensorArrayV3",
})
expect({ VECTOR }, { "UnicodeEncode" })
expect({ { -1, -1, -1 } }, { "EncodeJpeg", "EncodeJpegVariableQuality" })
expect({ ANY, PAIR }, {
  "StatelessParameterizedTruncatedNormal", "StatelessRandomBinomial", "StatelessRandomGammaV2", "StatelessRandomNormal",
  "StatelessRandomPoisson", "StatelessRandomUniform", "StatelessRandomUniformFullInt", "StatelessTruncatedNormal",
})
expect({ ANY, SCALAR }, {
  "AdjustContrastv2", "ArgMax", "ArgMin", "Bincount", "DenseBincount", "Fill", "Fingerprint", "Mfcc", "Multinomial",
  "PrefetchDataset", "RefSwitch", "RegexFullMatch", "RepeatDataset", "SkipDataset", "StatefulStandardNormalV2",
  "StatefulTruncatedNormal", "StatefulUniform", "StatefulUniformFullInt", "StringSplit", "StringSplitV2", "Switch",
  "TakeDataset", "TensorListResize", "_SwitchN",
})
expect({ ANY, VECTOR }, {
  "BiasAdd", "BiasAddV1", "IRFFT", "IRFFT2D", "IRFFT3D", "RFFT", "RFFT2D", "RFFT3D", "Reshape", "Reverse",
  "ReverseSequence", "ReverseV2", "SparseFillEmptyRowsGrad", "SparseTensorDenseMatMul",
})
expect({ ANY, { -1, -1, 4 } }, { "DrawBoundingBoxes" })
expect({ MATRIX, MATRIX }, { "SoftmaxCrossEntropyWithLogits" })
expect({ MATRIX, SCALAR }, { "EncodeWav" })
expect({ MATRIX, VECTOR }, { "ComputeAccidentalHits" })
expect({ PAIR, SCALAR }, { "InitializeTableFromTextFile", "TensorArrayConcatV3" })
expect({ SCALAR, SCALAR }, { "InitializeTableFromTextFileV2", "Restore", "ShardedFilespec", "WriteFile" })
expect({ SCALAR, VECTOR }, { "LookupTableImportV2", "Save" })
expect({ VECTOR, SCALAR }, { "MergeV2Checkpoints" })
expect({ VECTOR, VECTOR }, { "ListDiff", "StringNGrams" })
expect({ { 3 }, { -1, -1, 4 } }, { "SampleDistortedBoundingBox" })
expect({ ANY, ANY, SCALAR }, {
  "GatherV2", "MatrixDiagPartV2", "MatrixDiagPartV3", "MatrixSolveLs", "NonMaxSuppression", "SegmentMaxV2",
  "SegmentMinV2", "SegmentProdV2", "SegmentSumV2", "UnsortedSegmentJoin", "UnsortedSegmentMax", "UnsortedSegmentMin",
  "UnsortedSegmentProd", "UnsortedSegmentSum",
})
expect({ ANY, ANY, VECTOR }, { "SparseReorder", "TensorListScatterIntoExistingList" })
expect({ ANY, ANY, { -1, 2 } }, { "ExtractGlimpse", "ExtractGlimpseV2" })
expect({ ANY, IMAGES, IMAGES }, { "LRNGrad" })
expect({ ANY, PAIR, SCALAR }, { "HistogramFixedWidth" })
expect({ ANY, SCALAR, PAIR }, { "StatelessMultinomial" })
expect({ ANY, SCALAR, SCALAR }, {
  "BatchDatasetV2", "CacheDatasetV2", "FakeQuantWithMinMaxVars", "QuantizeDownAndShrinkRange", "QuantizedAvgPool",
  "QuantizedMaxPool", "QuantizedRelu", "QuantizedRelu6", "RandomUniformInt", "RegexReplace", "RequantizationRange",
  "RngReadAndSkip", "RngSkip", "ShardDataset", "TFRecordDataset", "TextLineDataset",
})
expect({ ANY, VECTOR, VECTOR }, { "RequantizationRangePerChannel", "Slice", "SparseSoftmax" })
expect({ ANY, { 4 }, { 4 } }, { "MaxPoolV2" })
expect({ IMAGES, ANY, IMAGES }, { "MaxPoolGradGrad" })
expect({ IMAGES, SCALAR, SCALAR }, { "QuantizedInstanceNorm" })
expect({ MATRIX, ANY, MATRIX }, { "GRUBlockCellGrad" })
expect({ PAIR, SCALAR, SCALAR }, { "TensorArrayReadV3" })
expect({ PAIR, VECTOR, VECTOR }, { "InitializeTable" })
expect({ SCALAR, SCALAR, SCALAR }, { "LinSpace", "Range", "RangeDataset", "RestoreSlice", "ShardedFilename" })
expect({ SCALAR, VECTOR, VECTOR }, { "InitializeTableV2", "RestoreV2", "SaveSlices", "SaveV2" })
expect({ PAIR, ANY, SCALAR }, { "TensorArrayGatherV3" })
expect({ { -1, -1, -1, -1, -1 }, ANY, { -1, -1, -1, -1, -1 } }, { "MaxPool3DGradGrad" })
expect({ { 3 }, { -1, -1, 4 }, SCALAR }, { "SampleDistortedBoundingBoxV2" })
expect({ ANY, ANY, ANY, SCALAR }, {
  "SparseSegmentMeanGrad", "SparseSegmentMeanGradV2", "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtNGrad",
  "SparseSegmentSqrtNGradV2", "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSumGrad", "SparseSegmentSumGradV2",
  "SparseSegmentSumWithNumSegments",
})
expect({ ANY, ANY, SCALAR, SCALAR }, {
  "FakeQuantWithMinMaxVarsGradient", "NonMaxSuppressionV2", "QuantizedResizeBilinear",
})
expect({ ANY, ANY, VECTOR, VECTOR }, { "FakeQuantWithMinMaxVarsPerChannelGradient" })
expect({ ANY, MATRIX, VECTOR }, { "CTCLoss", "CTCLossV2" })
expect({ ANY, PAIR, SCALAR, SCALAR }, { "StatelessRandomUniformInt" })
expect({ ANY, SCALAR, SCALAR, SCALAR }, { "QuantizedReluX", "ShuffleDataset" })
expect({ ANY, VECTOR, ANY, SCALAR }, { "SparseFillEmptyRows" })
expect({ ANY, VECTOR, SCALAR, SCALAR }, { "QuantizedReshape" })
expect({ ANY, VECTOR, VECTOR, VECTOR }, { "StridedSlice" })
expect({ ANY, { 1 }, VECTOR, SCALAR }, {
  "StatelessRandomGammaV3", "StatelessRandomNormalV2", "StatelessRandomUniformFullIntV2", "StatelessRandomUniformV2",
  "StatelessTruncatedNormalV2",
})
expect({ PAIR, ANY, VECTOR, SCALAR }, { "TensorArraySplitV3" })
expect({ PAIR, SCALAR, ANY, SCALAR }, { "TensorArrayWriteV3" })
expect({ PAIR, VECTOR, ANY, SCALAR }, { "TensorArrayScatterV3" })
expect({ { 3 }, { -1, -1, 4 }, SCALAR, PAIR }, { "StatelessSampleDistortedBoundingBox" })
expect({ ANY, ANY, SCALAR, SCALAR, SCALAR }, {
  "MatrixDiagV2", "MatrixDiagV3", "NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionWithOverlaps",
})
expect({ ANY, SCALAR, ANY, SCALAR, SCALAR }, { "StatefulUniformInt" })
expect({ ANY, SCALAR, SCALAR, SCALAR, SCALAR }, { "Requantize", "ShuffleDatasetV3" })
expect({ ANY, VECTOR, VECTOR, SCALAR, SCALAR }, { "RequantizePerChannel" })
expect({ IMAGES, ANY, IMAGES, { 4 }, { 4 } }, { "MaxPoolGradGradV2" })
expect({ ANY, ANY, SCALAR, SCALAR, SCALAR, SCALAR }, {
  "CombinedNonMaxSuppression", "NonMaxSuppressionV5", "QuantizedAdd", "QuantizedConv2D", "QuantizedMatMul",
})
expect({ ANY, VECTOR, SCALAR, SCALAR, SCALAR, SCALAR }, { "QuantizedBiasAdd" })
expect({ ANY, { 1 }, VECTOR, SCALAR, SCALAR, SCALAR }, { "StatelessRandomUniformIntV2" })
expect({ ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, VECTOR }, { "BlockLSTM", "BlockLSTMV2" })
expect({ ANY, { -1, -1, -1 }, MATRIX, MATRIX, MATRIX, VECTOR, VECTOR, VECTOR, VECTOR }, {
  "BlockLSTMGrad", "BlockLSTMGradV2",
})

---@param op opcost.Op
return function(op)
  for i, pattern in ipairs(patterns_of[op.type] or {}) do
    if pattern then operands.expect(op, i, pattern) end
  end
end
