-- Reads files of measurements into a dataset, whatever their form. docs/measurements.md lists the forms.
local Dataset = require("opcost.fit.dataset")
local Input = require("opcost.fit.read.input")
local csv = require("opcost.csv")
local lists = require("opcost.lists")
local nodes = require("opcost.fit.read.nodes")
local ops = require("opcost.fit.read.ops")
local rows = require("opcost.fit.read.rows")
local runs = require("opcost.fit.read.runs")
local sheet = require("opcost.fit.read.sheet")

---What the reader needs of the command.
---@class opcost.fit.ReadOptions
---@field read_pipe fun(path: string): string? all the bytes of a pipe; nil for a file that can be read again
---@field node_models (fun(): opcost.Model)[] open the models whose nodes were timed: one for all files, or one for each
---@field model_folders string[] searched first for the models of runs
---@field apply_option fun(model: opcost.Model, name: string, word: string) acts as --precision or --train does
---@field on_model fun(path: string, model: opcost.Model) is told of each model that a run names
---@field on_file fun(path: string) and of each profile

---@param text string
---@param path string
---@param options opcost.fit.ReadOptions
---@return opcost.fit.Row[]? nil if it is no sheet of ops or runs
local function sheet_rows(text, path, options)
  local is_named_csv = path:lower():gsub("%.gz$", ""):find("%.[ct]sv$") ~= nil
  local ok, header, lines = pcall(csv.read, text)
  if not ok and is_named_csv then error(("%s: %s"):format(path, header), 0) end
  if not ok then return nil end
  local has = lists.set_of(header) ---@type table<string, boolean>
  if has.name and options.node_models[1] then return nil end
  if (has.op and has.inputs) or has.model then return sheet.rows(header, lines, path) end
  if has.name then error(path .. ": these are times by node; give their model with --model", 0) end
  if not is_named_csv then return nil end
  error(("%s:%d: expected the columns 'op' and 'inputs', or 'model', or 'name'"):format(path, header.line), 0)
end

---@param input opcost.fit.Input
---@param options opcost.fit.ReadOptions
---@return opcost.fit.Row[]? nil if it is for the engine to read
local function rows_of(input, options)
  local path = input.path
  -- A profile may be far larger than the limit here; the engine reads it as a stream.
  if input:is_profile() then
    if not options.node_models[1] then error(path .. ": this is a profile; give its model with --model", 0) end
    return nil
  end
  local ok, text = pcall(csv.plain_text, input:bytes())
  if not ok then error(("%s: %s"):format(path, text), 0) end
  if not text:find("%S") then error(path .. ": it is empty", 0) end
  if text:find("^%s*{") then return rows.from_json_lines(text, path) end
  local has_title_in_brackets = text:find("^%s*%[%s*%a")
  if text:find("^%s*%[") and not has_title_in_brackets then return rows.from_json_array(text, path) end
  return sheet_rows(text, path, options)
end

---@param data opcost.fit.Dataset
---@param row opcost.fit.Row
---@param folder string of the file that the row is in
---@param open fun(): opcost.Model
---@param options opcost.fit.ReadOptions
local function add_profile(data, row, folder, open, options)
  local path = tostring(row.fields.profile)
  if not path:find("^/") then path = folder .. "/" .. path end
  options.on_file(path)
  local ok, problem = pcall(function() nodes.add(data, Input.new(path), open) end)
  if not ok then rows.fail(row, "%s", problem) end
end

---@param data opcost.fit.Dataset
---@param engine opcost.Engine
---@param input opcost.fit.Input
---@param list opcost.fit.Row[]
---@param options opcost.fit.ReadOptions
local function add_rows(data, engine, input, list, options)
  local here = input.folder
  local folders = lists.joined(options.model_folders, { here, here .. "/models", here .. "/../models" })
  local op_rows = {}
  for _, row in ipairs(list) do
    if row.fields.op then
      op_rows[#op_rows + 1] = row
    elseif row.fields.model and row.fields.profile then
      add_profile(data, row, here, runs.opener(engine, row, folders, options), options)
    elseif row.fields.model then
      runs.add(data, engine, row, folders, options)
    else
      rows.fail(row, "expected an 'op' or a 'model'")
    end
  end
  ops.add(data, engine, op_rows)
end

---An OpPerformanceList describes its own ops. Other times by node need their model.
---@param engine opcost.Engine
---@param input opcost.fit.Input
---@param options opcost.fit.ReadOptions
---@return (fun(): opcost.Model)? # nil if it takes one of the `node_models`
local function own_model(engine, input, options)
  local ok, model = pcall(input.as_model, input, engine)
  if ok and model:info().format == "oplist" then return function() return input:as_model(engine) end end
  if options.node_models[1] then return nil end
  if ok then error(input.path .. ": this is a model, not measurements", 0) end
  error(model, 0)
end

---Hands out the models of files of times by node.
---@param openers (fun(): opcost.Model)[]
---@return fun(): fun(): opcost.Model take the next file's
---@return fun() finish refuses models that are left over
local function models_in_turn(openers)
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

---@param data opcost.fit.Dataset
---@return string
local function why_empty(data)
  if #data.left_out == 0 then return "" end
  local reasons = lists.map(data.left_out, function(entry) return ("%d with %s"):format(entry.count, entry.reason) end)
  return (" (left out: %s)"):format(table.concat(reasons, "; "))
end

---@param engine opcost.Engine
---@param paths string[]
---@param options opcost.fit.ReadOptions
---@return opcost.fit.Dataset
return function(engine, paths, options)
  local data = Dataset.new(engine)
  local take_model, finish_models = models_in_turn(options.node_models)
  for _, path in ipairs(paths) do
    local input = Input.new(path, options.read_pipe(path))
    local count_before = #data.samples
    local list = rows_of(input, options)
    if list then
      add_rows(data, engine, input, list, options)
    else
      nodes.add(data, input, own_model(engine, input, options) or take_model())
    end
    if #data.samples == count_before then error(("%s: it holds no usable time%s"):format(path, why_empty(data)), 0) end
  end
  finish_models()
  if data.samples[1].model:estimate():summary().unitless then error("these rules give costs, not times", 0) end
  return data
end
