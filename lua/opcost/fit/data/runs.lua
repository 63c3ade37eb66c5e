-- Runs of whole models.
local csv = require("opcost.csv")
local lfs = require("lfs")
local rows = require("opcost.fit.data.rows")

local runs = {}

local DTYPE_ENDINGS = { "b?float%d+", "b?fp?%d+", "u?int%d+", "tf32", "half" }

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
---@return string[] names, table by_name
local function entries(row, field)
  local by_name, names = row.fields[field] or {}, {}
  if type(by_name) ~= "table" or by_name[1] then rows.fail(row, "%s: expected values by name", field) end
  for name in pairs(by_name) do names[#names + 1] = name end
  table.sort(names)
  return names, by_name
end

---@param model opcost.Model
---@param row opcost.fit.Row
---@return string[] what was bound, in words
local function bind(model, row)
  local words, names, dims = {}, entries(row, "dims")
  -- A spreadsheet has a column for each dim.
  for _, name in ipairs(model:info().dims) do
    local column = row.fields[csv.column_name(name)]
    if not dims[name] and column then names[#names + 1], dims[name] = name, column end
  end
  for _, name in ipairs(names) do
    local size = math.type(dims[name]) and math.tointeger(dims[name])
    if not size then error(("dim '%s': expected a whole number, got '%s'"):format(name, dims[name]), 0) end
    model:bind_dim(name, size)
    words[#words + 1] = ("%s=%d"):format(name, size)
  end
  local inputs, shapes = entries(row, "inputs")
  for _, name in ipairs(inputs) do
    model:set_input(name, shapes[name])
    words[#words + 1] = ("%s=%s"):format(name, table.concat(shapes[name], "x"))
  end
  return words
end

---Applies the row's `precision`, `train` and `parallel`, as the options of those names do.
---@param model opcost.Model
---@param row opcost.fit.Row
---@param words string[] gains them
local function rewrite(model, row, words)
  local fields = row.fields
  if fields.precision then
    model:rewrite("precision", { mode = fields.precision })
    words[#words + 1] = "precision=" .. fields.precision
  end
  if fields.train then
    model:rewrite("training", { optimizer = fields.train })
    words[#words + 1] = "train=" .. fields.train
  end
  local names, degrees = entries(row, "parallel")
  if names[1] then model:rewrite("parallel", degrees) end
  for _, name in ipairs(names) do words[#words + 1] = ("%s=%s"):format(name, degrees[name]) end
end

---@param data opcost.fit.Data
---@param row opcost.fit.Row
---@param words string[] gains them
---@return table<string, number> # the row's `set`
local function switches_of(data, row, words)
  local names, switches = entries(row, "set")
  for _, name in ipairs(names) do
    if not data.switches.usual[name] then error(("set: the rules have no switch '%s'"):format(name), 0) end
    words[#words + 1] = ("%s=%s"):format(name, switches[name])
  end
  return switches
end

---A dim that counted as 1 would be taken for an error of the rules.
---@param summary table of a report
---@param remedy string
function runs.require_bound(summary, remedy)
  local dim = (summary.unbound_dims or {})[1]
  if not dim then return end
  local what = dim.name and ("dim '%s'"):format(dim.name) or ("the shape of input '%s'"):format(dim.input)
  error(("%s: %s is not known; %s"):format(summary.model, what, remedy), 0)
end

---@param data opcost.fit.Data
---@param engine opcost.Engine
---@param path string
---@param row opcost.fit.Row
---@return opcost.fit.Sample without its measurement
local function sample_of(data, engine, path, row)
  local model = engine:open(path)
  local name, words = row.fields.model, bind(model, row)
  rewrite(model, row, words)
  local switches = switches_of(data, row, words)
  data.switches:set(switches)
  local summary = model:estimate():summary()
  runs.require_bound(summary, "give it in the row's dims or inputs")
  return { kind = "model", group = name, subject = tostring(row.fields.architecture or architecture_of(name)),
    case = table.concat({ name, table.unpack(words) }, " "), place = row.place, measured_ns = 0,
    inaccurate = summary.totals.inaccurate, model = model, switches = switches }
end

---@param data opcost.fit.Data
---@param engine opcost.Engine
---@param row opcost.fit.Row
---@param folders string[] where its model may be
---@param on_model fun(path: string, model: opcost.Model)
function runs.add(data, engine, row, folders, on_model)
  if row.fields.slow_launch then return data:leave_out("a slow_launch mark") end
  local measured_ns = rows.time(row, "time") or rows.time(row, "graph")
  if not measured_ns then return data:leave_out("no time_ns or graph_ns") end
  local path = find_model(row, folders)
  local ok, sample = pcall(sample_of, data, engine, path, row)
  if not ok then rows.fail(row, "%s", sample) end
  on_model(path, sample.model)
  sample.measured_ns = measured_ns
  data:add_run(sample)
end

---For a row that names a profile of its model.
---@param engine opcost.Engine
---@param row opcost.fit.Row
---@param folders string[] where its model may be
---@param on_model fun(path: string, model: opcost.Model)
---@return fun(): opcost.Model # gives a fresh copy, with the row's dims bound
function runs.opener(engine, row, folders, on_model)
  local path = find_model(row, folders)
  return function()
    local model = engine:open(path)
    on_model(path, model)
    bind(model, row)
    return model
  end
end

return runs
