-- Ops of PyTorch that ONNX lacks, and that an exporter spells with reductions and products.
local Call = require("runtimes.gpu.call")
local Region = require("runtimes.common.region")
local hardware = require("cuda.hardware")
local unfused = require("runtimes.gpu.unfused_attention")

local rules = require("opcost.rules").new {}

local ADD, CAST, MULTIPLY = "elementwise:add", "elementwise:cast", "elementwise:multiply"
local POWER, SUBTRACT = "elementwise:power", "elementwise:subtract"

local VARIANCE_OPS = 4
local ATTENTION_OPS = 12 -- the softmax, a mask, both products, and what scales and widens their operands
local FUSED_RANK = 4 -- attention on operands of any other rank has no fused kernel

---A variance is one reduction: the mean of (x - mean(x)) squared, where nothing else reads the differences.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return boolean?
local function variance(grown, ctx)
  local region = Region.new(grown)
  local difference = region:after(region.start, SUBTRACT)
  local square = region:after(difference, MULTIPLY) or region:after(difference, POWER)
  local mean = region:after(square, "reduction")
  if not (difference and square and mean) then return nil end
  if square.kind == MULTIPLY and Region.other_operand(square, difference) then return nil end
  if not Region.reads(region.start, Region.other_operand(difference, region.start)) then return nil end
  return ctx:cost(region.start.op).geometry.kind == "mean"
end

rules:fuse_region({
  start = { "reduction" },
  grow = { SUBTRACT, MULTIPLY, POWER, "reduction" },
  at_least = VARIANCE_OPS,
  limit = VARIANCE_OPS,
  forward = true,
  single_result = true,
}, variance)

---@param region runtime.Region
---@param member runtime.Member
---@param kind string
---@return runtime.Member? # the first of that kind that makes one of the member's operands
local function made_by(region, member, kind)
  for _, operand in ipairs(member.operands) do
    local producer = region:producer(operand)
    if producer and producer.kind == kind then return producer end
  end
  return nil
end

---@param region runtime.Region
---@param tensor opcost.Tensor
---@param ctx opcost.Context
---@return boolean
local function is_scaled(region, tensor, ctx)
  local producer = region:producer(tensor)
  return producer ~= nil and producer.kind == MULTIPLY and ctx:cost(producer.op).geometry.scalars == 1
end

---PyTorch's "math" back end is the only attention that scales both the queries and the keys. An exporter leaves out the
---kernels that follow its softmax.
---@param grown opcost.Region
---@param ctx opcost.Context
---@return opcost.Work? work, integer[]? indices
local function math_attention(grown, ctx)
  local region = Region.new(grown)
  local softmax = region.start
  local scores = softmax.result
  if not scores or scores.rank == FUSED_RANK or scores.dtype ~= "float32" then return nil end
  local product = made_by(region, made_by(region, softmax, ADD) or softmax, "product")
  if not product then return nil end
  local query, key = table.unpack(product.operands)
  if not (is_scaled(region, query, ctx) and is_scaled(region, key, ctx)) then return nil end

  local call = Call.new(softmax.op, ctx:cost(softmax.op), ctx)
  local geometry = call.geometry
  for _, kernel in ipairs(unfused.safeguards(call.card, geometry.outer, geometry.reduced)) do call:after(kernel) end
  local was_widened = made_by(region, region:producer(query) --[[@as runtime.Member]], CAST)
  if was_widened then call:after(unfused.narrow_scores(call.card, geometry.elements, hardware.FLOAT16)) end
  return call.work, { softmax.index }
end

rules:fuse_region({
  start = { "softmax" },
  grow = { "product", ADD, CAST, MULTIPLY },
  limit = ATTENTION_OPS,
}, math_attention)

return rules
