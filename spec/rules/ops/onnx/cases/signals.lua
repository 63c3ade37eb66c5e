-- Transforms, windows, random numbers and strings.
local cost = require("spec.support.function_costs")

local COSINE_TERM = cost.trig + 3 -- a - b * cos(c * n)
local UNIFORM = cost.random + 2 -- then a scale and a shift
local NORMAL = UNIFORM + (cost.log + cost.sqrt) // 2 + cost.trig -- Box-Muller: two values share a logarithm and a root

return {
  -- A transform of length n is 5 n log2(n) operations, and half as many on real numbers.
  { "DFT", { "f32[3,16,2]" }, gives = { "f32[3,16,2]" }, ops = 3 * 5 * 16 * 4 },
  { "DFT", { "f32[3,16,1]" }, { onesided = 1 }, when = "of real numbers",
    gives = { "f32[3,9,2]" }, ops = 3 * 5 * 16 * 4 // 2 },
  { "STFT", { "f32[1,64,1]", "i64[]={8}", "f32[16]" }, gives = { "f32[1,7,9,2]" }, ops = 7 * (16 + 5 * 16 * 4 // 2) },
  { "HannWindow", { "i64[]={10}" }, gives = { "f32[10]" }, ops = 10 * COSINE_TERM },
  { "HammingWindow", { "i64[]={10}" }, gives = { "f32[10]" }, ops = 10 * COSINE_TERM },
  { "BlackmanWindow", { "i64[]={10}" }, gives = { "f32[10]" }, ops = 10 * 2 * COSINE_TERM },
  -- Each weight lies on a slope, clipped on both sides.
  { "MelWeightMatrix", { "i64[]={5}", "i64[]={16}", "i64[]={8000}", "f32[]={0}", "f32[]={4000}" },
    gives = { "f32[9,5]" }, ops = 9 * 5 * (2 + 2) },

  { "RandomUniform", {}, { shape = { 2, 3 } }, gives = { "f32[2,3]" }, ops = 6 * UNIFORM, written = 6 * 4 },
  { "RandomUniformLike", { "f32[2,3]" }, gives = { "f32[2,3]" }, ops = 6 * UNIFORM, read = 0 },
  { "RandomNormal", {}, { shape = { 2, 3 } }, gives = { "f32[2,3]" }, ops = 6 * NORMAL },
  { "RandomNormalLike", { "f32[2,3]" }, gives = { "f32[2,3]" }, ops = 6 * NORMAL, read = 0 },
  { "Bernoulli", { "f32[2,3]" }, gives = { "f32[2,3]" }, ops = 6 * (cost.random + 1) },
  -- A running total of the probabilities, then a binary search among 8 classes for each sample.
  { "Multinomial", { "f32[2,8]" }, { sample_size = 5 },
    gives = { "i32[2,5]" }, ops = 2 * 8 * (cost.exp + 1) + 2 * 5 * (cost.random + 3) },

  { "StringConcat", { "string[2,1]", "string[3]" }, gives = { "string[2,3]" }, ops = 6 * cost.hash, marked = true },
  { "StringNormalizer", { "string[4]" }, { stopwords = { "the" } },
    gives = { "string[?]" }, ops = 4 * cost.hash, marked = true },
  { "StringSplit", { "string[4]" }, gives = { "string[4,?]", "i64[4]" }, ops = 4 * cost.hash, marked = true },
  { "RegexFullMatch", { "string[4]" }, { pattern = "a*" }, gives = { "bool[4]" }, ops = 4 * cost.hash, marked = true },
  -- Each token starts an n-gram of each of the two lengths.
  { "TfIdfVectorizer", { "i64[2,6]" },
    { mode = "TF", min_gram_length = 1, max_gram_length = 2, max_skip_count = 0,
      pool_int64s = { 1, 2, 1, 2 }, ngram_counts = { 0, 2 }, ngram_indexes = { 0, 1, 2 } },
    gives = { "f32[2,3]" }, ops = 2 * 6 * 2 * cost.hash },
}
