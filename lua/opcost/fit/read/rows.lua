-- A row of measurements, from JSON Lines or CSV, and the times in it.
local json = require("opcost.json")

local rows = {}

---@class opcost.fit.Row
---@field place string its file and line
---@field fields table<string, any>

-- A time's field is a stem and a unit, as in cold_us. Of two with one stem, the finer unit holds.
local STEMS = { time = true, cold = true, warm = true, graph = true }
local UNITS = {
  { name = "ns", ns = 1 }, { name = "us", ns = 1e3 }, { name = "ms", ns = 1e6 }, { name = "s", ns = 1e9 },
}
local MAX_NS = 2 ^ 62
local TRUTHS = { ["true"] = true, yes = true, ["false"] = false, no = false }

---@param row { place: string }
---@param format string
---@param ... any
---@return any never
function rows.fail(row, format, ...)
  error(row.place .. ": " .. format:format(...), 0)
end

---@param object any
---@param place string
---@return opcost.fit.Row
local function row_of(object, place)
  local row = { place = place, fields = {} }
  if type(object) ~= "table" or object[1] then rows.fail(row, "expected a JSON object") end
  for key, value in pairs(object) do
    if value ~= json.null then row.fields[key] = value end
  end
  return row
end

---@param text string
---@param place string
---@return opcost.fit.Row
local function decoded_row(text, place)
  local ok, result = pcall(json.decode, text)
  if ok then return row_of(result, place) end
  local problem = "expected one JSON object a line: " .. result:gsub("^line 1, ", "")
  if result:find("unable to decode byte") then problem = "the text is not UTF-8; save the file as UTF-8" end
  return rows.fail({ place = place }, "%s", problem)
end

---@param line string
---@return integer # how many more objects it opens than it closes
local function opened_by(line)
  if line:find("^%b{}$") then return 0 end -- the usual line, and quick to see
  local outside_strings = line:gsub("\\.", ""):gsub('"[^"]*"', "")
  local _, opened = outside_strings:gsub("{", "")
  local _, closed = outside_strings:gsub("}", "")
  return opened - closed
end

---An object may also go on over several lines, as when it is pretty-printed.
---@param text string
---@param path string
---@return opcost.fit.Row[]
function rows.from_json_lines(text, path)
  local list, number = {}, 0
  local lines, depth = {}, 0 -- of the object that is being read
  local function finish_object()
    local place = ("%s:%d"):format(path, number - #lines + 1)
    table.insert(list, decoded_row(table.concat(lines, "\n"), place))
    lines = {}
  end
  for line in text:gsub("\r\n?", "\n"):gmatch("[^\n]*") do
    number = number + 1
    if depth > 0 or line:find("%S") then
      table.insert(lines, line)
      depth = depth + opened_by(line)
      if depth <= 0 then finish_object() end
    end
  end
  if depth > 0 then finish_object() end
  return list
end

---@param text string
---@param path string
---@return opcost.fit.Row[]
function rows.from_json_array(text, path)
  local ok, list = pcall(json.decode, text)
  if not ok then error(("%s: %s"):format(path, list), 0) end
  for i, object in ipairs(list) do list[i] = row_of(object, ("%s: item %d"):format(path, i)) end
  return list
end

---@param field string
---@return boolean
function rows.is_time(field) return STEMS[field:match("^(%l+)_[num]?s$")] ~= nil end

---@param value any true or false, a number, or a word for either
---@return boolean? # nil if it is none of those
function rows.truth_of(value)
  if type(value) == "boolean" then return value end
  local number = tonumber(value)
  if number then return number ~= 0 end
  return TRUTHS[tostring(value):lower()]
end

---The field `stem_ns`, `stem_us`, `stem_ms` or `stem_s`.
---@param row opcost.fit.Row
---@param stem string
---@return number? nanoseconds
function rows.time(row, stem)
  for _, unit in ipairs(UNITS) do
    local field = stem .. "_" .. unit.name
    local time = row.fields[field]
    if time ~= nil then
      if not (math.type(time) and time >= 0 and time * unit.ns < MAX_NS) then
        rows.fail(row, "%s: expected a time, got %s", field, json.encode(time))
      end
      return math.floor(time * unit.ns + 0.5)
    end
  end
  return nil
end

return rows
