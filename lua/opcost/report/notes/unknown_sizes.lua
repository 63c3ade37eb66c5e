-- The notes on sizes that are not known: where each starts, what it counts as, and the flag that would settle it.
local lists = require("opcost.lists")
local units = require("opcost.report.units")
local words = require("opcost.report.words")

local MOST_SIZES = 4 -- named in one sentence

---Gives each unknown a name of its own, so that no note suggests that two of them are equal.
---@param count integer how many there will be
---@return fun(): string
local function new_placeholders(count)
  local given = 0
  return function()
    given = given + 1
    return count == 1 and "N" or "N" .. given
  end
end

local UNKNOWN = "\0" -- stands in a flag until the unknowns are counted; no name has it

---@param name string
---@param shape any a list of dims, unless the rank is unknown
---@return string
local function input_setting(name, shape)
  if type(shape) ~= "table" then return name .. "=SHAPE" end
  local dims = table.concat(shape, "x"):gsub("%-%d+", UNKNOWN)
  return name .. "=" .. dims
end

---@param option string
---@param setting string
---@return string
local function flag(option, setting)
  local needs_no_quotes = words.quoted((setting:gsub(UNKNOWN, "N"))):sub(1, 1) ~= "'"
  return option .. " " .. (needs_no_quotes and setting or words.quoted(setting))
end

---@param unbound table[] the report's `unbound_dims`
---@param model opcost.Model
---@return string?
local function unbound_note(unbound, model)
  if #unbound == 0 then return nil end
  local shapes = {}
  for _, input in ipairs(model:info().inputs) do shapes[input.name] = input.shape end
  local flags = {}
  for _, dim in ipairs(unbound) do
    local text
    if dim.name then
      text = flag("--dim", dim.name .. "=" .. UNKNOWN)
    else
      text = flag("--input", input_setting(dim.input, shapes[dim.input]))
    end
    table.insert(flags, text)
  end
  return ("Unknown input dims count as 1. Settle them with %s."):format(words.some_of(lists.distinct(flags)))
end

---@param unbound table[] the report's `unbound_dims`
---@param model opcost.Model
---@return string?
local function variables_note(unbound, model)
  if #unbound == 0 then return nil end
  local is_unbound, count = {}, 0
  for _, dim in ipairs(unbound) do is_unbound[dim.input] = true end
  for _, input in ipairs(model:info().inputs) do
    if input.dtype == "resource" and is_unbound[input.name] then count = count + 1 end
  end
  if count == 0 then return nil end
  local text = "The file gives no shape for %s, so the totals lack some parameters and work."
  return text:format(units.plural(count, "variable"))
end

---@param size opcost.UnknownSize
---@return string
local function described(size)
  local where = ("%s (%s)"):format(size.node, size.op)
  if size.assumed then where = ("%s gives %s"):format(where, table.concat(size.assumed, "x")) end
  if not size.tensor then return where end
  local setting = flag("--input", input_setting(size.tensor, size.shape))
  if size.trips then setting = flag("--value", size.tensor .. "=" .. UNKNOWN) end
  return ("%s, unless you give %s"):format(where, setting)
end

---@param start string
---@param sizes opcost.UnknownSize[]
---@return string?
local function sizes_note(start, sizes)
  if #sizes == 0 then return nil end
  local function more(count) return ("and %d more, which --format json lists"):format(count) end
  local parts = words.at_most(lists.map(sizes, described), MOST_SIZES, more)
  return ("%s %s."):format(start, table.concat(parts, "; "))
end

---@param summary table
---@param model opcost.Model
---@return string[] sentences
return function(summary, model)
  local ones, assumed, loops = {}, {}, {}
  for _, size in ipairs(summary.unknown_sizes or {}) do
    if size.trips then
      table.insert(loops, size)
    else
      table.insert(size.assumed and assumed or ones, size)
    end
  end
  local notes = { variables_note(summary.unbound_dims, model) }
  notes[#notes + 1] = unbound_note(summary.unbound_dims, model)
  notes[#notes + 1] = sizes_note("Unknown sizes count as 1, so most of the work may be missing. They start at", ones)
  notes[#notes + 1] = sizes_note("Sizes that depend on data are assumed:", assumed)
  notes[#notes + 1] = sizes_note("Trip counts that depend on data are assumed at", loops)

  local _, count = table.concat(notes):gsub(UNKNOWN, "")
  local placeholder = new_placeholders(count)
  for i, note in ipairs(notes) do notes[i] = note:gsub(UNKNOWN, placeholder) end
  return notes
end
