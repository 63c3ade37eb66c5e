-- Random numbers and samplers.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local free = kit.free

local SHAPE, SEED, SCALAR = "i32[2]={2,3}", "i64[2]", "f32[]"
local KEY, COUNTER, ALGORITHM = "u64[1]", "u64[2]", "i32[]={1}"
local STATE, STATE_ALGORITHM = "resource[]<i64[3]>", "i64[]={1}"
local LOW, HIGH = "i64[]={0}", "i64[]={9}"
local FLOAT32, INT64 = { dtype = "float32" }, { dtype = "int64" }

-- In the Box-Muller method, two numbers share a logarithm and a root.
local NORMAL = cost.random + (cost.log + cost.sqrt) // 2 + cost.trig
local REJECTION = NORMAL + cost.special -- one candidate, and its test

---Six numbers of that dtype.
local function draws(ops, inputs, attrs, dtype, weight)
  return { ops, inputs, attrs, gives = { dtype .. "[2,3]" }, ops = 6 * weight }
end

local CLASSES = "i64[2,3]"
local CANDIDATES = { "i64[5]", "f32[2,3]", "f32[5]" }
local SAMPLING = { num_true = 3, num_sampled = 5, unique = true }
local CROP = { "i32[3]", "i32[3]", "f32[1,1,4]" }

-- A running sum of 14 exponentials, and 10 searches among 7 sums.
local MULTINOMIAL = 14 * (cost.exp + 1) + 10 * (cost.random + 3)

return kit.rows {
  draws("RandomUniform", { SHAPE }, FLOAT32, "f32", cost.random),
  draws("RandomUniformInt", { SHAPE, LOW, HIGH }, { Tout = "int64" }, "i64", cost.random),
  draws("StatelessRandomUniform", { SHAPE, SEED }, {}, "f32", cost.random),
  draws("StatelessRandomUniformInt", { SHAPE, SEED, LOW, HIGH }, INT64, "i64", cost.random),
  draws("StatelessRandomUniformFullInt", { SHAPE, SEED }, {}, "u64", cost.random),
  draws("StatelessRandomUniformV2", { SHAPE, KEY, COUNTER, ALGORITHM }, {}, "f32", cost.random),
  draws("StatelessRandomUniformIntV2", { SHAPE, KEY, COUNTER, ALGORITHM, LOW, HIGH }, INT64, "i64", cost.random),
  draws("StatelessRandomUniformFullIntV2", { SHAPE, KEY, COUNTER, ALGORITHM }, {}, "u64", cost.random),
  draws("StatefulUniform", { STATE, STATE_ALGORITHM, SHAPE }, {}, "f32", cost.random),
  draws("StatefulUniformInt", { STATE, STATE_ALGORITHM, SHAPE, LOW, HIGH }, {}, "i64", cost.random),
  draws("StatefulUniformFullInt", { STATE, STATE_ALGORITHM, SHAPE }, {}, "u64", cost.random),
  { "RandomIndexShuffle", { "i64[20]", "i64[3]", HIGH }, gives = { "i64[20]" }, ops = 20 * cost.random },

  draws({ "RandomStandardNormal", "TruncatedNormal" }, { SHAPE }, FLOAT32, "f32", NORMAL),
  draws({ "StatelessRandomNormal", "StatelessTruncatedNormal" }, { SHAPE, SEED }, {}, "f32", NORMAL),
  draws({ "StatelessRandomNormalV2", "StatelessTruncatedNormalV2" }, { SHAPE, KEY, COUNTER, ALGORITHM }, {},
    "f32", NORMAL),
  draws({ "StatefulStandardNormalV2", "StatefulTruncatedNormal" }, { STATE, STATE_ALGORITHM, SHAPE }, {},
    "f32", NORMAL),
  draws("ParameterizedTruncatedNormal", { SHAPE, SCALAR, SCALAR, SCALAR, SCALAR }, FLOAT32, "f32", NORMAL),
  draws("StatelessParameterizedTruncatedNormal", { SHAPE, SEED, SCALAR, SCALAR, SCALAR, SCALAR }, FLOAT32,
    "f32", NORMAL),

  draws({ "RandomGamma", "RandomPoisson" }, { "i32[1]={2}", "f32[3]" }, {}, "f32", REJECTION),
  draws("RandomPoissonV2", { "i32[1]={2}", "f32[3]" }, {}, "i64", REJECTION),
  draws({ "StatelessRandomGammaV2", "StatelessRandomPoisson" }, { SHAPE, SEED, "f32[3]" }, FLOAT32, "f32", REJECTION),
  draws("StatelessRandomGammaV3", { SHAPE, KEY, COUNTER, ALGORITHM, "f32[3]" }, FLOAT32, "f32", REJECTION),
  draws("StatelessRandomBinomial", { SHAPE, SEED, SCALAR, SCALAR }, {}, "i64", REJECTION),
  draws("StatefulRandomBinomial", { STATE, STATE_ALGORITHM, SHAPE, SCALAR, SCALAR }, {}, "i64", REJECTION),

  -- One random number for each row.
  { "RandomShuffle", { "f32[5,3]" }, gives = { "f32[5,3]" }, ops = 5 * cost.random, written = 15 * 4 },
  { "StatelessShuffle", { "f32[5,3]", KEY, COUNTER, ALGORITHM }, gives = { "f32[5,3]" }, ops = 5 * cost.random },
  { "Multinomial", { "f32[2,7]", "i32[]={5}" }, gives = { "i64[2,5]" }, ops = MULTINOMIAL },
  { "StatelessMultinomial", { "f32[2,7]", "i32[]={5}", SEED }, gives = { "i64[2,5]" }, ops = MULTINOMIAL },

  { {
    "UniformCandidateSampler", "LogUniformCandidateSampler", "LearnedUnigramCandidateSampler",
    "FixedUnigramCandidateSampler", "ThreadUnsafeUnigramCandidateSampler",
  }, { CLASSES }, kit.merge(SAMPLING, { range_max = 100 }), gives = CANDIDATES, ops = 5 * (cost.random + cost.exp) },
  { "AllCandidateSampler", { CLASSES }, SAMPLING, gives = CANDIDATES, ops = 5 * (cost.random + cost.exp) },
  { "ComputeAccidentalHits", { CLASSES, "i64[5]" }, { num_true = 3 },
    gives = { "i32[?]", "i64[?]", "f32[?]" }, ops = 6 * cost.hash, marked = true },

  free { "StatelessRandomGetAlg", {}, gives = { "i32[]" } },
  free { "StatelessRandomGetKeyCounter", { SEED }, gives = { KEY, COUNTER } },
  free { "StatelessRandomGetKeyCounterAlg", { SEED }, gives = { KEY, COUNTER, "i32[]" } },
  free { "RngReadAndSkip", { STATE, ALGORITHM, "u64[]" }, gives = { "i64[3]" } },
  free { "RngSkip", { STATE, STATE_ALGORITHM, "i64[]" }, gives = {} },
  free { "SampleDistortedBoundingBox", { "i32[3]", "f32[1,2,4]" }, gives = CROP },
  free { "SampleDistortedBoundingBoxV2", { "i32[3]", "f32[1,2,4]", SCALAR }, gives = CROP },
  free { "StatelessSampleDistortedBoundingBox", { "i32[3]", "f32[1,2,4]", SCALAR, SEED }, gives = CROP },
}
