-- The rows of a spreadsheet, with the fields that they would have in JSON.
local json = require("opcost.json")
local lists = require("opcost.lists")
local rows = require("opcost.fit.read.rows")
local terse = require("opcost.terse")

local sheet = {}

local NO_BREAK_SPACE = "\u{A0}"
local DEPTH_CHANGE = { ["["] = 1, ["{"] = 1, ["("] = 1, ["]"] = -1, ["}"] = -1, [")"] = -1 }

---Splits at spaces, commas and semicolons, but not within brackets.
---@param text string
---@return string[]
local function words_of(text)
  local words, depth, word = {}, 0, ""
  for character in (text:gsub("%s*=%s*", "=") .. " "):gmatch(".") do
    depth = depth + (DEPTH_CHANGE[character] or 0)
    if depth ~= 0 or not character:find("[%s,;]") then
      word = word .. character
    elseif word ~= "" then
      table.insert(words, word)
      word = ""
    end
  end
  if depth ~= 0 then error(("brackets do not match in '%s'"):format(text), 0) end
  return words
end

---@param text string
---@return any a number, a list or the text itself
local function value_of(text)
  local inside = text:match("^[%[{(](.*)[%]})]$")
  if not inside then return tonumber(text) or text end
  return lists.map(words_of(inside), value_of)
end

---@param text string `name=value` pairs, or a JSON object
---@return table
local function by_name(text)
  if text:find("^{") then return json.decode(text) end
  local values = {}
  for _, word in ipairs(words_of(text)) do
    local name, value = word:match("^(.+)=(.+)$")
    if not name then error(("expected a form such as 'axis=1 strides=[2,2]', got '%s'"):format(text), 0) end
    values[name] = value_of(value)
  end
  return values
end

---@param text string
---@return (opcost.TensorSpec|userdata)[]
local function tensors(text)
  local list = {}
  for i, word in ipairs(words_of(text:lower())) do list[i] = word == "-" and json.null or terse.parse(word) end
  return list
end

---@param text string
---@return boolean
local function flag(text)
  local truth = rows.truth_of(text)
  if truth == nil then error(("expected true or false, got '%s'"):format(text), 0) end
  return truth
end

---@param text string an op's tensors, or the shapes of a model's inputs by name
---@return table
local function inputs(text)
  local has_names = text:find("^[^%[]+=") or text:find("^{")
  if has_names then return by_name(text) end
  return tensors(text)
end

-- By column. Any other is a number if it reads as one, and else text.
local READERS = {
  inputs = inputs, outputs = tensors,
  attrs = by_name, dims = by_name, set = by_name, parallel = by_name,
  tf32 = flag, overlap = flag, slow_launch = flag,
  cache = string.lower, model = tostring, profile = tostring,
}

---@param field string
---@param text string
---@param number? number|string or why it is ambiguous
---@return any
local function cell_value(field, text, number)
  text = text:gsub(NO_BREAK_SPACE, " "):match("^%s*(.-)%s*$")
  if READERS[field] then return READERS[field](text) end
  if type(number) == "number" then return math.tointeger(number) or number end
  if number and rows.is_time(field) then error((number:gsub("^line %d+: ", "")), 0) end
  return text
end

---@param fields string[] the names of the columns
---@param lines table[] from opcost.csv
---@param path string
---@return opcost.fit.Row[]
function sheet.rows(fields, lines, path)
  local list = {}
  for i, line in ipairs(lines) do
    local row = { place = ("%s:%d"):format(path, line.line), fields = {} }
    for column, field in ipairs(fields) do
      if (line[column] or "") ~= "" then
        local ok, value = pcall(cell_value, field, line[column], line.numbers[column])
        if not ok then rows.fail(row, "%s: %s", field, value) end
        if row.fields[field] ~= nil and field ~= "" then rows.fail(row, "two columns give '%s'", field) end
        row.fields[field] = value
      end
    end
    list[i] = row
  end
  return list
end

return sheet
