-- opcost diff: two estimates side by side, and a gate on their difference.
local Figures = require("opcost.report.nodes.figures")
local Page = require("opcost.report.page")
local changes = require("opcost.report.diff.changes")
local comparison = require("opcost.report.diff.comparison")
local files = require("opcost.cli.files")
local json = require("opcost.json")
local notes = require("opcost.report.notes")
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local saved = require("opcost.cli.commands.diff.saved_report")
local selection = require("opcost.report.nodes.selection")
local spreadsheet = require("opcost.report.spreadsheet")
local units = require("opcost.report.units")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

local SHOWN = 10

-- After --vs these start afresh. Any other list goes on from what came before.
local REPLACED = { "rules", "fetch", "tag", "measured", table.unpack(what_if.KEYS) }

---The action of --vs: what is parsed so far describes the old side.
---@param args table
local function close_old_side(args)
  local old = {}
  for key, value in pairs(args) do
    old[key] = value
    if type(value) == "table" then old[key] = table.move(value, 1, #value, 1, {}) end
  end
  for _, key in ipairs(REPLACED) do args[key] = {} end
  args.old_side = old
end

---@param args table
---@return table old, table new the options of each side
local function sides_of(args)
  if not (args.old_side or args.new) then usage.fail("nothing to compare: give two files, or one file and --vs") end
  local old = args.old_side or args
  for _, key in ipairs(REPLACED) do
    if #args[key] == 0 then args[key] = old[key] end
  end
  return old, args
end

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

---A saved report, or a model and its engine.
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
local function operand_of(path, args, piped)
  local report = saved.open(path, piped)
  if report then return { path = path, args = args, saved = report } end
  local engine = options.new_engine(args)
  return { path = path, args = args, engine = engine, model = models.read(engine, path, args, piped) }
end

---@param operand opcost.Operand
---@param other opcost.Operand
---@return opcost.Side, string title, string[] notes
local function side_of(operand, other)
  local report = operand.saved or models.bind(operand.model, operand.args, { other.model }):estimate()
  local figures = Figures.of(report)
  local side, title = comparison.side(figures), notes.title(figures.summary)
  if operand.saved then return side, ("%s, saved in %s"):format(title, operand.path), {} end
  return side, title .. settings_of(operand.args), notes.of(figures, { engine = operand.engine, model = operand.model })
end

---@param old string[]
---@param new string[]
---@return string[] each note once, with its side unless both have it
local function merge_notes(old, new)
  local merged, in_old, in_new = {}, {}, {}
  for _, note in ipairs(new) do in_new[note] = true end
  for _, note in ipairs(old) do
    in_old[note] = true
    table.insert(merged, in_new[note] and note or "Old: " .. note)
  end
  for _, note in ipairs(new) do
    if not in_old[note] then table.insert(merged, "New: " .. note) end
  end
  return merged
end

---@param args table
---@return boolean whether an option says how to estimate
local function sets_anything(args)
  for _, key in ipairs { "rules", "set", "dim", "input", "value", "fetch", "donate", "measured" } do
    if args[key][1] then return true end
  end
  return args.device ~= nil or args.overlap ~= nil or #what_if.requests(args) > 0
end

---@param word string
---@return { field: string?, percent: number }?, string?
local function parse_gate(word)
  local field, limit = word:match("^(.*)=(.*)$")
  local percent = options.number((limit or word):match("^(.-)%s*%%$") or "")
  if not percent then
    return nil, ("--fail-above: expected a form such as 5%% or peak_bytes=10%%, got '%s'"):format(word)
  end
  if not field then return { percent = percent } end
  local known, problem = usage.one_of("total", comparison.TOTALS)(field)
  return known and { field = known, percent = percent }, problem
end

---Raises if a total grew by more than its gate allows.
---@param gates { field: string?, percent: number }[]
---@param totals opcost.Change[] the time or cost first
local function hold_to(gates, totals)
  local by_field, broken = {}, {}
  for _, change in ipairs(totals) do by_field[change.name] = change end
  for _, gate in ipairs(gates) do
    local change = by_field[gate.field or totals[1].name]
    if not change then error(("--fail-above: these reports have no %s"):format(gate.field), 0) end
    if comparison.percent(change) > gate.percent then
      local about = units.FIELDS[change.name]
      local label = about.label:gsub("^%u%l", string.lower) -- which leaves "FLOPs" as it is
      table.insert(broken, ("%s went from %s to %s (%+.2f%%), above the limit of %g%%"):format(
        label, about.unit(change.old), about.unit(change.new), comparison.percent(change), gate.percent))
    end
  end
  if #broken > 0 then error(table.concat(broken, "; "), 0) end
end

---@type table<string, fun(out: opcost.Out, compared: opcost.Comparison, args: table, words: table)>
local FORMATS = {}

function FORMATS.table(out, compared, args, words)
  local page = Page.new(out)
  page:gap()
  page:say(words.old, "bold", "Old: ")
  page:say(words.new, "bold", "New: ")
  local top = args.top
  if not top and not args.verbose then top = SHOWN end
  changes.full(page, compared, top)
  if words.notes[1] then page:gap() end
  for _, note in ipairs(words.notes) do page:say(note, "yellow") end
end

function FORMATS.json(out, compared, args)
  out.write(json.encode {
    version = 1, old = compared.old, new = compared.new, totals = compared.totals,
    ops = selection.sort_by(compared.ops, nil, args.top), nodes = selection.sort_by(compared.nodes, nil, args.top),
  }, "\n")
end

function FORMATS.csv(out, compared, args)
  local write = spreadsheet.begin(out, { "kind", "name", "old", "new", "change", "old_inaccurate", "new_inaccurate" })
  local function write_all(kind, list)
    for _, change in ipairs(list) do write(setmetatable({ kind = kind }, { __index = change })) end
  end
  write_all("total", compared.totals)
  write_all("op", selection.sort_by(compared.ops, nil, args.top))
  write_all("node", selection.sort_by(compared.nodes, nil, args.top))
end

---@type opcost.Command
return {
  usage = "OLD [NEW] [options] [--vs options]",
  examples = {
    "opcost diff float32.onnx float16.onnx --dim batch=8",
    "opcost diff model.onnx --device h100 --vs --device h200",
    "opcost diff model.onnx --dim batch=32 --vs --precision float16",
    "opcost diff baseline.json model.onnx --fail-above 5%",
  },

  define = function(parser)
    parser:argument("old", "A model, or a report saved with --format json.")
    parser:argument("new", "The same (default: OLD again)."):args("?")
    options.add_engine(parser)
    options.add_model(parser)
    options.add_measured(parser)
    parser:flag("--vs", "Options before this are for both sides; those after it change the new side.")
      :overwrite(false):action(close_old_side)
    parser:option("--fail-above", "Exit with status 1 if the time, or the named total, grows by more than this.")
      :argname("[TOTAL=]N%"):count("*"):convert(parse_gate)
    parser:option("--top", "Only the N largest changes."):argname("N"):convert(usage.count("--top"))
    parser:flag("-v --verbose", "Every change.")
    options.add_output(parser, { "table", "json", "csv" })
  end,

  run = function(args)
    local old_args, new_args = sides_of(args)
    output.spare(args.output, { args.old, args.new })
    local piped = models.held(args.old, args) or files.drain(args.old)
    local before = operand_of(args.old, old_args, piped)
    if args.new then piped = models.held(args.new, args) or files.drain(args.new) end
    local after = operand_of(args.new or args.old, new_args, piped)
    if args.old_side and after.saved then
      usage.fail(("%s is a saved report, which the options after --vs cannot change"):format(after.path))
    elseif before.saved and after.saved and sets_anything(args) then
      usage.fail("both sides are saved reports, which options for a device, rules or a model cannot change")
    end
    local old, old_title, old_notes = side_of(before, after)
    local new, new_title, new_notes = side_of(after, before)
    local compared = comparison.of(old, new)
    local words = { old = old_title, new = new_title, notes = merge_notes(old_notes, new_notes) }
    return {
      write = function(out, format) FORMATS[format](out, compared, args, words) end,
      notes = words.notes,
      has_notes = { table = true, json = true },
      check = function() hold_to(args.fail_above, compared.totals) end,
    }
  end,
}
