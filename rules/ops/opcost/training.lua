-- The ops that the training rewrite adds where PyTorch has none that serves every dialect. Most have their family's
-- geometry as their attributes, and declare their outputs.
local api = require("opcost.rules")
local attention = require("families.attention")
local attention_gradient = require("families.attention_gradient")
local convolution = require("families.convolution")
local copy = require("families.copy")
local elementwise = require("families.elementwise")
local free = require("families.free")
local indexing = require("families.indexing")
local normalization = require("families.normalization")
local operands = require("families.operands")
local p = require("families.primitives")
local pool = require("families.pool")
local product = require("families.product")
local recurrent = require("families.recurrent")
local reduction = require("families.reduction")

local rules = api.new { dialect = "onnx" }
local input, output = operands.input, operands.output

local QUANTIZED_BITS = 8

---The op computes in the dtype of its result, as the forward op did under autocast; or in that of quantised operands.
---@param op opcost.Op
---@return table
local function geometry_of(op)
  local geometry = {}
  for name, value in next, op.attrs do geometry[name] = value end
  local decides = output(op)
  if input(op, 1).bits == QUANTIZED_BITS then decides = input(op, 1) end
  geometry.dtype = decides.dtype
  geometry.element_bits = decides.bits
  return geometry
end

---@param op opcost.Op
---@return opcost.TensorSpec
local function like_first(op) return { dtype = input(op, 1).dtype, shape = input(op, 1).shape } end

rules:cost({ "opcost:MatMulGradInput", "opcost:MatMulGradWeights", "opcost:RecurrentGradWeights" }, function(op)
  local geometry = geometry_of(op)
  geometry.fixed_layout = true
  return product.sized(op, geometry)
end)

-- A third input is only kept in memory.
rules:cost({ "opcost:ConvGradInput", "opcost:ConvGradFilter" }, function(op)
  local work = convolution(op, geometry_of(op))
  if op:input(3) then work.read = { [3] = 0 } end
  return work
end)

-- Inputs: query, key, value, mask, the result's gradient, the result, and each query's log-sum-exp.
rules:cost("opcost:AttentionGrad", function(op)
  local geometry = geometry_of(op)
  geometry.mask = op:input(4) or geometry.mask
  return attention_gradient(attention(op, geometry))
end)

rules:cost("opcost:RecurrentGradInput", function(op)
  local work = recurrent(op, geometry_of(op))
  local share = work.geometry.share or 1 -- of several layers, the geometry is one's
  work.macs, work.ops = work.macs / share, work.ops / share
  return work
end)

rules:cost({ "opcost:BatchNormTraining", "opcost:NormGradInput", "opcost:SoftmaxGrad" }, function(op)
  return normalization.sized(op, geometry_of(op))
end)

-- The sums of the gradient, and of its product with the normalised source.
rules:cost("opcost:NormGradWeights", function(op)
  local results = output(op).elements
  local work = reduction.to_output(op, "sum_square")
  local geometry = work.geometry
  if geometry and input(op, 1):dim(-1) == results then geometry.outer, geometry.inner = 1, results end
  return work
end)

rules:cost("opcost:PoolGrad", function(op)
  local work = pool(op, geometry_of(op))
  work.read = { [2] = 0 } -- the source gives only its shape
  return work
end)

rules:cost("opcost:ElementwiseGrad", function(op) return elementwise(op, op.attrs.weight + p.multiply) end)

---@param op opcost.Op
---@param work opcost.Work that writes so many bytes into its first input
---@return opcost.Work
local function in_place(op, work)
  if work.family == "shape" then return free.view(op) end
  work.alias = { 1 }
  return work
end

-- Inputs: the table that it adds into, the updates, and perhaps their indices.
rules:op("opcost:ScatterAdd", {
  shape = like_first,
  cost = function(op)
    local access = { table = input(op, 1), updates = input(op, 2), indices = op:input(3), in_place = true }
    access.elements, access.row, access.combine = op.attrs.elements, op.attrs.row, p.add
    return in_place(op, indexing.scatter(op, access))
  end,
})

rules:cost("opcost:ScatterGrad", function(op)
  local sizes = op.attrs
  local access = { table = input(op, 1), indices = op:input(2), elements = sizes.elements, row = sizes.row }
  return indexing.gather(op, access)
end)

-- Copies its second input into a part of its first.
rules:op("opcost:SliceGrad", {
  shape = like_first,
  cost = function(op)
    local part = input(op, 2)
    local work = copy.whole(op, "rearrange", { source = part })
    if work.geometry then work.geometry.elements = part.elements end
    work.read, work.written = { 0, part.bytes }, part.bytes
    return in_place(op, work)
  end,
})

rules:op("opcost:Contiguous", { shape = like_first, cost = function(op) return copy.whole(op, "contiguous") end })

-- The rewrite marks it, and says which op it stands for.
rules:cost("opcost:UnknownGradient", function() return {} end)

-- Memory that the node after it writes beside its result.
rules:cost("opcost:SideOutput", free.control)

-- Hands on the gradients that a loop's or a branch's own nodes have computed, and is the last to read what they saved.
rules:cost("opcost:BodyGrad", free.control)

-- Inputs: a weight's finished gradient, which it passes on, and the weight.
rules:op("opcost:AccumulateGrad", { shape = like_first, cost = free.first_view })

-- The last reader of the gradients.
rules:op("opcost:ZeroGrad", { shape = function() end, cost = free.control })

return rules
