-- onnxruntime's fused convolutions, and its convolutions and pools in other layouts.
local attribute = require("ops.onnx.common.attribute")
local convolutions = require("ops.onnx.common.convolutions")
local copy = require("families.copy")
local fused = require("ops.onnx.microsoft.fused")
local operands = require("ops.onnx.common.operands")
local pools = require("ops.onnx.common.pools")
local shapes = require("shapes.shapes")

local rules = require("opcost.rules").new { dialect = "onnx", domain = "com.microsoft" }
local like, shape_of = operands.like, operands.shape_of

local BIAS, RESIDUAL = 3, 4 -- the inputs of a fused convolution

---@param op opcost.Op
---@param layout onnx.Convolution
---@return opcost.Work
local function fused_cost(op, layout)
  return convolutions.cost(op, {
    bias = BIAS,
    epilogue = fused.activation(op) + fused.adds(op, RESIDUAL),
    channels_last = layout.channels_last,
    weights_channels_last = layout.weights_channels_last,
  })
end

---@param layout onnx.Convolution
---@return opcost.OpRules
local function fused_convolution(layout)
  return {
    shape = function(op, ctx) return like(op, convolutions.shape(op, layout, ctx)) end,
    cost = function(op) return fused_cost(op, layout) end,
  }
end

rules:op("FusedConv", fused_convolution {})
rules:op("NhwcFusedConv", fused_convolution { channels_last = true })
rules:op("NhwcConv", fused_convolution { channels_last = true, weights_channels_last = true })

rules:op("ConvTransposeWithDynamicPads", {
  shape = function(op, ctx)
    local pads = op:input(3)
    local shape = convolutions.transposed_shape(op, ctx, pads and pads.value)
    local pads_depend_on_data = pads and not pads.value
    if shape and pads_depend_on_data then shape = shapes.join(shapes.sub(shape, 1, 2), shapes.filled(#shape - 2)) end
    return like(op, shape)
  end,
  cost = function(op) return convolutions.cost(op, { bias = 4, transposed = true }) end,
})

rules:op("NhwcMaxPool", pools.windowed("max", true))
rules:op("MaxpoolWithMask", pools.windowed("max"))

-- The blocked layout pads the channels to a multiple of the CPU's vector width, which the file does not state. The
-- weights are padded already, so only what lies between ReorderInput and the first convolution is in doubt.
local BLOCKED = { domain = "com.microsoft.nchwc" }
local WIDEST_BLOCK = 16 -- float32 lanes of AVX-512

---@param op opcost.Op
---@return opcost.Work
local function rearrange(op) return copy.whole(op, "rearrange") end

rules:op("ReorderInput", {
  shape = function(op)
    local x = shape_of(op, 1, 4)
    if attribute.flag(op, "channels_last") then x = { x[1], x[4], x[2], x[3] } end
    local needs_no_padding = x[2] >= 0 and x[2] % WIDEST_BLOCK == 0
    if not needs_no_padding then x[2] = -1 end
    return like(op, x)
  end,
  cost = rearrange,
}, BLOCKED)

rules:op("ReorderOutput", {
  shape = function(op)
    local x = shape_of(op, 1, 4)
    local channels = attribute.count(op, "channels")
    if attribute.flag(op, "channels_last") then return like(op, { x[1], x[3], x[4], channels }) end
    return like(op, { x[1], channels, x[3], x[4] })
  end,
  cost = rearrange,
}, BLOCKED)

rules:op("Conv", {
  shape = function(op, ctx)
    local any_channels = shapes.with(shape_of(op, 1, 4), 2, -1)
    return like(op, convolutions.shape(op, {}, ctx, any_channels))
  end,
  cost = function(op) return fused_cost(op, {}) end,
}, BLOCKED)

rules:op("MaxPool", pools.windowed("max"), BLOCKED)
rules:op("AveragePool", pools.windowed("average"), BLOCKED)
rules:op("GlobalMaxPool", pools.global("max"), BLOCKED)
rules:op("GlobalAveragePool", pools.global("mean"), BLOCKED)

return rules
