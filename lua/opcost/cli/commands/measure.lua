-- opcost measure: its options and its help. The Python package runs it, since it needs PyTorch or onnxruntime.
local options = require("opcost.cli.options")
local usage = require("opcost.cli.usage")

local NEEDS_PYTHON = [[
measure runs PyTorch or onnxruntime, so it is in the Python package. In opcost's source folder:
    pip install '.[onnxruntime]'
    python -m opcost measure -o mine.lua]]

---@type opcost.Command
return {
  usage = "-o FILE [options]",
  examples = {
    "opcost measure -o mine.lua",
    "opcost measure -o one_core.lua --runtime onnxruntime --threads 1",
  },

  define = function(parser)
    options.add_output_file(parser, "The device. For mine.lua, the times stay in mine.times.jsonl, also after Ctrl-C, "
      .. "and the same command goes on from them.")
    parser:option("--on", "cpu, cuda or cuda:N (default: a GPU if PyTorch has one)."):argname("PROCESSOR")
    parser:option("--runtime", "pytorch, or onnxruntime (on a CPU, the default)."):argname("NAME")
    options.add_count(parser, "--threads", "On a CPU (default: one for each core).")
    parser:option("--minutes", "The longest to measure (default: 5). 0 only fits the times that there are.")
      :argname("N"):convert(usage.converter("--minutes", "a number", options.number))
    parser:option("--records", "Ops to time first, as `opcost records MODEL` lists them."):argname("FILE")
    options.add_quiet(parser)
  end,

  run = function() error(NEEDS_PYTHON, 0) end,
}
