-- Random numbers and samplers.
local api = require("opcost.rules")
local costs = require("ops.tensorflow.common.costs")
local counted = require("families.operands")
local elementwise = require("families.elementwise")
local free = require("families.free")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local input, output = operands.input, operands.output

local rules = api.new { dialect = "tensorflow" }

---A rule whose result has the shape that an input states.
---@param i integer that input
---@return fun(op: opcost.Op): opcost.TensorSpec
local function drawn(i)
  return function(op) return { dtype = op.attrs.dtype or op.attrs.Tout, shape = operands.stated_shape(op, i) } end
end

---@param weight number operations for each number drawn
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function draw_cost(weight)
  return function(op)
    local work = elementwise(op, weight)
    -- The inputs are a shape and a seed, which say nothing of the units that compute.
    if work.geometry then work.dtype = output(op).dtype end
    return work
  end
end

local uniform = draw_cost(p.random)
local normal = draw_cost(p.random_normal)
-- These draw until a sample passes a test, which the first nearly always does.
local by_rejection = draw_cost(p.random_normal + p.special)

local FLOAT32 = { dtype = "float32" }
local INT64 = { dtype = "int64" }
local UINT64 = { dtype = "uint64" }

rules:op({ "RandomUniform", "RandomUniformInt", "StatelessRandomUniformInt", "StatelessRandomUniformIntV2" }, {
  shape = drawn(1),
  cost = uniform,
})
rules:op({ "StatelessRandomUniform", "StatelessRandomUniformV2" }, {
  defaults = FLOAT32,
  shape = drawn(1),
  cost = uniform,
})
rules:op({ "StatelessRandomUniformFullInt", "StatelessRandomUniformFullIntV2" }, {
  defaults = UINT64,
  shape = drawn(1),
  cost = uniform,
})
rules:op("StatefulUniform", { defaults = FLOAT32, shape = drawn(3), cost = uniform })
rules:op("StatefulUniformInt", { defaults = INT64, shape = drawn(3), cost = uniform })
rules:op("StatefulUniformFullInt", { defaults = UINT64, shape = drawn(3), cost = uniform })
rules:op("RandomIndexShuffle", { shape = operands.same_as(1), cost = uniform })

rules:op({
  "RandomStandardNormal", "TruncatedNormal", "ParameterizedTruncatedNormal", "StatelessParameterizedTruncatedNormal",
}, { shape = drawn(1), cost = normal })
rules:op({
  "StatelessRandomNormal", "StatelessRandomNormalV2", "StatelessTruncatedNormal", "StatelessTruncatedNormalV2",
}, { defaults = FLOAT32, shape = drawn(1), cost = normal })
rules:op({ "StatefulStandardNormalV2", "StatefulTruncatedNormal" }, {
  defaults = FLOAT32,
  shape = drawn(3),
  cost = normal,
})

---That many draws for each of the parameters in the second input.
---@param op opcost.Op
---@return opcost.TensorSpec
local function drawn_for_each(op)
  local parameters = input(op, 2)
  local shape = shapes.join(operands.stated_shape(op, 1), parameters.shape)
  return { dtype = op.attrs.dtype or parameters.dtype, shape = shape }
end

rules:op({ "RandomGamma", "RandomPoisson" }, { shape = drawn_for_each, cost = by_rejection })
rules:op("RandomPoissonV2", { defaults = INT64, shape = drawn_for_each, cost = by_rejection })
rules:op({ "StatelessRandomGammaV2", "StatelessRandomGammaV3", "StatelessRandomPoisson" }, {
  shape = drawn(1),
  cost = by_rejection,
})
rules:op("StatelessRandomBinomial", { defaults = INT64, shape = drawn(1), cost = by_rejection })
rules:op("StatefulRandomBinomial", { defaults = INT64, shape = drawn(3), cost = by_rejection })

rules:op({ "RandomShuffle", "StatelessShuffle" }, {
  shape = operands.same_as(1),
  cost = function(op)
    local rows = counted.dims(input(op, 1))[1] or 1
    return { ops = api.product(rows, p.random) }
  end,
})

rules:op({ "Multinomial", "StatelessMultinomial" }, {
  defaults = { output_dtype = "int64" },
  shape = function(op)
    local rows = operands.ranked(op, 1, 2)[1]
    return { dtype = op.attrs.output_dtype, shape = { rows, operands.dim(op, 2) } }
  end,
  -- Each row's probabilities are summed up once, and each sample is a search in those sums.
  cost = function(op)
    local logits = input(op, 1)
    local classes = counted.dims(logits, 2)[2]
    local search = math.ceil(math.log(classes + 1, 2)) * p.compare
    local summing = api.product(logits.elements, p.exp + p.add)
    local sampling = api.product(output(op).elements, p.random + search)
    return { ops = api.sum(summing, sampling) }
  end,
})

local KEY = { dtype = "uint64", shape = { 1 } }
local COUNTER = { dtype = "uint64", shape = { 2 } }
local ALGORITHM = { dtype = "int32", shape = {} }
local GENERATOR_STATE = { dtype = "int64", shape = { 3 } } -- its counter and its key

rules:op("StatelessRandomGetAlg", { shape = function() return ALGORITHM end, cost = free.control })
rules:op("RngReadAndSkip", { shape = function() return GENERATOR_STATE end, cost = free.control })
rules:op("RngSkip", { shape = operands.nothing, cost = free.control })

rules:op("StatelessRandomGetKeyCounter", {
  outputs = { "key", "counter" },
  shape = function() return KEY, COUNTER end,
  cost = free.control,
})

rules:op("StatelessRandomGetKeyCounterAlg", {
  outputs = { "key", "counter", "alg" },
  shape = function() return KEY, COUNTER, ALGORITHM end,
  cost = free.control,
})

rules:op({
  "UniformCandidateSampler", "LogUniformCandidateSampler", "LearnedUnigramCandidateSampler",
  "FixedUnigramCandidateSampler", "ThreadUnsafeUnigramCandidateSampler", "AllCandidateSampler",
}, {
  outputs = { "sampled_candidates", "true_expected_count", "sampled_expected_count" },
  shape = function(op)
    local sampled = { operands.attr(op, "num_sampled") }
    local rows = operands.ranked(op, 1, 2)[1]
    local true_counts = { dtype = "float32", shape = { rows, operands.attr(op, "num_true") } }
    return { dtype = "int64", shape = sampled }, true_counts, { dtype = "float32", shape = sampled }
  end,
  cost = draw_cost(p.random + p.exp),
})

rules:op("ComputeAccidentalHits", {
  outputs = { "indices", "ids", "weights" },
  shape = function()
    local hits = { -1 }
    return { dtype = "int32", shape = hits }, { dtype = "int64", shape = hits }, { dtype = "float32", shape = hits }
  end,
  cost = costs.per_element(p.hash, 1),
})

return rules
