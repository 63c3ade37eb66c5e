-- Sliding-window pools. A global pool is a reduction.
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")
local roles = require("families.roles")
local product, sum = rules.product, rules.sum

-- Operations for each element of a window, and for each result.
local KINDS = {
  max = { p.compare, 0 },
  average = { p.add, p.multiply },
  lp = { p.multiply + p.add, p.sqrt },
}

---The geometry is the forward pool's, for its gradient too.
---@param op opcost.Op
---@param g table `kind`, `batch`, `channels` and the lists `input`, `output` and `kernel`; optionally `strides`,
---`channels_last`, `gradient` and the tensor `source`
---@return opcost.Work
local function pool(op, g)
  roles.assign(op, "pool", g)
  g.strides = g.strides or operands.ones(#g.kernel)
  g.channels_last, g.gradient = g.channels_last or false, g.gradient or false
  g.returns_indices = op:output(2) ~= nil
  local per_tap, per_result = table.unpack(KINDS[g.kind])
  return {
    family = "pool",
    geometry = g,
    dtype = operands.output(op).dtype,
    ops = product(g.batch, g.channels, g.output, sum(product(g.kernel, per_tap), per_result)),
  }
end

return pool
