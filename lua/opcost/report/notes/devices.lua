-- Notes on a model that runs on several devices.
local units = require("opcost.report.units")

local devices = {}

---@param figures opcost.Figures
---@return string?
function devices.overlap(figures)
  local overlapped_ns = figures.totals.overlapped_ns
  if overlapped_ns == 0 then return nil end
  local text = "The nodes' times add up to %s, which the shares are of. Devices and links work at once, so the run "
    .. "takes %s less."
  return text:format(units.time(figures.spent), units.time(overlapped_ns))
end

---@param figures opcost.Figures
---@param model opcost.Model
---@return string?
function devices.unplaced(figures, model)
  if figures.summary.unitless or figures.totals.devices > 1 or model:info().records then return nil end
  if figures.summary.rules[1] == "grappler" then return nil end -- it keeps to TensorFlow's own schedule
  local seen, count = {}, 0
  for _, name in next, figures.column.device do
    if not seen[name] then count = count + 1 end
    seen[name] = true
  end
  if count < 2 then return nil end
  local text = "The nodes name %d devices, but are timed one after another on one. '--rewrite placement' runs the "
    .. "devices side by side, and adds the transfers between them."
  return text:format(count)
end

return devices
