-- The ai.onnx.ml ops. Their parameters are attributes, so the rules add those bytes to what is read.
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("families.product")
local api = require("opcost.rules")
local input = operands.input

local rules = api.new { dialect = "onnx", domain = "ai.onnx.ml" }

local COEFFICIENT_BYTES = 4 -- a list of floats holds float32
local TREE_NODE_BYTES = 16 -- a feature, a threshold and two children, of four bytes each

---@param op opcost.Op
---@param name string of an attribute that is a list or a tensor
---@return integer
local function length_of(op, name)
  local list = op.attrs[name]
  if type(list) == "userdata" then return list.elements end
  return type(list) == "table" and #list or 0
end

---@param op opcost.Op
---@return integer rows, integer features
local function samples(op)
  local rows, features = operands.extents(input(op, 1), -1)
  return rows, features
end

rules:elementwise {
  Binarizer = p.compare,
  Scaler = p.add + p.multiply,
  Imputer = p.compare + p.select,
  OneHotEncoder = p.compare,
  CategoryMapper = p.hash,
  LabelEncoder = p.hash,
  DictVectorizer = p.hash,
  CastMap = p.convert,
}

rules:cost("Normalizer", function(op) return normalization.over(op, "lp", -1) end)
rules:cost("ArrayFeatureExtractor", function(op) return indexing.gather(op, { table = input(op, 1) }) end)
rules:cost("FeatureVectorizer", function(op) return copy.along(op, "concat", 1, #op.inputs) end)

rules:cost("ZipMap", function(op)
  local x = input(op, 1)
  return { ops = api.product(x.elements, p.hash), written = x.bytes }
end)

local KERNELS = { LINEAR = 0, POLY = p.add + p.pow, RBF = 2 * p.add + p.exp, SIGMOID = p.add + p.tanh }

-- Each sample meets every row of coefficients, or every support vector; the kernel's values are then weighed and added.
rules:cost({ "LinearClassifier", "LinearRegressor", "SVMClassifier", "SVMRegressor" }, function(op)
  local rows, features = samples(op)
  local vectors, coefficients = length_of(op, "support_vectors"), length_of(op, "coefficients")
  local work = product.sized(op, {
    m = rows,
    n = operands.share(vectors > 0 and vectors or coefficients, features),
    k = features,
    transpose_b = true,
    bias = vectors == 0,
    epilogue = KERNELS[op.attrs.kernel_type or "LINEAR"],
  })
  if vectors > 0 then work.macs = api.sum(work.macs, api.product(rows, coefficients)) end
  work.read = api.sum(input(op, 1).bytes, api.product(vectors + coefficients, COEFFICIENT_BYTES))
  return work
end)

---@param op opcost.Op
---@return integer trees, integer branches the nodes that test a feature
local function forest(op)
  local nodes = length_of(op, "nodes_featureids")
  if op.type == "TreeEnsemble" then return length_of(op, "tree_roots"), nodes end
  local trees, seen = 0, {}
  for _, id in ipairs(attribute.integers(op, "nodes_treeids", {})) do
    if not seen[id] then trees, seen[id] = trees + 1, true end
  end
  -- These list their leaves too, and a tree has one more leaf than it has branches.
  return trees, math.max(nodes - trees, 0) // 2
end

rules:cost({ "TreeEnsemble", "TreeEnsembleClassifier", "TreeEnsembleRegressor" }, function(op)
  local trees, branches = forest(op)
  local walks = api.product(samples(op), trees)
  local depth = math.ceil(math.log(branches / math.max(trees, 1) + 1, 2))
  return {
    ops = api.product(walks, depth * (p.compare + p.select) + p.add),
    read = api.sum(input(op, 1).bytes, math.min(api.product(walks, depth), branches) * TREE_NODE_BYTES),
    inaccurate = "the path through each tree depends on data, and counts as in a balanced tree",
  }
end)

return rules
