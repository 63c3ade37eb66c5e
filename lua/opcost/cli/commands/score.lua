-- opcost score: how far the rules are from measurements.
local measurements = require("opcost.cli.measurements")
local options = require("opcost.cli.options")
local report = require("opcost.report.score")
local usage = require("opcost.cli.usage")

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
    parser:option("--worst", "How many of the worst cases to list (default: 10).", "10"):argname("N")
      :show_default(false):convert(usage.count("--worst"))
  end,

  run = function(args)
    local engine = options.new_engine(args)
    local data = measurements.load(engine, args, { args.output })
    local scored = { engine = engine, data = data, times = data:predict(), worst = args.worst }
    return { write = function(out, format) report[format](out, scored) end }
  end,
}
