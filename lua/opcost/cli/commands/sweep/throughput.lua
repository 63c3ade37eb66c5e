-- How many items a point of a sweep handles: the product of some dims.
local axes = require("opcost.cli.commands.sweep.axes")
local units = require("opcost.report.units")

local throughput = {}

---@param args table
---@param model opcost.Model
---@return string|integer|nil # the first dim of the first input, by its name in --input or else in the model
local function leading_dim(args, model)
  local first = model:info().inputs[1]
  local shape = first and first.shape
  if args.input[1] then shape = args.input[1].value end
  if type(shape) ~= "table" then return nil end
  return shape[1]
end

---@param args table
---@param model opcost.Model
---@param list opcost.Axis[]
---@return string[]? # the dims of --per, or else the batch if the sweep binds it
function throughput.dims_of(args, model, list)
  for _, name in ipairs(args.per or {}) do axes.need_dim(list, name, "--per") end
  if args.per then return args.per end
  local batch = leading_dim(args, model)
  if type(batch) == "string" and axes.find_dim(list, batch) then return { batch } end
  return nil
end

---@param point opcost.Point
---@param dims string[]
function throughput.count_items(point, dims)
  local items = 1.0
  for _, name in ipairs(dims) do items = items * point.dims[name] end
  point.items = math.tointeger(items) or items
end

---@param point opcost.Point
function throughput.add_rate(point)
  local is_timed = point.totals and point.totals.time_ns > 0
  if is_timed and point.items then point.items_per_second = units.per_second(point.items, point.totals.time_ns) end
end

return throughput
