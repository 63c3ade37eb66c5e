-- The shapes that TensorFlow requires of an op's inputs, where the op's shape rule has no use for them: axes, seeds,
-- bounds and the like. An input whose shape is open learns it from here.
local operands = require("ops.tensorflow.common.operands")

local ANY, SCALAR, VECTOR, PAIR = false, {}, { -1 }, { 2 }
local MATRIX, IMAGES = { -1, -1 }, { -1, -1, -1, -1 }

local patterns_of = {} ---@type table<string, (integer[]|false)[]>

---@param patterns (integer[]|false)[] for the first inputs, in order
---@param ops string[]
local function take(patterns, ops)
  for _, name in ipairs(ops) do
    patterns_of[name] = patterns
  end
end

take({ MATRIX }, { "LSTMBlockCellGrad" })
take({ PAIR }, {
  "LookupTableFind", "LookupTableSize", "StackCloseV2", "StatelessRandomGetKeyCounter",
  "StatelessRandomGetKeyCounterAlg", "TensorArrayCloseV3", "TensorArrayGradV3", "TensorArrayGradWithShape",
  "TensorArraySizeV3",
})
take({ SCALAR }, {
  "Concat", "CountUpTo", "DecodeAndCropJpeg", "DecodeBmp", "DecodeGif", "DecodeImage", "DecodeJpeg", "DecodePng",
  "DecodeWav", "ExtractJpegShape", "IteratorGetNext", "IteratorGetNextSync", "LookupTableFindV2", "LookupTableInsertV2",
  "LookupTableRemoveV2", "LookupTableSizeV2", "LoopCond", "OptionalGetValue", "ReadFile", "RefSelect", "TensorArrayV3",
})
take({ VECTOR }, { "UnicodeEncode" })
take({ { -1, -1, -1 } }, { "EncodeJpeg", "EncodeJpegVariableQuality" })
take({ ANY, PAIR }, {
  "StatelessParameterizedTruncatedNormal", "StatelessRandomBinomial", "StatelessRandomGammaV2", "StatelessRandomNormal",
  "StatelessRandomPoisson", "StatelessRandomUniform", "StatelessRandomUniformFullInt", "StatelessTruncatedNormal",
})
take({ ANY, SCALAR }, {
  "AdjustContrastv2", "ArgMax", "ArgMin", "Bincount", "DenseBincount", "Fill", "Fingerprint", "Mfcc", "Multinomial",
  "PrefetchDataset", "RefSwitch", "RegexFullMatch", "RepeatDataset", "SkipDataset", "StatefulStandardNormalV2",
  "StatefulTruncatedNormal", "StatefulUniform", "StatefulUniformFullInt", "StringSplit", "StringSplitV2", "Switch",
  "TakeDataset", "TensorListResize", "_SwitchN",
})
take({ ANY, VECTOR }, {
  "BiasAdd", "BiasAddV1", "IRFFT", "IRFFT2D", "IRFFT3D", "RFFT", "RFFT2D", "RFFT3D", "Reshape", "Reverse",
  "ReverseSequence", "ReverseV2", "SparseFillEmptyRowsGrad", "SparseTensorDenseMatMul",
})
take({ ANY, { -1, -1, 4 } }, { "DrawBoundingBoxes" })
take({ MATRIX, MATRIX }, { "SoftmaxCrossEntropyWithLogits" })
take({ MATRIX, SCALAR }, { "EncodeWav" })
take({ MATRIX, VECTOR }, { "ComputeAccidentalHits" })
take({ PAIR, SCALAR }, { "InitializeTableFromTextFile", "TensorArrayConcatV3" })
take({ SCALAR, SCALAR }, { "InitializeTableFromTextFileV2", "Restore", "ShardedFilespec", "WriteFile" })
take({ SCALAR, VECTOR }, { "LookupTableImportV2", "Save" })
take({ VECTOR, SCALAR }, { "MergeV2Checkpoints" })
take({ VECTOR, VECTOR }, { "ListDiff", "StringNGrams" })
take({ { 3 }, { -1, -1, 4 } }, { "SampleDistortedBoundingBox" })
take({ ANY, ANY, SCALAR }, {
  "GatherV2", "MatrixDiagPartV2", "MatrixDiagPartV3", "MatrixSolveLs", "NonMaxSuppression", "SegmentMaxV2",
  "SegmentMinV2", "SegmentProdV2", "SegmentSumV2", "UnsortedSegmentJoin", "UnsortedSegmentMax", "UnsortedSegmentMin",
  "UnsortedSegmentProd", "UnsortedSegmentSum",
})
take({ ANY, ANY, VECTOR }, { "SparseReorder", "TensorListScatterIntoExistingList" })
take({ ANY, ANY, { -1, 2 } }, { "ExtractGlimpse", "ExtractGlimpseV2" })
take({ ANY, IMAGES, IMAGES }, { "LRNGrad" })
take({ ANY, PAIR, SCALAR }, { "HistogramFixedWidth" })
take({ ANY, SCALAR, PAIR }, { "StatelessMultinomial" })
take({ ANY, SCALAR, SCALAR }, {
  "BatchDatasetV2", "CacheDatasetV2", "FakeQuantWithMinMaxVars", "QuantizeDownAndShrinkRange", "QuantizedAvgPool",
  "QuantizedMaxPool", "QuantizedRelu", "QuantizedRelu6", "RandomUniformInt", "RegexReplace", "RequantizationRange",
  "RngReadAndSkip", "RngSkip", "ShardDataset", "TFRecordDataset", "TextLineDataset",
})
take({ ANY, VECTOR, VECTOR }, { "RequantizationRangePerChannel", "Slice", "SparseSoftmax" })
take({ ANY, { 4 }, { 4 } }, { "MaxPoolV2" })
take({ IMAGES, ANY, IMAGES }, { "MaxPoolGradGrad" })
take({ IMAGES, SCALAR, SCALAR }, { "QuantizedInstanceNorm" })
take({ MATRIX, ANY, MATRIX }, { "GRUBlockCellGrad" })
take({ PAIR, SCALAR, SCALAR }, { "TensorArrayReadV3" })
take({ PAIR, VECTOR, VECTOR }, { "InitializeTable" })
take({ SCALAR, SCALAR, SCALAR }, { "LinSpace", "Range", "RangeDataset", "RestoreSlice", "ShardedFilename" })
take({ SCALAR, VECTOR, VECTOR }, { "InitializeTableV2", "RestoreV2", "SaveSlices", "SaveV2" })
take({ PAIR, ANY, SCALAR }, { "TensorArrayGatherV3" })
take({ { -1, -1, -1, -1, -1 }, ANY, { -1, -1, -1, -1, -1 } }, { "MaxPool3DGradGrad" })
take({ { 3 }, { -1, -1, 4 }, SCALAR }, { "SampleDistortedBoundingBoxV2" })
take({ ANY, ANY, ANY, SCALAR }, {
  "SparseSegmentMeanGrad", "SparseSegmentMeanGradV2", "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtNGrad",
  "SparseSegmentSqrtNGradV2", "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSumGrad", "SparseSegmentSumGradV2",
  "SparseSegmentSumWithNumSegments",
})
take({ ANY, ANY, SCALAR, SCALAR }, {
  "FakeQuantWithMinMaxVarsGradient", "NonMaxSuppressionV2", "QuantizedResizeBilinear",
})
take({ ANY, ANY, VECTOR, VECTOR }, { "FakeQuantWithMinMaxVarsPerChannelGradient" })
take({ ANY, MATRIX, VECTOR }, { "CTCLoss", "CTCLossV2" })
take({ ANY, PAIR, SCALAR, SCALAR }, { "StatelessRandomUniformInt" })
take({ ANY, SCALAR, SCALAR, SCALAR }, { "QuantizedReluX", "ShuffleDataset" })
take({ ANY, VECTOR, ANY, SCALAR }, { "SparseFillEmptyRows" })
take({ ANY, VECTOR, SCALAR, SCALAR }, { "QuantizedReshape" })
take({ ANY, VECTOR, VECTOR, VECTOR }, { "StridedSlice" })
take({ ANY, { 1 }, VECTOR, SCALAR }, {
  "StatelessRandomGammaV3", "StatelessRandomNormalV2", "StatelessRandomUniformFullIntV2", "StatelessRandomUniformV2",
  "StatelessTruncatedNormalV2",
})
take({ PAIR, ANY, VECTOR, SCALAR }, { "TensorArraySplitV3" })
take({ PAIR, SCALAR, ANY, SCALAR }, { "TensorArrayWriteV3" })
take({ PAIR, VECTOR, ANY, SCALAR }, { "TensorArrayScatterV3" })
take({ { 3 }, { -1, -1, 4 }, SCALAR, PAIR }, { "StatelessSampleDistortedBoundingBox" })
take({ ANY, ANY, SCALAR, SCALAR, SCALAR }, {
  "MatrixDiagV2", "MatrixDiagV3", "NonMaxSuppressionV3", "NonMaxSuppressionV4", "NonMaxSuppressionWithOverlaps",
})
take({ ANY, SCALAR, ANY, SCALAR, SCALAR }, { "StatefulUniformInt" })
take({ ANY, SCALAR, SCALAR, SCALAR, SCALAR }, { "Requantize", "ShuffleDatasetV3" })
take({ ANY, VECTOR, VECTOR, SCALAR, SCALAR }, { "RequantizePerChannel" })
take({ IMAGES, ANY, IMAGES, { 4 }, { 4 } }, { "MaxPoolGradGradV2" })
take({ ANY, ANY, SCALAR, SCALAR, SCALAR, SCALAR }, {
  "CombinedNonMaxSuppression", "NonMaxSuppressionV5", "QuantizedAdd", "QuantizedConv2D", "QuantizedMatMul",
})
take({ ANY, VECTOR, SCALAR, SCALAR, SCALAR, SCALAR }, { "QuantizedBiasAdd" })
take({ ANY, { 1 }, VECTOR, SCALAR, SCALAR, SCALAR }, { "StatelessRandomUniformIntV2" })
take({ ANY, ANY, ANY, ANY, ANY, ANY, ANY, ANY, VECTOR }, { "BlockLSTM", "BlockLSTMV2" })
take({ ANY, { -1, -1, -1 }, MATRIX, MATRIX, MATRIX, VECTOR, VECTOR, VECTOR, VECTOR }, {
  "BlockLSTMGrad", "BlockLSTMGradV2",
})

---@param op opcost.Op
return function(op)
  for i, pattern in ipairs(patterns_of[op.type] or {}) do
    if pattern then operands.expect(op, i, pattern) end
  end
end
