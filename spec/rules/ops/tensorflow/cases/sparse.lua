-- Sparse and ragged tensors. Where the number of results depends on data, it counts as 1 and the op is marked.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local join = kit.join

-- A 4 by 6 matrix with 3 entries.
local INDICES, VALUES, SHAPE = "i64[3,2]={0,1,1,2,3,0}", "f32[3]", "i64[2]={4,6}"
local SPARSE, DENSE = { INDICES, VALUES, SHAPE }, "f32[4,6]"
local SOME_ENTRIES = { "i64[?,2]", "f32[?]", "i64[2]" }

local FEATURES = { INDICES, "string[3]", SHAPE, "string[4,2]" }
local FEATURE_TYPES = { N = 1, sparse_types = { "string" }, dense_types = { "string" } }

-- Two rows, of 2 and 3 items.
local SPLITS = "i64[3]={0,2,5}"

return kit.rows {
  -- Each entry scales a row of 5 and adds it to the result.
  { "SparseTensorDenseMatMul", join(SPARSE, { "f32[6,5]" }), gives = { "f32[4,5]" }, macs = 0, ops = 3 * 5 * 2 },
  { "SparseToDense", { INDICES, SHAPE, VALUES, "f32[]" }, gives = { DENSE }, ops = 3, written = 24 * 4 },
  { "SparseToDense", { INDICES, SHAPE, "f32[]", "f32[]" }, gives = { DENSE }, ops = 3, when = "of one value" },
  { "SparseTensorDenseAdd", join(SPARSE, { DENSE }), gives = { DENSE }, ops = 3 * 2, written = 24 * 4 },
  { { "SparseReduceSum", "SparseReduceMax" }, join(SPARSE, { "i32[1]={1}" }), gives = { "f32[4]" }, ops = 3 * 2 },
  { { "SparseDenseCwiseAdd", "SparseDenseCwiseMul" }, join(SPARSE, { DENSE }), gives = { VALUES }, ops = 3 },
  { "SparseDenseCwiseDiv", join(SPARSE, { DENSE }), gives = { VALUES }, ops = 3 * cost.divide },
  { "SparseSoftmax", SPARSE, gives = { VALUES }, ops = 3 * cost.softmax },
  { "SparseAdd", join(SPARSE, SPARSE, { "f32[]" }), gives = { "i64[?,2]", "f32[?]", SHAPE }, ops = 3, marked = true },
  { "SparseBincount", { INDICES, "i32[3]", SHAPE, "i32[]={5}", "f32[0]" }, gives = { "f32[4,5]" }, ops = 3 },

  { "SparseReorder", SPARSE, gives = { "i64[3,2]", VALUES }, ops = 3 * 2 }, -- 2 comparisons an entry sort 3
  { "SparseReshape", { INDICES, SHAPE, "i64[3]={2,-1,4}" },
    gives = { "i64[3,3]", "i64[3]={2,3,4}" }, ops = 9 * (2 + cost.modulo) },
  { "SparseSlice", join(SPARSE, { "i64[2]", "i64[2]" }), gives = SOME_ENTRIES, ops = 3 * 2, marked = true },
  { "SparseConcat", { INDICES, INDICES, VALUES, VALUES, SHAPE, SHAPE }, { concat_dim = 0 },
    gives = { "i64[6,2]", "f32[6]", "i64[2]" }, ops = 0, written = 12 * 8 + 6 * 4 + 2 * 8 },
  { "SparseSplit", join({ "i64[]={0}" }, SPARSE), { num_split = 2 },
    gives = { "i64[?,2]", "i64[?,2]", "f32[?]", "f32[?]", "i64[2]", "i64[2]" }, ops = 0, marked = true },
  { "SparseFillEmptyRows", join(SPARSE, { "f32[]" }),
    gives = { "i64[?,2]", "f32[?]", "bool[4]", "i64[3]" }, ops = 0, marked = true },
  { "SparseFillEmptyRowsGrad", { "i64[3]={0,1,3}", "f32[4]" }, gives = { VALUES, "f32[]" }, ops = 4 },

  { "SparseCross", FEATURES, kit.merge(FEATURE_TYPES, {
    hashed_output = true, num_buckets = 9, hash_key = 1, out_type = "int64", internal_type = "int64",
  }), gives = { "i64[?,2]", "i64[?]", "i64[2]" }, ops = cost.hash, marked = true },
  { "SparseCrossHashed", join(FEATURES, { "i64[]", "bool[]", "i64[2]" }), FEATURE_TYPES,
    gives = { "i64[?,2]", "i64[?]", "i64[2]" }, ops = cost.hash, marked = true },
  { "SparseCrossV2", join(FEATURES, { "string[]" }), FEATURE_TYPES,
    gives = { "i64[?,2]", "string[?]", "i64[2]" }, ops = cost.hash, marked = true },

  { "RaggedBincount", { SPLITS, "i32[5]", "i32[]={7}", "f32[0]" }, gives = { "f32[2,7]" }, ops = 5 },
  { "RaggedRange", { "i32[]", "i32[2]", "i32[]={1}" }, gives = { "i64[3]", "i32[?]" }, ops = 0, marked = true },
  { "RaggedGather", { SPLITS, "f32[5,4]", "i32[3]" }, { OUTPUT_RAGGED_RANK = 1 },
    gives = { "i64[?]", "f32[?,4]" }, ops = 4, marked = true },
  { "RaggedTensorToSparse", { SPLITS, "f32[5,4]" },
    gives = { "i64[20,3]", "f32[20]", "i64[3]" }, ops = 0, written = 60 * 8 + 20 * 4 + 3 * 8 },
  { "RaggedTensorToTensor", { "i64[2]={-1,4}", "f32[5]", "f32[]", SPLITS }, { row_partition_types = { "ROW_SPLITS" } },
    gives = { "f32[2,4]" }, ops = 0, written = 8 * 4 },
}
