-- Estimates every point of a sweep.
local Figures = require("opcost.report.nodes.figures")
local axes = require("opcost.cli.commands.sweep.axes")
local estimator = require("opcost.cli.commands.sweep.estimator")
local largest = require("opcost.cli.commands.sweep.largest")
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local notes = require("opcost.report.notes")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local progress = require("opcost.cli.progress")
local rewrite_axes = require("opcost.cli.commands.sweep.rewrite_axes")
local sum_along = require("opcost.cli.commands.sweep.sum")
local throughput = require("opcost.cli.commands.sweep.throughput")
local units = require("opcost.report.units")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

---The dim of --largest is an axis even where --dim does not list it.
---@param args table
---@return boolean # whether it did not
local function add_searched_dim(args)
  if lists.find(args.dim, function(dim) return dim.name == args.largest end) then return false end
  table.insert(args.dim, { name = args.largest, value = { 1 } })
  return true
end

---@param args table
---@param varied opcost.Axis[]
---@param is_open boolean any size may be chosen
---@return opcost.Search
local function search_of(args, varied, is_open)
  local position = axes.need_dim(varied, args.largest, "--largest")
  local sizes = varied[position].values --[[@as integer[] ]]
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
    output.protect_inputs(args.output, engine:files())
  end
end

---@param args table
---@param varied opcost.Axis[]
---@param rewrites opcost.RewriteAxes
---@return opcost.SweepSubject # at the first value of each axis
local function open(args, varied, rewrites)
  local device = varied[1].kind == "device" and varied[1].values[1]
  local first = setmetatable({ device = device, set = {}, dim = {} }, { __index = args })
  for _, key in ipairs(what_if.KEYS) do first[key] = {} end
  for i, dim in ipairs(args.dim) do
    first.dim[i] = { name = dim.name, value = dim.value }
    if type(dim.value) == "table" then first.dim[i].value = dim.value[1] end
  end
  local engine = options.new_engine(first)
  if device then check_devices(engine, varied[1], args) end
  local model = models.open(engine, args.model, first)
  for _, rewrite in ipairs(args.rewrite) do output.protect_inputs(args.output, { rewrite.source }) end
  rewrites.start(model)
  return { engine = engine, model = model, shapes = first, rewrites = rewrites }
end

---@param varied opcost.Axis[]
---@param places opcost.Place[]
---@param points opcost.Point[]
---@return string? # the first point that failed, and how many others did
local function failure_of(varied, places, points)
  local function has_failed(point) return point.error end
  local failed, index = lists.find(points, has_failed)
  if not failed then return nil end
  local first = ("at %s: %s"):format(axes.where(varied, places[index]), failed.error)
  local others = #lists.filter(points, has_failed) - 1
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
  local function job(index) return estimate(places[done + index]) end
  lists.append(points, progress.run(#places - done, job, quiet))
end

---@param sweep opcost.Sweep with a point for each place
---@param places opcost.Place[]
---@param summed? integer the position of the axis of --sum
local function finish(sweep, places, summed)
  if sweep.per then
    for _, point in ipairs(sweep.points) do throughput.count_items(point, sweep.per) end
  end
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
return function(args)
  if args.sum and args.largest then usage.fail("give --sum or --largest, not both") end
  local is_open = args.largest ~= nil and add_searched_dim(args)
  local rewrites = rewrite_axes.of(args)
  local varied = axes.of(args, rewrites)
  local summed = args.sum and axes.need_dim(varied, args.sum, "--sum")
  local search = args.largest and search_of(args, varied, is_open)
  local places = axes.places(varied, search and search.position)

  local subject = open(args, varied, rewrites)
  local per = throughput.dims_of(args, subject.model, varied)
  local estimate_one = estimator(subject, varied)
  local function estimate(place)
    if search then return largest.find(search, estimate_one, place) end
    return estimate_one(place)
  end

  local points = first_points(places, estimate_one)
  local sample = points[#points]
  if sample.error then error(failure_of(varied, places, points), 0) end
  if sample.unitless and (args.deadline or search) then
    usage.fail("these rules give no time or memory, so --deadline and --largest do not apply")
  end
  local gaps = notes.gaps(Figures.of(subject.model:estimate()), subject)
  if search then points = {} end -- those were at the smallest size
  add_other_points(points, places, estimate, args.quiet)

  local failure = failure_of(varied, places, points)
  local sweep = {
    model = args.model,
    axes = varied,
    points = points,
    unitless = sample.unitless,
    notes = gaps,
    per = per,
    deadline_ns = args.deadline,
  }
  if search then sweep.largest = { axis = varied[search.position], most = largest.most(search) } end
  finish(sweep, places, summed)
  return sweep, failure
end
