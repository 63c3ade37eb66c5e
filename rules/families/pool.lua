-- Sliding-window pools. A global pool is a reduction.
local operands = require("families.operands")
local p = require("families.primitives")
local roles = require("families.roles")
local rules = require("opcost.rules")
local product, sum = rules.product, rules.sum

-- Operations for each element of a window, and for each result.
local KINDS = {
  max = { p.compare, 0 },
  sum = { p.add, 0 },
  average = { p.add, p.multiply },
  lp = { p.multiply + p.add, p.sqrt },
}

---The geometry is the forward pool's, for its gradient too.
---@param op opcost.Op
---@param geometry table `kind`, `batch`, `channels` and the lists `input`, `output` and `kernel`; optionally `strides`,
---`channels_last`, `gradient` and the tensor `source`
---@return opcost.Work
local function pool(op, geometry)
  roles.assign(op, "pool", geometry)
  geometry.strides = geometry.strides or operands.ones(#geometry.kernel)
  geometry.channels_last = geometry.channels_last or false
  geometry.gradient = geometry.gradient or false
  geometry.returns_indices = op:output(2) ~= nil
  local per_tap, per_result = table.unpack(KINDS[geometry.kind])
  local per_window = sum(product(geometry.kernel, per_tap), per_result)
  return {
    family = "pool",
    geometry = geometry,
    dtype = operands.output(op).dtype,
    ops = product(geometry.batch, geometry.channels, geometry.output, per_window),
  }
end

return pool
