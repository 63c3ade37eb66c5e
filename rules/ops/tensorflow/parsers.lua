-- Parsers of serialised examples. Their outputs are lists, one for each part of each kind of feature.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = require("opcost.rules").new { dialect = "tensorflow" }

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
---@param result opcost.TensorSpec its dtype replaces those if it has one
function Features:add(name, dtypes, result)
  for _, dtype in ipairs(dtypes or {}) do
    table.insert(self.names, self.prefix .. name)
    table.insert(self.results, { dtype = result.dtype or dtype, shape = result.shape, value = result.value })
  end
end

---@param dtypes string[]?
function Features:sparse(dtypes)
  local dense = shapes.join(self.batch, { -1 })
  local rank = dense and #dense or -1
  self:add("sparse_indices", dtypes, { dtype = "int64", shape = { -1, rank } })
  self:add("sparse_values", dtypes, { shape = { -1 } })
  self:add("sparse_shapes", dtypes, { dtype = "int64", shape = { rank }, value = values.from_shape(dense) })
end

---@param dtypes string[]?
---@param declared opcost.Tensor[]?
function Features:dense(dtypes, declared)
  for _, feature in ipairs(operands.declared(dtypes, declared)) do
    self:add("dense_values", { feature.dtype or "unknown" }, { shape = shapes.join(self.batch, feature.shape) })
  end
end

---@param dtypes string[]?
---@param split_dtypes string[]?
---@param name string of the splits
---@param rows integer
function Features:ragged(dtypes, split_dtypes, name, rows)
  self:add("ragged_values", dtypes, { shape = { -1 } })
  self:add(name, split_dtypes, { shape = { dims.add(rows, 1) } })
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
  local dtypes = attrs[prefix .. "ragged_value_types"]
  local split_dtypes = attrs[prefix .. "ragged_split_types"]
  features:ragged(dtypes, split_dtypes, "ragged_row_splits", dims.product(batch))
  return features
end

---@param op opcost.Op
---@return tensorflow.Features
local function parse_sequence(op)
  local attrs = op.attrs
  local features = parse(op, "context_")
  local batch = features.batch
  features.prefix = "feature_list_"
  features.batch = shapes.join(batch, { -1 })
  features:sparse(attrs.feature_list_sparse_types)
  features:dense(attrs.feature_list_dense_types, attrs.feature_list_dense_shapes)
  if op.type == "ParseSingleSequenceExample" then return features end

  local split_dtypes = attrs.feature_list_ragged_split_types
  features:add("dense_lengths", attrs.feature_list_dense_types, { dtype = "int64", shape = batch })
  features:ragged(attrs.feature_list_ragged_value_types, split_dtypes, "ragged_outer_splits", dims.product(batch))
  features:add("ragged_inner_splits", split_dtypes, { shape = { -1 } })
  return features
end

---@param features_of fun(op: opcost.Op): tensorflow.Features
---@return opcost.OpRules
local function parser(features_of)
  return {
    outputs = function(op) return features_of(op).names end,
    shape = function(op)
      local results = features_of(op).results
      -- MLIR leaves the lists of dtypes out, and declares every result instead.
      if op.output_count > #results then return end
      return table.unpack(results)
    end,
    cost = costs.coding,
  }
end

---@param op opcost.Op
---@return tensorflow.Features
local function parse_example(op) return parse(op, "") end

rules:op({ "ParseExample", "ParseExampleV2", "ParseSingleExample" }, parser(parse_example))
rules:op({ "ParseSequenceExample", "ParseSequenceExampleV2", "ParseSingleSequenceExample" }, parser(parse_sequence))

return rules
