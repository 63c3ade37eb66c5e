-- Op records with times.
local json = require("opcost.json")
local lists = require("opcost.lists")
local rows = require("opcost.fit.read.rows")
local single_op = require("opcost.fit.single_op")

local ops = {}

local RECORD_KEYS = {
  "op", "domain", "dialect", "opset", "attrs", "inputs", "outputs", "layout", "tf32", "overlap", "device", "cache",
}
local RECORDS_PER_MODEL = 128 -- so that there are enough to share among cores
local EXAMPLE_TENSORS = '[{"dtype": "float32", "shape": [8, 128]}]'
local TIMES = { { stem = "cold", cache = "cold" }, { stem = "warm", cache = "warm" }, { stem = "time" } }

---@param row opcost.fit.Row
---@param cache? string
---@return table
local function record_of(row, cache)
  local record = {}
  for _, key in ipairs(RECORD_KEYS) do record[key] = row.fields[key] end
  record.cache = cache or record.cache
  return record
end

---@param row { place: string }
---@param problem any from the engine, which knows the op only as the first of a nameless list
local function blame(row, problem)
  local without_place = tostring(problem):gsub("^%l+: ", ""):gsub("^line 1: ", "")
  local without_name = without_place:gsub("^node '.-' %((.-)%)", "%1")
  rows.fail(row, "%s", without_name)
end

---@param value any
---@return boolean
local function is_list_of_tensors(value)
  if type(value) ~= "table" or (next(value) ~= nil and #value == 0) then return false end
  return not lists.find(value, function(tensor) return tensor ~= json.null and type(tensor) ~= "table" end)
end

---@param row opcost.fit.Row
local function check_tensors(row)
  for _, field in ipairs { "inputs", "outputs" } do
    local given = row.fields[field]
    if given ~= nil and not is_list_of_tensors(given) then
      rows.fail(row, "%s: expected a list such as %s, got %s", field, EXAMPLE_TENSORS, json.encode(given))
    end
  end
end

---A row may leave its outputs to the shape rules.
---@param engine opcost.Engine
---@param row opcost.fit.Row
---@return opcost.TensorSpec[]
local function inferred_outputs(engine, row)
  local ok, report = pcall(single_op, engine, row.fields)
  if not ok then blame(row, report) end
  local outputs = report:record(report:count()).outputs
  if type(outputs[1].shape) ~= "table" then
    rows.fail(row, "the output of this %s cannot be inferred; check the op's name, or give 'outputs'", row.fields.op)
  end
  return outputs
end

---The engine counts records, not the file's lines, so the one at fault is sought alone.
---@param engine opcost.Engine
---@param records table[]
---@param timed { place: string }[]
---@return opcost.Model, opcost.Report
local function estimate(engine, records, timed)
  local function attempt(some)
    local model = engine:ops(some)
    return model, model:estimate()
  end
  local ok, model, report = pcall(attempt, records)
  if ok then return model, report end
  for i, record in ipairs(records) do
    local fine, problem = pcall(attempt, { record })
    if not fine then blame(timed[i], problem) end
  end
  error(model, 0)
end

---@param data opcost.fit.Dataset
---@param engine opcost.Engine
---@param list opcost.fit.Row[]
function ops.add(data, engine, list)
  local records, timed = {}, {}
  for i, row in ipairs(list) do
    local before = #records
    check_tensors(row)
    row.fields.outputs = row.fields.outputs or inferred_outputs(engine, row)
    for _, time in ipairs(TIMES) do
      local measured_ns = rows.time(row, time.stem)
      if measured_ns then
        local record = record_of(row, time.cache)
        records[#records + 1] = record
        timed[#records] = { node = #records, measured_ns = measured_ns, place = row.place, note = record.cache }
      end
    end
    if #records == before then data:leave_out("no time_ns, cold_ns or warm_ns") end
    if #records >= RECORDS_PER_MODEL or (i == #list and records[1]) then
      local model, report = estimate(engine, records, timed)
      data:add_nodes(model, report, timed)
      records, timed = {}, {}
    end
  end
end

return ops
