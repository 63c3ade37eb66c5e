-- TFRT's cost analysis, which ranks a function's ops for scheduling. It has no device and no unit.
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum

local rules = checked.new { extends = false, description = "TFRT's unitless costs, exactly" }
local TENSORFLOW = { dialect = "tensorflow" }

rules:options { unitless = true, each_function = true, enter = false, measured_env = "TF_TFRT_MEASURED_COST_PATH" }

rules:param("lookup_scale", 8, { min = 1, max = 1024, description = "cost of a table lookup, per result element" })
rules:param("string_key_scale", 16, { min = 1, max = 1024, description = "how many times more string keys cost" })

--- A dim that is unknown, or even 0, counts as 1.
---@param shape integer[]
---@return integer
local function ranked_size(shape)
  for i = 1, #shape do
    if shape[i] < 1 then shape[i] = 1 end
  end
  return product(shape)
end

--- The size that stands in for all that is not known.
---@param ctx opcost.Context
---@return integer
local function largest_argument(ctx)
  local largest = 1
  for _, argument in ipairs(ctx.func.arguments) do
    largest = math.max(largest, ranked_size(argument.shape or {}))
  end
  return largest
end

---@param tensor opcost.Tensor?
---@param ctx opcost.Context
---@return integer
local function size(tensor, ctx)
  local shape = tensor and tensor.shape
  if not shape then return largest_argument(ctx) end
  return ranked_size(shape)
end

--- The model defines a cost for every shape, known or not, so none is a guess.
---@param cost number
---@return opcost.Work
local function costing(cost)
  return { cost = cost, read = 0, written = 0, output_bytes = 0, inaccurate = false, unknown_shapes = false }
end

rules:cost({ "Shape", "StridedSlice", "Reshape", "ExpandDims" }, function() return costing(1) end, TENSORFLOW)

-- These touch the rows that they return, not the whole table.
rules:cost({ "GatherV2", "SparseSegmentSum", "SparseSegmentMean", "SparseSegmentSqrtN" }, function(op, ctx)
  return costing(size(op.outputs[1], ctx))
end, TENSORFLOW)

rules:cost("LookupTableFindV2", function(op, ctx)
  local keys, params = op.inputs[2], ctx.params
  local has_string_keys = keys and keys.dtype == "string"
  local key_scale = has_string_keys and params.string_key_scale or 1
  return costing(product(size(op.outputs[1], ctx), params.lookup_scale, key_scale))
end, TENSORFLOW)

rules:cost("*", function(op, ctx)
  if op.dialect ~= "tensorflow" or op.domain ~= "" then return costing(largest_argument(ctx)) end
  local cost = 1
  for _, input in ipairs(op.inputs) do cost = sum(cost, size(input, ctx)) end
  return costing(cost)
end)

return rules
