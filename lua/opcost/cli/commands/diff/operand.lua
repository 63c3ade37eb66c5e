-- One side of a diff: a saved report, or a model with the options for that side.
local Figures = require("opcost.report.nodes.figures")
local comparison = require("opcost.report.diff.comparison")
local models = require("opcost.cli.models")
local notes = require("opcost.report.notes")
local options = require("opcost.cli.options")
local saved_report = require("opcost.cli.commands.diff.saved_report")
local what_if = require("opcost.cli.what_if")

local operand = {}

---@param option string
---@param setting opcost.Setting
---@return string # as it was typed
local function spell(option, setting)
  local value = setting.value
  if type(value) == "table" then value = table.concat(value, option == "input" and "x" or ",") end
  return ("%s=%s"):format(setting.name, value)
end

---@param args table
---@return string # the settings, which a report does not record. Of two with one name, the later holds
local function settings_of(args)
  local words, places = what_if.words(args), {}
  for _, option in ipairs { "dim", "input", "value", "set" } do
    for _, setting in ipairs(args[option]) do
      local id = option .. setting.name
      places[id] = places[id] or #words + 1
      words[places[id]] = spell(option, setting)
    end
  end
  if #words == 0 then return "" end
  return ", " .. table.concat(words, " ")
end

---@class opcost.Operand
---@field path string
---@field args table
---@field saved? opcost.Report
---@field engine? opcost.Engine
---@field model? opcost.Model

---@param path string
---@param args table
---@param piped? string its contents, if it is a pipe
---@return opcost.Operand
function operand.open(path, args, piped)
  local report = saved_report.open(path, piped)
  if report then return { path = path, args = args, saved = report } end
  local engine = options.new_engine(args)
  return { path = path, args = args, engine = engine, model = models.read(engine, path, args, piped) }
end

---@class opcost.EstimatedOperand
---@field side opcost.Side
---@field title string
---@field notes string[]

---@param own opcost.Operand
---@param other opcost.Operand a --dim may belong to this one alone
---@return opcost.EstimatedOperand
function operand.estimate(own, other)
  local report = own.saved or models.bind(own.model, own.args, { other.model }):estimate()
  local figures = Figures.of(report)
  local side, title = comparison.side(figures), notes.title(figures.summary)
  if own.saved then return { side = side, title = ("%s, saved in %s"):format(title, own.path), notes = {} } end
  local subject = { engine = own.engine, model = own.model }
  return { side = side, title = title .. settings_of(own.args), notes = notes.of(figures, subject) }
end

return operand
