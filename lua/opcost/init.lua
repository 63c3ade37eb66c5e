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
  if type(options) ~= "table" then error("a table of options expected, got a " .. type(options), 2) end
  if type(options.path or {}) ~= "table" then error("'path' must be a list of folders", 2) end
  for key in pairs(options) do
    if not place_of(key, OPTIONS) then
      error(("unknown option '%s'%s"):format(key, core.suggest(tostring(key), OPTIONS)), 2)
    end
  end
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
