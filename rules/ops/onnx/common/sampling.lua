-- How an op samples an image between its pixels.
local attribute = require("ops.onnx.common.attribute")

local sampling = {}

local OLD_MODES = { bilinear = "linear", trilinear = "linear", bicubic = "cubic" }

---The mode of interpolation, as `families.resize` names it.
---@param op opcost.Op
---@param default string
---@return string
function sampling.mode(op, default)
  local mode = attribute.text(op, "mode", default)
  return OLD_MODES[mode] or mode
end

return sampling
