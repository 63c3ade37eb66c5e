-- Random numbers and samplers.
local operands = require("shapes.tensorflow.operands")
local shapes = require("shapes.shapes")

local input = operands.input

local rules = require("shapes.tensorflow.unmoved")()

---A rule whose result has the shape that an input states.
---@param i integer that input
---@return fun(op: opcost.Op): opcost.TensorSpec
local function drawn(i)
  return function(op) return { dtype = op.attrs.dtype or op.attrs.Tout, shape = operands.stated_shape(op, i) } end
end

local FLOAT32, INT64 = { defaults = { dtype = "float32" } }, { defaults = { dtype = "int64" } }
local UINT64 = { defaults = { dtype = "uint64" } }

rules:shape({
  "RandomUniform", "RandomUniformInt", "RandomStandardNormal", "TruncatedNormal", "ParameterizedTruncatedNormal",
  "StatelessRandomUniformInt", "StatelessRandomUniformIntV2", "StatelessParameterizedTruncatedNormal",
  "StatelessRandomGammaV2", "StatelessRandomGammaV3", "StatelessRandomPoisson",
}, drawn(1))

rules:shape({
  "StatelessRandomUniform", "StatelessRandomUniformV2", "StatelessRandomNormal", "StatelessRandomNormalV2",
  "StatelessTruncatedNormal", "StatelessTruncatedNormalV2",
}, drawn(1), FLOAT32)

rules:shape({ "StatelessRandomUniformFullInt", "StatelessRandomUniformFullIntV2" }, drawn(1), UINT64)
rules:shape("StatelessRandomBinomial", drawn(1), INT64)
rules:shape({ "StatefulUniform", "StatefulStandardNormalV2", "StatefulTruncatedNormal" }, drawn(3), FLOAT32)
rules:shape({ "StatefulUniformInt", "StatefulRandomBinomial" }, drawn(3), INT64)
rules:shape("StatefulUniformFullInt", drawn(3), UINT64)

---That many draws for each of the parameters in the second input.
---@param op opcost.Op
---@return opcost.TensorSpec
local function drawn_for_each(op)
  local parameters = input(op, 2)
  local shape = shapes.join(operands.stated_shape(op, 1), parameters.shape)
  return { dtype = op.attrs.dtype or parameters.dtype, shape = shape }
end

rules:shape({ "RandomGamma", "RandomPoisson" }, drawn_for_each)
rules:shape("RandomPoissonV2", drawn_for_each, INT64)
rules:shape({ "RandomShuffle", "StatelessShuffle", "RandomIndexShuffle" }, operands.same_as(1))

rules:shape({ "Multinomial", "StatelessMultinomial" }, function(op)
  return { dtype = op.attrs.output_dtype, shape = { operands.ranked(op, 1, 2)[1], operands.dim(op, 2) } }
end, { defaults = { output_dtype = "int64" } })

local KEY, COUNTER = { dtype = "uint64", shape = { 1 } }, { dtype = "uint64", shape = { 2 } }
local ALGORITHM = { dtype = "int32", shape = {} }

rules:shape("StatelessRandomGetAlg", function() return ALGORITHM end)
rules:shape("StatelessRandomGetKeyCounter", function() return KEY, COUNTER end, { outputs = { "key", "counter" } })
rules:shape("StatelessRandomGetKeyCounterAlg", function()
  return KEY, COUNTER, ALGORITHM
end, { outputs = { "key", "counter", "alg" } })

-- A generator's state is its counter and its key.
rules:shape("RngReadAndSkip", function() return { dtype = "int64", shape = { 3 } } end)
rules:shape("RngSkip", operands.nothing)

rules:shape({
  "UniformCandidateSampler", "LogUniformCandidateSampler", "LearnedUnigramCandidateSampler",
  "FixedUnigramCandidateSampler", "ThreadUnsafeUnigramCandidateSampler", "AllCandidateSampler",
}, function(op)
  local sampled = { operands.attr(op, "num_sampled") }
  local truths = { operands.ranked(op, 1, 2)[1], operands.attr(op, "num_true") }
  local counts = { dtype = "float32", shape = sampled }
  return { dtype = "int64", shape = sampled }, { dtype = "float32", shape = truths }, counts
end, { outputs = { "sampled_candidates", "true_expected_count", "sampled_expected_count" } })

rules:shape("ComputeAccidentalHits", function()
  return { dtype = "int32", shape = { -1 } }, { dtype = "int64", shape = { -1 } }, { dtype = "float32", shape = { -1 } }
end, { outputs = { "indices", "ids", "weights" } })

return rules.set
