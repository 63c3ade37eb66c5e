-- A product or a convolution that a rewrite has given quantised operands. It stays the op that it was, in any dialect,
-- and two attributes tell its family what the op's definition does not.
local operands = require("families.operands")
local p = require("families.primitives")
local rules = require("opcost.rules")

local quantized = {
  WEIGHTS = "opcost.quantized", -- the role of the operand that has the weights: "weights", or "source" on the left
  GROUP = "opcost.scale_group", -- how many weights share a scale, where the graph has no tensor of scales
}

---The op holds its scales, in its result's dtype, and reads them with its weights.
---@param op opcost.Op
---@param work opcost.Work
---@param weights opcost.Tensor
local function add_scales(op, work, weights)
  local group = op.attrs[quantized.GROUP]
  if not group then return end
  local scales = -(-weights.elements // group) -- rounded up
  work.persistent = false
  work.persistent_bytes = operands.bytes(operands.output(op), scales)
  work.read = { [weights.position] = rules.sum(weights.bytes, work.persistent_bytes) }
end

---Adds the rescaling of each result, or the dequantising of each weight where only the weights are quantised.
---@param op opcost.Op
---@param work opcost.Work
---@param results integer
---@return opcost.Work
function quantized.complete(op, work, results)
  local role = op.attrs[quantized.WEIGHTS]
  if not role then return work end
  local geometry = work.geometry
  local source, weights = geometry.operands.source, geometry.operands.weights
  if role == "source" then source, weights = weights, source end
  work.dtype = source.dtype
  geometry.element_bits = source.bits
  add_scales(op, work, weights)
  if source.dtype:find("int") or source.bits <= weights.bits then
    local rescale = operands.output(op).bits > source.bits and p.dequantize or p.quantize
    geometry.epilogue = geometry.epilogue + rescale
    work.ops = rules.sum(work.ops, rules.product(results, rescale))
  else
    work.ops = rules.sum(work.ops, rules.product(weights.elements, p.dequantize))
  end
  return work
end

return quantized
