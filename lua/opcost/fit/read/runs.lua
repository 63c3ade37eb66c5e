-- Runs of whole models.
local csv = require("opcost.csv")
local json = require("opcost.json")
local lfs = require("lfs")
local lists = require("opcost.lists")
local require_bound = require("opcost.fit.require_bound")
local rows = require("opcost.fit.read.rows")

local runs = {}

local DTYPE_ENDINGS = { "b?float%d+", "b?fp?%d+", "u?int%d+", "tf32", "half" }
local SWITCH_VALUES = { ["true"] = 1, ["false"] = 0 }
local SHAPE_EXPECTED = "input '%s': expected a shape such as [8,128] or 8x128, got %s"

---@param row opcost.fit.Row
---@param folders string[]
---@return string path
local function find_model(row, folders)
  local name = row.fields.model
  if type(name) ~= "string" then rows.fail(row, "model: expected a file's name") end
  for _, folder in ipairs(folders) do
    local path = name:find("^/") and name or folder .. "/" .. name
    if lfs.attributes(path) then return path end
    if lfs.attributes(path .. ".gz") then return path .. ".gz" end
  end
  return rows.fail(row, "%s is not in %s; give its folder with --models", name, table.concat(folders, " or "))
end

---Only for keeping a model's variants in one fold; no rule sees it.
---@param name string
---@return string
local function architecture_of(name)
  local stem = name:lower():gsub("/+$", ""):gsub("%.gz$", ""):gsub("%.%a+$", "")
  for _, dtype in ipairs(DTYPE_ENDINGS) do stem = stem:gsub("[-_.]" .. dtype .. "$", "") end
  return stem
end

---@param row opcost.fit.Row
---@param field string
---@return table<string, any>
local function by_name(row, field)
  local values = row.fields[field] or {}
  if type(values) ~= "table" or values[1] then error(field .. ": expected values by name", 0) end
  return values
end

---@param name string of an input
---@param given any a list of sizes, or a text such as 8x128
---@return integer[]
local function shape_of(name, given)
  local function refuse() error(SHAPE_EXPECTED:format(name, json.encode(given)), 0) end
  if type(given) == "table" then
    return lists.map(given, function(size) return math.type(size) and math.tointeger(size) or refuse() end)
  end
  local shape = {}
  for size in (tostring(given):lower() .. "x"):gmatch("(.-)x") do
    table.insert(shape, size:find("^%d+$") and math.tointeger(tonumber(size)) or refuse())
  end
  return shape
end

---@param model opcost.Model
---@param row opcost.fit.Row
---@return string[] what was bound, in words
local function bind(model, row)
  local words = {}
  local function bind_dim(name, given)
    local size = math.type(given) and math.tointeger(given)
    if not size then error(("dim '%s': expected a whole number, got '%s'"):format(name, given), 0) end
    model:bind_dim(name, size)
    table.insert(words, ("%s=%d"):format(name, size))
  end
  local dims = by_name(row, "dims")
  for _, name in ipairs(lists.sorted_keys(dims)) do bind_dim(name, dims[name]) end
  for _, name in ipairs(model:info().dims) do
    local cell = row.fields[csv.column_name(name)] -- a spreadsheet may have a column for each dim
    if cell and not dims[name] then bind_dim(name, cell) end
  end

  local inputs = by_name(row, "inputs")
  for _, name in ipairs(lists.sorted_keys(inputs)) do
    local shape = shape_of(name, inputs[name])
    model:set_input(name, shape)
    table.insert(words, ("%s=%s"):format(name, table.concat(shape, "x")))
  end
  return words
end

---Applies the row's `precision`, `train` and `parallel`, as the options of those names do.
---@param model opcost.Model
---@param row opcost.fit.Row
---@param options opcost.fit.ReadOptions
---@return string[] what was applied, in words
local function rewrite(model, row, options)
  local words = {}
  for _, name in ipairs { "precision", "train" } do
    local word = row.fields[name]
    if word then
      options.apply_option(model, name, tostring(word))
      table.insert(words, ("%s=%s"):format(name, word))
    end
  end
  local degrees = by_name(row, "parallel")
  if next(degrees) then model:rewrite("parallel", degrees) end
  for _, name in ipairs(lists.sorted_keys(degrees)) do table.insert(words, ("%s=%s"):format(name, degrees[name])) end
  return words
end

---@param data opcost.fit.Dataset
---@param row opcost.fit.Row
---@return table<string, number> # the row's `set`
---@return string[] # the same in words
local function switches_of(data, row)
  local given = by_name(row, "set")
  local switches, words = {}, {}
  for _, name in ipairs(lists.sorted_keys(given)) do
    if not data.switches.usual[name] then error(("set: the rules have no switch '%s'"):format(name), 0) end
    switches[name] = SWITCH_VALUES[tostring(given[name]):lower()] or given[name]
    table.insert(words, ("%s=%s"):format(name, switches[name]))
  end
  return switches, words
end

---@param data opcost.fit.Dataset
---@param model opcost.Model with nothing bound
---@param row opcost.fit.Row
---@param options opcost.fit.ReadOptions
---@return opcost.fit.Sample without its measurement
local function sample_of(data, model, row, options)
  local name = row.fields.model
  local bound = bind(model, row)
  local rewritten = rewrite(model, row, options)
  local switches, switched = switches_of(data, row)
  data.switches:set(switches)
  local summary = model:estimate():summary()
  require_bound(summary, "give it in the row's dims or inputs")
  return {
    kind = "model",
    group = name,
    subject = tostring(row.fields.architecture or architecture_of(name)),
    case = table.concat(lists.joined({ name }, bound, rewritten, switched), " "),
    place = row.place,
    measured_ns = 0,
    inaccurate = summary.totals.inaccurate,
    model = model,
    switches = switches,
  }
end

---@param row opcost.fit.Row
---@return boolean
local function has_slow_launch(row)
  local mark = row.fields.slow_launch or false
  local truth = rows.truth_of(mark)
  if truth == nil then rows.fail(row, "slow_launch: expected true or false, got %s", json.encode(mark)) end
  return truth == true
end

---@param data opcost.fit.Dataset
---@param engine opcost.Engine
---@param row opcost.fit.Row
---@param folders string[] where its model may be
---@param options opcost.fit.ReadOptions
function runs.add(data, engine, row, folders, options)
  if has_slow_launch(row) then return data:leave_out("a slow_launch mark") end
  local measured_ns = rows.time(row, "time") or rows.time(row, "graph")
  if not measured_ns then return data:leave_out("no time_ns or graph_ns") end
  local path = find_model(row, folders)
  local ok, sample = pcall(function() return sample_of(data, engine:open(path), row, options) end)
  if not ok then rows.fail(row, "%s", sample) end
  options.on_model(path, sample.model)
  sample.measured_ns = measured_ns
  data:add_run(sample)
end

---For a row that names a profile of its model.
---@param engine opcost.Engine
---@param row opcost.fit.Row
---@param folders string[] where its model may be
---@param options opcost.fit.ReadOptions
---@return fun(): opcost.Model # gives a fresh copy, with the row's dims bound
function runs.opener(engine, row, folders, options)
  local path = find_model(row, folders)
  return function()
    local model = engine:open(path)
    options.on_model(path, model)
    bind(model, row)
    return model
  end
end

return runs
