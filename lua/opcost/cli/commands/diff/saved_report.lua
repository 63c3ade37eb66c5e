-- Reads back what `--format json` wrote.
local files = require("opcost.cli.files")
local json = require("opcost.json")
local lists = require("opcost.lists")
local report_file = require("opcost.report_file")

local saved_report = {}

local VERSION = 1

-- All that a comparison needs of a node.
local NODE_FIELDS = { "name", "op", "runs", "time_ns", "cost", "inaccurate" }
local TEXT_FIELDS = { name = true, op = true }

---Some programs write a whole number as 5.0 or 5e3.
---@param object any
local function restore_integers(object)
  if type(object) ~= "table" then return end
  for key, value in pairs(object) do
    if math.type(value) == "float" then object[key] = math.tointeger(value) or value end
  end
end

---@param value any
---@param kind string a type, with "?" if the value may be absent
---@return boolean
local function is_of_kind(value, kind)
  local wanted, optional = kind:match("^(%a+)(%??)$")
  if value == nil then return optional ~= "" end
  return (math.type(value) or type(value)) == wanted
end

---@param object any
---@param kinds table<string, string> the type that each field must have, with "?" if it may be absent
---@return string? the first field that does not
local function faulty_field(object, kinds)
  if type(object) ~= "table" then object = {} end
  return (lists.find(lists.sorted_keys(kinds), function(field) return not is_of_kind(object[field], kinds[field]) end))
end

---@param whole table the report without its nodes
---@param columns table<string, any[]>
---@param count? integer of its nodes
---@return string? what is wrong with it
local function fault_of(whole, columns, count)
  local field = faulty_field(whole, {
    version = "integer", totals = "table", model = "string", device = "string", rules = "table",
  })
  if not (field or count) then field = "nodes" end
  if field then return ("'%s' is missing or of the wrong type"):format(field) end
  if whole.version ~= VERSION then return ("it is of version %d, not %d"):format(whole.version, VERSION) end
  local measure = whole.unitless and "cost" or "time_ns"
  field = faulty_field(whole.totals, {
    [measure] = "integer", nodes = "integer", ops = "integer?", macs = "integer?", read_bytes = "integer?",
    written_bytes = "integer?", peak_bytes = "integer?", params = "integer?",
  })
  if field then return ("'totals.%s' is missing or not a whole number"):format(field) end
  if count ~= whole.totals.nodes then return "it lacks nodes; save it without --filter or --top" end
  for _, name in ipairs { "name", "op", "runs", measure } do
    local kind = TEXT_FIELDS[name] and "string" or "integer"
    for i, value in ipairs(columns[name]) do
      local found = math.type(value) or type(value)
      if found ~= kind then return ("node %d: '%s' is missing or of the wrong type"):format(i, name) end
    end
  end
  return nil
end

---@param path string
---@param piped? string its contents, if it is a pipe
---@return opcost.Report? one with `summary`, `count` and `column` only; nil if the file is something else
function saved_report.open(path, piped)
  if not piped and files.kind(path) ~= "file" then return nil end
  local function refuse(fault) error(("%s: not a usable report: %s"):format(path, fault), 0) end
  local columns = {}
  for _, field in ipairs(NODE_FIELDS) do columns[field] = {} end
  local is_read, text, count = pcall(report_file.read, path, piped, columns)
  if not is_read then refuse(text) end
  if not text then return nil end
  local summary = json.decode(text)
  restore_integers(summary)
  restore_integers(summary.totals)
  local fault = fault_of(summary, columns, count)
  if fault then refuse(fault) end
  return {
    summary = function() return summary end,
    count = function() return count end,
    column = function(_, field) return columns[field] end,
  }
end

return saved_report
