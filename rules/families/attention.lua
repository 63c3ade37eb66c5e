-- Scaled dot-product attention as one kernel: the scores never reach memory, and a mask gives no discount.
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")
local roles = require("families.roles")
local product, sum = rules.product, rules.sum

---@param op opcost.Op
---@param g table `batch`, `heads`, `q_length`, `kv_length`, `head_size`; optionally `kv_heads`, `value_size`, `causal`,
---`softcap`, `projection_macs`, and the tensors `query`, `key`, `value` and `mask` (or true)
---@return opcost.Work
local function attention(op, g)
  local query = roles.assign(op, "attention", g).query or operands.input(op, 1)
  g.kv_heads, g.value_size = g.kv_heads or g.heads, g.value_size or g.head_size
  g.causal, g.mask, g.softcap = g.causal or false, g.mask or false, g.softcap or false
  g.projection_macs = g.projection_macs or 0
  local scores = product(g.batch, g.heads, g.q_length, g.kv_length)
  local per_score = p.multiply + normalization.weights.softmax
  if g.mask then per_score = per_score + p.add end
  if g.softcap then per_score = per_score + p.tanh + p.multiply end
  return {
    family = "attention",
    geometry = g,
    dtype = query.dtype,
    macs = sum(product(scores, sum(g.head_size, g.value_size)), g.projection_macs),
    ops = product(scores, per_score),
  }
end

return attention
