-- Reads back what `--format json` wrote.
local files = require("opcost.cli.files")
local json = require("opcost.json")

local saved = {}

local BOM = "\xEF\xBB\xBF"
local PEEK_BYTES = 256
local VERSION = 1

---@param text? string
---@return string
local function without_bom(text)
  return ((text or ""):gsub("^" .. BOM, ""))
end

---@param path string
---@param piped? string its contents, if it is a pipe
---@return string? the text, if it looks like a report. Op records are JSON too, but have no totals
local function report_text(path, piped)
  if not piped and files.kind(path) ~= "file" then return nil end
  local head = piped and piped:sub(1, PEEK_BYTES) or files.read(path, PEEK_BYTES)
  if not without_bom(head):find('^%s*{%s*"') then return nil end
  local text = without_bom(piped or files.read(path))
  if not text:find('"totals"%s*:') then return nil end
  return text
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
  local faulty
  for field, kind in pairs(kinds) do
    local is_first = not faulty or field < faulty
    if is_first and not is_of_kind(object[field], kind) then faulty = field end
  end
  return faulty
end

---@param whole any
---@return string? what is wrong with it
local function fault_of(whole)
  local field = faulty_field(whole, {
    version = "integer", totals = "table", nodes = "table", model = "string", device = "string", rules = "table",
  })
  if field then return ("'%s' is missing or of the wrong type"):format(field) end
  if whole.version ~= VERSION then return ("it is of version %d, not %d"):format(whole.version, VERSION) end
  local measure = whole.unitless and "cost" or "time_ns"
  field = faulty_field(whole.totals, {
    [measure] = "integer", nodes = "integer", ops = "integer?", macs = "integer?", read_bytes = "integer?",
    written_bytes = "integer?", peak_bytes = "integer?", params = "integer?",
  })
  if field then return ("'totals.%s' is missing or not a whole number"):format(field) end
  if #whole.nodes ~= whole.totals.nodes then return "it lacks nodes; save it without --filter or --top" end
  local node_kinds = { name = "string", op = "string", runs = "integer", [measure] = "integer" }
  for i, node in ipairs(whole.nodes) do
    field = faulty_field(node, node_kinds)
    if field then return ("node %d: '%s' is missing or of the wrong type"):format(i, field) end
  end
  return nil
end

---@param path string
---@param piped? string its contents, if it is a pipe
---@return opcost.Report? one with `summary`, `count` and `column` only; nil if the file is something else
function saved.open(path, piped)
  local text = report_text(path, piped)
  if not text then return nil end
  local decoded, whole = pcall(json.decode, text)
  local fault = not decoded and tostring(whole) or fault_of(whole)
  if fault then error(("%s: not a usable report: %s"):format(path, fault), 0) end
  local nodes = whole.nodes
  whole.nodes = nil
  return {
    summary = function() return whole end,
    count = function() return #nodes end,
    column = function(_, field)
      local column = {}
      for i, node in ipairs(nodes) do column[i] = node[field] or false end
      return column
    end,
  }
end

return saved
