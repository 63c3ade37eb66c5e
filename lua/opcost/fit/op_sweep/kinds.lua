-- The kinds of ONNX op in the built-in sweep, at the sizes that networks have.

---@class opcost.fit.Draw
---@field pick fun(list: any[]): any
---@field tensor fun(...: integer): opcost.TensorSpec of the op's dtype
---@field dtype string

---@class opcost.fit.Case
---@field op string
---@field inputs opcost.TensorSpec[]
---@field attrs? table
---@field layout? string

local BATCHES = { 1, 1, 2, 4, 8, 16, 32, 64, 128 }
local CHANNELS = { 16, 24, 32, 48, 64, 96, 128, 144, 192, 256, 384, 512, 768, 1024, 2048 }
local SIDES = { 7, 14, 17, 28, 35, 56, 112, 224 }
local SEQUENCES = { 1, 32, 77, 128, 197, 256, 512, 1024, 2048, 4096 }
local WIDTHS = { 64, 100, 256, 384, 512, 768, 1000, 1024, 1280, 2048, 3072, 4096, 8192, 11008, 50257 }
local ROWS = { 1, 2, 8, 16, 49, 64, 128, 197, 512, 1024, 2048, 4096, 8192, 16384, 65536 }

local UNARY = { "Relu", "Gelu", "Sigmoid", "Tanh", "Erf", "Exp", "Log", "Sqrt", "Neg", "Reciprocal", "HardSwish" }
local BINARY = { "Add", "Add", "Mul", "Mul", "Sub", "Div", "Pow", "Greater" }
local ONNX_FLOAT32, ONNX_FLOAT16 = 1, 10

---@param ... integer
---@return opcost.TensorSpec
local function integers(...)
  return { dtype = "int64", shape = { select("#", ...) }, value = { ... } }
end

---@param draw opcost.fit.Draw
---@return opcost.TensorSpec
local function image(draw)
  local side = draw.pick(SIDES)
  return draw.tensor(draw.pick(BATCHES), draw.pick(CHANNELS), side, side)
end

---@param draw opcost.fit.Draw
---@return opcost.TensorSpec
local function tokens(draw)
  return draw.tensor(draw.pick(BATCHES), draw.pick(SEQUENCES), draw.pick(WIDTHS))
end

---@param draw opcost.fit.Draw
---@return opcost.TensorSpec
local function activation(draw)
  return draw.pick({ image, tokens })(draw)
end

---@param size integer
---@param stride integer
---@return table attrs
local function window(size, stride)
  local pad = (size - 1) // 2
  return { kernel_shape = { size, size }, strides = { stride, stride }, pads = { pad, pad, pad, pad } }
end

---@param draw opcost.fit.Draw
---@param x opcost.TensorSpec
---@param filters integer
---@param size integer
---@param groups integer
---@return opcost.fit.Case
local function conv(draw, x, filters, size, groups)
  local attrs = window(size, draw.pick { 1, 1, 2 })
  attrs.group = groups
  local inputs = { x, draw.tensor(filters, x.shape[2] // groups, size, size) }
  local has_bias = draw.pick { false, false, true }
  if has_bias then inputs[3] = draw.tensor(filters) end
  return { op = "Conv", attrs = attrs, inputs = inputs, layout = draw.pick { "NCHW", "NCHW", "NHWC" } }
end

---@type table<string, fun(draw: opcost.fit.Draw): opcost.fit.Case>
local make = {}

function make.matmul(draw)
  local k = draw.pick(WIDTHS)
  local a = draw.tensor(draw.pick(ROWS), k)
  local b = draw.tensor(k, draw.pick(WIDTHS))
  local layout = draw.pick { "B_transposed", false }
  return { op = "MatMul", inputs = { a, b }, layout = layout or nil }
end

function make.batched_matmul(draw)
  local batch = 4 * draw.pick(BATCHES)
  local k = draw.pick { 32, 64, 128, 197, 512 }
  local a = draw.tensor(batch, draw.pick(SEQUENCES), k)
  local b = draw.tensor(batch, k, draw.pick(SEQUENCES))
  return { op = "MatMul", inputs = { a, b } }
end

function make.linear(draw)
  local n = draw.pick(WIDTHS)
  local k = draw.pick(WIDTHS)
  local x = draw.tensor(draw.pick(ROWS), k)
  return { op = "Gemm", attrs = { transB = 1 }, inputs = { x, draw.tensor(n, k), draw.tensor(n) } }
end

function make.dense_conv(draw)
  return conv(draw, image(draw), draw.pick(CHANNELS), draw.pick { 1, 1, 3, 3, 5 }, 1)
end

function make.first_conv(draw)
  local picture = draw.tensor(draw.pick(BATCHES), 3, 224, 224)
  return conv(draw, picture, draw.pick { 32, 64, 96 }, draw.pick { 3, 7 }, 1)
end

function make.depthwise_conv(draw)
  local x = image(draw)
  local channels = x.shape[2]
  return conv(draw, x, channels, draw.pick { 3, 3, 5, 7 }, channels)
end

function make.grouped_conv(draw)
  return conv(draw, image(draw), draw.pick(CHANNELS), 3, draw.pick { 2, 4, 8 })
end

function make.attention(draw)
  local batch = draw.pick(BATCHES)
  local heads = draw.pick { 8, 12, 16, 32 }
  local head_size = draw.pick { 32, 64, 64, 128 }
  local kv_length = draw.pick(SEQUENCES)
  local q_length = draw.pick { kv_length, kv_length, kv_length, 1 }
  local kv_heads = heads // draw.pick { 1, 1, 4 }
  local is_causal = 0
  if q_length > 1 then is_causal = draw.pick { 0, 1 } end
  local queries = draw.tensor(batch, heads, q_length, head_size)
  local keys = draw.tensor(batch, kv_heads, kv_length, head_size)
  return { op = "Attention", attrs = { is_causal = is_causal }, inputs = { queries, keys, keys } }
end

function make.unary(draw)
  return { op = draw.pick(UNARY), inputs = { activation(draw) } }
end

function make.binary(draw)
  local x = activation(draw)
  local per_channel = draw.tensor(x.shape[3])
  if #x.shape == 4 then per_channel = draw.tensor(1, x.shape[2], 1, 1) end
  local scalar = { dtype = draw.dtype, shape = {}, value = { 2 } }
  local op = draw.pick(BINARY)
  return { op = op, inputs = { x, draw.pick { x, x, per_channel, scalar } } }
end

function make.where(draw)
  local x = tokens(draw)
  local mask = { dtype = "bool", shape = x.shape }
  return { op = "Where", inputs = { mask, x, x } }
end

function make.cast(draw)
  local to = draw.dtype == "float32" and ONNX_FLOAT16 or ONNX_FLOAT32
  return { op = "Cast", attrs = { to = to }, inputs = { activation(draw) } }
end

function make.softmax(draw)
  return { op = "Softmax", attrs = { axis = -1 }, inputs = { tokens(draw) } }
end

function make.layer_norm(draw)
  local x = tokens(draw)
  local scale = draw.tensor(x.shape[3])
  return { op = "LayerNormalization", attrs = { axis = -1 }, inputs = { x, scale, scale } }
end

function make.batch_norm(draw)
  local x = image(draw)
  local scale = draw.tensor(x.shape[2])
  local layout = draw.pick { "NCHW", "NHWC" }
  return { op = "BatchNormalization", inputs = { x, scale, scale, scale, scale }, layout = layout }
end

function make.group_norm(draw)
  local x = image(draw)
  local scale = draw.tensor(x.shape[2])
  return { op = "GroupNormalization", attrs = { num_groups = 8 }, inputs = { x, scale, scale } }
end

function make.reduction(draw)
  local op = draw.pick { "ReduceMean", "ReduceSum", "ReduceMax" }
  local x = tokens(draw)
  local axes = integers(draw.pick { -1, -1, -2 })
  return { op = op, inputs = { x, axes } }
end

function make.pool(draw)
  local op = draw.pick { "MaxPool", "AveragePool" }
  local size = draw.pick { 2, 3 }
  return { op = op, attrs = window(size, 2), inputs = { image(draw) } }
end

function make.global_pool(draw)
  return { op = "GlobalAveragePool", inputs = { image(draw) } }
end

function make.embedding(draw)
  local embeddings = draw.tensor(draw.pick { 512, 30522, 250000 }, draw.pick { 16, 64, 128, 768, 2048 })
  local indices = { dtype = "int64", shape = { draw.pick(ROWS) } }
  return { op = "Gather", attrs = { axis = 0 }, inputs = { embeddings, indices } }
end

function make.concat(draw)
  local x = activation(draw)
  local axis = draw.pick { 1, 1, -1 }
  local parts = draw.pick { { x, x }, { x, x, x, x } }
  return { op = "Concat", attrs = { axis = axis }, inputs = parts }
end

function make.transpose(draw)
  local x = activation(draw)
  local perm = { 0, 2, 1 }
  if #x.shape == 4 then perm = draw.pick { { 0, 2, 1, 3 }, { 0, 2, 3, 1 } } end
  return { op = "Transpose", attrs = { perm = perm }, inputs = { x } }
end

function make.slice(draw)
  local x = tokens(draw)
  local half = x.shape[3] // 2
  return { op = "Slice", inputs = { x, integers(0), integers(half), integers(2), integers(1) } }
end

function make.pad(draw)
  return { op = "Pad", inputs = { image(draw), integers(0, 0, 1, 1, 0, 0, 1, 1) } }
end

function make.resize(draw)
  local mode = draw.pick { "nearest", "linear" }
  local no_region = { dtype = "float32", shape = { 0 } }
  local scales = { dtype = "float32", shape = { 4 }, value = { 1, 1, 2, 2 } }
  return { op = "Resize", attrs = { mode = mode }, inputs = { image(draw), no_region, scales } }
end

-- `percent` is the kind's share of the sweep.
return {
  { percent = 7, make = make.matmul },
  { percent = 5, make = make.batched_matmul },
  { percent = 8, make = make.linear },
  { percent = 14, make = make.dense_conv },
  { percent = 2, make = make.first_conv },
  { percent = 4, make = make.depthwise_conv },
  { percent = 1, make = make.grouped_conv },
  { percent = 9, make = make.attention },
  { percent = 7, make = make.unary },
  { percent = 9, make = make.binary },
  { percent = 1, make = make.where },
  { percent = 2, make = make.cast },
  { percent = 4, make = make.softmax },
  { percent = 3, make = make.layer_norm },
  { percent = 3, make = make.batch_norm },
  { percent = 1, make = make.group_norm },
  { percent = 4, make = make.reduction },
  { percent = 3, make = make.pool },
  { percent = 1, make = make.global_pool },
  { percent = 3, make = make.embedding },
  { percent = 3, make = make.concat },
  { percent = 3, make = make.transpose },
  { percent = 1, make = make.slice },
  { percent = 1, make = make.pad },
  { percent = 1, make = make.resize },
}
