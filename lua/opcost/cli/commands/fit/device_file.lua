-- The text of a fitted device: writing it, and reading it back with its comments.
local lists = require("opcost.lists")
local text = require("opcost.report.text")

local device_file = {}

---@class opcost.fit.SavedParam
---@field name string
---@field value number
---@field description? string
---@field status? opcost.fit.Status

---The parameters of one rule set.
---@class opcost.fit.SavedSet
---@field calibrated? string|false what they were fitted to
---@field params? opcost.fit.SavedParam[]
---@field evidence? opcost.Evidence

---Its own `calibrated` and `params` are those of the set that it is meant for.
---@class opcost.fit.DeviceFile: opcost.fit.SavedSet
---@field extends string
---@field rules? string
---@field overlap? boolean
---@field sets table<string, opcost.fit.SavedSet>
---@field remarks string[] for the comment at the top

local WIDTH = 120
local INDENT = "  "
local DOUBTS = { undetermined = "not determined by the data", at_bound = "at its bound" }
local FIELDS = {
  extends = true, rules = true, overlap = true, calibrated = true, evidence = true, params = true, sets = true,
}

device_file.SIGNATURE = "Written by `opcost fit`"

---@param lines string[]
---@param indent string
---@param words string
local function add_comment(lines, indent, words)
  for _, line in ipairs(text.wrap(text.printable(words), WIDTH - #indent - #"-- ")) do
    table.insert(lines, ("%s-- %s"):format(indent, line))
  end
end

---@param name string
---@return string
local function key(name)
  local is_identifier = name:find("^[%a_][%w_]*$") and load(("return { %s = 1 }"):format(name))
  if is_identifier then return name end
  return ("[%q]"):format(name)
end

---The fewest digits that read back as the same number.
---@param value number
---@return string
local function number(value)
  local short = ("%.14g"):format(value)
  if tonumber(short) == value then return short end
  return ("%.17g"):format(value)
end

---@param lines string[]
---@param indent string
---@param name string
---@param value? string|boolean
local function add_field(lines, indent, name, value)
  if value ~= nil then lines[#lines + 1] = ("%s%s = %q,"):format(indent, name, value) end
end

---@param lines string[]
---@param indent string
---@param param opcost.fit.SavedParam
local function add_param(lines, indent, param)
  if param.description then add_comment(lines, indent, param.description) end
  local line = ("%s%s = %s,"):format(indent, key(param.name), number(param.value))
  if DOUBTS[param.status] then line = line .. " -- " .. DOUBTS[param.status] end
  table.insert(lines, line)
end

---@param words string[]
---@return string
local function quoted_list(words)
  local quoted = lists.map(words, function(word) return ("%q"):format(word) end)
  return table.concat(quoted, ", ")
end

---@param lines string[]
---@param indent string
---@param words string[]
local function add_wrapped(lines, indent, words)
  if #words == 0 then return end
  for _, line in ipairs(text.wrap(quoted_list(words) .. ",", WIDTH - #indent)) do lines[#lines + 1] = indent .. line end
end

---@param lines string[]
---@param indent string
---@param name string
---@param family opcost.FamilyEvidence
local function add_family(lines, indent, name, family)
  local fields = {}
  for _, field in ipairs { "error", "shortest_ns", "longest_ns" } do
    if family[field] then fields[#fields + 1] = ("%s = %s"):format(field, number(family[field])) end
  end
  local figures = table.concat(fields, ", ")
  if not next(family.mac_dtypes or {}) then
    table.insert(lines, ("%s%s = { %s },"):format(indent, key(name), figures))
    return
  end
  table.insert(lines, ("%s%s = {"):format(indent, key(name)))
  table.insert(lines, ("%s%s,"):format(indent .. INDENT, figures))
  table.insert(lines, ("%smac_dtypes = { %s },"):format(indent .. INDENT, quoted_list(family.mac_dtypes)))
  table.insert(lines, indent .. "},")
end

---@param lines string[]
---@param indent string
---@param evidence opcost.Evidence
local function add_evidence(lines, indent, evidence)
  local inner = indent .. INDENT
  table.insert(lines, indent .. "evidence = {")
  add_field(lines, inner, "rules", evidence.rules)
  add_field(lines, inner, "card", evidence.card)
  for _, name in ipairs { "start_error", "model_error" } do
    if evidence[name] then add_param(lines, inner, { name = name, value = evidence[name] }) end
  end
  table.insert(lines, inner .. "families = {")
  for _, name in ipairs(lists.sorted_keys(evidence.families or {})) do
    add_family(lines, inner .. INDENT, name, evidence.families[name])
  end
  table.insert(lines, inner .. "},")
  table.insert(lines, inner .. "params = {")
  add_wrapped(lines, inner .. INDENT, evidence.params or {})
  table.insert(lines, inner .. "},")
  table.insert(lines, indent .. "},")
end

---@param lines string[]
---@param indent string
---@param set opcost.fit.SavedSet
local function add_set(lines, indent, set)
  add_field(lines, indent, "calibrated", set.calibrated)
  if set.evidence then add_evidence(lines, indent, set.evidence) end
  if not set.params then return end
  table.insert(lines, indent .. "params = {")
  for _, param in ipairs(set.params) do add_param(lines, indent .. INDENT, param) end
  table.insert(lines, indent .. "},")
end

---@param lines string[]
---@param sets table<string, opcost.fit.SavedSet>
local function add_other_sets(lines, sets)
  table.insert(lines, INDENT .. "sets = {")
  for _, name in ipairs(lists.sorted_keys(sets)) do
    table.insert(lines, ("%s%s = {"):format(INDENT:rep(2), key(name)))
    add_set(lines, INDENT:rep(3), sets[name])
    table.insert(lines, INDENT:rep(2) .. "},")
  end
  table.insert(lines, INDENT .. "},")
end

---@param file opcost.fit.DeviceFile
---@return string
function device_file.format(file)
  local lines = {}
  for _, remark in ipairs(file.remarks) do add_comment(lines, "", remark) end
  table.insert(lines, "return {")
  for _, field in ipairs { "extends", "rules", "overlap" } do add_field(lines, INDENT, field, file[field]) end
  add_set(lines, INDENT, file)
  if next(file.sets) then add_other_sets(lines, file.sets) end
  table.insert(lines, "}")
  return table.concat(lines, "\n") .. "\n"
end

---The text between a table's braces. It serves only to find comments, so it may miss a table that was edited by hand.
---@param source string
---@param indent string of the line on which the table opens
---@param name string
---@return string
local function table_text(source, indent, name)
  local _, opening = source:find(("\n%s%s = {"):format(indent, key(name)), 1, true)
  if not opening then return "" end
  local closing = source:find(("\n%s}"):format(indent), opening, true)
  return source:sub(opening + 1, closing)
end

---By each parameter's key, the `description` above its line and the `status` after it.
---@param source string
---@return table<string, table>
local function comments_in(source)
  local comments = {}
  local description = {}
  for line in source:gmatch("[^\r\n]+") do
    description[#description + 1] = line:match("^%s*%-%- (.*)$")
    local written_key, doubt = line:match("^%s*([^%s-].-) = [^,]*,%s*%-*%s*(.*)$")
    if written_key then
      local found = { description = description[1] and table.concat(description, " ") }
      for status, words in pairs(DOUBTS) do
        if doubt == words then found.status = status end
      end
      comments[written_key] = found
      description = {}
    end
  end
  return comments
end

---@param fields table the device, or one of its `sets`
---@param source string the text of `fields`
---@param indent string of its own lines
---@return opcost.fit.SavedSet
local function parse_set(fields, source, indent)
  if not fields.params then return { calibrated = fields.calibrated, evidence = fields.evidence } end
  local comments = comments_in(table_text(source, indent, "params"))
  local params = {}
  for i, name in ipairs(lists.sorted_keys(fields.params)) do
    local param = comments[key(name)] or {}
    param.name = name
    param.value = fields.params[name]
    params[i] = param
  end
  return { calibrated = fields.calibrated, evidence = fields.evidence, params = params }
end

---The lines of the comment at the top.
---@param source string
---@return string[]
local function remarks_of(source)
  local remarks = {}
  for line in source:gmatch("[^\r\n]+") do
    local remark = line:match("^%-%- (.*)$")
    if not remark then break end
    remarks[#remarks + 1] = remark
  end
  return remarks
end

---Reads a file that `format` wrote. The caller must first have loaded it as a device, which checks its values.
---@param source string
---@return opcost.fit.DeviceFile? # nil if it has anything that `format` would not write again
function device_file.parse(source)
  source = source:gsub("^\u{FEFF}", "")
  local remarks = remarks_of(source)
  if not table.concat(remarks, " "):find(device_file.SIGNATURE, 1, true) then return nil end
  local chunk = load(source, "device", "t", {})
  if not chunk then return nil end
  local ok, fields = pcall(chunk)
  if not ok or not fields.extends then return nil end
  for name in pairs(fields) do
    if not FIELDS[name] then return nil end
  end

  local file = parse_set(fields, source, INDENT) --[[@as opcost.fit.DeviceFile]]
  file.extends = fields.extends
  file.rules = fields.rules
  file.overlap = fields.overlap
  file.remarks = remarks
  file.sets = {}
  for name, set in pairs(fields.sets or {}) do
    file.sets[name] = parse_set(set, table_text(source, INDENT:rep(2), name), INDENT:rep(3))
  end
  return file
end

return device_file
