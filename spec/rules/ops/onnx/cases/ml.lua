-- The ai.onnx.ml ops. Their parameters are attributes, whose bytes count as read.
local cost = require("spec.support.function_costs")
local spec = require("opcost.spec")

local ML = "ai.onnx.ml:"
local X = "f32[5,3]" -- five samples of three features
local SIX = { 0.5, 0.5, 0.5, 0.5, 0.5, 0.5 }
local RBF_KERNEL = 2 + cost.exp

---One tree with one branch and two leaves.
local function stump(attrs)
  attrs.nodes_treeids = { 0, 0, 0 }
  attrs.nodes_nodeids = { 0, 1, 2 }
  attrs.nodes_featureids = { 0, 0, 0 }
  attrs.nodes_modes = { "BRANCH_LEQ", "LEAF", "LEAF" }
  attrs.nodes_values = { 0.5, 0.5, 0.5 }
  attrs.nodes_truenodeids = { 1, 0, 0 }
  attrs.nodes_falsenodeids = { 2, 0, 0 }
  return attrs
end
local STUMP_WALK = 3 -- a comparison, a select, and the add of the leaf's weight

return {
  { ML .. "Binarizer", { X }, gives = { X }, ops = 15 },
  { ML .. "Scaler", { "i64[5,3]" }, { offset = { 0.5 }, scale = { 2.5 } }, gives = { X }, ops = 15 * 2 },
  { ML .. "Imputer", { X }, { imputed_value_floats = { 0.5 } }, gives = { X }, ops = 15 * 2 },
  { ML .. "Normalizer", { X }, { norm = "L2" }, gives = { X }, ops = 15 * 3 },
  { ML .. "OneHotEncoder", { "i64[5,1]" }, { cats_int64s = { 0, 1, 2 } }, gives = { "f32[5,1,3]" }, ops = 15 },
  { ML .. "CategoryMapper", { "string[5]" }, { cats_strings = { "a", "b" }, cats_int64s = { 1, 2 } },
    gives = { "i64[5]" }, ops = 5 * cost.hash },
  { ML .. "LabelEncoder", { "i64[5]" }, { keys_int64s = { 0, 1 }, values_floats = { 0.5, 1.5 } },
    gives = { "f32[5]" }, ops = 5 * cost.hash },
  { ML .. "ArrayFeatureExtractor", { X, "i64[2]" }, gives = { "f32[5,2]" }, ops = 10, read = 10 * 4 },
  { ML .. "FeatureVectorizer", { X, "f32[5,4]" }, { inputdimensions = { 3, 4 } },
    gives = { "f32[5,7]" }, read = 35 * 4, written = 35 * 4 },
  { ML .. "DictVectorizer", { "map[]<i64[];f32[]>" }, { int64_vocabulary = { 0, 1, 2 } },
    gives = { "f32[1,3]" }, ops = 3 * cost.hash },
  { ML .. "CastMap", { "map[]<i64[];f32[]>" }, { map_form = "SPARSE", max_map = 4 }, gives = { "f32[1,4]" }, ops = 4 },
  { ML .. "ZipMap", { X }, { classlabels_int64s = { 0, 1, 2 } },
    gives = { "sequence[]={5}" }, ops = 15 * cost.hash, written = 15 * 4 },

  { ML .. "LinearRegressor", { X }, { targets = 2, coefficients = SIX, intercepts = { 0.5, 0.5 } },
    gives = { "f32[5,2]" }, macs = 5 * 2 * 3, ops = 5 * 2, read = (15 + 6) * 4 },
  { ML .. "LinearClassifier", { X }, { classlabels_ints = { 0, 1 }, coefficients = SIX, intercepts = { 0.5, 0.5 } },
    gives = { "i64[5]", "f32[5,2]" }, macs = 5 * 2 * 3, ops = 5 * 2 },
  -- Each sample meets two support vectors, and the kernel's two values are weighed.
  { ML .. "SVMRegressor", { X },
    { n_supports = 2, support_vectors = SIX, coefficients = { 0.5, 0.5 }, rho = { 0.5 },
      kernel_type = "RBF", kernel_params = { 0.5, 0.5, 0.5 } },
    gives = { "f32[5,1]" }, macs = 5 * 2 * 3 + 5 * 2, ops = 5 * 2 * RBF_KERNEL },
  { ML .. "SVMClassifier", { X },
    { classlabels_strings = { "a", "b" }, vectors_per_class = { 1, 1 }, support_vectors = SIX,
      coefficients = { 0.5, 0.5 }, rho = { 0.5 }, kernel_type = "RBF", kernel_params = { 0.5, 0.5, 0.5 } },
    gives = { "string[5]", "f32[5,2]" }, macs = 5 * 2 * 3 + 5 * 2, ops = 5 * 2 * RBF_KERNEL },

  { ML .. "TreeEnsembleRegressor", { X },
    stump { n_targets = 1, target_treeids = { 0, 0 }, target_nodeids = { 1, 2 }, target_ids = { 0, 0 },
      target_weights = { 0.5, 1.5 } },
    gives = { "f32[5,1]" }, ops = 5 * STUMP_WALK, marked = true },
  { ML .. "TreeEnsembleClassifier", { X },
    stump { classlabels_int64s = { 0, 1 }, class_treeids = { 0, 0 }, class_nodeids = { 1, 2 }, class_ids = { 0, 1 },
      class_weights = { 0.5, 1.5 } },
    gives = { "i64[5]", "f32[5,2]" }, ops = 5 * STUMP_WALK, marked = true },
  { ML .. "TreeEnsemble", { X },
    { n_targets = 1, tree_roots = { 0 }, nodes_featureids = { 0 },
      nodes_modes = spec.tensor("u8[1]={0}"), nodes_splits = spec.tensor("f32[1]={0.5}"),
      nodes_truenodeids = { 0 }, nodes_trueleafs = { 1 }, nodes_falsenodeids = { 1 }, nodes_falseleafs = { 1 },
      leaf_targetids = { 0, 0 }, leaf_weights = spec.tensor("f32[2]={0.5,1.5}") },
    gives = { "f32[5,1]" }, ops = 5 * STUMP_WALK, marked = true },
}
