-- What `estimate` and `ops` share: the options that shape a report, and writing it in a format.
local models = require("opcost.cli.models")
local options = require("opcost.cli.options")
local output = require("opcost.cli.output")
local selection = require("opcost.report.nodes.selection")
local usage = require("opcost.cli.usage")

local reporting = {}

-- Each is a module of report/estimate that returns an opcost.Format.
local FORMATS = { "table", "json", "csv", "html", "trace", "oplist" }

-- A model and its report stay to the end, so their memory is no reason for an early collection.
local UNCOLLECTED_KB = 4096

-- These have a place for what a reader should distrust. The others say it on standard error.
local HAS_NOTES = { table = true, json = true, html = true }

-- The formats that each option applies to.
local LISTINGS = { table = true, json = true, csv = true }
local FILTERED = { table = true, json = true, csv = true, trace = true }
local APPLIES = {
  { "filter", FILTERED }, { "marked", FILTERED }, { "critical_path", FILTERED },
  { "group", LISTINGS }, { "sort", LISTINGS }, { "top", LISTINGS }, { "live_at_peak", { table = true, json = true } },
}

---@alias opcost.Format fun(out: opcost.Out, report: opcost.Report, view: opcost.View)

---What a format needs beside the report.
---@class opcost.View: opcost.Subject
---@field choice opcost.Choice
---@field verbose? boolean
---@field live_at_peak? boolean

---@param parser table
function reporting.add_options(parser)
  options.add_measured(parser)
  options.add_output(parser, FORMATS)
  parser:flag("--watch", "Estimate again whenever a rule or device file is saved, and show what moved.")
  parser:group("What to list",
    parser:flag("-v --verbose", "Every node and group, with the terms of its time."),
    parser:option("--group", "Add up by " .. table.concat(selection.GROUPS, ", ") .. " (default: op).")
      :argname("KEY"):convert(usage.one_of("group", selection.GROUPS)),
    options.add_count(parser, "--depth", "Add up by module, to this many parts of each node's scope."),
    parser:flag("--fold", "Repeated blocks are one group, such as layers.* (the default in a table)."),
    parser:flag("--no-fold", "Each block is a group of its own."):target("fold"):action("store_false"),
    parser:option("--sort", "Order by " .. table.concat(selection.SORTS, ", ") .. ".")
      :argname("KEY"):convert(usage.one_of("order", selection.SORTS)),
    options.add_count(parser, "--top", "Only the first N of each list."),
    parser:option("--filter", "Only nodes with this in their name or op type; * is any text.")
      :argname("TEXT"):count("*"),
    parser:flag("--marked", "Only nodes whose figures are guesses."),
    parser:flag("--critical-path", "Only the most expensive chain of dependent nodes."),
    parser:flag("--live-at-peak", "The tensors that are live when memory peaks."))
end

---@param args table
function reporting.check(args)
  if args.depth or args.fold ~= nil then
    args.group = args.group or "scope"
    if args.group ~= "scope" then usage.fail((args.depth and "--depth" or "--fold") .. " goes with --group scope") end
  end
  for _, entry in ipairs(APPLIES) do
    local option, formats = entry[1], entry[2]
    local given = args[option]
    if option == "filter" then given = #args.filter > 0 end
    if given and not formats[args.format] then
      usage.fail(("--%s does not apply to --format %s"):format(option:gsub("_", "-"), args.format))
    end
  end
  if args.watch and args.format ~= "table" and not args.output then
    usage.fail(("--watch with --format %s needs -o FILE"):format(args.format))
  end
end

---@param engine opcost.Engine
---@param model opcost.Model
---@param args table
---@return opcost.View
function reporting.view(engine, model, args)
  return { engine = engine, model = model, choice = args, verbose = args.verbose, live_at_peak = args.live_at_peak }
end

---@param report opcost.Report
---@param view opcost.View
---@param args table
local function write(report, view, args)
  local format = require("opcost.report.estimate." .. args.format) --[[@as opcost.Format]]
  output.to(args.output, function(out) format(out, report, view) end)
  if HAS_NOTES[args.format] then return end
  local figures = require("opcost.report.nodes.figures").of(report)
  output.note(require("opcost.report.notes").of(figures, view))
end

---@param path string
---@param args table
---@param accept? fun(model: opcost.Model) raises if the file is of the wrong kind
function reporting.run(path, args, accept)
  reporting.check(args)
  collectgarbage("step", -UNCOLLECTED_KB) -- a negative step puts the next collection off by that much
  local engine = options.new_engine(args)
  local model = models.open(engine, path, args)
  if accept then accept(model) end
  local view = reporting.view(engine, model, args)
  local report = model:estimate()
  write(report, view, args)
  if not args.watch then return end
  require("opcost.cli.watch")(engine, model, report, function(fresh)
    if args.output then write(fresh, view, args) end
  end)
end

return reporting
