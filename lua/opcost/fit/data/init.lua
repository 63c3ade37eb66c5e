-- Reads files of measurements, whatever their form. docs/fitting.md lists the forms.
local Data = require("opcost.fit.data.set")
local bytes_of = require("opcost.fit.data.bytes")
local csv = require("opcost.csv")
local gzip = require("opcost.gzip")
local nodes = require("opcost.fit.data.nodes")
local ops = require("opcost.fit.data.ops")
local rows = require("opcost.fit.data.rows")
local runs = require("opcost.fit.data.runs")
local sheet = require("opcost.fit.data.sheet")

local data = {}

local PEEK_BYTES = 4096

---@class opcost.fit.Sources
---@field model? fun(): opcost.Model opens the model whose nodes were timed
---@field model_folders? string[] searched first for the models of runs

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
  if has.name and sources.model then return nil end
  if (has.op and has.inputs) or has.model then return sheet.rows(header, lines, path) end
  if has.name then error(path .. ": these are times by node; give their model with --model", 0) end
  return named_so and error(("%s:%d: expected the columns 'op' and 'inputs', or 'model', or 'name'")
    :format(path, header.line), 0)
end

---@param path string
---@param sources opcost.fit.Sources
---@return opcost.fit.Row[]? nil if it is for the engine to read
local function rows_of(path, sources)
  -- A profile may be far larger than the limit here; the engine reads it as a stream.
  if gzip.read(path, PEEK_BYTES):find('^[^{]*%[%s*{[^{]*"cat"%s*:') then
    if not sources.model then error(path .. ": this is a profile; give its model with --model", 0) end
    return nil
  end
  local ok, text = pcall(csv.plain_text, bytes_of(path))
  if not ok then error(("%s: %s"):format(path, text), 0) end
  if not text:find("%S") then error(path .. ": it is empty", 0) end
  if text:find("^%s*{") then return rows.from_json_lines(text, path) end
  local has_title_in_brackets = text:find("^%s*%[%s*%a")
  if text:find("^%s*%[") and not has_title_in_brackets then return rows.from_json_array(text, path) end
  return sheet_rows(text, path, sources) or nil
end

---@param set opcost.fit.Data
---@param engine opcost.Engine
---@param path string
---@param list opcost.fit.Row[]
---@param sources opcost.fit.Sources
local function add_rows(set, engine, path, list, sources)
  local here, folders, op_rows = path:match("^(.*)/") or ".", { table.unpack(sources.model_folders or {}) }, {}
  table.move({ here, here .. "/models", here .. "/../models" }, 1, 3, #folders + 1, folders)
  for _, row in ipairs(list) do
    if row.fields.op then
      op_rows[#op_rows + 1] = row
    elseif row.fields.model then
      runs.add(set, engine, row, folders)
    else
      rows.fail(row, "expected an 'op' or a 'model'")
    end
  end
  ops.add(set, engine, op_rows)
end

---An OpPerformanceList describes its own ops. Other times by node need their model.
---@param engine opcost.Engine
---@param path string
---@param sources opcost.fit.Sources
---@return fun(): opcost.Model
local function opener(engine, path, sources)
  local ok, model = pcall(engine.open, engine, path)
  if ok and model:info().format == "oplist" then return function() return engine:open(path) end end
  if not sources.model then error(ok and path .. ": this is a model, not measurements" or model, 0) end
  return sources.model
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
---@param sources? opcost.fit.Sources
---@return opcost.fit.Data
function data.load(engine, paths, sources)
  local set = Data.new()
  for _, path in ipairs(paths) do
    local list, before = rows_of(path, sources or {}), #set.samples
    if list then
      add_rows(set, engine, path, list, sources or {})
    else
      nodes.add(set, path, opener(engine, path, sources or {}))
    end
    if #set.samples == before then error(("%s: it holds no usable time%s"):format(path, why_empty(set)), 0) end
  end
  if set.samples[1].model:estimate():summary().unitless then error("these rules give costs, not times", 0) end
  return set
end

return data
