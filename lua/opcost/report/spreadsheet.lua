-- CSV (RFC 4180) in which a model's names stay text.
local text = require("opcost.report.text")

local spreadsheet = {}

---@param value any
---@return string
local function cell(value)
  if value == nil then return "" end
  if type(value) ~= "string" then return tostring(value) end
  -- A spreadsheet runs a cell that starts like a formula, unless an apostrophe comes first. Where the list
  -- separator is a semicolon, a cell starts after each of those too.
  local safe = text.printable(value):gsub("^ *[=+@-]", "'%0"):gsub(';([ "]*[=+@-])', ";'%1")
  if not safe:find('[",;]') then return safe end
  return '"' .. safe:gsub('"', '""') .. '"'
end

---Writes the header, and returns the function that writes a row.
---@param out opcost.Out
---@param fields string[]
---@return fun(row: table, more?: table) # a field that `row` lacks comes from `more`
function spreadsheet.begin(out, fields)
  local cells = {}
  for i, field in ipairs(fields) do cells[i] = cell(field) end
  out.write(table.concat(cells, ","), "\n")
  return function(row, more)
    for i, field in ipairs(fields) do
      local value = row[field]
      if value == nil and more then value = more[field] end
      cells[i] = cell(value)
    end
    out.write(table.concat(cells, ","), "\n")
  end
end

return spreadsheet
