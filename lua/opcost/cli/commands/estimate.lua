-- opcost estimate: what a model costs.
local options = require("opcost.cli.options")
local reporting = require("opcost.cli.reporting")

---@type opcost.Command
return {
  usage = "MODEL [options]",
  examples = {
    "opcost estimate resnet50.onnx --dim batch=8",
    "opcost estimate saved_model/ --device a100 --rules mine.lua --format json",
    "opcost estimate bert_base.onnx --dim batch=1 --dim sequence=128 -o report.html",
  },

  define = function(parser)
    parser:argument("model", "An ONNX, .pt2, TensorFlow or MLIR file, or a SavedModel folder.")
    options.add_engine(parser)
    options.add_model(parser)
    reporting.add_options(parser)
  end,

  run = function(args)
    reporting.run(args.model, args)
  end,
}
