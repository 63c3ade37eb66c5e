-- The parameters of rewrites as axes of a sweep.
local lists = require("opcost.lists")
local options = require("opcost.cli.options")
local ranges = require("opcost.cli.commands.sweep.ranges")
local what_if = require("opcost.cli.what_if")

local rewrite_axes = {}

local read_range = ranges.of(options.number)

---@param texts string[]
---@return (string|number)[] # with numbers as numbers, and ranges spelt out
local function values_of(texts)
  local values = {}
  for _, text in ipairs(texts) do
    local range = text:find("..", 1, true) and read_range(text)
    lists.append(values, range or { tonumber(text) or text })
  end
  return values
end

---@class opcost.RewriteAxes
---@field axes opcost.Axis[]
---@field move fun(model: opcost.Model, axis: string, value: string|number) changes one parameter of its rewrites
---@field start fun(model: opcost.Model) gives it the first values, after checking all the others

---@param args table
---@return opcost.RewriteAxes
function rewrite_axes.of(args)
  local requests, axes = what_if.requests(args), {}
  local params = {} -- by request: the values in use
  local places = {} -- by axis name: the table in `params` that it changes, and the key
  for r, request in ipairs(requests) do
    params[r] = {}
    for _, key in ipairs(request.names) do
      local name = what_if.label(request, key)
      if places[name] then name = ("%s#%d"):format(name, r) end
      places[name] = { params = params[r], key = key }
      table.insert(axes, { kind = "rewrites", name = name, values = values_of(request.values[key]) })
    end
  end

  local function set(name, value) places[name].params[places[name].key] = tostring(value) end

  local function apply(model)
    model:clear_rewrites()
    for r, request in ipairs(requests) do what_if.apply(model, request, params[r]) end
  end

  local function move(model, name, value)
    set(name, value)
    apply(model)
  end

  -- A misspelt value is a mistake in the command, not one bad point.
  local function start(model)
    for _, axis in ipairs(axes) do set(axis.name, axis.values[1]) end
    apply(model)
    for _, axis in ipairs(axes) do
      for i = #axis.values, 1, -1 do move(model, axis.name, axis.values[i]) end
    end
  end

  return { axes = axes, move = move, start = start }
end

return rewrite_axes
