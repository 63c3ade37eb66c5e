-- Linear models, support vector machines and trees. Their parameters are attributes, whose bytes count as read.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local product = require("families.product")
local samples = require("ops.onnx.ml.samples")

local rules = api.new { dialect = "onnx", domain = "ai.onnx.ml" }
local input, like = operands.input, operands.like
local floats, length_of = samples.floats, samples.length_of

local COEFFICIENT_BYTES = 4 -- a list of floats holds float32
local TREE_NODE_BYTES = 16 -- a feature, a threshold and two children, of four bytes each

-- Operations for each product of a sample and a support vector, by the attribute `kernel_type`.
local KERNELS = { LINEAR = 0, POLY = p.add + p.pow, RBF = 2 * p.add + p.exp, SIGMOID = p.add + p.tanh }

---@param op opcost.Op
---@return opcost.TensorSpec labels, integer classes
local function labels_of(op)
  local classes, name = samples.first_list(op, "classlabels_strings", "classlabels_int64s", "classlabels_ints")
  local dtype = name == "classlabels_strings" and "string" or "int64"
  return { dtype = dtype, shape = { samples.count(op) } }, classes
end

---@param op opcost.Op
---@return opcost.TensorSpec labels, opcost.TensorSpec scores
local function classifier_shape(op)
  local labels, classes = labels_of(op)
  return labels, floats { samples.count(op), classes }
end

---Each sample meets every row of coefficients, or every support vector, whose results are then weighed and added.
---@param op opcost.Op
---@return opcost.Work
local function linear_cost(op)
  local x = input(op, 1)
  local rows, features = measure.extents(x, -1)
  local support = length_of(op, "support_vectors")
  local coefficients = length_of(op, "coefficients")
  local has_support = support > 0
  local work = product.sized(op, {
    m = rows,
    n = measure.share(has_support and support or coefficients, features),
    k = features,
    transpose_b = true,
    bias = not has_support,
    epilogue = KERNELS[attribute.text(op, "kernel_type", "LINEAR")],
  })
  if has_support then work.macs = api.sum(work.macs, api.product(rows, coefficients)) end
  work.read = api.sum(x.bytes, api.product(support + coefficients, COEFFICIENT_BYTES))
  return work
end

rules:op("LinearClassifier", { shape = classifier_shape, cost = linear_cost })

rules:op("LinearRegressor", {
  shape = function(op) return floats { samples.count(op), attribute.count(op, "targets", 1) } end,
  cost = linear_cost,
})

rules:op("SVMClassifier", {
  shape = function(op)
    local labels, classes = labels_of(op)
    local scores = classes
    -- With support vectors and no probabilities, there is a score for each pair of classes.
    if classes > 2 and length_of(op, "vectors_per_class") > 0 and length_of(op, "prob_a") == 0 then
      scores = dims.multiply(classes, classes - 1) // 2
    end
    return labels, floats { samples.count(op), scores }
  end,
  cost = linear_cost,
})

rules:op("SVMRegressor", { shape = function(op) return floats { samples.count(op), 1 } end, cost = linear_cost })

---@param op opcost.Op
---@param trees integer
---@param branches integer the nodes that test a feature, in all the trees
---@return opcost.Work
local function forest_cost(op, trees, branches)
  local x = input(op, 1)
  local rows = measure.extents(x, -1)
  local walks = api.product(rows, trees)
  local leaves_per_tree = branches / math.max(trees, 1) + 1
  local depth = math.ceil(math.log(leaves_per_tree, 2))
  local nodes_read = math.min(api.product(walks, depth), branches)
  return {
    ops = api.product(walks, depth * (p.compare + p.select) + p.add),
    read = api.sum(x.bytes, nodes_read * TREE_NODE_BYTES),
    inaccurate = "the path through each tree depends on data, and counts as in a balanced tree",
  }
end

---A forest has millions of nodes, so this spends few instructions on each.
---@param list any[]
---@return integer
local function count_distinct(list)
  local seen = {}
  for i = 1, #list do seen[list[i]] = true end
  local count = 0
  for _ in next, seen do count = count + 1 end
  return count
end

---The older ops list their leaves among the nodes, and a tree has one more leaf than it has branches.
---@param op opcost.Op
---@return opcost.Work
local function listed_forest_cost(op)
  local trees = count_distinct(attribute.list(op, "nodes_treeids", {}))
  local branches = math.max(length_of(op, "nodes_featureids") - trees, 0) // 2
  return forest_cost(op, trees, branches)
end

---@param op opcost.Op
---@return integer[]
local function targets_shape(op) return { samples.count(op), attribute.count(op, "n_targets", -1) } end

rules:op("TreeEnsembleClassifier", { shape = classifier_shape, cost = listed_forest_cost })

rules:op("TreeEnsembleRegressor", {
  shape = function(op) return floats(targets_shape(op)) end,
  cost = listed_forest_cost,
})

rules:op("TreeEnsemble", {
  shape = function(op) return like(op, targets_shape(op)) end,
  cost = function(op) return forest_cost(op, length_of(op, "tree_roots"), length_of(op, "nodes_featureids")) end,
})

return rules
