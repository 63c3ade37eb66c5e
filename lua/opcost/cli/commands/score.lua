-- opcost score: how far the rules are from measurements.
local errors = require("opcost.report.errors")
local measurements = require("opcost.cli.measurements")
local options = require("opcost.cli.options")
local report = require("opcost.report.score")

local DEFAULT_WORST = 10

---@type opcost.Command
return {
  usage = "DATA... [options]",
  examples = {
    "opcost score times.jsonl --device h200",
    "opcost score profile.json --model squeezenet.onnx --device cpu.lua -o cases.csv",
  },

  define = function(parser)
    measurements.add_options(parser)
    options.add_output(parser, { "table", "json", "csv" })
    options.add_count(parser, "--worst", ("How many of the worst cases to list (default: %d)."):format(DEFAULT_WORST))
  end,

  run = function(args)
    local engine = options.new_engine(args)
    local data = measurements.load(engine, args, { args.output })
    local scored = { engine = engine, data = data, times = data:predict(), worst = args.worst or DEFAULT_WORST }
    return {
      write = function(out, format) report[format](out, scored) end,
      notes = errors.notes(errors.preamble(engine, data)),
      has_notes = { table = true, json = true },
    }
  end,
}
