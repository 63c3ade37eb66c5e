-- Gathers, scatters and segment reductions. Each touches 3 rows of 4 elements, however large the table.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local TABLE, VARIABLE = "f32[10,4]", "resource[]<f32[10,4]>"
local INDICES, COORDINATES, ROWS = "i32[3]", "i32[3,1]", "f32[3,4]"
local BEGIN, END, STRIDES = "i32[1]={1}", "i32[1]={7}", "i32[1]={2}"
local ELEMENTS, BYTES, TABLE_BYTES = 12, 12 * 4, 40 * 4
local SEGMENTS, SEGMENT_ROWS = "i32[3]={0,0,1}", "f32[2,4]"
local FLOAT32 = { dtype = "float32" }

local function gather(ops, inputs, attrs)
  return { ops, inputs, attrs, gives = { ROWS }, ops = ELEMENTS, read = BYTES, written = BYTES }
end

---Only an op on a TensorFlow 1 variable returns it.
local function outputs_of(inputs) return inputs[1] == TABLE and { TABLE } or {} end

---Rows are overwritten in place.
local function overwrite(ops, inputs)
  return { ops, inputs, gives = outputs_of(inputs), ops = ELEMENTS, read = BYTES, written = BYTES }
end

---Rows are read, combined with the updates at that weight, and written back.
local function combine(ops, inputs, weight)
  return { ops, inputs, gives = outputs_of(inputs), ops = ELEMENTS * (1 + weight), read = 2 * BYTES, written = BYTES }
end

---A whole new table is written.
local function rebuild(ops, inputs, weight)
  return { ops, inputs, gives = { TABLE }, ops = ELEMENTS * (1 + weight), written = TABLE_BYTES }
end

return kit.rows {
  gather("Gather", { TABLE, INDICES }),
  gather("GatherV2", { "f32[3,10]", "i32[4]", "i32[]={1}" }),
  kit.merge(gather("GatherV2", { "f32[3,10]", "i32[3,4]", "i32[]={1}" }, { batch_dims = 1 }), { when = "batched" }),
  gather("GatherNd", { "f32[10,6,4]", "i32[3,2]" }),
  gather("ResourceGather", { VARIABLE, INDICES }, FLOAT32),
  gather("ResourceGatherNd", { VARIABLE, COORDINATES }, FLOAT32),

  overwrite({ "ScatterUpdate", "InplaceUpdate" }, { TABLE, INDICES, ROWS }),
  overwrite("ResourceScatterUpdate", { VARIABLE, INDICES, ROWS }),
  overwrite("ScatterNdUpdate", { TABLE, COORDINATES, ROWS }),
  overwrite("ResourceScatterNdUpdate", { VARIABLE, COORDINATES, ROWS }),
  overwrite("StridedSliceAssign", { TABLE, BEGIN, END, STRIDES, ROWS }),
  overwrite("ResourceStridedSliceAssign", { VARIABLE, BEGIN, END, STRIDES, ROWS }),

  combine({ "ScatterAdd", "ScatterSub", "ScatterMul", "ScatterMin", "ScatterMax", "InplaceAdd", "InplaceSub" },
    { TABLE, INDICES, ROWS }, 1),
  combine("ScatterDiv", { TABLE, INDICES, ROWS }, cost.divide),
  combine({
    "ResourceScatterAdd", "ResourceScatterSub", "ResourceScatterMul", "ResourceScatterMin", "ResourceScatterMax",
  }, { VARIABLE, INDICES, ROWS }, 1),
  combine("ResourceScatterDiv", { VARIABLE, INDICES, ROWS }, cost.divide),
  combine({ "ScatterNdAdd", "ScatterNdSub", "ScatterNdMin", "ScatterNdMax" }, { TABLE, COORDINATES, ROWS }, 1),
  combine({ "ResourceScatterNdAdd", "ResourceScatterNdSub", "ResourceScatterNdMin", "ResourceScatterNdMax" },
    { VARIABLE, COORDINATES, ROWS }, 1),

  -- An update that is broadcast is read once, and changes as many elements as a whole one.
  { "ScatterAdd", { TABLE, INDICES, "f32[]" },
    gives = { TABLE }, ops = ELEMENTS * 2, read = 4 + BYTES, written = BYTES, when = "of a scalar" },
  { "ResourceScatterUpdate", { VARIABLE, INDICES, "f32[]" },
    gives = {}, ops = ELEMENTS, read = 4, written = BYTES, when = "of a scalar" },
  { "StridedSliceAssign", { TABLE, BEGIN, END, STRIDES, "f32[]" },
    gives = { TABLE }, ops = ELEMENTS, read = 4, written = BYTES, when = "of a scalar" },
  { "ResourceStridedSliceAssign", { VARIABLE, BEGIN, END, STRIDES, "f32[4]" },
    gives = {}, ops = ELEMENTS, read = 4 * 4, written = BYTES, when = "of one row" },
  { "TensorStridedSliceUpdate", { TABLE, BEGIN, END, STRIDES, "f32[]" },
    gives = { TABLE }, ops = ELEMENTS, written = TABLE_BYTES, when = "of a scalar" },

  rebuild("TensorScatterUpdate", { TABLE, COORDINATES, ROWS }, 0),
  rebuild({ "TensorScatterAdd", "TensorScatterSub", "TensorScatterMin", "TensorScatterMax", "ScatterNdNonAliasingAdd" },
    { TABLE, COORDINATES, ROWS }, 1),
  rebuild("TensorStridedSliceUpdate", { TABLE, BEGIN, END, STRIDES, ROWS }, 0),
  rebuild("XlaDynamicUpdateSlice", { TABLE, ROWS, "i32[2]" }, 0),
  rebuild("ScatterNd", { COORDINATES, ROWS, "i32[2]={10,4}" }, 1),
  rebuild({
    "SegmentSumV2", "SegmentProdV2", "SegmentMinV2", "SegmentMaxV2", "UnsortedSegmentSum", "UnsortedSegmentProd",
    "UnsortedSegmentMin", "UnsortedSegmentMax",
  }, { ROWS, INDICES, "i32[]={10}" }, 1),
  { { "SegmentSum", "SegmentProd", "SegmentMin", "SegmentMax" }, { ROWS, SEGMENTS },
    gives = { SEGMENT_ROWS }, ops = ELEMENTS * 2, written = 8 * 4 },
  { "SegmentMean", { ROWS, SEGMENTS }, gives = { SEGMENT_ROWS }, ops = ELEMENTS * 2 + 8 },

  -- An add for each element of the rows that are named. A mean or a root also scales each result.
  { "SparseSegmentSum", { TABLE, INDICES, SEGMENTS }, gives = { SEGMENT_ROWS }, ops = ELEMENTS, read = BYTES + 6 * 4 },
  { { "SparseSegmentMean", "SparseSegmentSqrtN" }, { TABLE, INDICES, SEGMENTS },
    gives = { SEGMENT_ROWS }, ops = ELEMENTS + 8 },
  { "SparseSegmentSumWithNumSegments", { TABLE, INDICES, INDICES, "i32[]={5}" },
    gives = { "f32[5,4]" }, ops = ELEMENTS },
  { { "SparseSegmentMeanWithNumSegments", "SparseSegmentSqrtNWithNumSegments" },
    { TABLE, INDICES, INDICES, "i32[]={5}" }, gives = { "f32[5,4]" }, ops = ELEMENTS + 20 },
  { "SparseSegmentSumGrad", { SEGMENT_ROWS, INDICES, SEGMENTS, "i32[]={10}" }, gives = { TABLE }, ops = ELEMENTS },
  { { "SparseSegmentMeanGrad", "SparseSegmentSqrtNGrad" }, { SEGMENT_ROWS, INDICES, SEGMENTS, "i32[]={10}" },
    gives = { TABLE }, ops = ELEMENTS + 40 },
  -- These give a row for each distinct index. That unknown number counts as 1.
  { "SparseSegmentSumGradV2", { SEGMENT_ROWS, INDICES, SEGMENTS, "i32[]={10}" },
    gives = { "f32[?,4]", "i32[?]" }, ops = ELEMENTS, marked = true },
  { { "SparseSegmentMeanGradV2", "SparseSegmentSqrtNGradV2" }, { SEGMENT_ROWS, INDICES, SEGMENTS, "i32[]={10}" },
    gives = { "f32[?,4]", "i32[?]" }, ops = ELEMENTS + 4, marked = true },

  -- However the rows are shared out, each is written once.
  { "DynamicPartition", { ROWS, INDICES }, { num_partitions = 2 },
    gives = { "f32[?,4]", "f32[?,4]" }, ops = 0, written = BYTES },
  { { "DynamicStitch", "ParallelDynamicStitch" }, { "i32[2]={0,2}", "i32[1]={1}", "f32[2,4]", "f32[1,4]" },
    gives = { ROWS }, ops = 0, written = BYTES },
}
