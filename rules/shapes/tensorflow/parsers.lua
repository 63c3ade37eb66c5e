-- Parsers of serialised examples. Their outputs are lists, one for each part of each kind of feature.
local dims = require("shapes.dims")
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("shapes.tensorflow.unmoved")()

---@class tensorflow.Features
---@field names string[] one for each output
---@field results opcost.TensorSpec[]
---@field batch shapes.Shape the dims before each feature's own
---@field prefix string of the outputs' names
local Features = {}
Features.__index = Features

---Adds a list of outputs, with one for each of the dtypes.
---@param name string
---@param dtypes string[]?
---@param shape shapes.Shape
---@param dtype string? replaces those dtypes
---@param value shapes.Value
function Features:add(name, dtypes, shape, dtype, value)
  for _, own in ipairs(dtypes or {}) do
    self.names[#self.names + 1] = self.prefix .. name
    self.results[#self.names] = { dtype = dtype or own, shape = shape, value = value }
  end
end

---@param dtypes string[]?
function Features:sparse(dtypes)
  local dense = shapes.join(self.batch, { -1 })
  self:add("sparse_indices", dtypes, { -1, dense and #dense or -1 }, "int64")
  self:add("sparse_values", dtypes, { -1 })
  self:add("sparse_shapes", dtypes, { dense and #dense or -1 }, "int64", values.from_shape(dense))
end

---@param dtypes string[]?
---@param declared opcost.Tensor[]?
function Features:dense(dtypes, declared)
  for _, feature in ipairs(operands.declared(dtypes, declared)) do
    self:add("dense_values", { feature.dtype or "unknown" }, shapes.join(self.batch, feature.shape))
  end
end

---@param dtypes string[]?
---@param split_dtypes string[]?
---@param name string of the splits
---@param rows integer
function Features:ragged(dtypes, split_dtypes, name, rows)
  self:add("ragged_values", dtypes, { -1 })
  self:add(name, split_dtypes, { dims.add(rows, 1) })
end

---The features of an example, or the context of a sequence.
---@param op opcost.Op
---@param prefix string
---@return tensorflow.Features
local function parse(op, prefix)
  local attrs, batch = op.attrs, operands.shape(op, 1)
  local features = setmetatable({ names = {}, results = {}, batch = batch, prefix = prefix }, Features)
  features:sparse(attrs[prefix .. "sparse_types"])
  features:dense(attrs["T" .. prefix .. "dense"], attrs[prefix .. "dense_shapes"])
  local dtypes, split_dtypes = attrs[prefix .. "ragged_value_types"], attrs[prefix .. "ragged_split_types"]
  features:ragged(dtypes, split_dtypes, "ragged_row_splits", dims.product(batch))
  return features
end

---@param op opcost.Op
---@return tensorflow.Features
local function parse_sequence(op)
  local attrs, features = op.attrs, parse(op, "context_")
  local batch, split_dtypes = features.batch, attrs.feature_list_ragged_split_types
  features.prefix, features.batch = "feature_list_", shapes.join(batch, { -1 })
  features:sparse(attrs.feature_list_sparse_types)
  features:dense(attrs.feature_list_dense_types, attrs.feature_list_dense_shapes)
  if op.type == "ParseSingleSequenceExample" then return features end
  features:add("dense_lengths", attrs.feature_list_dense_types, batch, "int64")
  features:ragged(attrs.feature_list_ragged_value_types, split_dtypes, "ragged_outer_splits", dims.product(batch))
  features:add("ragged_inner_splits", split_dtypes, { -1 })
  return features
end

---@param ops string[]
---@param features_of fun(op: opcost.Op): tensorflow.Features
local function register(ops, features_of)
  rules:shape(ops, function(op)
    local results = features_of(op).results
    -- MLIR leaves the lists of dtypes out, and declares every result instead.
    if op.output_count > #results then return end
    return table.unpack(results)
  end, { outputs = function(op) return features_of(op).names end })
end

register({ "ParseExample", "ParseExampleV2", "ParseSingleExample" }, function(op) return parse(op, "") end)
register({ "ParseSequenceExample", "ParseSequenceExampleV2", "ParseSingleSequenceExample" }, parse_sequence)

return rules.set
