-- onnxruntime's grouped-query attention.
local angles = require("ops.onnx.common.angles")
local api = require("opcost.rules")
local attention = require("families.attention")
local attribute = require("ops.onnx.common.attribute")
local caches = require("ops.onnx.common.caches")
local dims = require("shapes.dims")
local groups = require("ops.onnx.microsoft.groups")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "onnx", domain = "com.microsoft" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

local PAST_KEYS, PAST_VALUES = 4, 5 -- the inputs
local PRESENT_KEYS, PRESENT_VALUES = 2, 3 -- the outputs

---The other inputs, which differ between the two ops.
---@class onnx.GroupedInputs
---@field total_length integer
---@field lengths integer of each sequence
---@field uncounted integer how many tokens those lengths leave out
---@field cosines integer which the sines follow
---@field bias integer? added to the scores; an op that cannot have one always has a mask

local DENSE = { total_length = 7, lengths = 6, uncounted = 1, cosines = 8, bias = 11 }
local SPARSE = { total_length = 8, lengths = 9, uncounted = 0, cosines = 10 }

---The tokens of each sequence, old and new. `total_sequence_length` is only a bound on them: under a mask of fixed
---length it is the cache's size, however empty the cache is.
---@param op opcost.Op
---@param at onnx.GroupedInputs
---@param new_length integer
---@return number[] lengths one for each sequence, or one for all
---@return string? guess
local function total_tokens(op, at, new_length)
  local lengths = caches.lengths(op:input(at.lengths), at.uncounted)
  if lengths then return lengths end
  local stated = operands.known_scalar(op, at.total_length)
  local past = op:input(PAST_KEYS)
  if stated then
    local is_cache_size = past and past:dim(3) == stated and stated > new_length
    return { math.max(stated, 0) }, is_cache_size and caches.UNKNOWN_FILL or nil
  end
  if not past then return { new_length } end
  return { api.sum(past:dim(3), new_length) }, "total_sequence_length depends on data, and counts as past plus new"
end

---A cache is updated in place if it has room for every token, or keeps only a window of them.
---@param op opcost.Op
---@param at onnx.GroupedInputs
---@param lengths number[]
---@return boolean
local function is_buffer(op, at, lengths)
  local past = op:input(PAST_KEYS)
  if not past then return false end
  if attribute.flag(op, "sliding_window_cache") then return true end
  local longest = operands.known_scalar(op, at.total_length) or 0
  for _, length in ipairs(lengths) do
    longest = math.max(longest, length)
  end
  return past:dim(3) >= longest
end

---@param op opcost.Op
---@param at onnx.GroupedInputs
---@return opcost.Work
local function grouped_cost(op, at)
  local query = input(op, 1)
  local batch, length, width = table.unpack(measure.dims(query, 3))
  local heads, kv_heads, in_first_input = groups.heads(op)
  local head_size = measure.share(width, in_first_input)
  local lengths, guess = total_tokens(op, at, length)
  local work = attention(op, {
    head_attributes = { heads = "num_heads", kv_heads = "kv_num_heads" },
    query = query,
    key = op:input(2) or query,
    value = op:input(3) or query,
    mask = not at.bias or op:input(at.bias) ~= nil,
    batch = batch,
    heads = heads,
    kv_heads = kv_heads,
    q_length = length,
    kv_lengths = lengths,
    window = caches.local_window(op),
    head_size = head_size,
    causal = attribute.flag(op, "causal", true),
    softcap = attribute.number(op, "softcap", 0) ~= 0,
  })
  if attribute.flag(op, "do_rotary") then
    work.ops = api.sum(work.ops, api.product(batch, length, heads + kv_heads, head_size, p.rotary))
  end
  work.inaccurate = guess
  work.read = {}
  local cosines = op:input(at.cosines)
  if cosines then angles.read_rows(work, cosines, api.product(batch, length)) end
  if is_buffer(op, at, lengths) then
    caches.update_in_place(op, work, PAST_KEYS, PRESENT_KEYS)
    caches.update_in_place(op, work, PAST_VALUES, PRESENT_VALUES)
  end
  return work
end

---A cache that is longer than the whole sequence is a buffer, and keeps its length.
---@param op opcost.Op
---@param past integer the input
---@param needed integer[] the shape that holds the whole sequence
---@return opcost.TensorSpec
local function present_cache(op, past, needed)
  if not op:input(past) then return like(op, needed) end
  local old = shape_of(op, past, 4)
  if attribute.flag(op, "sliding_window_cache") then return like(op, old, past) end
  return like(op, shapes.with(old, 3, dims.max(old[3], needed[3])), past)
end

rules:op("GroupQueryAttention", {
  shape = function(op)
    local y, head_size = groups.result_shape(op, 3)
    local batch, length = y[1], y[2]
    local heads, kv_heads = groups.heads(op)
    local total_length = operands.dim(op, DENSE.total_length)
    local needed = { batch, kv_heads, total_length, head_size }
    local keys = present_cache(op, PAST_KEYS, needed)
    local values = present_cache(op, PAST_VALUES, needed)
    return like(op, y), keys, values, like(op, { batch, heads, length, total_length })
  end,
  cost = function(op) return grouped_cost(op, DENSE) end,
})

-- Its mask of blocks, like any other mask, gives no discount.
rules:op("SparseAttention", {
  shape = function(op)
    local y = groups.result_shape(op, 3)
    return like(op, y), input(op, PAST_KEYS), input(op, PAST_VALUES)
  end,
  cost = function(op) return grouped_cost(op, SPARSE) end,
})

return rules
