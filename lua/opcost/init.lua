-- require("opcost"): the engine. The methods that are not here are in C, and described in types/engine.lua.
local core = require("opcost.core")
local json = require("opcost.json")

---@class opcost.Engine
local Engine = core.Engine
---@class opcost.Report
local Report = core.Report

local DEFAULT_DIALECT = core.dialects[1]

---@param wanted any
---@param list any[]
---@return integer?
local function place_of(wanted, list)
  for place, item in ipairs(list) do
    if item == wanted then return place end
  end
  return nil
end

---@param name string
---@return integer # its place in `opcost.dialects`
local function dialect_number(name)
  local number = place_of(name, core.dialects)
  if number then return number end
  local all_but_last = table.concat(core.dialects, "', '", 1, #core.dialects - 1)
  error(("a dialect is '%s' or '%s', not '%s'"):format(all_but_last, core.dialects[#core.dialects], name), 0)
end

---@param op { op: string, domain: string?, dialect: string?, opset: integer? }
---@return { shape: string?, cost: string? } # the file and line of each rule
function Engine:rule_for(op)
  local domain, name = op.op:match("^(.*):(.*)$")
  if not name then
    domain, name = op.domain or "", op.op
  end
  return core.find_rules(self, dialect_number(op.dialect or DEFAULT_DIALECT), domain, name, op.opset)
end

---@param tensors? table[]
---@return table[] # as an op record has them, with null for an absent tensor or an unknown rank
local function record_tensors(tensors)
  local list = {}
  for i, tensor in ipairs(tensors or {}) do
    if tensor == json.null or tensor.absent then
      list[i] = json.null
    else
      list[i] = { dtype = tensor.dtype, shape = tensor.shape or json.null, value = tensor.value }
      if tensor.holds then list[i].holds = record_tensors(tensor.holds) end
    end
  end
  return list
end

---A model of unconnected ops.
---@param records table[] op records
---@return opcost.Model
function Engine:ops(records)
  if type(records) ~= "table" or not records[1] then error("a list of one or more op records expected", 2) end
  local lines = {}
  for i, given in ipairs(records) do
    local record = {}
    for key, value in pairs(given) do
      record[key] = value
    end
    record.inputs = record_tensors(given.inputs)
    record.outputs = record_tensors(given.outputs)
    if record.attrs and next(record.attrs) == nil then record.attrs = nil end
    lines[i] = json.encode(record)
  end
  return self:read(table.concat(lines, "\n"), { name = "records" })
end

---@param given any
---@param names string[]
local function check_options(given, names)
  if type(given) ~= "table" then error("a table of options expected, got a " .. type(given), 3) end
  for key in pairs(given) do
    if not place_of(key, names) then
      error(("unknown option '%s'%s"):format(key, core.suggest(tostring(key), names)), 3)
    end
  end
end

---@param fields table
---@return table # a copy without its nulls
local function without_nulls(fields)
  local copy = {}
  for key, value in pairs(fields) do
    if value ~= json.null then copy[key] = value end
  end
  return copy
end

---@param tensors? table[] as an op record has them
---@return table[] # as a graph table has them
local function graph_tensors(tensors)
  local list = {}
  for i, tensor in ipairs(tensors or {}) do
    list[i] = tensor == json.null and { absent = true } or without_nulls(tensor)
  end
  return list
end

---@class opcost.OpOptions
---@field infer? boolean its outputs are inferred
---@field in_graph? boolean it is inferred, and costed as the only node of a graph
---@field weights? integer[] the numbers of the inputs that are weights

---@param record table an op record
---@param options? opcost.OpOptions
---@return opcost.Node
function Engine:estimate_op(record, options)
  options = options or {}
  check_options(options, { "infer", "in_graph", "weights" })
  if type(record) ~= "table" then error("an op record expected, got a " .. type(record), 2) end
  local op = without_nulls(record)
  op.inputs = graph_tensors(op.inputs)
  op.outputs = graph_tensors(op.outputs)
  local weights = 0
  for _, input in ipairs(options.weights or {}) do
    weights = weights | 1 << (input - 1)
  end
  return core.estimate_op(self, op, options.infer, options.in_graph, weights)
end

---@return fun(): integer?, opcost.Node?
function Report:nodes()
  local i, count = 0, self:count()
  return function()
    i = i + 1
    if i > count then return nil, nil end
    return i, self:node(i)
  end
end

---@class opcost.EngineOptions
---@field device? opcost.DeviceSource
---@field rules? opcost.RulesSource|opcost.RulesSource[]
---@field params? table<string, number>
---@field overlap? boolean
---@field path? string[] folders that are searched first
---@field limits? { instructions: integer?, memory_bytes: integer? }

local OPTIONS = { "device", "rules", "params", "overlap", "path", "limits" }

local opcost = {
  version = core.version, ---@type string
  dialects = table.move(core.dialects, 1, #core.dialects, 1, {}), ---@type string[]
}

---@param options? opcost.EngineOptions
---@return opcost.Engine
function opcost.new(options)
  options = options or {}
  check_options(options, OPTIONS)
  if type(options.path or {}) ~= "table" then error("'path' must be a list of folders", 2) end
  local engine = core.new() ---@type opcost.Engine
  if options.limits then engine:set_limits(options.limits) end
  for _, folder in ipairs(options.path or {}) do
    engine:add_path(folder)
  end
  if options.device then engine:set_device(options.device) end
  if options.rules then engine:set_rules(options.rules) end
  for name, value in pairs(options.params or {}) do
    engine:set_param(name, value)
  end
  engine:set_overlap(options.overlap)
  return engine
end

return opcost
