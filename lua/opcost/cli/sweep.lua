-- opcost sweep: one model, loaded once, at every combination of some devices, rewrites, parameters and dims.
local Figures = require("opcost.report.figures")
local json = require("opcost.json")
local notes = require("opcost.report.notes")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local ranges = require("opcost.cli.ranges")
local rewrite_axes = require("opcost.cli.rewrite_axes")
local sweep_report = require("opcost.report.sweep")
local system = require("opcost.system")
local units = require("opcost.report.units")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

---@class opcost.Axis
---@field kind "device"|"rewrites"|"params"|"dims"
---@field name string
---@field values (string|number)[]

---@class opcost.Point
---@field device string
---@field rewrites? table<string, string|number>
---@field params table<string, number>
---@field dims table<string, integer>
---@field totals? table
---@field error? string why it has no totals
---@field unitless? boolean
---@field memory_bytes? integer the device's
---@field fits? boolean
---@field not_calibrated? boolean
---@field rewrite_notes? string[]

---@param args table
---@param rewrites opcost.RewriteAxes
---@return opcost.Axis[] the slowest first, since a change of device is the most expensive
local function axes_of(args, rewrites)
  local axes, devices = {}, {}
  for _, list in ipairs(args.device) do
    for name in list:gmatch("[^,]+") do devices[#devices + 1] = name end
  end
  if #devices > 0 then axes[1] = { kind = "device", name = "device", values = devices } end
  table.move(rewrites.axes, 1, #rewrites.axes, #axes + 1, axes)
  for _, group in ipairs { { "params", args.set }, { "dims", args.dim } } do
    local seen = {}
    for _, setting in ipairs(group[2]) do
      if seen[setting.name] then usage.fail(("'%s' is given twice; put commas between values"):format(setting.name)) end
      seen[setting.name] = true
      local is_formula = type(setting.value) == "string"
      if not is_formula then table.insert(axes, { kind = group[1], name = setting.name, values = setting.value }) end
    end
  end
  return axes
end

---@param axes opcost.Axis[]
---@return integer
local function count_points(axes)
  if #axes == 0 then usage.fail("nothing to sweep: give --dim, --device or --set a list, as in --dim batch=1,2,4") end
  local count = 1
  for _, axis in ipairs(axes) do
    count = count * #axis.values
    if count > ranges.MOST_POINTS then usage.fail(("a sweep takes at most %d points"):format(ranges.MOST_POINTS)) end
  end
  return count
end

---@param axes opcost.Axis[]
---@param index integer from 1
---@return (string|number)[] one value for each axis
local function values_at(axes, index)
  local values, rest = {}, index - 1
  for a = #axes, 1, -1 do
    local choices = axes[a].values
    values[a] = choices[rest % #choices + 1]
    rest = rest // #choices
  end
  return values
end

---@param model opcost.Model
---@return table
local function summary_of(model)
  local report <close> = model:estimate()
  return report:summary()
end

---@param engine opcost.Engine
---@param model opcost.Model
---@param axes opcost.Axis[]
---@param shapes { dim: opcost.Setting[], input: opcost.Setting[] } as the model has them
---@param rewrites opcost.RewriteAxes
---@return fun(index: integer): string estimates a point, changing only what differs from the last, and gives it as JSON
local function estimator(engine, model, axes, shapes, rewrites)
  local current = {} -- each axis's value
  local device = engine:device()
  local SETTERS = {
    rewrites = function(name, value) rewrites.move(model, name, value) end,
    params = function(name, value) engine:set_param(name, value) end,
    dims = function(name, value)
      for _, dim in ipairs(shapes.dim) do
        if dim.name == name then dim.value = value end
      end
      models.set_shapes(model, shapes)
    end,
    device = function(_, value)
      engine:set_device(value)
      device = engine:device()
    end,
  }
  local function move_to(values)
    for a, value in ipairs(values) do
      if current[a] ~= value then
        current[a] = nil -- unknown, should the setter fail
        SETTERS[axes[a].kind](axes[a].name, value)
        current[a] = value
      end
    end
  end
  local function estimate(point, values)
    move_to(values)
    local summary = summary_of(model)
    point.device = summary.device
    point.totals = summary.totals
    point.unitless = summary.unitless or nil
    point.rewrite_notes = summary.rewrite_notes
    point.not_calibrated = summary.not_calibrated
    point.memory_bytes = device.memory_bytes
    if point.memory_bytes and not point.unitless then point.fits = point.totals.peak_bytes <= point.memory_bytes end
  end
  return function(index)
    local values = values_at(axes, index)
    local point = { params = json.object {}, dims = json.object {} }
    if #rewrites.axes > 0 then point.rewrites = {} end
    for a, axis in ipairs(axes) do
      if axis.kind ~= "device" then point[axis.kind][axis.name] = values[a] end
    end
    local ok, problem = pcall(estimate, point, values)
    if not ok then
      point.device = device.name
      point.error = tostring(problem)
    end
    return json.encode(point)
  end
end

---A misspelt device is a mistake in the command, not one bad point.
---@param engine opcost.Engine
---@param axis opcost.Axis
---@param args table
local function check_devices(engine, axis, args)
  for i = #axis.values, 1, -1 do
    engine:set_device(axis.values[i] --[[@as string]])
    output.spare(args.output, engine:files())
  end
end

---@param axes opcost.Axis[]
---@param points opcost.Point[]
---@return string? # the first point that failed, and how many others did
local function failure_of(axes, points)
  local first, others = nil, 0
  for index, point in ipairs(points) do
    if point.error and first then others = others + 1 end
    if point.error and not first then
      first = ("at %s: %s"):format(sweep_report.where(axes, values_at(axes, index)), point.error)
    end
  end
  if others == 0 then return first end
  return ("%s\n%s failed too"):format(first, units.plural(others, "other point"))
end

---@param count integer
---@param estimate fun(index: integer): string
---@return opcost.Point[] # up to the first that does not fail, which loads the rule files once for all the workers
local function first_points(count, estimate)
  local points = {}
  repeat
    local point = json.decode(estimate(#points + 1))
    table.insert(points, point)
  until #points == count or not point.error
  return points
end

---@param text string
---@return number[]|string|nil
local function sizes_or_formula(text) return ranges.of(options.size)(text) or options.formula(text) end

---@type opcost.Command
return {
  usage = "MODEL [options]",
  examples = {
    "opcost sweep resnet50.onnx --dim batch=1..4096:x2 --device h100,h200",
    "opcost sweep bert.onnx --dim batch=1,8,32 --dim seq=128..512:128 -o sweep.csv",
    "opcost sweep llama.pt2 --precision bfloat16,fp8 --parallel tensor=1..8:x2",
  },

  define = function(parser)
    parser:argument("model", "A model file, or a SavedModel folder.")
    local engine, model = options.add_engine(parser), options.add_model(parser)
    engine.device:count("*"):argname("NAME[,NAME...]"):description("Devices, by name or file (default: h100).")
    engine.set:argname("NAME=VALUES"):description("A rule parameter's values, written as for --dim.")
      :convert(options.setting("--set", "share=0.5,0.8 or share=0.1..1:0.1", ranges.of(options.number)))
    model.dim:argname("NAME=VALUES")
      :description("A dim's values: a list (1,2,4), a range (1..8), with a step (64..512:64) or a factor (1..256:x2). "
        .. "A formula such as past+1 follows the other dims.")
      :convert(options.setting("--dim", "batch=1,2,4 or batch=8..64:8 or batch=1..256:x2", sizes_or_formula))
    options.add_output(parser, { "table", "json", "csv" })
  end,

  run = function(args)
    local rewrites = rewrite_axes.of(args)
    local axes = axes_of(args, rewrites)
    local count = count_points(axes)
    local device = axes[1].kind == "device" and axes[1].values[1]
    local fixed = setmetatable({ device = device, set = {}, dim = {} }, { __index = args })
    for _, key in ipairs(what_if.KEYS) do fixed[key] = {} end
    for i, dim in ipairs(args.dim) do
      fixed.dim[i] = { name = dim.name, value = dim.value }
      if type(dim.value) == "table" then fixed.dim[i].value = dim.value[1] end
    end
    local engine = options.new_engine(fixed)
    if device then check_devices(engine, axes[1], args) end
    local model = models.open(engine, args.model, fixed)
    for _, rewrite in ipairs(args.rewrite) do output.spare(args.output, { rewrite.source }) end
    rewrites.start(model)
    local estimate = estimator(engine, model, axes, fixed, rewrites)
    local points = first_points(count, estimate)
    local done = #points
    if points[done].error then error(failure_of(axes, points), 0) end
    local gaps = notes.gaps(Figures.of(model:estimate()), { engine = engine, model = model })
    for _, point in ipairs(system.parallel(count - done, function(index) return estimate(done + index) end)) do
      table.insert(points, (json.decode(point)))
    end
    local sweep = { model = args.model, axes = axes, points = points, unitless = points[done].unitless, notes = gaps }
    return {
      write = function(out, format) sweep_report[format](out, sweep) end,
      notes = gaps,
      has_notes = { table = true },
      failure = failure_of(axes, points),
    }
  end,
}
