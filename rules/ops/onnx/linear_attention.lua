-- The layers of language models that keep a state of fixed size in the place of a cache.
local api = require("opcost.rules")
local attribute = require("ops.onnx.common.attribute")
local convolution = require("families.convolution")
local dims = require("shapes.dims")
local heads = require("ops.onnx.common.heads")
local measure = require("families.operands")
local operands = require("ops.onnx.common.operands")
local p = require("families.primitives")
local shapes = require("shapes.shapes")

local rules = api.new { dialect = "onnx" }
local input, like, shape_of = operands.input, operands.like, operands.shape_of

local PAST_STATE = 4 -- the input, in all of these ops

---The values may have a count of heads of their own, which is then the result's too.
---@param op opcost.Op
---@return string name of the attribute that counts them
---@return boolean are_own
local function value_heads(op)
  if attribute.integer(op, "v_num_heads", 0) > 0 then return "v_num_heads", true end
  return "kv_num_heads", false
end

---Each token adds an outer product to a head's state and multiplies the query by it. The delta rules also look the
---key up in the state first, and the gated ones let the state decay.
---@param op opcost.Op
---@return opcost.Work
local function linear_attention_cost(op)
  local name, own_heads = value_heads(op)
  local q = heads.measured(op, 1, "q_num_heads")
  local v = heads.measured(op, 3, name)
  local update_rule = attribute.text(op, "update_rule", "gated_delta")
  local per_head = api.product(q.batch, q.length, q.size, v.size)
  local update_passes = update_rule:find("delta") and 2 or 1
  local result_heads = own_heads and v.count or math.max(q.count, v.count)
  local work = { macs = api.product(per_head, v.count * update_passes + result_heads), ops = 0 }
  if update_rule:find("gated") then work.ops = api.product(per_head, v.count, p.multiply) end
  return work
end

rules:op("LinearAttention", {
  shape = function(op)
    local name, own_heads = value_heads(op)
    local q = heads.of(op, 1, "q_num_heads")
    local k = heads.of(op, 2, "kv_num_heads")
    local v = heads.of(op, 3, name)
    local result_heads = own_heads and v.count or q.count
    local y = { q.batch, q.length, dims.multiply(result_heads, v.size) }
    local last_state = { q.batch, v.count, k.size, v.size }
    local every_state = { q.batch, q.length, v.count, k.size, v.size }
    local typed_by = op:input(PAST_STATE) and PAST_STATE or 1
    return like(op, y), like(op, last_state, typed_by), like(op, every_state, typed_by)
  end,
  cost = linear_attention_cost,
})

-- onnxruntime has several layouts of state, and the past one shows which is in use.
rules:op("com.microsoft:LinearAttention", {
  shape = function(op)
    local q = heads.of(op, 1, "q_num_heads")
    local v = heads.of(op, 3, "kv_num_heads")
    local y = { q.batch, q.length, dims.multiply(math.max(q.count, v.count), v.size) }
    local state
    if attribute.integer(op, "state_window", 0) == 0 then state = { q.batch, v.count, q.size, v.size } end
    return like(op, y), op:input(PAST_STATE) or like(op, state)
  end,
  cost = linear_attention_cost,
})

---A depthwise convolution along the tokens, or along `ndim` dims.
---@param op opcost.Op
---@return opcost.Work
local function causal_convolution_cost(op)
  local spatial_dims = attribute.count(op, "ndim", 1)
  local batch, channels, sizes = measure.image(input(op, 1), spatial_dims)
  local weights = measure.dims(input(op, 2), spatial_dims)
  local has_activation = attribute.text(op, "activation", "none") ~= "none"
  return convolution(op, {
    batch = batch,
    in_channels = channels,
    out_channels = channels,
    groups = math.max(channels, 1),
    input = sizes,
    output = sizes,
    kernel = shapes.sub(weights, #weights - spatial_dims + 1),
    bias = op:input(3),
    epilogue = has_activation and p.swish or 0,
  })
end

rules:op("CausalConvWithState", {
  shape = function(op)
    local x, weights = shape_of(op, 1, 3), shape_of(op, 2, 3)
    local history = dims.multiply(dims.grow(weights[3], -1), attribute.count(op, "dilation", 1))
    return like(op, x), op:input(PAST_STATE) or like(op, { x[1], x[2], history })
  end,
  cost = causal_convolution_cost,
})

rules:op("com.microsoft:CausalConvWithState", {
  shape = function(op)
    local shape = operands.shape_at_least(op, 3)
    local channels = attribute.integer(op, "input_channels", 0)
    if shape and channels > 0 then shape = shapes.with(shape, #shape, channels) end
    return like(op, shape), op:input(PAST_STATE) or like(op, nil)
  end,
  cost = causal_convolution_cost,
})

return rules
