-- TensorFlow's random numbers and samplers.
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("families.operands")
local p = require("families.primitives")
local api = require("opcost.rules")

local rules = require("shapes.tensorflow.unmoved")()

---@param weight number operations for each number drawn
---@param ops string[]
local function draws(weight, ops)
  rules:cost(ops, function(op)
    local work = elementwise(op, weight)
    -- The inputs are a shape and a seed, which say nothing of the units that compute.
    if work.geometry then work.dtype = operands.output(op).dtype end
    return work
  end)
end

draws(p.random, {
  "RandomUniform", "RandomUniformInt", "StatelessRandomUniform", "StatelessRandomUniformV2",
  "StatelessRandomUniformInt", "StatelessRandomUniformIntV2", "StatelessRandomUniformFullInt",
  "StatelessRandomUniformFullIntV2", "StatefulUniform", "StatefulUniformInt", "StatefulUniformFullInt",
  "RandomIndexShuffle",
})

draws(p.random_normal, {
  "RandomStandardNormal", "TruncatedNormal", "ParameterizedTruncatedNormal", "StatelessRandomNormal",
  "StatelessRandomNormalV2", "StatelessTruncatedNormal", "StatelessTruncatedNormalV2",
  "StatelessParameterizedTruncatedNormal", "StatefulStandardNormalV2", "StatefulTruncatedNormal",
})

-- These draw until a sample passes a test, which the first nearly always does.
draws(p.random_normal + p.special, {
  "RandomGamma", "RandomPoisson", "RandomPoissonV2", "StatelessRandomGammaV2", "StatelessRandomGammaV3",
  "StatelessRandomPoisson", "StatelessRandomBinomial", "StatefulRandomBinomial",
})

draws(p.random + p.exp, {
  "UniformCandidateSampler", "LogUniformCandidateSampler", "LearnedUnigramCandidateSampler",
  "FixedUnigramCandidateSampler", "ThreadUnsafeUnigramCandidateSampler", "AllCandidateSampler",
})

rules:cost("ComputeAccidentalHits", function(op) return elementwise(op, p.hash, operands.input(op, 1)) end)

rules:cost({ "RandomShuffle", "StatelessShuffle" }, function(op)
  return { ops = api.product(operands.dims(operands.input(op, 1))[1] or 1, p.random) }
end)

-- Each row's probabilities are summed up once, and each sample is a search in those sums.
rules:cost({ "Multinomial", "StatelessMultinomial" }, function(op)
  local logits = operands.input(op, 1)
  local search = math.ceil(math.log(operands.dims(logits, 2)[2] + 1, 2)) * p.compare
  local sampling = api.product(operands.output(op).elements, p.random + search)
  return { ops = api.sum(api.product(logits.elements, p.exp + p.add), sampling) }
end)

rules:cost({
  "StatelessRandomGetAlg", "StatelessRandomGetKeyCounter", "StatelessRandomGetKeyCounterAlg", "RngReadAndSkip",
  "RngSkip", "SampleDistortedBoundingBox", "SampleDistortedBoundingBoxV2", "StatelessSampleDistortedBoundingBox",
}, free.control)

return rules.set
