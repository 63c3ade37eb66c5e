-- Reductions, running totals, sorts, searches and histograms.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local CUBE, AXIS = "f32[2,3,4]", "i32[]={1}"
local ROWS = "f32[2,7]"
local SEARCH = 3 * 2 -- among 7 values: 3 steps, each a comparison and a select

return kit.rows {
  { { "Sum", "Prod", "Max", "Min" }, { CUBE, AXIS }, gives = { "f32[2,4]" }, ops = 24, written = 8 * 4 },
  { "Sum", { CUBE, "i32[2]={0,-1}" }, { keep_dims = true }, gives = { "f32[1,3,1]" }, ops = 24, when = "keeping dims" },
  kit.free { "Prod", { "i32[3]={2,3,4}", "i32[1]={0}" }, gives = { "i32[]={24}" }, when = "of a shape" },
  { "Mean", { CUBE, AXIS }, gives = { "f32[2,4]" }, ops = 24 + 8 },
  { "EuclideanNorm", { CUBE, AXIS }, gives = { "f32[2,4]" }, ops = 24 * 2 + 8 * cost.sqrt },
  { { "All", "Any" }, { "bool[2,3,4]", AXIS }, gives = { "bool[2,4]" }, ops = 24 },
  { { "ArgMax", "ArgMin" }, { CUBE, AXIS }, gives = { "i64[2,4]" }, ops = 24 * 2 },
  { "L2Loss", { CUBE }, gives = { "f32[]" }, ops = 24 * 2 },
  { "BiasAddGrad", { CUBE }, gives = { "f32[4]" }, ops = 24 },
  { "BiasAddGrad", { CUBE }, { data_format = "NCHW" }, gives = { "f32[3]" }, ops = 24, when = "with channels first" },

  { { "Cumsum", "Cumprod" }, { CUBE, AXIS }, gives = { CUBE }, ops = 24 },
  { "CumulativeLogsumexp", { CUBE, AXIS }, gives = { CUBE }, ops = 24 * (cost.exp + 3) },

  -- A heap of 4 takes 2 comparisons an element.
  { { "TopK", "ApproxTopK" }, { ROWS }, { k = 4 }, gives = { "f32[2,4]", "i32[2,4]" }, ops = 14 * 2 },
  { "TopKV2", { ROWS, "i32[]={4}" }, gives = { "f32[2,4]", "i32[2,4]" }, ops = 14 * 2 },
  { "NthElement", { ROWS, "i32[]={4}" }, gives = { "f32[2]" }, ops = 14 * 3 }, -- three passes
  { "InTopK", { ROWS, "i32[2]" }, { k = 4 }, gives = { "bool[2]" }, ops = 14 * 2 }, -- a comparison and a count
  { "InTopKV2", { ROWS, "i32[2]", "i32[]={4}" }, gives = { "bool[2]" }, ops = 14 * 2 },

  { "Bucketize", { CUBE }, { boundaries = { 0.5, 1.5, 2.5, 3.5, 4.5, 5.5, 6.5 } },
    gives = { "i32[2,3,4]" }, ops = 24 * SEARCH },
  { { "LowerBound", "UpperBound" }, { ROWS, "f32[2,5]" }, gives = { "i32[2,5]" }, ops = 10 * SEARCH },
  { "Bincount", { "i32[20]", "i32[]={5}", "f32[0]" }, gives = { "f32[5]" }, ops = 20 },
  { "DenseBincount", { "i32[2,10]", "i32[]={5}", "f32[0]" }, gives = { "f32[2,5]" }, ops = 20 },
  { "HistogramFixedWidth", { CUBE, "f32[2]={0,1}", "i32[]={5}" },
    gives = { "i32[5]" }, ops = 24 * (cost.quantize + 1) },
  { "UnravelIndex", { "i32[5]", "i32[3]={2,3,4}" }, gives = { "i32[3,5]" }, ops = 15 * (cost.divide + cost.modulo) },

  -- The number of results depends on data.
  { "Where", { "bool[2,3,4]" }, gives = { "i64[?,3]" }, ops = 24 * 2, marked = true },
  { "Unique", { "f32[9]" }, gives = { "f32[?]", "i32[9]" }, ops = 9 * cost.hash, marked = true },
  { "UniqueV2", { ROWS, "i32[1]={1}" }, gives = { "f32[2,?]", "i32[7]" }, ops = 14 * cost.hash, marked = true },
  { "UniqueWithCounts", { "f32[9]" }, gives = { "f32[?]", "i32[9]", "i32[?]" }, ops = 9 * cost.hash, marked = true },
  { "UniqueWithCountsV2", { ROWS, "i32[1]={1}" },
    gives = { "f32[2,?]", "i32[7]", "i32[?]" }, ops = 14 * cost.hash, marked = true },
  { "ListDiff", { "f32[9]", "f32[2]" }, gives = { "f32[?]", "i32[?]" }, ops = 9 * cost.hash, marked = true },
  kit.free { "ListDiff", { "i32[3]={5,6,7}", "i32[1]={6}" },
    gives = { "i32[2]={5,7}", "i32[2]={0,2}" }, when = "of known values" },
}
