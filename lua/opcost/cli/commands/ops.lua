-- opcost ops: what single ops cost.
local options = require("opcost.cli.options")
local reporting = require("opcost.cli.reporting")

---@type opcost.Command
return {
  usage = "FILE [options]",
  examples = { "opcost ops kernels.jsonl --device h200", "opcost ops profile.pbtxt --rules grappler --format csv" },

  define = function(parser)
    parser:argument("file", "Op records (JSON Lines), or an OpPerformanceList.")
    options.add_engine(parser)
    reporting.add_options(parser)
  end,

  run = function(args)
    reporting.run(args.file, args, function(model)
      if model:info().records then return end
      error(("%s: this is a model, not a list of ops; try 'opcost estimate'"):format(args.file), 0)
    end)
  end,
}
