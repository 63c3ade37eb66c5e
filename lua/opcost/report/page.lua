-- Headings, paragraphs and tables for a terminal of 100 columns. All text that passes through is made printable.
local text = require("opcost.report.text")

local WIDTH, GAP = 100, 2
local LEAST_CLIPPED_WIDTH = 10

-- ECMA-48 graphic renditions.
local STYLES = { bold = "1", dim = "2", red = "31", green = "32", yellow = "33", blue = "34" }

---@class opcost.Page
---@field out opcost.Out
---@field started boolean
local Page = {}
Page.__index = Page

---@class opcost.Column
---@field title string
---@field cell fun(row: any): string, string? the text, and a style
---@field text? boolean it is aligned left, and clipped if the table is too wide

---@param out opcost.Out
---@return opcost.Page
function Page.new(out)
  return setmetatable({ out = out, started = false }, Page)
end

---@param words string
---@param style? string
---@return string
function Page:paint(words, style)
  if not (style and self.out.color) or words == "" then return words end
  return ("\27[%sm%s\27[0m"):format(STYLES[style], words)
end

---Starts a block, with an empty line before any but the first.
function Page:gap()
  if self.started then self.out.write("\n") end
  self.started = true
end

---A wrapped paragraph.
---@param words string
---@param style? string
---@param lead? string goes before the first line, and the others are indented to match
function Page:say(words, style, lead)
  lead = lead and text.printable(lead) or ""
  for i, line in ipairs(text.wrap(text.printable(words), WIDTH - #lead)) do
    self.out.write(i == 1 and lead or (" "):rep(#lead), self:paint(line, style), "\n")
  end
end

---@param words string
function Page:heading(words)
  self:gap()
  self:say(words, "bold")
end

---A block of what a reader should distrust, if there is any.
---@param notes string[]
function Page:notes(notes)
  if #notes > 0 then self:gap() end
  for _, note in ipairs(notes) do self:say(note, "yellow") end
end

---Narrows the widest text column, again and again, until the table fits.
---@param columns opcost.Column[]
---@param widths integer[]
local function squeeze(columns, widths)
  local excess = -WIDTH - GAP
  for c in ipairs(columns) do
    widths[c] = math.min(widths[c], WIDTH)
    excess = excess + widths[c] + GAP
  end
  for _ = 1, excess do
    local widest
    for c, column in ipairs(columns) do
      if column.text and widths[c] > (widths[widest] or LEAST_CLIPPED_WIDTH) then widest = c end
    end
    if not widest then return end
    widths[widest] = widths[widest] - 1
  end
end

---@param columns opcost.Column[]
---@param widths integer[]
---@param cell_of fun(c: integer): string, string?
function Page:line(columns, widths, cell_of)
  local parts = {}
  for c, column in ipairs(columns) do
    local cell, style = cell_of(c)
    local room = widths[c] - text.width(cell)
    if room < 0 then
      cell = text.clip(cell, widths[c])
      room = widths[c] - text.width(cell)
    end
    local padding = (" "):rep(room)
    local painted = self:paint(cell, style)
    parts[c] = column.text and painted .. padding or padding .. painted
  end
  self.out.write(table.concat(parts, (" "):rep(GAP)):match("^(.*%S)") or "", "\n")
end

---A table. A figure that starts with `~` is yellow, and there is no header if the first title is empty.
---@param wanted (opcost.Column|false)[] `false` stands for a column that this table does without
---@param rows any[]
function Page:table(wanted, rows)
  local columns, cells, styles, widths = {}, {}, {}, {}
  for _, column in ipairs(wanted) do
    if column then table.insert(columns, column) end
  end
  for c, column in ipairs(columns) do
    cells[c], styles[c] = {}, {}
    widths[c] = text.width(text.printable(column.title))
  end
  for r, row in ipairs(rows) do
    for c, column in ipairs(columns) do
      local cell, style = column.cell(row)
      cell = text.printable(cell)
      if not style and not column.text and cell:find("^~") then style = "yellow" end
      cells[c][r], styles[c][r] = cell, style
      widths[c] = math.max(widths[c], text.width(cell))
    end
  end
  squeeze(columns, widths)
  self:gap()
  if columns[1].title ~= "" then
    self:line(columns, widths, function(c) return text.printable(columns[c].title), "bold" end)
  end
  for r = 1, #rows do
    self:line(columns, widths, function(c) return cells[c][r], styles[c][r] end)
  end
end

---A column that shows a field of each row.
---@param title string
---@param field string|integer
---@param unit? fun(figure: number): string without one, the field is text
---@return opcost.Column
function Page.column(title, field, unit)
  return { title = title, text = not unit, cell = function(row)
    local value = row[field]
    if not value then return unit and "-" or "" end
    return unit and unit(value) or tostring(value)
  end }
end

---@param title string
---@param cell fun(row: any): string, string? the text, and a style
---@return opcost.Column
function Page.text_column(title, cell) return { title = title, text = true, cell = cell } end

return Page
