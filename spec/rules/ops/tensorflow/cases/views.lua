-- Constants, inputs, views and arithmetic on shapes. None takes time.
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local free, tensor = kit.free, kit.tensor

local X = "f32[2,3]"

return kit.rows {
  free { { "Const", "HostConst" }, {}, { dtype = "int32", value = tensor("i32[2]={3,4}") },
    gives = { "i32[2]={3,4}" } },
  free { "ImmutableConst", {}, { dtype = "float32", shape = tensor(X), memory_region_name = "w" }, gives = { X } },
  free { { "Placeholder", "PlaceholderV2", "FakeParam" }, {}, { dtype = "float32", shape = tensor(X) }, gives = { X } },
  free { "PlaceholderWithDefault", { X }, { shape = tensor(X) }, gives = { X } },

  free { {
    "Identity", "RefIdentity", "StopGradient", "PreventGradient", "GuaranteeConst", "DebugGradientIdentity",
    "DebugIdentityV2", "XlaSharding", "_EagerConst",
  }, { X }, gives = { X } },
  free { "Print", { X, "i32[5]" }, gives = { X } },
  free { "EnsureShape", { "f32[2,?]" }, { shape = tensor("f32[?,3]") }, gives = { X } },
  free { { "IdentityN", "XlaOptimizationBarrier" }, { X, "i64[5]" }, gives = { X, "i64[5]" } },
  free { "_ArrayToList", { X, "f32[5]" }, { out_types = { "float32", "float32" } }, gives = { X, "f32[5]" } },
  free { "_ListToArray", { X, "f32[5]" }, { T = "float32", N = 2 }, gives = { X, "f32[5]" } },

  free { "Reshape", { "f32[2,3,4]", "i32[2]={-1,8}" }, gives = { "f32[3,8]" } },
  free { "ExpandDims", { X, "i32[]={-2}" }, gives = { "f32[2,1,3]" } },
  free { "Squeeze", { "f32[1,2,1,3]" }, gives = { X } },
  free { "Squeeze", { "f32[1,2,1,3]" }, { squeeze_dims = { -2 } }, gives = { "f32[1,2,3]" }, when = "of one axis" },
  free { { "Bitcast", "BitCast" }, { X }, { type = "uint8" }, gives = { "u8[2,3,4]" } },
  free { "Bitcast", { "u8[2,4]" }, { type = "float32" }, gives = { "f32[2]" }, when = "to a wider dtype" },

  free { { "NoOp", "ControlTrigger" }, {}, gives = {} },
  free { "Assert", { "bool[]", X }, gives = {} },
  free { "PrintV2", { "string[]" }, gives = {} },

  free { "Shape", { X }, gives = { "i32[2]={2,3}" } },
  free { "ShapeN", { X, "f32[5]" }, { out_type = "int64" }, gives = { "i64[2]={2,3}", "i64[1]={5}" } },
  free { "Size", { X }, gives = { "i32[]={6}" } },
  free { "Rank", { X }, gives = { "i32[]={2}" } },
  free { "BroadcastArgs", { "i32[3]={2,1,4}", "i32[2]={3,1}" }, gives = { "i32[3]={2,3,4}" } },
  free { "BroadcastGradientArgs", { "i32[3]={2,1,4}", "i32[2]={3,1}" }, gives = { "i32[1]={1}", "i32[2]={0,2}" } },
  free { "ConcatOffset", { "i32[]={1}", "i32[2]={2,3}", "i32[2]={2,5}" }, gives = { "i32[2]={0,0}", "i32[2]={0,3}" } },
  free { "InvertPermutation", { "i32[3]={2,0,1}" }, gives = { "i32[3]={1,2,0}" } },
  free { { "DataFormatVecPermute", "DataFormatDimMap" }, { "i32[4]" }, gives = { "i32[4]" } },
}
