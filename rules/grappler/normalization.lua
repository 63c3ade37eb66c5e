-- Batch normalisation and its gradient.
local verdicts = require("grappler.verdicts")
local windows = require("grappler.windows")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum

local rules = checked.new { dialect = "tensorflow" }

--- The inputs from `first` on are the image and a vector by channel. TensorFlow reads the image as it does a pool's, so
--- it refuses a stride of 0 here too.
---@param first integer
---@param count function gives the work from the op, ctx, the pixels, the channels, and the bytes of those two inputs
---@return fun(op: opcost.Op, ctx: opcost.Context): opcost.Work
local function normalization(first, count)
  return function(op, ctx)
    local inputs, attrs = op.inputs, op.attrs
    local image, vector = inputs[first], inputs[first + 1]
    if not vector then return verdicts.incomplete() end
    local channels_first = attrs.data_format == "NCHW"
    local stride_h, stride_w = windows.spatial(attrs.strides, channels_first)
    if stride_h == 0 or stride_w == 0 then return verdicts.refused("a stride of 0") end
    local batch, channels, height, width, guessed = windows.image(image.shape, channels_first)
    return verdicts.mark(count(op, ctx, product(batch, height, width), channels, image.bytes, vector.bytes), guessed)
  end
end

rules:cost("FusedBatchNorm", normalization(1, function(op, ctx, pixels, channels, image_bytes, vector_bytes)
  local with_vectors = sum(image_bytes, product(4, vector_bytes))
  if op.attrs.is_training ~= true then
    local ops = product(2, pixels, channels)
    return { ops = ops, read = with_vectors, written = image_bytes, output_bytes = image_bytes }
  end
  return {
    ops = product(channels, sum(product(4, pixels), 6, ctx.weights.Rsqrt)),
    read = product(2, sum(image_bytes, vector_bytes)),
    written = with_vectors,
    output_bytes = with_vectors,
  }
end))

rules:cost("FusedBatchNormGrad", normalization(2, function(_, ctx, pixels, channels, image_bytes, vector_bytes)
  local written = sum(image_bytes, vector_bytes, vector_bytes)
  return {
    ops = product(channels, sum(product(11, pixels), 5, ctx.weights.Rsqrt)),
    read = sum(written, image_bytes, image_bytes),
    written = written,
    output_bytes = written,
  }
end))

return rules
