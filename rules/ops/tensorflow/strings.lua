-- Ops on strings.
local costs = require("ops.tensorflow.common.costs")
local dims = require("shapes.dims")
local operands = require("ops.tensorflow.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")
local sparse_tensors = require("ops.tensorflow.common.sparse_tensors")

local input = operands.input

local rules = require("opcost.rules").new { dialect = "tensorflow" }

local retyped = operands.retyped

local FINGERPRINT_BYTES = 8
local BITS_PER_BYTE = 8

rules:op({
  "AsString", "StringLower", "StringUpper", "StringStrip", "RegexReplace", "StaticRegexReplace", "EncodeBase64",
  "DecodeBase64", "UnicodeTranscode",
}, { shape = retyped("string"), cost = costs.strings })

rules:op({ "StringToHashBucket", "StringToHashBucketFast", "StringToHashBucketStrong", "_TensorToHashBucketFast" }, {
  shape = retyped("int64"),
  cost = costs.strings,
})

rules:op({ "RegexFullMatch", "StaticRegexFullMatch" }, { shape = retyped("bool"), cost = costs.strings })
rules:op({ "StringLength", "UnicodeScript" }, { shape = retyped("int32"), cost = costs.strings })
rules:op("StringFormat", { shape = operands.scalar_of("string"), cost = costs.strings })

rules:op("StringToNumber", {
  defaults = { out_type = "float32" },
  shape = operands.retyped_by("out_type"),
  cost = costs.strings,
})

rules:op({ "StringJoin", "Substr" }, {
  shape = function(op) return { dtype = "string", shape = shapes.broadcast_all(operands.inputs(op)) } end,
  cost = costs.per_element(p.hash),
})

rules:op("Fingerprint", {
  shape = function(op)
    local shape = operands.at_least(op, 1, 1)
    local rows = shape and shape[1] or -1
    return { dtype = "uint8", shape = { rows, FINGERPRINT_BYTES } }
  end,
  cost = costs.strings,
})

-- The padded form states the bytes of each string.
rules:op({ "DecodeRaw", "DecodePaddedRaw" }, {
  shape = function(op)
    local dtype = op.attrs.out_type
    local element_bits = operands.bits(dtype)
    local length = -1
    if op:input(2) and element_bits then
      local string_bits = dims.multiply(operands.dim(op, 2), BITS_PER_BYTE)
      length = dims.floor_divide(string_bits, element_bits)
    end
    return { dtype = dtype, shape = shapes.join(operands.shape(op, 1), { length }) }
  end,
  cost = costs.strings,
})

rules:op({ "StringSplit", "StringSplitV2" }, {
  outputs = { "indices", "values", "shape" },
  shape = function(op) return sparse_tensors.parts("string", 2, { operands.length(op, 1), -1 }) end,
  cost = costs.strings,
})

rules:op("StringNGrams", {
  outputs = { "ngrams", "ngrams_splits" },
  shape = function(op) return { dtype = "string", shape = { -1 } }, input(op, 2) end,
  cost = costs.strings,
})

rules:op("UnicodeDecode", {
  defaults = { Tsplits = "int64" },
  outputs = { "row_splits", "char_values" },
  shape = function(op)
    local rows = dims.product(operands.shape(op, 1))
    return sparse_tensors.row_splits(op, rows), { dtype = "int32", shape = { -1 } }
  end,
  cost = costs.strings,
})

rules:op("UnicodeEncode", {
  shape = function(op) return { dtype = "string", shape = { sparse_tensors.rows_in_splits(op, 2) } } end,
  cost = costs.strings,
})

return rules
