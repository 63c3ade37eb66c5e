-- opcost diff: two estimates side by side, and a gate on their difference.
local comparison = require("opcost.report.diff.comparison")
local files = require("opcost.cli.files")
local gate = require("opcost.cli.commands.diff.gate")
local lists = require("opcost.lists")
local models = require("opcost.cli.models")
local notes_of_two = require("opcost.report.notes.of_two")
local operand = require("opcost.cli.commands.diff.operand")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local report = require("opcost.report.diff")
local usage = require("opcost.cli.usage")
local what_if = require("opcost.cli.what_if")

-- After --vs these start afresh. Any other list goes on from what came before.
local REPLACED = { "rules", "fetch", "tag", "measured", table.unpack(what_if.KEYS) }

---The action of --vs: what is parsed so far describes the old side.
---@param args table
local function close_old_side(args)
  local old = {}
  for key, value in pairs(args) do
    old[key] = value
    if type(value) == "table" then old[key] = lists.joined(value) end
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

---@param args table
---@return boolean whether an option says how to estimate
local function sets_anything(args)
  if options.given_for_model(args) or args.device or args.overlap ~= nil then return true end
  return #args.rules + #args.set + #args.measured > 0
end

---@param args table
---@return opcost.Operand old, opcost.Operand new
local function open(args)
  local old_args, new_args = sides_of(args)
  output.protect_inputs(args.output, { args.old, args.new })
  local piped = models.held(args.old, args) or files.read_pipe(args.old)
  local old = operand.open(args.old, old_args, piped)
  if args.new then piped = models.held(args.new, args) or files.read_pipe(args.new) end
  local new = operand.open(args.new or args.old, new_args, piped)
  if args.old_side and new.saved then
    usage.fail(("%s is a saved report, which the options after --vs cannot change"):format(new.path))
  elseif old.saved and new.saved and sets_anything(args) then
    usage.fail("both sides are saved reports, which options for a device, rules or a model cannot change")
  end
  return old, new
end

---@param args table
---@return opcost.Diff
local function diff_of(args)
  local old_operand, new_operand = open(args)
  local old = operand.estimate(old_operand, new_operand)
  local new = operand.estimate(new_operand, old_operand)
  return {
    compared = comparison.of(old.side, new.side),
    old_title = old.title,
    new_title = new.title,
    notes = notes_of_two({ label = "Old", notes = old.notes }, { label = "New", notes = new.notes }),
    top = args.top,
    verbose = args.verbose,
  }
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
      :argname("[TOTAL=]N%"):count("*"):convert(gate.parse)
    options.add_count(parser, "--top", "Only the N largest changes.")
    parser:flag("-v --verbose", "Every change.")
    options.add_output(parser, { "table", "json", "csv" })
  end,

  run = function(args)
    local diff = diff_of(args)
    return {
      write = function(out, format) report[format](out, diff) end,
      notes = diff.notes,
      has_notes = { table = true, json = true },
      check = function() gate.check(args.fail_above, diff.compared.totals) end,
    }
  end,
}
