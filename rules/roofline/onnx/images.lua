-- ONNX's resampling and detection ops.
local algorithms = require("families.algorithms")
local attribute = require("shapes.onnx.operands")
local copy = require("families.copy")
local describe = require("roofline.onnx.describe")
local elementwise = require("families.elementwise")
local indexing = require("families.indexing")
local operands = require("families.operands")
local p = require("families.primitives")
local resize = require("families.resize")
local api = require("opcost.rules")
local input, output = operands.input, operands.output

local rules = api.new { dialect = "onnx" }

local OLD_MODES = { bilinear = "linear", trilinear = "linear", bicubic = "cubic" }
local BILINEAR = 4 * (p.multiply + p.add) -- operations for one sample between four pixels

---@param op opcost.Op
---@param default string
---@return string
local function mode_of(op, default)
  local mode = op.attrs.mode or default
  return OLD_MODES[mode] or mode
end

rules:cost({ "Resize", "Upsample", "com.microsoft.nchwc:Upsample" }, function(op)
  return resize(op, { mode = mode_of(op, "nearest") })
end)

rules:cost({ "GridSample", "com.microsoft:GridSample", "com.microsoft:CropAndResize" }, function(op)
  return resize(op, { mode = mode_of(op, "linear"), axes = math.max((input(op, 1).rank or 4) - 2, 0) })
end)

rules:cost("RoiAlign", function(op)
  local ratio = attribute.integer(op, "sampling_ratio", 0)
  local samples = ratio > 0 and api.product(ratio, ratio) or 4
  local work = resize(op, { mode = "linear", axes = 2, taps = api.product(samples, 4) })
  if ratio <= 0 then work.inaccurate = "the samples of a bin depend on the boxes, and count as 2 x 2" end
  return work
end)

rules:cost("MaxRoiPool", function(op)
  local x = input(op, 1)
  return {
    ops = api.product(input(op, 2):dim(1), operands.share(x.elements, x:dim(1)), p.compare),
    inaccurate = "the sizes of the boxes depend on data, and each counts as the whole image",
  }
end)

rules:cost("NonMaxSuppression", function(op)
  local scores = input(op, 2)
  return algorithms.suppression(scores, scores:dim(-1), op:input(3))
end)

-- Every input value that meets the kernel is first sampled at its offset.
rules:cost("DeformConv", function(op)
  local work = describe.convolution(op, { bias = 4 })
  local g = assert(work.geometry)
  local per_sample = BILINEAR + (op:input(5) and p.multiply or 0)
  work.ops = api.sum(work.ops, api.product(g.batch, g.in_channels, g.output, g.kernel, per_sample))
  return work
end)

rules:cost("AffineGrid", function(op) return elementwise(op, output(op):dim(-1) * (p.multiply + p.add)) end)
rules:cost("Col2Im", function(op) return indexing.scatter(op, { table = output(op), updates = input(op, 1) }) end)
rules:cost("MaxUnpool", function(op) return indexing.scatter(op, { table = output(op), updates = input(op, 1) }) end)

rules:cost("CenterCropPad", function(op)
  if output(op).elements < input(op, 1).elements then return copy.slice(op) end
  return copy.whole(op, "pad")
end)

rules:cost("ImageDecoder", function(op)
  return { ops = api.product(output(op).elements, p.special), inaccurate = "decoding depends on the image" }
end)

return rules
