-- Ops on strings, and parsers of records.
local cost = require("spec.support.function_costs")
local kit = require("spec.rules.ops.tensorflow.cases_kit")

local join, merge, tensor = kit.join, kit.merge, kit.tensor

local TEXTS, TEXT, KEYS, NONE = "string[2,3]", "string[]", "string[1]", "string[0]"

-- A string's length is data, so each counts as a short one.
local HASH = cost.hash

local function on_six(ops, inputs, attrs, result)
  return { ops, inputs, attrs, gives = { result }, ops = 6 * HASH }
end

---The time of a parser depends on data, and is not counted.
local function parser(ops, inputs, attrs, gives)
  return { ops, inputs, attrs, gives = gives, ops = 0, marked = true }
end

-- A batch of 4 records, each with a sparse feature of integers and a dense one of 3 floats.
local BATCH, DEFAULT = "string[4]", "f32[3]"
local FEATURES = { sparse_types = { "int64" }, Tdense = { "float32" }, dense_shapes = { tensor(DEFAULT) } }
local PARSED = { "i64[?,2]", "i64[?]", "i64[2]", "f32[4,3]" }

-- A sequence has the dense feature as its context, and a list of 5 floats for each step.
local SEQUENCE = {
  Tcontext_dense = { "float32" },
  context_dense_shapes = { tensor(DEFAULT) },
  Nfeature_list_dense = 1,
  feature_list_dense_types = { "float32" },
  feature_list_dense_shapes = { tensor("f32[5]") },
}
local PARSED_SEQUENCES = { "f32[4,3]", "f32[4,?,5]", "i64[4]" }

return kit.rows {
  on_six({ "StringLower", "StringUpper", "StringStrip", "EncodeBase64", "DecodeBase64" }, { TEXTS }, {}, TEXTS),
  on_six("AsString", { "f32[2,3]" }, {}, TEXTS),
  on_six("StringToNumber", { TEXTS }, {}, "f32[2,3]"),
  on_six("StringLength", { TEXTS }, {}, "i32[2,3]"),
  on_six("StringJoin", { TEXT, TEXTS }, {}, TEXTS),
  on_six("Substr", { TEXTS, "i32[]", "i32[]" }, {}, TEXTS),
  on_six("StringFormat", { "f32[2,3]" }, {}, TEXT),
  on_six("RegexReplace", { TEXTS, TEXT, TEXT }, {}, TEXTS),
  on_six("StaticRegexReplace", { TEXTS }, { pattern = "a", rewrite = "b" }, TEXTS),
  on_six("RegexFullMatch", { TEXTS, TEXT }, {}, "bool[2,3]"),
  on_six("StaticRegexFullMatch", { TEXTS }, { pattern = "a" }, "bool[2,3]"),
  on_six({ "StringToHashBucket", "StringToHashBucketFast" }, { TEXTS }, { num_buckets = 9 }, "i64[2,3]"),
  on_six("StringToHashBucketStrong", { TEXTS }, { num_buckets = 9, key = { 1, 2 } }, "i64[2,3]"),
  on_six("_TensorToHashBucketFast", { "i32[2,3]" }, { num_buckets = 9 }, "i64[2,3]"),
  on_six("Fingerprint", { TEXTS, TEXT }, {}, "u8[2,8]"),
  on_six("DecodePaddedRaw", { TEXTS, "i32[]={20}" }, { out_type = "float32" }, "f32[2,3,5]"),
  on_six("ReduceJoin", { TEXTS, "i32[]={1}" }, {}, "string[2]"),
  on_six("UnsortedSegmentJoin", { TEXTS, "i32[2]", "i32[]={5}" }, {}, "string[5,3]"),
  on_six("UnicodeScript", { "i32[2,3]" }, {}, "i32[2,3]"),
  on_six("UnicodeTranscode", { TEXTS }, { input_encoding = "UTF-8", output_encoding = "UTF-16-BE" }, TEXTS),
  on_six("UnicodeEncode", { "i32[6]", "i64[3]={0,2,6}" }, { output_encoding = "UTF-8" }, "string[2]"),

  -- The number of results depends on data.
  { "DecodeRaw", { TEXTS }, { out_type = "uint8" }, gives = { "u8[2,3,?]" }, ops = 6 * HASH, marked = true },
  { { "StringSplit", "StringSplitV2" }, { BATCH, TEXT },
    gives = { "i64[?,2]", "string[?]", "i64[2]" }, ops = 4 * HASH, marked = true },
  { "UnicodeDecode", { BATCH }, { input_encoding = "UTF-8" },
    gives = { "i64[5]", "i32[?]" }, ops = 4 * HASH, marked = true },
  { "StringNGrams", { BATCH, "i64[3]={0,1,4}" }, {
    separator = " ", ngram_widths = { 2 }, left_pad = "", right_pad = "", pad_width = 0,
    preserve_short_sequences = false,
  }, gives = { "string[?]", "i64[3]" }, ops = 4 * HASH, marked = true },

  parser({ "DecodeCompressed", "DecodeJSONExample" }, { TEXTS }, {}, { TEXTS }),
  parser("DecodeCSV", { BATCH, "f32[1]", "i64[0]" }, {}, { "f32[4]", "i64[4]" }),
  parser("SerializeTensor", { "f32[2,3]" }, {}, { TEXT }),
  parser("ParseTensor", { TEXT }, { out_type = "float32" }, { "f32[*]" }),
  parser("ParseExample", { BATCH, NONE, TEXT, TEXT, DEFAULT }, FEATURES, PARSED),
  parser("ParseExampleV2", { BATCH, NONE, KEYS, KEYS, KEYS, DEFAULT },
    merge(FEATURES, { num_sparse = 1, ragged_value_types = { "float32" }, ragged_split_types = { "int32" } }),
    join(PARSED, { "f32[?]", "i32[5]" })),
  parser("ParseSingleExample", { TEXT, DEFAULT },
    merge(FEATURES, { num_sparse = 1, sparse_keys = { "a" }, dense_keys = { "b" } }),
    { "i64[?,1]", "i64[?]", "i64[1]", "f32[3]" }),
  parser("ParseSequenceExample", { BATCH, NONE, DEFAULT }, merge(SEQUENCE, {
    Ncontext_dense = 1, context_dense_keys = { "a" }, feature_list_dense_keys = { "b" }, context_sparse_keys = {},
    feature_list_sparse_keys = {}, feature_list_dense_missing_assumed_empty = {},
  }), PARSED_SEQUENCES),
  parser("ParseSequenceExampleV2", { BATCH, NONE, NONE, KEYS, NONE, NONE, KEYS, NONE, "bool[1]", DEFAULT }, SEQUENCE,
    PARSED_SEQUENCES),
  parser("ParseSingleSequenceExample", { TEXT, NONE, TEXT, TEXT, DEFAULT, TEXT },
    merge(SEQUENCE, { Ncontext_dense = 1, Ncontext_sparse = 0, Nfeature_list_sparse = 0 }), { "f32[3]", "f32[?,5]" }),
}
