local spec = require("opcost.spec")

---An op that touches no element.
local function free(row)
  row.ops, row.read, row.written = 0, 0, 0
  return row
end

local ONNX_INT32 = 6

return {
  free { "Identity", { "f32[2,3]" }, gives = { "f32[2,3]" } },
  free { "Reshape", { "f32[2,3,4]", "i64[2]={0,-1}" }, gives = { "f32[2,12]" } },
  free { "Flatten", { "f32[2,3,4]" }, { axis = 2 }, gives = { "f32[6,4]" } },
  free { "Squeeze", { "f32[1,3,1]", "i64[1]={-1}" }, gives = { "f32[1,3]" } },
  free { "Unsqueeze", { "f32[2,3]", "i64[2]={0,3}" }, gives = { "f32[1,2,3,1]" } },
  free { "BitCast", { "f32[2,3]" }, { to = ONNX_INT32 }, opset = 26, gives = { "i32[2,3]" } },
  free { "Shape", { "f32[2,3,4]" }, { start = 1 }, gives = { "i64[2]={3,4}" } },
  free { "Size", { "f32[2,3,4]" }, gives = { "i64[]={24}" } },
  free { "Constant", {}, { value = spec.tensor("i64[2]={5,7}") }, gives = { "i64[2]={5,7}" } },

  { "ConstantOfShape", { "i64[2]={20,30}" }, gives = { "f32[20,30]" }, ops = 0, read = 0, written = 20 * 30 * 4 },
  { "Range", { "i64[]={1}", "i64[]={9000}", "i64[]={3}" }, gives = { "i64[3000]" }, read = 0, written = 3000 * 8 },
  { "EyeLike", { "f32[3,4]" }, gives = { "f32[3,4]" }, read = 0, written = 12 * 4 },
  -- A comparison and a select for each result.
  { "OneHot", { "i64[2,3]", "i64[]={5}", "f32[2]" }, { axis = 1 }, gives = { "f32[2,5,3]" }, ops = 30 * 2 },

  { "Transpose", { "f32[2,3,4]" }, { perm = { 2, 0, 1 } }, gives = { "f32[4,2,3]" }, read = 24 * 4, written = 24 * 4 },
  free { "Transpose", { "f32[2,3]" }, weights = { 1 }, when = "of a weight", gives = { "f32[3,2]" } },
  { "Slice", { "f32[4,10]", "i64[1]={1}", "i64[1]={8}", "i64[1]={1}", "i64[1]={3}" },
    gives = { "f32[4,3]" }, ops = 0, read = 12 * 4, written = 12 * 4 },
  { "Concat", { "f32[2,3]", "f32[2,5]" }, { axis = -1 }, gives = { "f32[2,8]" }, read = 16 * 4, written = 16 * 4 },
  { "Split", { "f32[2,7]" }, { axis = 1, num_outputs = 2 }, gives = { "f32[2,4]", "f32[2,3]" }, written = 14 * 4 },
  { "Pad", { "f32[2,3]", "i64[4]={0,1,2,3}" }, gives = { "f32[4,7]" }, ops = 0, written = 28 * 4 },
  { "Expand", { "f32[3,1]", "i64[3]={2,1,4}" }, gives = { "f32[2,3,4]" }, ops = 0, written = 24 * 4 },
  { "Tile", { "f32[2,3]", "i64[2]={2,3}" }, gives = { "f32[4,9]" }, ops = 0, written = 36 * 4 },
  { "Trilu", { "f32[3,4]" }, gives = { "f32[3,4]" }, read = 12 * 4, written = 12 * 4 },
  { "ReverseSequence", { "f32[4,2]", "i64[2]={1,3}" }, gives = { "f32[4,2]" }, read = 8 * 4 + 2 * 8, written = 8 * 4 },
  { "DepthToSpace", { "f32[1,8,2,3]" }, { blocksize = 2 }, gives = { "f32[1,2,4,6]" }, written = 48 * 4 },
  { "SpaceToDepth", { "f32[1,2,4,6]" }, { blocksize = 2 }, gives = { "f32[1,8,2,3]" }, written = 48 * 4 },

  -- A gather touches only what it returns, with one operation for each element.
  { "Gather", { "f32[100,4]", "i64[2,3]" }, gives = { "f32[2,3,4]" }, ops = 24, read = 24 * 4, written = 24 * 4 },
  { "GatherElements", { "f32[100,4]", "i64[2,4]" }, gives = { "f32[2,4]" }, ops = 8, read = 8 * 4 },
  { "GatherND", { "f32[2,10,4]", "i64[2,3,1]" }, { batch_dims = 1 }, gives = { "f32[2,3,4]" }, read = 24 * 4 },
  -- A scatter writes a whole new tensor.
  { "Scatter", { "f32[10,4]", "i64[2,4]", "f32[2,4]" }, opset = 10,
    gives = { "f32[10,4]" }, ops = 8, written = 40 * 4 },
  { "ScatterElements", { "f32[10,4]", "i64[2,4]", "f32[2,4]" }, { reduction = "add" },
    gives = { "f32[10,4]" }, ops = 8 * 2, written = 40 * 4 },
  { "ScatterND", { "f32[10,4]", "i64[3,1]", "f32[3,4]" }, gives = { "f32[10,4]" }, ops = 12, written = 40 * 4 },
  -- This one updates a cache in place.
  { "TensorScatter", { "f32[2,10,4]", "f32[2,3,4]", "i64[2]" }, opset = 24,
    gives = { "f32[2,10,4]" }, read = 24 * 4, written = 24 * 4 },
}
