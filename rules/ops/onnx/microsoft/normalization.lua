-- onnxruntime's fused normalisations.
local attribute = require("ops.onnx.common.attribute")
local fused = require("ops.onnx.microsoft.fused")
local layout = require("shapes.layout")
local measure = require("families.operands")
local normalization = require("families.normalization")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of
local like_input = operands.like_input

---It adds the skip input and an optional bias, and normalises the last dim.
---@param kind "layer"|"rms"
---@param bias integer the input
---@return opcost.OpRules
local function skip_normalization(kind, bias)
  return {
    shape = function(op)
      local x = input(op, 1)
      local statistic = { dtype = "float32", shape = layout.reduce(x.shape, { -1 }, true) }
      return x, statistic, statistic, x
    end,
    cost = function(op) return normalization.over(op, kind, -1, -1, fused.adds(op, 2, bias)) end,
  }
end

rules:op("SkipLayerNormalization", skip_normalization("layer", 5))
rules:op("SkipSimplifiedLayerNormalization", skip_normalization("rms", 4))

rules:op("GatedRMSNorm", {
  shape = like_input,
  cost = function(op) return normalization.over(op, "rms", -1, -1, p.swish + p.multiply) end,
})

rules:op("BiasSoftmax", {
  shape = like_input,
  cost = function(op) return normalization.over(op, "softmax", attribute.integer(op, "axis", 1), -1, p.add) end,
})

---@param op opcost.Op
---@return opcost.Work
local function group_norm_cost(op)
  local extra = fused.adds(op, 4, 5) -- the skip input and the bias
  if attribute.flag(op, "activation") then extra = extra + p.swish end
  return normalization.in_groups(op, attribute.count(op, "groups"), extra)
end

rules:op("GroupNorm", { shape = like_input, cost = group_norm_cost })
rules:op("SkipGroupNorm", { shape = function(op) return input(op, 1), input(op, 1) end, cost = group_norm_cost })

local WORDS, POSITIONS, SEGMENTS = 3, 4, 5 -- the inputs with the tables, each of which gives a token one row

---@param op opcost.Op
---@return opcost.Work
local function embedding_cost(op)
  local y = output(op)
  local tokens, width = measure.extents(y, -1)
  local work = normalization.sized(op, {
    kind = "layer",
    outer = tokens,
    reduced = width,
    inner = 1,
    extra = fused.adds(op, POSITIONS, SEGMENTS),
    dtype = y.dtype,
  })
  work.read = {}
  for i = WORDS, SEGMENTS do
    local embeddings = op:input(i)
    if embeddings then work.read[i] = measure.bytes(embeddings, y.elements) end
  end
  return work
end

---@param typed_by integer the input whose dtype the result has
---@return opcost.OpRules
local function embedding(typed_by)
  return {
    shape = function(op)
      local batch, length = table.unpack(shape_of(op, 1, 2))
      local width = shape_of(op, WORDS, 2)[2]
      local y = like(op, { batch, length, width }, typed_by)
      local mask_index = { dtype = "int32", shape = { batch } }
      return y, mask_index, y
    end,
    cost = embedding_cost,
  }
end

rules:op("EmbedLayerNormalization", embedding(WORDS))
rules:op("QEmbedLayerNormalization", embedding(9)) -- the scale of the words

return rules
