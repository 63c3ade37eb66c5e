-- Ops on strings and tokens.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local dims = require("shapes.dims")
local elementwise = require("families.elementwise")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local pointwise = require("ops.onnx.common.pointwise")
local shapes = require("shapes.shapes")
local values = require("shapes.values")

local rules = api.new { dialect = "onnx" }
local input, output, like, shape_of = operands.input, operands.output, operands.like, operands.shape_of

---@param op opcost.Op
---@param strings opcost.Tensor each of which is handled once
---@return opcost.Work
local function per_string(op, strings)
  local work = elementwise(op, p.hash, strings)
  work.inaccurate = "the lengths of the strings depend on data"
  return work
end

---@param op opcost.Op
---@return opcost.Work
local function per_input_string(op) return per_string(op, input(op, 1)) end

rules:op("StringConcat", { shape = pointwise.binary(), cost = function(op) return per_string(op, output(op)) end })
rules:op("RegexFullMatch", { shape = pointwise.test, cost = per_input_string })

rules:op("StringNormalizer", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 1)
    local drops_words = #attribute.list(op, "stopwords", {}) > 0
    if shape and drops_words then shape[#shape] = -1 end
    return like(op, shape)
  end,
  cost = per_input_string,
})

rules:op({ "StringSplit", "com.microsoft:Tokenizer" }, {
  shape = function(op)
    local shape = shape_of(op, 1)
    local counts = { dtype = "int64", shape = shape }
    return like(op, shapes.join(shape, { -1 })), counts
  end,
  cost = per_input_string,
})

rules:op("TfIdfVectorizer", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 1)
    local width = 0
    for _, index in ipairs(attribute.integers(op, "ngram_indexes")) do
      width = math.max(width, dims.add(values.to_dim(index), 1))
    end
    if shape then shape[#shape] = width end
    return { dtype = "float32", shape = shape }
  end,
  -- Each token starts one n-gram of each length and skip, which is looked up.
  cost = function(op)
    local shortest = attribute.integer(op, "min_gram_length", 1)
    local longest = attribute.integer(op, "max_gram_length", 1)
    local lengths = math.max(longest - shortest, 0) + 1
    local skips = math.max(attribute.integer(op, "max_skip_count", 0), 0) + 1
    return { ops = api.product(input(op, 1).elements, lengths, skips, p.hash) }
  end,
})

return rules
