-- Reads files of measurements, whatever their form. docs/measurements.md lists the forms.
local Data = require("opcost.fit.data.set")
local Input = require("opcost.fit.data.input")
local csv = require("opcost.csv")
local nodes = require("opcost.fit.data.nodes")
local ops = require("opcost.fit.data.ops")
local rows = require("opcost.fit.data.rows")
local runs = require("opcost.fit.data.runs")
local sheet = require("opcost.fit.data.sheet")

local data = {}

---@class opcost.fit.Sources
---@field drain fun(path: string): string? all the bytes of a pipe; nil for a file that can be read again
---@field node_models (fun(): opcost.Model)[] open the models whose nodes were timed: one for all files, or one for each
---@field model_folders string[] searched first for the models of runs
---@field on_model fun(path: string, model: opcost.Model) is told of each model that a run names
---@field on_file fun(path: string) and of each profile

---@param text string
---@param path string
---@param sources opcost.fit.Sources
---@return opcost.fit.Row[]? nil if it is no sheet of ops or runs
local function sheet_rows(text, path, sources)
  local named_so = path:lower():gsub("%.gz$", ""):find("%.[ct]sv$")
  local ok, header, lines = pcall(csv.read, text)
  if not ok then return named_so and error(("%s: %s"):format(path, header), 0) end
  local has = {}
  for _, column in ipairs(header) do has[column] = true end
  if has.name and sources.node_models[1] then return nil end
  if (has.op and has.inputs) or has.model then return sheet.rows(header, lines, path) end
  if has.name then error(path .. ": these are times by node; give their model with --model", 0) end
  return named_so and error(("%s:%d: expected the columns 'op' and 'inputs', or 'model', or 'name'")
    :format(path, header.line), 0)
end

---@param input opcost.fit.Input
---@param sources opcost.fit.Sources
---@return opcost.fit.Row[]? nil if it is for the engine to read
local function rows_of(input, sources)
  local path = input.path
  -- A profile may be far larger than the limit here; the engine reads it as a stream.
  if input:is_profile() then
    if not sources.node_models[1] then error(path .. ": this is a profile; give its model with --model", 0) end
    return nil
  end
  local ok, text = pcall(csv.plain_text, input:bytes())
  if not ok then error(("%s: %s"):format(path, text), 0) end
  if not text:find("%S") then error(path .. ": it is empty", 0) end
  if text:find("^%s*{") then return rows.from_json_lines(text, path) end
  local has_title_in_brackets = text:find("^%s*%[%s*%a")
  if text:find("^%s*%[") and not has_title_in_brackets then return rows.from_json_array(text, path) end
  return sheet_rows(text, path, sources) or nil
end

---@param set opcost.fit.Data
---@param row opcost.fit.Row
---@param folder string of the file that the row is in
---@param open fun(): opcost.Model
---@param sources opcost.fit.Sources
local function add_profile(set, row, folder, open, sources)
  local path = tostring(row.fields.profile)
  if not path:find("^/") then path = folder .. "/" .. path end
  sources.on_file(path)
  local ok, problem = pcall(function() nodes.add(set, Input.new(path), open) end)
  if not ok then rows.fail(row, "%s", problem) end
end

---@param set opcost.fit.Data
---@param engine opcost.Engine
---@param input opcost.fit.Input
---@param list opcost.fit.Row[]
---@param sources opcost.fit.Sources
local function add_rows(set, engine, input, list, sources)
  local here = input.folder
  local folders, op_rows = { table.unpack(sources.model_folders) }, {}
  table.move({ here, here .. "/models", here .. "/../models" }, 1, 3, #folders + 1, folders)
  for _, row in ipairs(list) do
    if row.fields.op then
      op_rows[#op_rows + 1] = row
    elseif row.fields.model and row.fields.profile then
      add_profile(set, row, here, runs.opener(engine, row, folders, sources.on_model), sources)
    elseif row.fields.model then
      runs.add(set, engine, row, folders, sources.on_model)
    else
      rows.fail(row, "expected an 'op' or a 'model'")
    end
  end
  ops.add(set, engine, op_rows)
end

---An OpPerformanceList describes its own ops. Other times by node need their model.
---@param engine opcost.Engine
---@param input opcost.fit.Input
---@param sources opcost.fit.Sources
---@return (fun(): opcost.Model)? # nil if it takes one of the `node_models`
local function own_model(engine, input, sources)
  local ok, model = pcall(input.as_model, input, engine)
  if ok and model:info().format == "oplist" then return function() return input:as_model(engine) end end
  if sources.node_models[1] then return nil end
  error(ok and input.path .. ": this is a model, not measurements" or model, 0)
end

---Hands out the models of files of times by node.
---@param openers (fun(): opcost.Model)[]
---@return fun(): fun(): opcost.Model take the next file's
---@return fun() finish refuses models that are left over
local function in_turn(openers)
  local taken = 0
  local function refuse()
    error(("--model is given %d times; give it once, or once for each file of times by node"):format(#openers), 0)
  end
  local function take()
    if #openers == 1 then return openers[1] end
    taken = taken + 1
    return openers[taken] or refuse()
  end
  local function finish()
    if #openers > 1 and taken < #openers then refuse() end
  end
  return take, finish
end

---@param set opcost.fit.Data
---@return string
local function why_empty(set)
  local reasons = {}
  for i, entry in ipairs(set.left_out) do reasons[i] = ("%d with %s"):format(entry.count, entry.reason) end
  return reasons[1] and (" (left out: %s)"):format(table.concat(reasons, "; ")) or ""
end

---@param engine opcost.Engine
---@param paths string[]
---@param sources opcost.fit.Sources
---@return opcost.fit.Data
function data.load(engine, paths, sources)
  local set = Data.new(engine)
  local take_model, finish_models = in_turn(sources.node_models)
  for _, path in ipairs(paths) do
    local input = Input.new(path, sources.drain(path))
    local list, before = rows_of(input, sources), #set.samples
    if list then
      add_rows(set, engine, input, list, sources)
    else
      nodes.add(set, input, own_model(engine, input, sources) or take_model())
    end
    if #set.samples == before then error(("%s: it holds no usable time%s"):format(path, why_empty(set)), 0) end
  end
  finish_models()
  if set.samples[1].model:estimate():summary().unitless then error("these rules give costs, not times", 0) end
  return set
end

return data
