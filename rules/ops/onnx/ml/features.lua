-- The ops that prepare and encode the features of a classical model.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local copy = require("families.copy")
local dims = require("shapes.dims")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local samples = require("ops.onnx.ml.samples")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = api.new { dialect = "onnx", domain = "ai.onnx.ml" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of
local floats = samples.floats

---@param op opcost.Op
---@return opcost.TensorSpec
local function as_floats(op) return floats(shape_of(op, 1)) end

rules:op("Binarizer", { shape = operands.like_input, weight = p.compare })
rules:op("Imputer", { shape = operands.like_input, weight = p.compare + p.select })
rules:op("Scaler", { shape = as_floats, weight = p.add + p.multiply })
rules:op("Normalizer", { shape = as_floats, cost = function(op) return normalization.over(op, "lp", -1) end })

rules:op("ArrayFeatureExtractor", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 1)
    local count = dims.product(shape_of(op, 2))
    if not shape then return like(op, nil) end
    if #shape == 1 then return like(op, { 1, count }) end
    return like(op, shapes.with(shape, #shape, count))
  end,
  cost = function(op) return indexing.gather(op, { table = input(op, 1), indices = op:input(2) }) end,
})

local LISTED_DTYPES = { values_strings = "string", values_int64s = "int64", values_floats = "float32" }
local OPPOSITE_DTYPES = { string = "int64", int64 = "string" } -- where no list of values tells

---@param op opcost.Op
---@return string?
local function encoded_dtype(op)
  local tensor = attribute.tensor(op, "values_tensor", attribute.OPTIONAL)
  if tensor then return tensor.dtype end
  local _, name = samples.first_list(op, "values_strings", "values_int64s", "values_floats")
  return LISTED_DTYPES[name] or OPPOSITE_DTYPES[input(op, 1).dtype]
end

rules:op({ "CategoryMapper", "LabelEncoder" }, {
  shape = function(op) return { dtype = encoded_dtype(op), shape = shape_of(op, 1) } end,
  weight = p.hash,
})

rules:op("OneHotEncoder", {
  shape = function(op)
    local categories = samples.first_list(op, "cats_int64s", "cats_strings")
    return floats(shapes.join(shape_of(op, 1), { categories }))
  end,
  weight = p.compare,
})

rules:op("FeatureVectorizer", {
  shape = function(op)
    local width = 0
    for _, dim in ipairs(attribute.integers(op, "inputdimensions")) do
      width = dims.add(width, values.to_dim(dim))
    end
    return floats { samples.count(op), width }
  end,
  cost = function(op) return copy.along(op, "concat", 1, #op.inputs) end,
})

rules:op("DictVectorizer", {
  shape = function(op)
    local held = input(op, 1).holds or {}
    local map_values = held[#held]
    local words = samples.first_list(op, "string_vocabulary", "int64_vocabulary")
    return { dtype = map_values and map_values.dtype, shape = { 1, words } }
  end,
  weight = p.hash,
})

local CASTS = { TO_FLOAT = "float32", TO_INT64 = "int64", TO_STRING = "string" }

rules:op("CastMap", {
  shape = function(op)
    local width = -1
    if attribute.text(op, "map_form", "DENSE") == "SPARSE" then width = attribute.count(op, "max_map", 1) end
    return { dtype = CASTS[attribute.text(op, "cast_to", "TO_FLOAT")], shape = { 1, width } }
  end,
  weight = p.convert,
})

rules:op("ZipMap", {
  shape = function(op)
    local map = { dtype = "map", shape = {} }
    return { dtype = "sequence", shape = {}, value = { values.from_dim(samples.count(op)) }, holds = { map } }
  end,
  cost = function(op)
    local scores = input(op, 1)
    return { ops = api.product(scores.elements, p.hash), written = scores.bytes }
  end,
})

return rules
