-- opcost sweep: one model, loaded once, at every combination of some devices, rewrites, parameters and dims.
local Figures = require("opcost.report.nodes.figures")
local axes = require("opcost.cli.commands.sweep.axes")
local estimator = require("opcost.cli.commands.sweep.estimator")
local json = require("opcost.json")
local largest = require("opcost.cli.commands.sweep.largest")
local models = require("opcost.cli.models")
local notes = require("opcost.report.notes")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local progress = require("opcost.cli.progress")
local ranges = require("opcost.cli.commands.sweep.ranges")
local rewrite_axes = require("opcost.cli.commands.sweep.rewrite_axes")
local sum_along = require("opcost.cli.commands.sweep.sum")
local sweep_report = require("opcost.report.sweep")
local throughput = require("opcost.cli.commands.sweep.throughput")
local units = require("opcost.report.units")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

local NS_IN = { ns = 1, us = 1e3, ["µs"] = 1e3, ["μs"] = 1e3, ms = 1e6, s = 1e9 }

---@param text string
---@return number[]|string|nil
local function sizes_or_formula(text) return ranges.of(options.size)(text) or options.formula(text) end

---@param word string
---@return number? nanoseconds
---@return string? problem
local function deadline_of(word)
  local figure, unit = word:lower():match("^(.*[%d.])%s*(%D+)$")
  local number = figure and options.number(figure)
  if number and number > 0 and NS_IN[unit] then return number * NS_IN[unit] end
  return nil, ("--deadline: expected a time with its unit, such as 50ms, 800us or 2s, got '%s'"):format(word)
end

---@param word string
---@return string[]
local function factors_of(word)
  return options.list(word, "*,", function(name) return name:match("^%s*(.-)%s*$") end) --[[@as string[] ]]
end

---The dim of --largest is an axis even where --dim does not list it.
---@param args table
---@return boolean # whether it did not
local function add_searched_dim(args)
  for _, dim in ipairs(args.dim) do
    if dim.name == args.largest then return false end
  end
  table.insert(args.dim, { name = args.largest, value = { 1 } })
  return true
end

---@param args table
---@param list opcost.Axis[]
---@param is_open boolean any size may be chosen
---@return opcost.Search
local function search_of(args, list, is_open)
  local position = axes.need_dim(list, args.largest, "--largest")
  local sizes = list[position].values --[[@as integer[] ]]
  table.sort(sizes)
  return { position = position, sizes = not is_open and sizes or nil, deadline_ns = args.deadline }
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

---@param args table
---@param list opcost.Axis[]
---@param rewrites opcost.RewriteAxes
---@return opcost.SweepSubject # at the first value of each axis
local function open(args, list, rewrites)
  local device = list[1].kind == "device" and list[1].values[1]
  local first = setmetatable({ device = device, set = {}, dim = {} }, { __index = args })
  for _, key in ipairs(what_if.KEYS) do first[key] = {} end
  for i, dim in ipairs(args.dim) do
    first.dim[i] = { name = dim.name, value = dim.value }
    if type(dim.value) == "table" then first.dim[i].value = dim.value[1] end
  end
  local engine = options.new_engine(first)
  if device then check_devices(engine, list[1], args) end
  local model = models.open(engine, args.model, first)
  for _, rewrite in ipairs(args.rewrite) do output.spare(args.output, { rewrite.source }) end
  rewrites.start(model)
  return { engine = engine, model = model, shapes = first, rewrites = rewrites }
end

---@param list opcost.Axis[]
---@param places opcost.Place[]
---@param points opcost.Point[]
---@return string? # the first point that failed, and how many others did
local function failure_of(list, places, points)
  local first, others = nil, 0
  for index, point in ipairs(points) do
    if point.error and first then others = others + 1 end
    if point.error and not first then first = ("at %s: %s"):format(axes.where(list, places[index]), point.error) end
  end
  if others == 0 then return first end
  return ("%s\n%s failed too"):format(first, units.plural(others, "other point"))
end

---@param places opcost.Place[]
---@param estimate fun(place: opcost.Place): opcost.Point
---@return opcost.Point[] # up to the first that does not fail, which loads the rule files once for all the workers
local function first_points(places, estimate)
  local points = {}
  repeat
    local point = estimate(places[#points + 1])
    table.insert(points, point)
  until #points == #places or not point.error
  return points
end

---@param points opcost.Point[] gets the points that it lacks
---@param places opcost.Place[]
---@param estimate fun(place: opcost.Place): opcost.Point
---@param quiet? boolean
local function add_other_points(points, places, estimate, quiet)
  local done = #points
  local function job(index) return json.encode(estimate(places[done + index])) end
  for _, text in ipairs(progress.run(#places - done, job, quiet)) do table.insert(points, (json.decode(text))) end
end

---@param sweep opcost.Sweep with a point for each place
---@param places opcost.Place[]
---@param summed? integer the position of the axis of --sum
local function finish(sweep, places, summed)
  for _, point in ipairs(sweep.per and sweep.points or {}) do throughput.count_items(point, sweep.per) end
  if summed then
    sweep.summed = table.remove(sweep.axes, summed)
    sweep.points = sum_along(sweep.points, places, sweep.summed, summed)
  end
  for _, point in ipairs(sweep.points) do
    throughput.add_rate(point)
    if sweep.deadline_ns and point.totals then point.on_time = point.totals.time_ns <= sweep.deadline_ns end
  end
end

---@param args table
---@return opcost.Sweep
---@return string? failure
local function run(args)
  if args.sum and args.largest then usage.fail("give --sum or --largest, not both") end
  local is_open = args.largest ~= nil and add_searched_dim(args)
  local rewrites = rewrite_axes.of(args)
  local list = axes.of(args, rewrites)
  local summed = args.sum and axes.need_dim(list, args.sum, "--sum")
  local search = args.largest and search_of(args, list, is_open)
  local places = axes.places(list, search and search.position)

  local subject = open(args, list, rewrites)
  local per = throughput.dims_of(args, subject.model, list)
  local estimate_one = estimator(subject, list)
  local function estimate(place)
    if search then return largest.find(search, estimate_one, place) end
    return estimate_one(place)
  end

  local points = first_points(places, estimate_one)
  local sample = points[#points]
  if sample.error then error(failure_of(list, places, points), 0) end
  if sample.unitless and (args.deadline or search) then
    usage.fail("these rules give no time or memory, so --deadline and --largest do not apply")
  end
  local gaps = notes.gaps(Figures.of(subject.model:estimate()), subject)
  if search then points = {} end
  add_other_points(points, places, estimate, args.quiet)

  local failure = failure_of(list, places, points)
  local sweep = {
    model = args.model, axes = list, points = points, unitless = sample.unitless, notes = gaps, per = per,
    deadline_ns = args.deadline,
  }
  if search then sweep.largest = { axis = list[search.position], most = largest.most(search) } end
  finish(sweep, places, summed)
  return sweep, failure
end

---@type opcost.Command
return {
  usage = "MODEL [options]",
  examples = {
    "opcost sweep resnet50.onnx --dim batch=1..4096:x2 --device h100,h200 -o curves.html",
    "opcost sweep bert.onnx --dim batch=1,8,32 --dim seq=128..512:128 --per 'batch*seq'",
    "opcost sweep llama.pt2 --precision bfloat16,fp8 --parallel tensor=1..8:x2",
    "opcost sweep resnet50.onnx --largest batch --deadline 20ms --device h100,l4",
    "opcost sweep step.onnx --dim batch=8 --dim past=512..1023 --sum past",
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
    parser:group("Planning",
      parser:option("--per", "Throughput counts the product of these dims (default: the first input's first dim).")
        :argname("DIM[*DIM...]"):convert(factors_of),
      parser:option("--sum", "Add up the points along this dim, as if they ran one after another."):argname("DIM"),
      parser:option("--largest", "Find the largest size of this dim that fits in memory and meets the deadline.")
        :argname("DIM"),
      parser:option("--deadline", "The most that a run may take, such as 50ms."):argname("TIME"):convert(deadline_of))
    options.add_output(parser, { "table", "json", "csv", "html" })
    parser:flag("-q --quiet", "Show no progress.")
  end,

  run = function(args)
    local sweep, failure = run(args)
    return {
      write = function(out, format) sweep_report[format](out, sweep) end,
      notes = sweep_report.notes(sweep),
      has_notes = { table = true, html = true },
      failure = failure,
    }
  end,
}
