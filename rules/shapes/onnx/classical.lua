-- Classical machine learning (ai.onnx.ml): trees, linear models, SVMs and the encoding of features.
local dims = require("shapes.dims")
local operands = require("shapes.onnx.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "ai.onnx.ml" }
local input, shape_of = operands.input, operands.shape

---@param shape shapes.Shape
---@return opcost.TensorSpec
local function floats(shape) return { dtype = "float32", shape = shape } end

---How many samples the first input has. A vector is one sample.
---@param op opcost.Op
---@return integer
local function samples(op)
  local shape = shape_of(op, 1)
  if not shape then return -1 end
  return #shape > 1 and shape[1] or 1
end

---The length of the first of these list attributes that the op has, and its name.
---@param op opcost.Op
---@param ... string
---@return integer, string?
local function listed(op, ...)
  for _, name in ipairs { ... } do
    local count = #operands.list(op, name, {})
    if count > 0 then return count, name end
  end
  return -1
end

---A classifier's labels, and how many classes it has.
---@param op opcost.Op
---@return opcost.TensorSpec, integer
local function labels(op)
  local classes, name = listed(op, "classlabels_strings", "classlabels_int64s", "classlabels_ints")
  return { dtype = name == "classlabels_strings" and "string" or "int64", shape = { samples(op) } }, classes
end

rules:shape({ "Binarizer", "Imputer" }, operands.same_as(1))
rules:shape({ "Normalizer", "Scaler" }, function(op) return floats(shape_of(op, 1)) end)

rules:shape({ "LinearClassifier", "TreeEnsembleClassifier" }, function(op)
  local label, classes = labels(op)
  return label, floats { samples(op), classes }
end)

rules:shape("SVMClassifier", function(op)
  local label, classes = labels(op)
  -- With support vectors and no probabilities, there is a score for each pair of classes.
  local pairwise = classes > 2 and listed(op, "vectors_per_class") > 0 and listed(op, "prob_a") < 0
  return label, floats { samples(op), pairwise and dims.multiply(classes, classes - 1) // 2 or classes }
end)

rules:shape("LinearRegressor", function(op) return floats { samples(op), operands.count(op, "targets", 1) } end)
rules:shape("SVMRegressor", function(op) return floats { samples(op), 1 } end)

rules:shape({ "TreeEnsemble", "TreeEnsembleRegressor" }, function(op)
  local shape = { samples(op), operands.count(op, "n_targets", -1) }
  return op.type == "TreeEnsemble" and operands.like(op, shape) or floats(shape)
end)

rules:shape("ArrayFeatureExtractor", function(op)
  local shape, count = shapes.at_least(shape_of(op, 1), 1, "input 1"), dims.product(shape_of(op, 2))
  return operands.like(op, shape and (#shape == 1 and { 1, count } or shapes.with(shape, #shape, count)))
end)

local OTHER_KIND = { string = "int64", int64 = "string" }
local VALUE_DTYPES = { values_strings = "string", values_int64s = "int64", values_floats = "float32" }

rules:shape({ "CategoryMapper", "LabelEncoder" }, function(op)
  local x, tensor = input(op, 1), operands.tensor(op, "values_tensor", false)
  local _, name = listed(op, "values_strings", "values_int64s", "values_floats")
  return { dtype = tensor and tensor.dtype or VALUE_DTYPES[name] or OTHER_KIND[x.dtype], shape = x.shape }
end)

rules:shape("OneHotEncoder", function(op)
  return floats(shapes.join(shape_of(op, 1), { (listed(op, "cats_int64s", "cats_strings")) }))
end)

rules:shape("FeatureVectorizer", function(op)
  local width = 0
  for _, dim in ipairs(operands.integers(op, "inputdimensions")) do
    width = dims.add(width, values.to_dim(dim))
  end
  return floats { samples(op), width }
end)

rules:shape("DictVectorizer", function(op)
  local held = input(op, 1).holds
  local shape = { 1, (listed(op, "string_vocabulary", "int64_vocabulary")) }
  return { dtype = held and held[1] and held[#held].dtype, shape = shape }
end)

local CASTS = { TO_FLOAT = "float32", TO_INT64 = "int64", TO_STRING = "string" }

rules:shape("CastMap", function(op)
  local width = operands.text(op, "map_form", "DENSE") == "SPARSE" and operands.count(op, "max_map", 1) or -1
  return { dtype = CASTS[operands.text(op, "cast_to", "TO_FLOAT")], shape = { 1, width } }
end)

rules:shape("ZipMap", function(op)
  local map = { dtype = "map", shape = {} }
  return { dtype = "sequence", shape = {}, value = { values.from_dim(samples(op)) }, holds = { map } }
end)

rules:shape("TfIdfVectorizer", function(op)
  local shape, width = shapes.at_least(shape_of(op, 1), 1, "input 1"), 0
  for _, index in ipairs(operands.integers(op, "ngram_indexes")) do
    width = math.max(width, dims.add(values.to_dim(index), 1))
  end
  return floats(shape and shapes.with(shape, #shape, width))
end, { dialect = "onnx", domain = "" })

return rules
