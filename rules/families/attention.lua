-- Scaled dot-product attention as one kernel: the scores never reach memory. A mask gives no discount, but keys
-- outside a sliding window or beyond a cache's fill are skipped.
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local roles = require("families.roles")
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

---Sets `kv_length` to the keys that a query attends to, and drops a `window` that hides none.
---@param geometry table
---@return number keys summed over the batch
local function attended_keys(geometry)
  local lengths = geometry.kv_lengths or { geometry.kv_length }
  local window = geometry.window
  local keys = 0
  geometry.kv_lengths, geometry.window = nil, nil
  for _, length in ipairs(lengths) do
    if window and window < length then geometry.window = window end
    keys = sum(keys, math.min(length, window or length))
  end
  geometry.kv_length = -(-keys // #lengths) -- the mean, rounded up
  if #lengths == geometry.batch then return keys end
  return product(geometry.batch, geometry.kv_length)
end

---@param op opcost.Op
---@param geometry table `batch`, `heads`, `q_length`, `kv_length`, `head_size`; optionally `kv_heads`, `value_size`,
---`causal`, `softcap`, `projection_macs`, and the tensors `query`, `key`, `value` and `mask` (or true); `window`, the
---most keys that one query sees; and `kv_lengths`, a length for each sequence, in place of `kv_length`
---@return opcost.Work
local function attention(op, geometry)
  local query = roles.assign(op, "attention", geometry).query or operands.input(op, 1)
  geometry.kv_heads = geometry.kv_heads or geometry.heads
  geometry.value_size = geometry.value_size or geometry.head_size
  geometry.causal = geometry.causal or false
  geometry.mask = geometry.mask or false
  geometry.softcap = geometry.softcap or false
  geometry.projection_macs = geometry.projection_macs or 0
  local scores = product(geometry.heads, geometry.q_length, attended_keys(geometry))
  local per_score = p.multiply + normalization.weights.softmax
  if geometry.mask then per_score = per_score + p.add end
  if geometry.softcap then per_score = per_score + p.tanh + p.multiply end
  local macs_per_score = sum(geometry.head_size, geometry.value_size)
  return {
    family = "attention",
    geometry = geometry,
    dtype = query.dtype,
    macs = sum(operands.macs(scores, macs_per_score), geometry.projection_macs),
    ops = product(scores, per_score),
  }
end

return attention
