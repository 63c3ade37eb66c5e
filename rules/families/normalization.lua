-- Ops that rescale each element by statistics of its row. Work done once a row is left out.
local operands = require("families.operands")
local p = require("families.primitives")
local product = require("opcost.rules").product
local roles = require("families.roles")

local MEAN, SQUARES, AFFINE = p.add, p.multiply + p.add, p.multiply + p.add
local STANDARDIZE = MEAN + p.add + SQUARES + p.multiply

local normalization = {}

-- Operations per element, by kind.
normalization.weights = {
  batch = AFFINE, -- stored statistics fold into the scale and the shift
  batch_training = STANDARDIZE + AFFINE,
  layer = STANDARDIZE + AFFINE,
  group = STANDARDIZE + AFFINE,
  instance = STANDARDIZE + AFFINE,
  standard = STANDARDIZE,
  rms = SQUARES + 2 * p.multiply,
  lp = SQUARES + p.multiply,
  local_response = p.multiply + AFFINE + p.pow + p.multiply, -- and one add for each channel of the window
  gradient = 2 * (STANDARDIZE + AFFINE),
  softmax = p.compare + p.add + p.exp + p.add + p.multiply,
  log_softmax = p.compare + p.add + p.exp + p.add + p.add,
  hardmax = 2 * p.compare,
  softmax_gradient = 2 * (p.multiply + p.add), -- y (g - sum(g y))
  log_softmax_gradient = p.add + p.exp + p.multiply + p.add, -- g - exp(y) sum(g)
}

local SOFTMAXES = {
  softmax = true, log_softmax = true, hardmax = true, softmax_gradient = true, log_softmax_gradient = true,
}

---Statistics are taken over `reduced` elements, `inner` apart; for the batch kinds, `reduced` counts the channels.
---@param op opcost.Op
---@param geometry table `kind`, `outer`, `reduced`, `inner`; optionally `extra` (more operations per element) and the
---tensor `source`
---@return opcost.Work
function normalization.sized(op, geometry)
  local family = SOFTMAXES[geometry.kind] and "softmax" or "normalization"
  local source = roles.assign(op, family, geometry).source or operands.input(op, 1)
  geometry.elements = product(geometry.outer, geometry.reduced, geometry.inner)
  geometry.extra = geometry.extra or 0
  return {
    family = family,
    geometry = geometry,
    dtype = geometry.dtype or source.dtype,
    ops = product(geometry.elements, normalization.weights[geometry.kind] + geometry.extra),
  }
end

---A normalisation of the first input over a run of axes; for the batch kinds, the axis of the channels.
---@param op opcost.Op
---@param kind string
---@param first integer
---@param last integer? `first` by default
---@param extra number? more operations per element
---@return opcost.Work
function normalization.over(op, kind, first, last, extra)
  local outer, reduced, inner = operands.extents(operands.input(op, 1), first, last)
  return normalization.sized(op, { kind = kind, outer = outer, reduced = reduced, inner = inner, extra = extra })
end

---The gradient of a normalisation. Its geometry keeps the forward kind as `of`.
---@param op opcost.Op
---@param forward opcost.Work
---@return opcost.Work
function normalization.gradient(op, forward)
  local geometry = forward.geometry --[[@as table]]
  geometry.of, geometry.kind = geometry.kind, "gradient"
  return normalization.sized(op, geometry)
end

---A group normalisation of the first input, whose first dim is the batch.
---@param op opcost.Op
---@param groups integer
---@param extra number? more operations per element
---@return opcost.Work
function normalization.in_groups(op, groups, extra)
  local _, batch, sample = operands.extents(operands.input(op, 1), 0)
  groups = math.max(math.min(groups, sample), 1)
  return normalization.sized(op, {
    kind = "group",
    outer = batch * groups,
    reduced = sample // groups,
    inner = 1,
    extra = extra,
  })
end

return normalization
