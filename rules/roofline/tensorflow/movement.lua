-- TensorFlow's constants, views and copies.
local copy = require("families.copy")
local describe = require("roofline.tensorflow.describe")
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")

local rules = require("shapes.tensorflow.unmoved")()

-- Constants of these dtypes are shapes, indices, masks and names. Scalars of any dtype are settings.
local NOT_WEIGHTS = { int32 = true, int64 = true, bool = true, string = true, resource = true, variant = true }

rules:cost({ "Const", "HostConst", "ImmutableConst", "arith:constant" }, function(op)
  local value = operands.output(op)
  return free.constant(not NOT_WEIGHTS[value.dtype] and value.rank ~= 0 and value.elements or 0)
end)

rules:cost({
  "Identity", "RefIdentity", "Reshape", "ExpandDims", "Squeeze", "Bitcast", "BitCast", "StopGradient",
  "PreventGradient", "GuaranteeConst", "EnsureShape", "PlaceholderWithDefault", "Print", "DebugGradientIdentity",
  "DebugIdentityV2", "XlaSharding", "_EagerConst",
}, function(op) return free.view(op) end)

rules:cost({ "IdentityN", "XlaOptimizationBarrier", "_ArrayToList", "_ListToArray" }, describe.views)

rules:cost({ "Placeholder", "PlaceholderV2", "FakeParam", "NoOp", "Assert", "ControlTrigger", "PrintV2" }, free.control)

rules:cost({
  "Shape", "ShapeN", "Size", "Rank", "VariableShape", "BroadcastArgs", "BroadcastGradientArgs", "ConcatOffset",
  "DataFormatVecPermute", "DataFormatDimMap",
}, free.shape)

rules:cost({ "Fill", "ZerosLike", "OnesLike", "Empty", "Range", "LinSpace" }, function(op) return copy.fill(op) end)
rules:cost({ "Slice", "StridedSlice" }, function(op) return copy.slice(op) end)
rules:cost("OneHot", function(op) return elementwise(op, p.compare + p.select) end)

rules:cost({ "Transpose", "ConjugateTranspose" }, function(op)
  local permutation = op:input(2)
  local axes = permutation and permutation.value
  return axes and copy.transpose(op, axes) or copy.whole(op, "rearrange")
end)

rules:cost("ConcatV2", function(op)
  return copy.along(op, "concat", describe.integer(op, #op.inputs) or 0, #op.inputs - 1)
end)
rules:cost("Concat", function(op) return copy.along(op, "concat", describe.integer(op, 1) or 0, #op.inputs - 1) end)

-- A stack of one tensor only gains a dim, and the other way round.
rules:cost({ "Pack", "ParallelConcat" }, function(op)
  return #op.inputs == 1 and free.view(op) or copy.along(op, "concat", op.attrs.axis or 0, #op.inputs)
end)
rules:cost("Unpack", function(op)
  return #op.outputs == 1 and free.view(op) or copy.along(op, "split", op.attrs.axis or 0, #op.outputs)
end)

rules:cost("Split", function(op) return copy.along(op, "split", describe.integer(op, 1) or 0, #op.outputs) end)
rules:cost("SplitV", function(op) return copy.along(op, "split", describe.integer(op, 3) or 0, #op.outputs) end)

---@param kind string
---@param ops string[]
local function copies(kind, ops)
  rules:cost(ops, function(op) return copy.whole(op, kind) end)
end

copies("pad", { "Pad", "PadV2", "MirrorPad", "StridedSliceGrad" })
copies("tile", { "Tile" })
copies("expand", { "BroadcastTo" })
copies("reverse", { "Reverse", "ReverseV2", "ReverseSequence" })
copies("copy", { "Snapshot", "DeepCopy" })
copies("rearrange", {
  "SpaceToDepth", "DepthToSpace", "SpaceToBatch", "SpaceToBatchND", "BatchToSpace", "BatchToSpaceND", "Roll",
  "ExtractImagePatches", "ExtractVolumePatches", "InvertPermutation",
})

return rules.set
