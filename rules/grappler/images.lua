-- Resizes and crops.
local verdicts = require("grappler.verdicts")
local windows = require("grappler.windows")
local checked = require("opcost.rules")
local product, sum = checked.product, checked.sum

local rules = checked.new { dialect = "tensorflow" }

-- Interpolation weights for each row and each column, then three interpolations of three operations an element.
rules:cost("ResizeBilinear", function(op)
  local output, half_pixel = op.outputs[1], op.attrs.half_pixel_centers
  if #op.inputs == 0 or not output then return verdicts.refused("a resize with no input or no output") end
  if half_pixel == nil then return verdicts.fallback("TensorFlow needs the attribute half_pixel_centers") end
  local _, _, height, width, guessed = windows.image(output.shape, false)
  local ops = sum(product(half_pixel == true and 12 or 10, sum(height, width)), product(9, output.elements))
  return verdicts.mark({ ops = ops }, guessed)
end)

-- Operations for each box, each of its rows, each of its pixels and each output element.
local CROP_OPS = {
  bilinear = { box = 28, row = 7, pixel = 7, element = 13 },
  nearest = { box = 28, row = 4, pixel = 6, element = 1 },
}

rules:cost("CropAndResize", function(op)
  local output, per = op.outputs[1], CROP_OPS[op.attrs.method or "bilinear"]
  if not per then return verdicts.fallback("TensorFlow has no rule for this method") end
  if not output or #op.inputs < 2 then return verdicts.incomplete() end
  local boxes = (op.inputs[2].shape or {})[1]
  if not boxes or boxes < 0 then return verdicts.refused("an unknown number of boxes") end
  local _, _, height, width, guessed = windows.image(output.shape, false)
  local per_box = sum(per.box, product(per.row, height), product(per.pixel, height, width))
  return verdicts.mark({ ops = sum(product(boxes, per_box), product(per.element, output.elements)) }, guessed)
end)

return rules
