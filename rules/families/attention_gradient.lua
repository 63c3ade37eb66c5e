-- The gradient of fused attention. It computes the scores again, and four more products give the gradients of the
-- values, the scores, the queries and the keys.
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

local GRADIENTS_PER_PRODUCT = 2

---@param work opcost.Work of the forward attention, which it changes
---@return opcost.Work
return function(work)
  local geometry, forward_macs = work.geometry, work.macs
  local scores = product(geometry.batch, geometry.heads, geometry.q_length, geometry.kv_length)
  work.recomputed_macs = product(scores, geometry.head_size)
  work.macs = sum(product(GRADIENTS_PER_PRODUCT, forward_macs), work.recomputed_macs)
  work.ops = product(GRADIENTS_PER_PRODUCT, work.ops)
  geometry.gradient = true
  if work.macs > 0 then geometry.share = forward_macs / work.macs end
  return work
end
