-- Tensors that are made from a shape and a few numbers. An input gives only its shape or its dtype.
local counters = require("ops.aten.common.counters")
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local forms = require("ops.aten.common.forms")
local free = require("families.free")
local p = require("families.primitives")

local rules = require("opcost.rules").new { dialect = "aten" }
local define, names = forms.define, forms.names

rules:cost(define([[
  zeros zeros_like new_zeros zero(_) ones ones_like new_ones full full_like new_full fill(_) scalar_tensor
  arange range linspace logspace eye tril_indices triu_indices fft_fftfreq fft_rfftfreq prims:iota
]], copy.fill))

rules:shape(names("zeros new_zeros"), counters.filled(0))
rules:shape(names("ones new_ones"), counters.filled(1))
rules:shape(names("full new_full scalar_tensor"), counters.filled())

-- These take memory, and start no kernel.
rules:cost(define("empty empty_like empty_strided empty_permuted new_empty new_empty_strided", free.shape))

local COSINE_TERM = p.trig + p.scaled_add + p.multiply

for text, weight in next, {
  ["hann_window hamming_window"] = COSINE_TERM,
  blackman_window = 2 * COSINE_TERM,
  bartlett_window = p.scaled_add + p.logic,
  kaiser_window = p.special,
} do
  rules:cost(define(text, function(op) return elementwise(op, weight) end))
end

return rules
