-- ONNX's transforms, windows, random numbers and strings.
local attribute = require("shapes.onnx.operands")
local elementwise = require("families.elementwise")
local fft = require("families.algorithms").fft
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")
local input, output = operands.input, operands.output

local rules = api.new { dialect = "onnx" }

-- The last dim holds the real and imaginary parts. The axis became an input, with a new default, in opset 20.
rules:cost("DFT", function(op)
  local x, given = input(op, 1), op:input(3)
  local value = given and given.value
  local axis = attribute.integer(op, "axis", value and value[1] or op.opset >= 20 and -2 or 1)
  local outer, length, inner = operands.extents(x, axis)
  local _, produced = operands.extents(output(op), axis)
  local stated = op:input(2) and input(op, 2).value
  length = stated and math.max(stated[1] or 0, 0) or math.max(length, produced)
  return {
    ops = fft(outer * operands.share(inner, x:dim(-1)), length, x:dim(-1) == 1),
    inaccurate = given and not value and "the axis depends on data" or nil,
  }
end)

rules:cost("STFT", function(op)
  local batch, frames, bins = table.unpack(operands.dims(output(op), 4))
  local window, stated = op:input(3), op:input(4) and input(op, 4).value
  local length = stated and stated[1] or window and window.elements
  length = math.max(length or (op.attrs.onesided == 0 and bins or 2 * (bins - 1)), 0)
  local windowing = window and api.product(batch, frames, length, p.multiply) or 0
  return { ops = windowing + fft(api.product(batch, frames), length, input(op, 1):dim(-1) == 1) }
end)

rules:cost({ "com.microsoft:Rfft", "com.microsoft:Irfft" }, function(op)
  local real = op.type == "Rfft" and input(op, 1) or output(op)
  local outer, length = operands.extents(real, -attribute.count(op, "signal_ndim", 1), -1)
  return { ops = fft(outer, length, true) }
end)

local COSINE_TERM = p.trig + 2 * p.multiply + p.add

rules:elementwise {
  HannWindow = COSINE_TERM,
  HammingWindow = COSINE_TERM,
  BlackmanWindow = 2 * COSINE_TERM,
  MelWeightMatrix = p.add + p.multiply + p.clip,
  Bernoulli = p.random + p.compare,
}

-- The ones named Like take only a shape from their input.
for name, weight in pairs { RandomUniform = p.random, RandomNormal = p.random_normal } do
  rules:cost({ name, name .. "Like" }, function(op)
    local work = elementwise(op, weight + p.multiply + p.add)
    work.read = 0
    return work
  end)
end

-- A running total of each row's probabilities, then a binary search for each sample.
rules:cost("Multinomial", function(op)
  local x = input(op, 1)
  local search = p.random + math.ceil(math.log(math.max(x:dim(-1), 2), 2)) * p.compare
  return { ops = api.sum(api.product(x.elements, p.exp + p.add), api.product(output(op).elements, search)) }
end)

local STRING_OPS = { "StringConcat", "StringNormalizer", "StringSplit", "RegexFullMatch", "com.microsoft:Tokenizer" }

rules:cost(STRING_OPS, function(op)
  local work = elementwise(op, p.hash, op.type ~= "StringConcat" and input(op, 1) or nil)
  work.inaccurate = "the lengths of the strings depend on data"
  return work
end)

-- Each token starts one n-gram of each length and skip, which is looked up.
rules:cost("TfIdfVectorizer", function(op)
  local longer = attribute.integer(op, "max_gram_length", 1) - attribute.integer(op, "min_gram_length", 1)
  local skips = attribute.integer(op, "max_skip_count", 0)
  return { ops = api.product(input(op, 1).elements, math.max(longer, 0) + 1, math.max(skips, 0) + 1, p.hash) }
end)

return rules
