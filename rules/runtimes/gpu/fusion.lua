-- PyTorch runs each of these as one op, though a model file spells it out in several. Nothing else is fused.
local Call = require("runtimes.gpu.call")
local Region = require("runtimes.common.region")
local gelu = require("runtimes.common.gelu")
local linear = require("runtimes.gpu.linear")
local loops = require("cuda.loops")
local strides = require("runtimes.gpu.strides")
local function_weights = require("families.functions").weights

local rules = require("opcost.rules").new {}

local ADD, MULTIPLY = "elementwise:add", "elementwise:multiply"

local GELU_ARITHMETIC = function_weights.gelu - function_weights.erf -- operations for each element

-- The most ops of a region.
local LINEAR_OPS = 4 -- a product, up to two reshapes and an add
local GROUP_NORM_OPS = 4
local GELU_OPS = 16 -- a GELU has about five, but the arithmetic around it joins the region too

---@param member runtime.Member
---@param ctx opcost.Context
---@return gpu.Call
local function call_of(member, ctx)
  return Call.new(member.op, ctx:cost(member.op), ctx)
end

---The ops from a product through any reshapes to an add, and what that adds.
---@param region runtime.Region
---@return runtime.Member[]? members, opcost.Tensor? addend
local function find_add(region)
  local members = { region.start }
  local last = region.start
  local view = region:after(last, "view")
  while view do
    table.insert(members, view)
    last = view
    view = region:after(last, "view")
  end
  local add = region:after(last, ADD)
  if not add then return nil, nil end
  table.insert(members, add)
  return members, Region.other_operand(add, last)
end

---@param call gpu.Call a product
---@param addend opcost.Tensor
---@return boolean
local function is_linear_layer(call, addend)
  local geometry, source, weights = call.geometry, call.operands.source, call.operands.weights
  if geometry.bias or not (source and weights) then return false end
  if strides.is_strided(source) then return false end -- PyTorch then multiplies first and adds afterwards
  return weights.rank == 2 and addend.rank == 1 and addend.elements == geometry.n
end

---A linear layer adds its bias as it writes its results.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return opcost.Work|true|nil work, integer[]? indices
local function linear_layer(grown, ctx)
  local region = Region.new(grown)
  local members, addend = find_add(region)
  if not (members and addend) then return nil end
  local call = call_of(region.start, ctx)
  if not is_linear_layer(call, addend) then return nil end
  local dtype = call:product_dtype(false)
  local work = call:fused_work(linear.kernel(call, dtype, false), linear.kernel(call, dtype, true))
  return work, Region.indices(members)
end

rules:fuse_region({
  start = { "product" },
  grow = { "view", ADD },
  limit = LINEAR_OPS,
  forward = true,
  single_result = true,
}, linear_layer)

---A group normalisation before it had an op: an instance normalisation of the groups, then a scale and a shift.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return boolean?
local function group_norm(grown, ctx)
  local region = Region.new(grown)
  local reshape = region:after(region.start, "view")
  local scale = region:after(reshape, MULTIPLY)
  local shift = region:after(scale, ADD)
  if not (reshape and scale and shift) then return nil end
  local factor, addend = Region.other_operand(scale, reshape), Region.other_operand(shift, scale)
  if not (factor and factor.weight and addend and addend.weight) then return nil end
  return call_of(region.start, ctx).geometry.kind == "instance"
end

rules:fuse_region({
  start = { "normalization" },
  grow = { "view", MULTIPLY, ADD },
  at_least = GROUP_NORM_OPS,
  limit = GROUP_NORM_OPS,
  forward = true,
  single_result = true,
}, group_norm)

---@param members runtime.Member[]
---@param ctx opcost.Context
---@return number operations for each element
local function weight_of(members, ctx)
  local weight = 0
  for _, member in ipairs(members) do weight = weight + ctx:cost(member.op).geometry.weight end
  return weight
end

---Runs elementwise ops in the loop of the first, which reads the data.
---@param members runtime.Member[]
---@param weight number operations of the whole loop, for each element
---@param ctx opcost.Context
---@return opcost.Work|true work, integer[] indices
local function as_one_loop(members, weight, ctx)
  local first = members[1]
  for _, member in ipairs(members) do
    if member.index < first.index then first = member end
  end
  local call = call_of(first, ctx)
  local own = loops.vectorized(call.card, call.geometry.elements, call.geometry.weight)
  local fused = loops.vectorized(call.card, call.geometry.elements, weight)
  return call:fused_work(own, fused), Region.indices(members)
end

---SiLU and hard swish: x times a function of x.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return opcost.Work|true|nil work, integer[]? indices
local function gated_by_itself(grown, ctx)
  local region = Region.new(grown)
  local product = region:after(region.start)
  if not (product and Region.reads(region.start, Region.other_operand(product, region.start))) then return nil end
  return as_one_loop(region.members, weight_of(region.members, ctx), ctx)
end

rules:fuse_region({
  start = { "elementwise:sigmoid", "elementwise:hard_sigmoid" },
  grow = { MULTIPLY },
  limit = 2,
  forward = true,
  single_result = true,
}, gated_by_itself)

---A reciprocal square root.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return opcost.Work|true|nil work, integer[]? indices
local function reciprocal_sqrt(grown, ctx)
  local region = Region.new(grown)
  return as_one_loop(region.members, weight_of(region.members, ctx), ctx)
end

rules:fuse_region({
  start = { "elementwise:sqrt" },
  grow = { "elementwise:reciprocal" },
  limit = 2,
  forward = true,
  single_result = true,
}, reciprocal_sqrt)

---A GELU is the same kernel however it is spelt.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return opcost.Work|true|nil work, integer[]? indices
local function spelt_out_gelu(grown, ctx)
  local region = Region.new(grown)
  local members = gelu.find(region)
  if not members then return nil end
  return as_one_loop(members, weight_of({ region.start }, ctx) + GELU_ARITHMETIC, ctx)
end

rules:fuse_region({
  start = gelu.CENTRES,
  grow = gelu.ARITHMETIC,
  limit = GELU_OPS,
  single_result = true,
}, spelt_out_gelu)

return rules
