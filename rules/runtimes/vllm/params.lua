-- The parameters of vLLM's own kernels. The defaults are rounded from a fit to the H100.
local rules = require("opcost.rules").new {}

local RANGE = 20 -- a fit may move a parameter this many times either way, since each card has other kernels

---@param name string
---@param default number
---@param description string
---@param max number?
local function param(name, default, description, max)
  return rules:param(name, default, { min = default / RANGE, max = max or default * RANGE, description = description })
end

param("scaled_share", 0.8, "8-bit products: share of the peak within a step", 1)
param("scaled_feed_bytes", 150, "8-bit products: bytes that a multiprocessor loads in a cycle")
param("scaled_store_bytes", 16, "8-bit products: bytes that a multiprocessor stores in a cycle")
param("scaled_step_cycles", 100, "8-bit products: the least time of a step along k")
param("scaled_start_cycles", 3000, "8-bit products: starting and ending the kernel")
param("scaled_stall_ns", 30, "8-bit products: what main memory adds to a step")
param("quantize_row_cycles", 1500, "quantising a product's input: a row")
param("quantize_element_cycles", 0.35, "quantising a product's input: an element")

param("paged_share", 0.9, "prefill: share of the peak within a step", 1)
param("paged_score_cycles", 0.05, "prefill: the softmax of one score")
param("paged_prefill_cycles", 6800, "prefill: starting and ending a tile")
param("paged_tail", 0.5, "prefill: the wait for the last tile, in what the longest takes above the mean")
param("paged_key_cycles", 0.22, "decoding: an element of a key, with that of its value")
param("paged_decode_cycles", 4000, "decoding: starting and ending a tile")
param("paged_query_cycles", 0.22, "attention: an element of a tile's queries, with that of its results")
param("paged_fill", 1.5, "attention: keys are split until there are this many blocks for each multiprocessor")
param("paged_combine_cycles", 800, "attention: combining the parts of split keys")
param("paged_part_cycles", 0.6, "attention: what each part adds to that, for each element of a head")
param("append_loads", 23, "appending to the cache: a block's time, in loads")
param("record_attention_ns", 2800, "what timing attention by itself, as a CUDA graph of one call, adds")

param("peer_barrier_ns", 4600, "vLLM's all-reduce: one exchange with every other device, less its bytes")
param("peer_share", 0.7, "vLLM's all-reduce: share of a link's bandwidth that is reached", 1)

-- Fitted to whole tokens on the H200. They are mostly the host's time, so they serve every card.
rules:param("step_ns", 1000000, { min = 0, max = 1e8, description = "the server's own work in a step" })
rules:param("sequence_ns", 65000, {
  min = 0,
  max = 1e7,
  description = "what each sequence adds to that, with its share of other requests' prompts",
})

return rules
