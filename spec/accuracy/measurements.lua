-- A card's measurements in bench/data, beside the models that predict them.
local disk = require("spec.support.disk")
local json = require("opcost.json")
local opcost = require("opcost")

local Measurements = {}
Measurements.__index = Measurements

local RECORD_KEYS = { "op", "attrs", "inputs", "outputs", "layout", "tf32" }
local CACHE_STATES = { "cold", "warm" }

local function gunzip(path) return disk.output_of("gzip -dc " .. path) end

local function rows_of(card, name)
  local rows = {}
  for line in gunzip(("bench/data/%s/%s.jsonl.gz"):format(card, name)):gmatch("[^\n]+") do
    rows[#rows + 1] = json.decode(line)
  end
  return rows
end

function Measurements:add_ops(rows)
  local records = {}
  for _, row in ipairs(rows) do
    for _, cache in ipairs(CACHE_STATES) do
      local record = { cache = cache }
      for _, key in ipairs(RECORD_KEYS) do record[key] = row[key] end
      table.insert(records, record)
      table.insert(self.samples, { row = row, cache = cache, measured_ns = row[cache .. "_ns"] })
    end
  end
  self.ops = self.engine:ops(records)
end

function Measurements:add_run(row)
  local model = self.engine:read(gunzip(("bench/data/models/%s.gz"):format(row.model)))
  for name, size in pairs(row.dims) do model:bind_dim(name, size) end
  table.insert(self.runs, { model = model, switches = row.set or {} })
  table.insert(self.samples, { row = row, measured_ns = row.graph_ns })
end

---The predicted time of each sample, with the engine's parameters as they are.
function Measurements:predict()
  local op_report <close> = self.ops:estimate()
  local times = op_report:column("time_ns")
  for _, run in ipairs(self.runs) do
    for name, value in pairs(run.switches) do self.engine:set_param(name, value) end
    local report <close> = run.model:estimate()
    times[#times + 1] = report:summary().totals.time_ns
    for name in pairs(run.switches) do self.engine:set_param(name, nil) end
  end
  return times
end

---Each of `samples` has its `row` of the data and `measured_ns`; an op's has its `cache` state too.
return function(card)
  local measurements = setmetatable({ engine = opcost.new { device = card }, samples = {}, runs = {} }, Measurements)
  measurements:add_ops(rows_of(card, "ops"))
  for _, row in ipairs(rows_of(card, "models")) do
    -- bench/data/README.md says why the marked runs are left out.
    if not row.slow_launch then measurements:add_run(row) end
  end
  return measurements
end
