-- Operation counts of algorithms that several dialects have, and that fit no family.
local p = require("families.primitives")
local product = require("opcost.rules").product

local algorithms = {}

local OVERLAP = 4 * p.compare + 4 * p.add + p.multiply + p.divide + p.compare -- intersection over union, and its test

---The usual count for a fast transform: 5 n log2(n) on complex numbers, and half as many on real ones.
---@param transforms integer
---@param length integer
---@param real boolean
---@return number
function algorithms.fft(transforms, length, real)
  return product(transforms, length, math.ceil(math.log(math.max(length, 1), 2))) * (real and 2.5 or 5)
end

---Non-maximum suppression: each class sorts its boxes, and each box that it keeps is held against the others.
---@param scores opcost.Tensor
---@param boxes integer
---@param limit opcost.Tensor? the most boxes to keep
---@return opcost.Work
function algorithms.suppression(scores, boxes, limit)
  local value = limit and limit.value
  local kept = math.max(math.min(value and value[1] or boxes, boxes), 0)
  return {
    ops = product(scores.elements, math.ceil(math.log(math.max(boxes, 2), 2)) + product(kept, OVERLAP)),
    inaccurate = "how many boxes are kept depends on data, and counts as the most allowed",
  }
end

return algorithms
