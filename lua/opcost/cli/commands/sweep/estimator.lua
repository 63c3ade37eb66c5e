-- Estimates one point of a sweep, changing only what differs from the point before.
local json = require("opcost.json")
local models = require("opcost.cli.models")

-- Nearly all that a point makes is garbage at once. Collected this early, it stays in the processor's cache.
local YOUNG_PERCENT = 8

---@class opcost.Point
---@field device string
---@field rewrites? table<string, string|number>
---@field params table<string, number>
---@field dims table<string, integer>
---@field totals? opcost.Totals
---@field error? string why it has no totals
---@field unitless? boolean
---@field memory_bytes? integer the device's
---@field fits? boolean
---@field on_time? boolean with --deadline
---@field items? number how many it handles, by --per
---@field items_per_second? number
---@field not_calibrated? boolean
---@field uncalibrated? table[] as in a report
---@field notes? string[]
---@field rewrite_notes? string[]

---@class opcost.SweepSubject: opcost.Subject
---@field shapes { dim: opcost.Setting[], input: opcost.Setting[] } as the model has them
---@field rewrites opcost.RewriteAxes

---@param axes opcost.Axis[]
---@param place opcost.Place
---@return opcost.Point # with no figures yet
local function point_at(axes, place)
  local point = { params = json.object {}, dims = json.object {} }
  for position, axis in ipairs(axes) do
    if axis.kind == "rewrites" then point.rewrites = point.rewrites or {} end
    if axis.kind ~= "device" then point[axis.kind][axis.name] = place[position] end
  end
  return point
end

---@param point opcost.Point
---@param model opcost.Model
---@param device opcost.Device
local function add_figures(point, model, device)
  local report <close> = model:estimate()
  local summary = report:summary()
  point.device = summary.device
  point.totals = summary.totals
  point.unitless = summary.unitless or nil
  point.notes = summary.notes
  point.rewrite_notes = summary.rewrite_notes
  point.not_calibrated = summary.not_calibrated
  point.uncalibrated = summary.uncalibrated
  point.memory_bytes = device.memory_bytes
  if point.memory_bytes and not point.unitless then point.fits = point.totals.peak_bytes <= point.memory_bytes end
end

---@param subject opcost.SweepSubject
---@param axes opcost.Axis[]
---@return fun(place: opcost.Place): opcost.Point
return function(subject, axes)
  local engine, model = subject.engine, subject.model
  local current = {} -- each axis's value
  local device = engine:device()
  collectgarbage("generational", YOUNG_PERCENT)

  local SETTERS = {
    rewrites = function(name, value) subject.rewrites.move(model, name, value) end,
    params = function(name, value) engine:set_param(name, value) end,
    dims = function(name, value)
      for _, dim in ipairs(subject.shapes.dim) do
        if dim.name == name then dim.value = value end
      end
      models.set_shapes(model, subject.shapes)
    end,
    device = function(_, value)
      engine:set_device(value)
      device = engine:device()
    end,
  }

  local function move_to(place)
    for position, value in ipairs(place) do
      if current[position] ~= value then
        current[position] = nil -- unknown, should the setter fail
        SETTERS[axes[position].kind](axes[position].name, value)
        current[position] = value
      end
    end
  end

  return function(place)
    local point = point_at(axes, place)
    local ok, problem = pcall(function()
      move_to(place)
      add_figures(point, model, device)
    end)
    if not ok then
      point.device = device.name
      point.error = tostring(problem)
    end
    return point
  end
end
