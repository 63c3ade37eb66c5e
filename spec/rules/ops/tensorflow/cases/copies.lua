-- Ops that make, cut, join, pad and rearrange tensors. All are of 4-byte elements.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local X, CUBE = "f32[2,3]", "f32[2,3,4]"
local PADS = "i32[2,2]={1,0,2,1}"
local NO_PADS = "i32[2,2]={0,0,0,0}"

---An op that computes nothing. It writes that many elements, and reads that many if `read` is given.
local function moves(row)
  return kit.merge(row, { macs = 0, ops = 0, written = 4 * row.written, read = row.read and 4 * row.read })
end

return kit.rows {
  moves { "Fill", { "i32[2]={2,3}", "f32[]" }, gives = { X }, read = 0, written = 6 },
  moves { { "ZerosLike", "OnesLike" }, { "f32[50,40]" }, gives = { "f32[50,40]" }, read = 0, written = 2000 },
  moves { "Empty", { "i32[2]={2,3}" }, { dtype = "float32" }, gives = { X }, read = 0, written = 6 },
  moves { "Range", { "i32[]={1}", "i32[]={6000}", "i32[]={3}" }, gives = { "i32[2000]" }, read = 0, written = 2000 },
  kit.free { "Range", { "i32[]={7}", "i32[]={0}", "i32[]={-3}" }, gives = { "i32[3]={7,4,1}" }, when = "if short" },
  moves { "LinSpace", { "f32[]", "f32[]", "i32[]={5}" }, gives = { "f32[5]" }, read = 0, written = 5 },
  { "OneHot", { "i32[2,3]", "i32[]={5}", "f32[]", "f32[]" }, { axis = 1 }, gives = { "f32[2,5,3]" }, ops = 30 * 2 },

  moves { "Slice", { "f32[4,6]", "i32[2]={1,2}", "i32[2]={2,-1}" }, gives = { "f32[2,4]" }, read = 8, written = 8 },
  moves { "StridedSlice", { "f32[4,7]", "i32[2]={1,0}", "i32[2]={3,7}", "i32[2]={1,2}" },
    gives = { "f32[2,4]" }, read = 8, written = 8 },
  moves { "StridedSlice", { CUBE, "i32[3]={0,0,-1}", "i32[3]={0,0,0}", "i32[3]={1,1,1}" },
    { new_axis_mask = 1, ellipsis_mask = 2, shrink_axis_mask = 4 },
    gives = { "f32[1,2,3]" }, read = 6, written = 6, when = "as x[None, ..., -1]" },
  moves { "StridedSliceGrad", { "i32[2]={4,7}", "i32[2]={1,0}", "i32[2]={3,7}", "i32[2]={1,2}", "f32[2,4]" },
    gives = { "f32[4,7]" }, written = 28 },

  moves { "ConcatV2", { X, "f32[2,5]", "i32[]={-1}" }, gives = { "f32[2,8]" }, read = 6 + 10 + 1, written = 16 },
  moves { "Concat", { "i32[]={0}", X, "f32[4,3]" }, gives = { "f32[6,3]" }, read = 1 + 6 + 12, written = 18 },
  moves { "ParallelConcat", { "f32[1,3]", "f32[1,3]" }, { shape = kit.tensor(X) }, gives = { X }, written = 6 },
  moves { "Pack", { X, X, X, X }, { axis = -1 }, gives = { CUBE }, read = 24, written = 24 },
  kit.free { "Pack", { X }, gives = { "f32[1,2,3]" }, when = "of one tensor" },
  moves { "Unpack", { CUBE }, { num = 3, axis = 1 }, gives = kit.times(3, "f32[2,4]"), read = 24, written = 24 },
  moves { "Split", { "i32[]={2}", CUBE }, { num_split = 2 }, gives = kit.times(2, "f32[2,3,2]"), written = 24 },
  moves { "SplitV", { CUBE, "i32[2]={1,-1}", "i32[]={2}" }, { num_split = 2 },
    gives = { "f32[2,3,1]", "f32[2,3,3]" }, written = 24 },

  moves { "Pad", { X, PADS }, gives = { "f32[3,6]" }, read = 6 + 4, written = 18 },
  moves { "PadV2", { X, PADS, "f32[]" }, gives = { "f32[3,6]" }, written = 18 },
  moves { "MirrorPad", { X, PADS }, { mode = "REFLECT" }, gives = { "f32[3,6]" }, written = 18 },
  { "MirrorPadGrad", { "f32[3,6]", PADS }, { mode = "REFLECT" }, gives = { X }, ops = 18 },
  moves { "Tile", { X, "i32[2]={2,3}" }, gives = { "f32[4,9]" }, read = 6 + 2, written = 36 },
  moves { "BroadcastTo", { "f32[3,1]", "i32[3]={2,3,4}" }, gives = { CUBE }, read = 3 + 3, written = 24 },
  kit.free { "BroadcastTo", { X, "i32[3]={1,2,3}" }, gives = { "f32[1,2,3]" }, when = "adding no element" },

  moves { { "Snapshot", "DeepCopy" }, { X }, gives = { X }, read = 6, written = 6 },
  moves { { "Transpose", "ConjugateTranspose" }, { CUBE, "i32[3]={2,0,1}" }, gives = { "f32[4,2,3]" }, written = 24 },
  kit.free { "Transpose", { "f32[2,1,3]", "i32[3]={1,0,2}" }, gives = { "f32[1,2,3]" }, when = "of a dim of 1" },
  moves { "Reverse", { X, "bool[2]={0,1}" }, gives = { X }, written = 6 },
  moves { "ReverseV2", { X, "i32[1]={1}" }, gives = { X }, written = 6 },
  moves { "ReverseSequence", { X, "i64[2]" }, { seq_dim = 1 }, gives = { X }, written = 6 },
  moves { "Roll", { X, "i32[]={1}", "i32[]={1}" }, gives = { X }, written = 6 },

  moves { "SpaceToDepth", { "f32[1,4,6,3]" }, { block_size = 2 }, gives = { "f32[1,2,3,12]" }, written = 72 },
  moves { "DepthToSpace", { "f32[1,2,3,12]" }, { block_size = 2 }, gives = { "f32[1,4,6,3]" }, written = 72 },
  moves { "SpaceToBatch", { "f32[1,4,6,3]", NO_PADS }, { block_size = 2 }, gives = { "f32[4,2,3,3]" }, written = 72 },
  moves { "BatchToSpace", { "f32[4,2,3,3]", NO_PADS }, { block_size = 2 }, gives = { "f32[1,4,6,3]" }, written = 72 },
  moves { "SpaceToBatchND", { "f32[1,3,6,5]", "i32[2]={2,3}", PADS }, gives = { "f32[6,2,3,5]" }, written = 180 },
  moves { "BatchToSpaceND", { "f32[6,2,3,5]", "i32[2]={2,3}", PADS }, gives = { "f32[1,3,6,5]" }, written = 90 },
  moves { "ExtractImagePatches", { "f32[1,7,9,2]" },
    { ksizes = { 1, 3, 2, 1 }, strides = { 1, 1, 2, 1 }, rates = { 1, 2, 1, 1 }, padding = "VALID" },
    gives = { "f32[1,3,4,12]" }, written = 3 * 4 * 12 },
  moves { "ExtractVolumePatches", { "f32[1,4,4,6,3]" },
    { ksizes = { 1, 2, 2, 2, 1 }, strides = { 1, 2, 2, 2, 1 }, padding = "VALID" },
    gives = { "f32[1,2,2,3,24]" }, written = 12 * 24 },
}
