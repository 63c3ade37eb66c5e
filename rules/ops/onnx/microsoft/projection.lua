-- The merged weights with which some of onnxruntime's attention ops project their input to queries, keys and values.
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local operands = require("ops.onnx.common.operands")
local products = require("shapes.products")
local values = require("shapes.values")

local shape_of = operands.shape_of

local projection = {}

projection.PARTS = 3 -- the queries, the keys and the values

---The widths of the three parts; empty if they are equal.
---@param op opcost.Op
---@return integer[]
function projection.widths(op) return attribute.integers(op, "qkv_hidden_sizes", {}) end

---The shape of the values.
---@param op opcost.Op
---@param ctx opcost.Context
---@param rank integer of the first input
---@return integer[]
function projection.values_shape(op, ctx, rank)
  local shape = products.matmul(shape_of(op, 1, rank), shape_of(op, 2, 2), false, false, ctx) ---@cast shape -nil
  local stated = projection.widths(op)[3]
  if stated then
    shape[rank] = values.to_dim(stated)
  else
    shape[rank] = dims.divide(shape[rank], projection.PARTS, "the merged weights")
  end
  return shape
end

return projection
