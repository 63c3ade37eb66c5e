local cost = require("spec.support.function_costs")

---Ten results, from three elements each.
local function reduce(op, ops_per_element, ops_per_result)
  return { op, { "f32[2,3,5]", "i64[1]={1}" },
    gives = { "f32[2,1,5]" }, ops = 30 * ops_per_element + 10 * ops_per_result, written = 10 * 4 }
end

local WINDOW = { kernel_shape = { 3, 3 }, strides = { 2, 2 } }

return {
  reduce("ReduceSum", 1, 0),
  reduce("ReduceMean", 1, 1),
  reduce("ReduceProd", 1, 0),
  reduce("ReduceMax", 1, 0),
  reduce("ReduceMin", 1, 0),
  reduce("ReduceL1", 2, 0),
  reduce("ReduceL2", 2, cost.sqrt),
  reduce("ReduceSumSquare", 2, 0),
  reduce("ReduceLogSum", 1, cost.log),
  reduce("ReduceLogSumExp", cost.exp + 3, cost.log + 1), -- the maximum is taken out first, and added back
  { "ReduceMean", { "f32[2,3,5]" }, { axes = { 0, -1 }, keepdims = 0 }, opset = 13, when = "with axes as an attribute",
    gives = { "f32[3]" }, ops = 30 + 3 },
  { "ReduceSum", { "f32[2,3,5]" }, when = "with no axes", gives = { "f32[1,1,1]" }, ops = 30 },
  { "ArgMax", { "f32[2,3,5]" }, { axis = 1 }, gives = { "i64[2,1,5]" }, ops = 30 * 2, written = 10 * 8 },
  { "ArgMin", { "f32[2,3,5]" }, { keepdims = 0 }, gives = { "i64[3,5]" }, ops = 30 * 2 },

  { "CumSum", { "f32[2,3]", "i64[]={1}" }, gives = { "f32[2,3]" }, ops = 6 },
  { "CumProd", { "f32[2,3]", "i64[]={1}" }, opset = 26, gives = { "f32[2,3]" }, ops = 6 },
  { "LogCumSumExp", { "f32[2,3]" }, opset = 29, gives = { "f32[2,3]" }, ops = 6 * (cost.exp + 3) },

  -- A heap of k elements takes log2(k) comparisons for each element.
  { "TopK", { "f32[3,10]", "i64[1]={4}" }, gives = { "f32[3,4]", "i64[3,4]" }, ops = 3 * 10 * 2 },
  { "Unique", { "f32[8]" }, gives = { "f32[?]", "i64[?]", "i64[8]", "i64[?]" }, ops = 8 * 3, marked = true },
  -- A test and a running count for each element.
  { "NonZero", { "f32[2,3]" }, gives = { "i64[2,?]" }, ops = 6 * 2, marked = true },
  { "Compress", { "f32[5,3]", "bool[5]" }, { axis = 0 }, gives = { "f32[?,3]" }, ops = 5 * 2, marked = true },

  { "MaxPool", { "f32[1,2,7,7]" }, WINDOW, gives = { "f32[1,2,3,3]", "i64[1,2,3,3]" }, ops = 2 * 3 * 3 * 9 },
  { "MaxPool", { "f32[1,2,8,8]" }, { kernel_shape = { 3, 3 }, strides = { 2, 2 }, ceil_mode = 1 },
    when = "rounding up", gives = { "f32[1,2,4,4]" }, ops = 2 * 4 * 4 * 9 },
  { "AveragePool", { "f32[1,2,7,7]" }, WINDOW, gives = { "f32[1,2,3,3]" }, ops = 2 * 3 * 3 * (9 + 1) },
  { "LpPool", { "f32[1,2,7,7]" }, WINDOW, gives = { "f32[1,2,3,3]" }, ops = 2 * 3 * 3 * (9 * 2 + cost.sqrt) },
  { "GlobalMaxPool", { "f32[1,2,7,7]" }, gives = { "f32[1,2,1,1]" }, ops = 2 * 49 },
  { "GlobalAveragePool", { "f32[1,2,7,7]" }, gives = { "f32[1,2,1,1]" }, ops = 2 * (49 + 1) },
  { "GlobalLpPool", { "f32[1,2,7,7]" }, gives = { "f32[1,2,1,1]" }, ops = 2 * (49 * 2 + cost.sqrt) },
}
